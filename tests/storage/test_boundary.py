"""All SQL on a crawl folder is in `storage`, and only its writer changes the database."""

import ast
import re
from pathlib import Path

import pytest

import semcrawl

PACKAGE = Path(semcrawl.__file__).parent
SQL = re.compile(
    r"\bSELECT\b[^{?]*\bFROM\b|\b(INSERT( OR \w+)?|REPLACE) INTO\b|\bUPDATE \w+ SET\b"
    r"|\bDELETE FROM\b|\bCREATE (\w+ )?(TABLE|INDEX)\b|\bPRAGMA\b|\bJOIN \w+ (ON|USING)\b"
)
CHANGE = re.compile(r"\b(INSERT|REPLACE|UPDATE|DELETE)\b")
RUNS_SQL = {"executemany", "executescript", "cursor", "write_each"}
# These have databases of their own among the language data.
OF_NO_CRAWL = ("events/gazetteer.py", "events/gazetteer_sources.py", "language/vector_cache.py")


def offences(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str(text)) if SQL.search(text):
                yield text
            case ast.alias(name="sqlite3") | ast.ImportFrom(module="sqlite3"):
                yield "sqlite3"
            case ast.Attribute(attr=name) if name in RUNS_SQL:
                yield name
            case ast.Attribute(value=ast.Name(id="db") | ast.Attribute(attr="db" | "_db")):
                yield ast.unparse(node)


def test_no_other_package_holds_sql_or_calls_the_database():
    files = [file for file in PACKAGE.rglob("*.py") if PACKAGE / "storage" not in file.parents]
    files = set(files).difference(PACKAGE / name for name in OF_NO_CRAWL)
    found = {file.name: list(offences(file.read_text("utf-8"))) for file in files}
    assert len(files) > 100 and {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize(
    "source",
    ["import sqlite3", "'SELECT id FROM url'", "self._db.rows(query)", "db.commit"],
)
def test_an_offence_would_be_noticed(source):
    assert list(offences(source))


def test_the_readers_change_nothing():
    readers = list(PACKAGE.glob("storage/readers/*.py"))
    assert (
        readers and [file.name for file in readers if CHANGE.search(file.read_text("utf-8"))] == []
    )
