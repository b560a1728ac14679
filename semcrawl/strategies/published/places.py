"""Where each link stands in its page's markup: its block, its division and its headings."""

from functools import cache
from itertools import accumulate
from typing import NamedTuple

from semcrawl.records import Response
from semcrawl.strategies.view import LinkGraph, Outlink, SeenPage
from semcrawl.web.documents.decoding import decode
from semcrawl.web.documents.kinds import DocumentKind, is_binary, is_pdf, recognise
from semcrawl.web.documents.layout import HEADINGS, PageLayout
from semcrawl.web.documents.metadata import Metadata
from semcrawl.web.documents.nesting import parse
from semcrawl.web.urls import normalize_url

_DIVISION_CHARACTERS = 100  # an element with less text says too little to be a link's division
_PLAIN_CHARACTERS = 100  # on each side of a link in a document without markup


class LinkSurroundings(NamedTuple):
    block: str  # the paragraph, list item or cell
    division: str  # the smallest element around the block that has some text to it
    headings: str  # those that it stands under, of every level


def places_of(page: SeenPage, graph: LinkGraph) -> list[tuple[Outlink, LinkSurroundings]]:
    marked = _marked_places(graph.response(page.id), page.url) if page.links else {}
    return [(link, marked.get(link.url) or _plain_place(page, link)) for link in page.links]


def _plain_place(page: SeenPage, link: Outlink) -> LinkSurroundings:
    text = f"{link.text} {page.around(link, _PLAIN_CHARACTERS)}"
    return LinkSurroundings(text, text, "")


def _marked_places(response: Response, url: str) -> dict[str, LinkSurroundings]:
    """Of several links to one URL, that in the longest block counts."""
    if is_pdf(response.body) or is_binary(response.body):
        return {}
    content_type = response.header("Content-Type")
    html = decode(response.body, content_type)
    is_html = recognise(html, content_type.lower()).kind is DocumentKind.HTML
    tree = parse(html) if is_html else None
    if tree is None or tree.body is None:
        return {}
    base, layout = Metadata(tree, url).base, PageLayout(tree.body)
    places: dict[str, LinkSurroundings] = {}
    place_at = cache(_Sections(layout).place)
    for link in layout.links:
        target = normalize_url(link.href, base or None)
        if target and 0 <= link.line < len(layout.lines):
            place = place_at(link.line)
            if target not in places or len(place.block) > len(places[target].block):
                places[target] = place
    return places


class _Sections:
    def __init__(self, layout: PageLayout) -> None:
        self._lines = layout.lines
        self._ends = [0, *accumulate(len(line.text) for line in layout.lines)]
        self._divisions: dict[tuple[int, int], str] = {}
        self._headings: list[str] = []
        above: dict[str, str] = {}
        joined = ""
        for line in layout.lines:
            if (level := line.box.tag) in HEADINGS:
                above = {tag: text for tag, text in above.items() if tag < level}
                above[level] = line.text
                joined = "\n".join(above.values())
            self._headings.append(joined)

    def place(self, number: int) -> LinkSurroundings:
        spans = [(box.first_line, box.end_line) for box in self._lines[number].box.lineage()]
        for first, end in [(number, number + 1), *spans]:
            if self._ends[end] - self._ends[first] >= _DIVISION_CHARACTERS:
                break
        if (first, end) not in self._divisions:
            self._divisions[first, end] = "\n".join(line.text for line in self._lines[first:end])
        return LinkSurroundings(
            self._lines[number].text, self._divisions[first, end], self._headings[number]
        )
