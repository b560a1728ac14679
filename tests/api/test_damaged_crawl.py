"""Whatever a user does with a broken crawl.sqlite, one plain message says what to do."""

import html
import os
import sqlite3
from contextlib import closing

import pytest

from semcrawl.api.sparql_service import saved_query_text
from semcrawl.ui.app import create_app
from tests.cli.terminal import command
from tests.graph.crawls import EX, SITE, Crawl

ADVICE = "Restore it from a backup"
COMMANDS = [
    ["status"],
    ["query", "top-pages"],
    ["query", "ASK {}", "--concept", "dengue"],
    *(
        ["export", "--output", os.devnull, "--format", format]
        for format in ("turtle", "owl", "csv", "warc")
    ),
    ["search", "dengue"],
    ["explain", SITE + "a"],
    pytest.param(["suggest", "--json"], marks=pytest.mark.slow),
]
PAGES = """/ /concepts /concepts?name=flu /concepts/children /pages /pages/1 /pages/at?url=a /graph
    /graph?of=links /search /search?q=dengue /suggestions /sparql?query=ASK{}"""


def overwritten(path):
    path.write_bytes(b"Not a database. " * 500)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:10_000])


def broken_tables(path):
    """All but the first, so that the file opens and the damage is met only later."""
    with closing(sqlite3.connect(path)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        roots = db.execute("SELECT rootpage FROM sqlite_master WHERE name != 'meta'").fetchall()
    with path.open("r+b") as file:
        for (root,) in roots:
            file.seek((root - 1) * size)
            file.write(b"\xff" * size)


@pytest.fixture(scope="module", params=[overwritten, cut_short, broken_tables])
def folder(request, tmp_path_factory):
    crawl = Crawl(tmp_path_factory.mktemp("damaged") / "crawl")
    crawl.add("a", "A", "dengue")
    crawl.db.close()
    request.param(crawl.folder.database)
    return crawl.folder


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_every_command(folder, arguments):
    said = command(*arguments, "--crawl", folder.path, status=1)[1]
    assert said.startswith(f"semcrawl: {folder.database} can't be read") and ADVICE in said


def test_every_page(folder, caplog):
    client = create_app(folder, 60).test_client()
    replies = {path: client.get(path) for path in PAGES.split()}
    replies["concept"] = client.get("/concepts", query_string={"iri": EX + "Dengue"})
    for path, form in {
        "/pages/1/mark": {"mark": "relevant"},
        "/query": {"query": saved_query_text("top-pages")},
        "/suggestions": {},
    }.items():
        replies["POST " + path] = client.post(
            path, data=form, headers={"Origin": "http://localhost"}
        )
    for path, reply in replies.items():
        assert reply.status_code == 500 and ADVICE in html.unescape(reply.text), path
    assert not caplog.records
