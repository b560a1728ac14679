"""OpenDocument text, presentations and spreadsheets to a Document."""

from io import BytesIO
from typing import IO, Any

import odfdo
from lxml import etree

from semcrawl.records import Document
from semcrawl.web.documents.office.markup import Element, ParagraphWalk, local_name
from semcrawl.web.documents.paragraphs import FileProperties, assemble

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ROLE = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_HREF = "{http://www.w3.org/1999/xlink}href"
_ON_EVERY_SLIDE = ("page-number", "date-time", "footer", "header")


def read_opendocument(package: IO[bytes], media_type: str, url: str) -> Document:
    document: Any = odfdo.Document(BytesIO(package.read()))
    content = etree.fromstring(document.container.get_part("content.xml"))
    titles = {"Title"} | {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if style.get(f"{_STYLE}parent-style-name") == "Title"
    }
    first_slide = content.find("{*}body/{*}presentation/{*}page")

    def level_of(paragraph: Element) -> int | None:
        if local_name(paragraph) == "h":
            level = paragraph.get(f"{_TEXT}outline-level", "")
            return int(level) if level.isdecimal() and len(level) == 1 else 1
        frame = next(paragraph.iterancestors("{*}frame"), None)
        if frame is not None and frame.get(_ROLE) == "title":
            return 0 if frame.getparent() is first_slide else 1
        return 0 if paragraph.get(f"{_TEXT}style-name") in titles else None

    walk = ParagraphWalk(
        level_of,
        lambda each: each.get(_HREF) if local_name(each) == "a" else None,
        lambda each: each.get(_ROLE) in _ON_EVERY_SLIDE,
        has_mixed_content=True,
    )
    return assemble(
        walk.paragraphs(content.find("{*}body")), _properties(document), media_type, url
    )


def _properties(document: Any) -> FileProperties:
    if "meta.xml" not in document.parts:
        return FileProperties()
    names = ("dc:title", "meta:initial-creator", "meta:creation-date", "dc:language")
    found = (document.meta.get_element(f"//{name}") for name in names)
    return FileProperties(*("" if each is None else each.text for each in found))
