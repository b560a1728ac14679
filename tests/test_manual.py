"""The manual's links lead somewhere, and its command reference is the parser's."""

import re
import runpy
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [link for child in inline if (link := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    headings = (text.content for start, text in pairs if start.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_nowhere(link, page):
    parts = urlsplit(unquote(link))
    if parts.scheme:
        return False
    target = page.parent / parts.path if parts.path else page
    return not target.exists() or bool(parts.fragment and parts.fragment not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    assert [link for link in links(page) if leads_nowhere(link, page)] == []


def test_a_missing_file_or_heading_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's `here`\n[a](#its-here) [b](#there) ![c](gone.png)", encoding="utf-8")
    assert [link for link in links(page) if leads_nowhere(link, page)] == ["#there", "gone.png"]


def test_the_command_reference_is_current(monkeypatch):
    monkeypatch.setenv("COLUMNS", "37")
    script = runpy.run_path(str(ROOT / "docs" / "make_commands.py"))
    written = script["PAGE"].read_text("utf-8")
    assert written == script["reference"](), "Run `python docs/make_commands.py` and commit."
