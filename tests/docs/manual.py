"""The manual's pages, parsed."""

import re
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(DOCS.rglob("*.md"))]

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda p: p.relative_to(ROOT).as_posix())


def text(name):
    return (DOCS / name).read_text("utf-8")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def _inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def links(page):
    return [link for c in _inline(page) if (link := c.attrGet("href") or c.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    headings = (heading.content for start, heading in pairs if start.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code(page):
    """Each span of code, and each line of a block of it."""
    blocks = (token.content for token in tokens(page) if token.type in ("fence", "code_block"))
    lines = [line.strip() for block in blocks for line in block.replace("\\\n", "").splitlines()]
    return lines + [child.content for child in _inline(page) if child.type == "code_inline"]
