"""PowerPoint (.pptx) to a Document."""

from collections.abc import Iterator
from typing import IO, Any

from pptx import Presentation
from pptx.oxml.ns import qn

from semcrawl.records import Document
from semcrawl.web.documents.office.markup import Element, ParagraphWalk
from semcrawl.web.documents.office.open_xml import link_target, properties_of
from semcrawl.web.documents.paragraphs import Paragraph, assemble

_SHAPE, _RUN = qn("p:sp"), qn("a:r")
_PLACEHOLDER = "/".join(map(qn, ("p:nvSpPr", "p:nvPr", "p:ph")))
_LINK = f"{qn('a:rPr')}/{qn('a:hlinkClick')}"
_TITLES = ("title", "ctrTitle")
_ON_EVERY_SLIDE = ("sldNum", "dt", "ftr", "hdr")


def read_powerpoint(package: IO[bytes], media_type: str, url: str) -> Document:
    deck = Presentation(package)
    found = (each for n, slide in enumerate(deck.slides) for each in _slide(slide, min(n, 1)))
    return assemble(found, properties_of(deck), media_type, url)


def _slide(slide: Any, level: int) -> Iterator[Paragraph]:
    """Its title as a heading of that level, its other shapes, and the speaker's notes."""
    for shape in slide.element.iter(_SHAPE):
        if _role(shape) in _TITLES:
            words = " ".join(each.text for each in _walk(slide, ()).paragraphs(shape))
            yield Paragraph(words, level)
    for sheet in [slide, slide.notes_slide] if slide.has_notes_slide else [slide]:
        yield from _walk(sheet, _TITLES + _ON_EVERY_SLIDE).paragraphs(sheet.element)


def _walk(sheet: Any, unread: tuple[str, ...]) -> ParagraphWalk:
    return ParagraphWalk(
        lambda _: None,
        lambda each: link_target(sheet.part, each.find(_LINK)) if each.tag == _RUN else None,
        lambda each: each.tag == _SHAPE and _role(each) in unread,
        lambda each: each.tag == _RUN and _is_raised(each.find(qn("a:rPr"))),
    )


def _is_raised(properties: Element | None) -> bool:
    return properties is not None and properties.get("baseline", "0")[:1] not in "-0"


def _role(shape: Element) -> str | None:
    placeholder = shape.find(_PLACEHOLDER)
    return None if placeholder is None else placeholder.get("type")
