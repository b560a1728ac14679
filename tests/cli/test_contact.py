"""In a terminal, a new crawl asks once for a contact."""

import io

import pytest

from semcrawl.cli.contact import settings_with_contact
from semcrawl.cli.main import build_parser
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def start(here, monkeypatch):
    """The contact that a command would use, and what it asked."""
    monkeypatch.setenv("SEMCRAWL_DATA", str(here / "data"))

    def start(typed, *flags, command="run", keyboard=Terminal):
        monkeypatch.setattr("sys.stdin", keyboard(typed))
        monkeypatch.setattr("sys.stderr", screen := Terminal())
        args = build_parser().parse_args([command, "--ontology", "health.owl", *flags])
        return settings_with_contact(args).get("contact"), screen.getvalue()

    return start


def test_the_answer_is_checked_and_serves_later_crawls(start):
    contact, asked = start("yes\nme@a.test\n")
    assert contact == "me@a.test" and "Try again" in asked
    assert start("", command="compare") == start("", keyboard=io.StringIO) == ("me@a.test", "")
    assert start("", "--contact", "") == ("", "")


def test_no_for_an_answer_is_remembered_too(start):
    assert "email address" in start("\n")[1]
    assert start("me@a.test\n") == ("", "")


def test_it_is_not_asked_where_nobody_would_answer_or_read_it(start, here):
    assert start("me@a.test\n", keyboard=io.StringIO) == (None, "")
    assert start("me@a.test\n", "--seed", "localhost:8000") == (None, "")
    assert start("me@a.test\n", "--replay", "site.warc") == (None, "")
    (here / "crawl").mkdir()
    CrawlFolder("crawl").create(Settings(ontology="health.owl"))
    assert start("me@a.test\n") == (None, "")
