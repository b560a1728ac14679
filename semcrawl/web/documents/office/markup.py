"""Paragraphs out of an office document's XML.

The libraries' own `text` leaves out tracked insertions, form fields and text boxes. The three
formats name their elements so much alike that one walk reads them all.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from semcrawl.web.documents.lines import is_citation_mark
from semcrawl.web.documents.paragraphs import Paragraph

Element = Any  # lxml's

_PARAGRAPHS = ("p", "h")
_CHARACTERS = {"tab": " ", "s": " ", "br": " ", "cr": " ", "line-break": " ", "noBreakHyphen": "-"}
# Deleted text, comments, citation marks, tables of contents, and second copies for old programs.
_UNREAD_NAMES = (
    "del moveFrom tracked-changes annotation note-citation rt ruby-text table-of-content "
    "Fallback pPr binary-data title desc"
)
_UNREAD = frozenset(_UNREAD_NAMES.split())


@dataclass
class ParagraphWalk:
    level_of: Callable[[Element], int | None]
    target_of: Callable[[Element], str | None]  # if the element is a link
    is_unread: Callable[[Element], bool] = lambda _: False
    is_raised: Callable[[Element], bool] = lambda _: False
    has_mixed_content: bool = False  # else only `t` elements hold text

    def paragraphs(self, element: Element) -> Iterator[Paragraph]:
        """A footnote or text box comes after the paragraph that holds it."""
        if self._is_left_out(element):
            return
        if local_name(element) in _PARAGRAPHS:
            links: list[tuple[str, str]] = []
            inner: list[Element] = []
            text = self._text(element, links, inner)
            yield Paragraph(text.replace("\u2011", "-"), self.level_of(element), tuple(links))
        else:
            inner = element
        for child in inner:
            yield from self.paragraphs(child)

    def _text(self, element: Element, links: list[tuple[str, str]], inner: list[Element]) -> str:
        name = local_name(element)
        pieces = [element.text if self.has_mixed_content or name == "t" else ""]
        for child in element:
            if local_name(child) in _PARAGRAPHS:
                inner.append(child)
            elif not self._is_left_out(child):
                piece = self._text(child, links, inner)
                if piece and not (self.is_raised(child) and _cites(pieces, piece)):
                    pieces.append(piece)
            if self.has_mixed_content:
                pieces.append(child.tail)
        text = _CHARACTERS.get(name) or "".join(filter(None, pieces))
        if target := self.target_of(element):
            links.append((target, text))
        return text

    def _is_left_out(self, element: Element) -> bool:
        name = local_name(element)
        return not name or name in _UNREAD or self.is_unread(element)


def _cites(pieces: list[str], raised: str) -> bool:
    return is_citation_mark("".join(piece[-8:] for piece in pieces[-8:] if piece), raised, "")


def local_name(element: Element) -> str:
    """Empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
