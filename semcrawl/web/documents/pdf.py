"""PDF to a Document."""

import ctypes
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from semcrawl.records import Anchor, Document, Reason
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT, distinct_anchors, written_urls
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.lines import one_line, paragraphs
from semcrawl.web.documents.metadata import iso_date
from semcrawl.web.documents.plain import title_and_text
from semcrawl.web.documents.titles import MAX_TITLE

MAX_PDF_PAGES = 500
MAX_PDF_TEXT = 2_000_000
MAX_PDF_SECONDS = 15
_MAX_LINKS_ON_A_PAGE = 500
_MEDIA_TYPE = "application/pdf"
_FILE_NAME_TITLE = re.compile(
    r"untitled\W*\d*|microsoft \w+ - .*|.*\.(?:docx?|dvi|indd|pdf|tex)", re.I
)
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


def read_pdf(body: bytes, url: str) -> Document:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(body)) as pdf:
            pages = list(_pages(pdf))
            title, author, created = (
                _info(pdf, key) for key in ("Title", "Author", "CreationDate")
            )
    except pdfium.PdfiumError:
        return Document(media_type=_MEDIA_TYPE, flaw=Reason.UNREADABLE)
    blocks = paragraphs("\n".join(text for text, _ in pages)[:MAX_PDF_TEXT])
    title, text = title_and_text(blocks, "" if _FILE_NAME_TITLE.fullmatch(title) else title)
    anchors = [*_placed(pages, text), *written_urls(text)]
    return Document(
        title=title,
        text=text,
        anchors=distinct_anchors(anchors, url, url),
        media_type=_MEDIA_TYPE,
        language=language_of(text),
        author=author,
        published=iso_date(created),
        flaw=None if text else Reason.EMPTY,
    )


def _info(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return one_line(pdf.get_metadata_value(key))[:MAX_TITLE]
    except UnicodeError:
        return ""


def _pages(pdf: pdfium.PdfDocument) -> Iterator[tuple[str, list[Anchor]]]:
    length, deadline = 0, time.thread_time() + MAX_PDF_SECONDS
    for number in range(min(len(pdf), MAX_PDF_PAGES)):
        try:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as words:
                text = words.get_text_range()
                links = list(_links(pdf, page, words))
        except pdfium.PdfiumError:
            continue  # one damaged page doesn't lose the rest
        yield text, links
        length += len(text)
        if length >= MAX_PDF_TEXT or time.thread_time() > deadline:
            return


def _links(
    pdf: pdfium.PdfDocument, page: pdfium.PdfPage, words: pdfium.PdfTextPage
) -> Iterator[Anchor]:
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    for _ in range(_MAX_LINKS_ON_A_PAGE):
        if not raw.FPDFLink_Enumerate(page, position, link):
            return
        action = raw.FPDFLink_GetAction(link)
        if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
            size = raw.FPDFAction_GetURIPath(pdf, action, None, 0)
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(pdf, action, target, size)
            raw.FPDFLink_GetAnnotRect(link, area)
            text = one_line(words.get_text_bounded(area.left, area.bottom, area.right, area.top))
            yield Anchor(target.value.decode("utf-8", "replace"), text[:MAX_ANCHOR_TEXT])


def _placed(pages: list[tuple[str, list[Anchor]]], text: str) -> Iterator[Anchor]:
    """Finds each link's words in about the part of the text that its page gave."""
    start = 0
    for page_text, links in pages:
        length = len(one_line(page_text)) + 1
        for link in links:
            found = text.find(link.text, max(start - MAX_TITLE, 0), start + length)
            yield link._replace(start=found if link.text else -1)
        start += length
