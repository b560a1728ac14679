"""Word (.docx) to a Document."""

import re
from collections.abc import Iterator
from functools import cache
from typing import IO, Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from semcrawl.records import Document
from semcrawl.web.documents.office.markup import Element, ParagraphWalk
from semcrawl.web.documents.office.open_xml import RELATIONSHIPS, link_target, properties_of
from semcrawl.web.documents.paragraphs import Paragraph, assemble

_NOTES = (f"{RELATIONSHIPS}/footnotes", f"{RELATIONSHIPS}/endnotes")
_STYLE, _OUTLINE = (f"{qn('w:pPr')}/{qn(name)}" for name in ("w:pStyle", "w:outlineLvl"))
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_RAISED = f"{qn('w:rPr')}/{qn('w:vertAlign')}"
_PART, _GALLERY = qn("w:sdt"), "/".join(map(qn, ("w:sdtPr", "w:docPartObj", "w:docPartGallery")))
_PARAGRAPH, _RUN, _LINK, _VALUE = map(qn, ("w:p", "w:r", "w:hyperlink", "w:val"))
_BODY_TEXT = 9  # as an outline level
_MAX_STYLE_DEPTH = 10


def read_word(package: IO[bytes], media_type: str, url: str) -> Document:
    document = docx.Document(package)
    return assemble(_paragraphs(document), properties_of(document), media_type, url)


def _paragraphs(document: Any) -> Iterator[Paragraph]:
    styles = {style.styleId: style for style in document.styles.element.style_lst}

    @cache
    def level_of_style(key: str | None) -> int | None:
        """Built-in styles have English names in the file, whatever language Word speaks."""
        for depth in range(_MAX_STYLE_DEPTH):
            if (style := styles.get(key)) is None:
                break
            if named := re.fullmatch(r"title|heading (\d)", (style.name_val or "").lower()):
                # A style that is based on Title is a subtitle's, an author's or a date's.
                return int(named[1]) if named[1] else None if depth else 0
            if style.find(_OUTLINE) is not None:
                return _outline_level(style)
            key = style.basedOn_val
        return None

    def is_unread(element: Element) -> bool:
        if element.tag == _PARAGRAPH:  # a line of the table of contents
            style = styles.get(_value(element, _STYLE))
            return style is not None and (style.name_val or "").lower().startswith("toc ")
        if element.tag == _PART:
            return _value(element, _GALLERY) == "Table of Contents"
        is_hidden = element.tag == _RUN and element.find(_HIDDEN) is not None
        return is_hidden and _value(element, _HIDDEN) not in ("0", "false")

    def read(part: Any, root: Element) -> Iterator[Paragraph]:
        return ParagraphWalk(
            lambda each: _outline_level(each) or level_of_style(_value(each, _STYLE)),
            lambda each: link_target(part, each) if each.tag == _LINK else None,
            is_unread,
            lambda each: each.tag == _RUN and _value(each, _RAISED) == "superscript",
        ).paragraphs(root)

    yield from read(document.part, document.element.body)
    for related in document.part.rels.values():
        if related.reltype in _NOTES and not related.is_external:
            yield from read(related.target_part, parse_xml(related.target_part.blob))


def _outline_level(element: Element) -> int | None:
    level = _value(element, _OUTLINE) or ""
    return int(level) + 1 if level.isdecimal() and int(level) < _BODY_TEXT else None


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get(_VALUE)
