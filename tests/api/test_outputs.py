"""Nothing that belongs to a crawl is ever an output, whichever command writes it."""

import os

import pytest

from tests.cli.terminal import command

WRITERS = {
    "query": ["top-pages", "--format", "json", "--crawl", "crawl"],
    "export": ["--format", "jsonl", "--crawl", "crawl"],
    "suggest": ["--crawl", "crawl"],
    "init": ["terms.txt"],
}


@pytest.fixture(autouse=True)
def terms(crawl, here):
    crawl.add("a", "A", "dengue")
    (here / "terms.txt").write_text("disease\n  dengue\n", encoding="utf-8")


@pytest.mark.parametrize("name", WRITERS)
def test_the_place_of_the_marks_is_refused_even_while_there_are_none(name):
    said = command(name, *WRITERS[name], "--output", "crawl/marks.json", status=1)[1]
    assert "part of the crawl" in said and not os.path.exists("crawl/marks.json")


@pytest.mark.parametrize("name", ["export", "init"])
def test_a_failed_write_names_the_file_and_leaves_nothing(name, here, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    before = set(here.iterdir())
    monkeypatch.setattr(os, "fsync", fail)
    said = command(name, *WRITERS[name], "--output", "new.out", status=1)[1]
    assert "new.out: No space left" in said and set(here.iterdir()) == before
