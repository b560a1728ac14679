"""The commands and the web page reach the rest of semcrawl only through api/."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import semcrawl

PACKAGE = Path(semcrawl.__file__).parent
SHARED = {file.stem for file in PACKAGE.glob("[!_]*.py")}  # errors, records, settings and the like
SQL = re.compile(r"\b(?:SELECT\b.*\bFROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM|BEGIN)\b", re.S)


def nodes(package):
    """With the name of the file that each is in."""
    for file in sorted((PACKAGE / package).rglob("*.py")):
        yield from ((file.name, node) for node in ast.walk(ast.parse(file.read_text("utf-8"))))


def imports(package):
    """Inside functions too."""
    for file, node in nodes(package):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((file, (start + alias.name).split(".")) for alias in node.names)


@pytest.mark.parametrize(("package", "own"), [("cli", {"cli", "ui"}), ("ui", {"ui"})])
def test_only_api_and_shared_modules_are_imported(package, own):
    used = [(file, name[1]) for file, name in imports(package) if name[0] == "semcrawl"]
    assert "api" in {part for _, part in used}
    assert [(file, part) for file, part in used if part not in {"api", *own, *SHARED}] == []


@pytest.mark.parametrize("package", ["api", "cli", "ui"])
def test_there_is_no_sql(package):
    assert [file for file, name in imports(package) if name[0] == "sqlite3"] == []
    texts = [(file, node.value) for file, node in nodes(package) if isinstance(node, ast.Constant)]
    assert [(file, text) for file, text in texts if SQL.search(str(text))] == []


def test_api_neither_parses_flags_nor_prints_nor_renders():
    assert not {name[0] for _, name in imports("api")} & {"argparse", "flask", "rich"}
    assert [file for file, node in nodes("api") if getattr(node, "id", "") == "print"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "unwanted"),
    [
        (
            "semcrawl.cli.main.build_parser()",
            {"pyoxigraph", "rich", "filelock", "flask", "sqlite3"},
        ),
        ("import semcrawl.api.querying", {"flask"}),
        ("import semcrawl.ui.server", set()),
    ],
)
def test_help_a_query_and_the_web_page_start_without_the_analysis(script, unwanted):
    command = [
        sys.executable,
        "-c",
        f"import sys, semcrawl.cli.main; {script}; print(*sys.modules)",
    ]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert not loaded & {"numpy", "spacy", "nltk", "rdflib", "requests", *unwanted}
