"""Imports point one way, and heavy libraries are loaded only by what uses them."""

import ast
import os
import re
import uuid
from collections import Counter
from pathlib import Path

import pytest

from semcrawl.api.demo import serving
from semcrawl.bundled import bundled_folder
from semcrawl.language.english import prepare_english
from semcrawl.topic.compile.cache import prepare_topic
from tests.commands import semcrawl

PACKAGE = Path(__file__).parents[1] / "semcrawl"
# Each may import only from later lines.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"ui", "__init__"},
    {"api"},
    {"curate", "search", "compare", "report"},
    {"graph"},
    {"facts", "events"},
    {"crawl"},
    {"workers"},
    {"strategies"},
    {"storage"},
    {"topic"},
    {"ontology", "language", "web"},
    {"records", "corrections", "settings", "textio", "child", "files", "certificates"},
    {"libraries"},
    {
        "errors",
        "vocabulary",
        "bundled",
        "version",
        "threads",
        "signals",
        "wording",
        "language_codes",
        "garbage",
    },
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
OPTIONAL = {"sklearn", "dask", "distributed", "playwright", "flask", "matplotlib"}
HEAVY = OPTIONAL | {"numpy", "spacy", "nltk", "onnxruntime", "rdflib", "pyoxigraph", "requests"}


def imported_parts(file):
    """The top-level parts of semcrawl that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            package, part, *_ = f"{name}.".split(".")
            if package == "semcrawl":
                yield part if part in DEPTH else "__init__"


def loaded_libraries(*arguments):
    """What a command's own process imports."""
    done = semcrawl(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    return set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))


def test_every_part_has_a_layer():
    parts = {file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")}
    assert {part.removesuffix(".py") for part in parts} == set(DEPTH)


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_imports_point_down(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert [
        f"{file.relative_to(PACKAGE)} imports {other}"
        for file in files
        for other in imported_parts(file)
        if other != part and DEPTH[other] <= DEPTH[part]
    ] == []


def test_a_class_name_has_one_meaning():
    sources = (file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"^class _?(\w+)", text, re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_help_loads_no_heavy_library():
    loaded = loaded_libraries("--help")
    assert loaded & {"argparse", *HEAVY} == {"argparse"}


@pytest.mark.slow
def test_a_default_crawl_loads_no_optional_library(tmp_path):
    # Once the topic is compiled, that is: compiling needs NLTK, which imports scikit-learn.
    prepare_topic(bundled_folder("ontologies") / "health.owl")
    with serving(bundled_folder("examples") / "site") as seed:
        flags = ["--seed", f"{seed.removesuffix('index.html')}health/malaria.html", "--delay", 0]
        flags += ["--max-pages", 2, "--workers", 1, "--crawl", tmp_path / "crawl"]
        loaded = loaded_libraries("run", "--ontology", "health.owl", *flags)
    assert loaded & {"requests", *OPTIONAL} == {"requests"}


@pytest.mark.slow
def test_check_loads_only_what_a_compile_needs_and_then_no_library_at_all(tmp_path):
    prepare_english()
    path = tmp_path / "bees.ttl"
    path.write_text(f'<urn:x:Bee> a owl:Class ; rdfs:label "bee" . # {uuid.uuid4()}', "utf-8")
    first, second = (loaded_libraries("check", path) for _ in range(2))
    assert first & {"numpy", "nltk", "spacy", "scipy", "networkx", "rdflib"} == {"numpy"}
    assert not second & HEAVY
