"""A document as a sequence of paragraphs, which is what files other than web pages come down to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from semcrawl.records import Anchor, Document, Heading, Reason
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT, distinct_anchors, written_urls
from semcrawl.web.documents.dates import iso_date
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.titles import MAX_TITLE, same_words
from semcrawl.web.urls import file_name

MAX_TEXT = 5_000_000
_MAX_FIRST_LINE_TITLE_LENGTH = 200
_PARAGRAPHS_BEFORE_A_TITLE = 5  # a letterhead, say
# What programs put in where the author has given no title.
_NO_TITLE = re.compile(
    r"(?:untitled(?: document)?|document|slide|presentation|word document|powerpoint presentation)"
    r"\W*\d*|microsoft \w+ - .*|.*\.(?:docx?|pptx?|od[tp]|dvi|indd|pdf|tex)",
    re.IGNORECASE,
)


class Paragraph(NamedTuple):
    text: str
    level: int | None = None  # of a heading: 1 is the highest, and 0 the document's title
    links: tuple[tuple[str, str], ...] = ()  # the target as it is written, and the link's words


class FileProperties(NamedTuple):
    """What a file says about itself, apart from its text."""

    title: str = ""
    author: str = ""
    created: str = ""
    language: str = ""


def assemble(
    paragraphs: Iterable[Paragraph], properties: FileProperties, media_type: str, url: str
) -> Document:
    kept = _cleaned(paragraphs)
    title = _title(kept, one_line(properties.title)[:MAX_TITLE])
    for number, paragraph in enumerate(kept[:_PARAGRAPHS_BEFORE_A_TITLE]):
        if len(kept) > 1 and len(paragraph.text) <= MAX_TITLE and _repeats(paragraph, title):
            del kept[number]
            break
    text = "\n".join(paragraph.text for paragraph in kept)
    return Document(
        title=title or one_line(file_name(url))[:MAX_TITLE],
        is_untitled=not title,
        text=text,
        anchors=distinct_anchors([*_anchors(kept), *written_urls(text)], url, url),
        headings=tuple(
            Heading(line, max(1, paragraph.level))
            for line, paragraph in enumerate(kept)
            if paragraph.level is not None
        ),
        media_type=media_type,
        language=language_of(text, properties.language),
        author=one_line(properties.author)[:MAX_TITLE],
        published=iso_date(properties.created),
        flaw=None if text else Reason.EMPTY,
    )


def _cleaned(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    kept, room = [], MAX_TEXT
    for paragraph in paragraphs:
        if text := one_line(paragraph.text[:room]):
            level = paragraph.level if len(text) <= MAX_TITLE else None
            kept.append(Paragraph(text, level, paragraph.links))
            if (room := room - len(text) - 1) <= 0:
                break
    return kept


def _title(paragraphs: list[Paragraph], stated: str) -> str:
    """The one that a reader sees comes first, since a stated one is often a template's."""
    opening = paragraphs[:_PARAGRAPHS_BEFORE_A_TITLE]
    if shown := next((each.text for each in opening if each.level == 0), ""):
        return shown
    if stated and not _NO_TITLE.fullmatch(stated):
        return stated
    if heading := next((each.text for each in opening if each.level), ""):
        return heading
    if len(paragraphs) > 1 and _looks_like_a_title(paragraphs[0].text):
        return paragraphs[0].text.lstrip("# ")
    return next((each.text for each in paragraphs if each.level is not None), "")


def _looks_like_a_title(line: str) -> bool:
    return len(line) <= _MAX_FIRST_LINE_TITLE_LENGTH and line[-1] != "." and "://" not in line


def _repeats(paragraph: Paragraph, title: str) -> bool:
    return bool(title) and same_words(paragraph.text, title)


def _anchors(paragraphs: list[Paragraph]) -> Iterable[Anchor]:
    start = 0
    for text, _, links in paragraphs:
        column = 0
        for target, written in links:
            words = one_line(written)[:MAX_ANCHOR_TEXT]
            column = max(column, text.find(words, column))
            yield Anchor(target, words, "", start + column)
        start += len(text) + 1
