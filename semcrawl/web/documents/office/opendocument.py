"""OpenDocument text, presentations and spreadsheets to a Document."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any

import odfdo
from lxml import etree

from semcrawl.records import Document
from semcrawl.web.documents.office.markup import Element, ParagraphWalk, local_name
from semcrawl.web.documents.paragraphs import FileProperties, Paragraph, assemble

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "urn:oasis:names:tc:opendocument:xmlns:style:1.0"
_STYLE_NAME = f"{_TEXT}style-name"
_ROLE = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_HREF = "{http://www.w3.org/1999/xlink}href"
_IS_RAISED = """starts-with(@style:text-position, 'super')
    or substring-before(@style:text-position, '%') > 0"""
_ON_EVERY_SLIDE = ("page-number", "date-time", "footer", "header")


def read_opendocument(package: IO[bytes], media_type: str, url: str) -> Document:
    document: Any = odfdo.Document(BytesIO(package.read()))
    content = etree.fromstring(document.container.get_part("content.xml"))
    titles = {"Title"} | _styles(content, "[@style:parent-style-name='Title']")
    hidden = _styles(content, "[style:text-properties/@text:display='none']")
    raised = _styles(content, f"[style:text-properties[{_IS_RAISED}]]")

    def level_of(paragraph: Element) -> int | None:
        if local_name(paragraph) == "h":
            level = paragraph.get(f"{_TEXT}outline-level", "")
            return int(level) if level.isdecimal() and len(level) == 1 else 1
        return 0 if paragraph.get(_STYLE_NAME) in titles else None

    def is_unread(element: Element) -> bool:
        is_hidden = element.get(f"{_TEXT}display") == "none" or element.get(_STYLE_NAME) in hidden
        return is_hidden or element.get(_ROLE) in ("title", *_ON_EVERY_SLIDE)

    walk = ParagraphWalk(
        level_of,
        lambda each: each.get(_HREF) if local_name(each) == "a" else None,
        is_unread,
        lambda each: each.get(_STYLE_NAME) in raised,
        has_mixed_content=True,
    )
    slides = content.findall("{*}body/{*}presentation/{*}page")
    found = _slides(walk, slides) if slides else walk.paragraphs(content.find("{*}body"))
    return assemble(found, _properties(document), media_type, url)


def _slides(walk: ParagraphWalk, slides: list[Element]) -> Iterator[Paragraph]:
    """Each one's title first, wherever it was drawn."""
    for number, slide in enumerate(slides):
        for frame in (each for each in slide if each.get(_ROLE) == "title"):
            lines = [line.text for box in frame for line in walk.paragraphs(box)]
            yield Paragraph(" ".join(lines), min(number, 1))
        yield from walk.paragraphs(slide)


def _styles(content: Element, condition: str) -> set[str]:
    spaces = {"style": _STYLE, "text": _TEXT.strip("{}")}
    return set(content.xpath(f"*/style:style{condition}/@style:name", namespaces=spaces))


def _properties(document: Any) -> FileProperties:
    if "meta.xml" not in document.parts:
        return FileProperties()
    names = ("dc:title", "meta:initial-creator", "meta:creation-date", "dc:language")
    found = (document.meta.get_element(f"//{name}") for name in names)
    return FileProperties(*("" if each is None else each.text for each in found))
