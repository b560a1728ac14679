"""Markdown to a Document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from semcrawl.records import Document
from semcrawl.web.documents.kinds import MARKDOWN
from semcrawl.web.documents.layout import PageLayout
from semcrawl.web.documents.nesting import parse
from semcrawl.web.documents.paragraphs import FileProperties, Paragraph, assemble

MAX_MARKDOWN = 2_000_000  # characters

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=\w+:)(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\n", re.S)
_FIELD = re.compile(r"^(title|author|date|lang):[ \t]*(.*)", re.M | re.I)
_MARKUP = re.compile(
    r"\]\([^()\s]*+(?:\([^()\s]*+\)[^()\s]*+)?(?: \"[^\"\n]*+\")?\)|!?\[|[*`]|~~|\b_+|(?<!_)_++\b"
    r"|<!--(?s:.){0,2000}?-->|</?[a-z][^<>\n]*+>|^\[[^\]\n]++\]: \S+",
    re.M,
)


def read_markdown(text: str, url: str) -> Document:
    fields, text = {}, re.sub(r"\r\n?", "\n", text)
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip("\"' ") for key, value in _FIELD.findall(front[1])}
        text = text[front.end() :]
    properties = FileProperties(
        *(fields.get(key, "") for key in ("title", "author", "date", "lang"))
    )
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text[:MAX_MARKDOWN])
    document = assemble(_paragraphs(tokens), properties, MARKDOWN, url)
    return replace(document, is_cut=len(text) > MAX_MARKDOWN)


def blank_markup(text: str) -> str:
    """Emphasis, tags and links' targets become spaces, so that every word keeps its offset."""
    return _MARKUP.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text[:MAX_MARKDOWN])


def _paragraphs(tokens: list[Token]) -> Iterator[Paragraph]:
    level = None
    for token in tokens:
        if token.type == "inline":
            yield _inline(token.children or [], level)
        elif token.type in ("fence", "code_block"):
            yield from map(Paragraph, token.content.splitlines())
        elif token.type == "html_block" and (tree := parse(token.content)) and tree.body:
            yield from (Paragraph(line.text) for line in PageLayout(tree.body).lines)
        level = int(token.tag[1]) if token.type == "heading_open" else None


def _inline(tokens: list[Token], level: int | None) -> Paragraph:
    pieces: list[str] = []
    links, target, start = [], "", 0
    for token in tokens:
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type.endswith("break") or token.content.lower().startswith("<br"):
            pieces.append(" ")
        elif token.type == "link_open":
            target, start = str(token.attrs["href"]), len(pieces)
        elif token.type == "link_close":
            links.append((target, "".join(pieces[start:])))
    return Paragraph("".join(pieces), level, tuple(links))
