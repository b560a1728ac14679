"""PDF to a Document."""

import ctypes
import math
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from semcrawl.records import Anchor, Document, Reason
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT, distinct_anchors
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.paragraphs import FileProperties, assemble
from semcrawl.web.documents.pdf_layout import PdfRun, in_reading_order, paragraphs_of
from semcrawl.web.documents.titles import MAX_TITLE

MAX_PDF_PAGES = 500
MAX_PDF_TEXT = 2_000_000
MAX_PDF_SECONDS = 15
_MAX_LINKS_ON_A_PAGE = 500
_MAX_CHARACTERS_ON_A_PAGE = 200_000
_MEDIA_TYPE = "application/pdf"
_WIDE_GAP = 0.9  # of the type's size: more than a space, and less than a gutter
_WORD_OR_BREAK = re.compile(r"[^\s\x02\ufffe]+|[\n\x02\ufffe]")
_BOLD = re.compile(rb"bold|black|heavy|-medi|cmbx", re.IGNORECASE)
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents

_PdfPage = tuple[list[PdfRun], list[Anchor]]


def read_pdf(body: bytes, url: str) -> Document:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(body)) as pdf:
            pages, count = list(_pages(pdf)), len(pdf)
            stated = [_info(pdf, key) for key in ("Title", "Author", "CreationDate")]
    except pdfium.PdfiumError:
        return Document(media_type=_MEDIA_TYPE, flaw=Reason.UNREADABLE)
    found = paragraphs_of([in_reading_order(runs) for runs, _ in pages])
    document = assemble(found, FileProperties(*stated), _MEDIA_TYPE, url)
    anchors = [*_placed(pages, document.text), *document.anchors]
    return replace(document, anchors=distinct_anchors(anchors, url, url), is_cut=len(pages) < count)


def _info(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeError:
        return ""


def _pages(pdf: pdfium.PdfDocument) -> Iterator[_PdfPage]:
    length, deadline = 0, time.thread_time() + MAX_PDF_SECONDS
    for number in range(min(len(pdf), MAX_PDF_PAGES)):
        try:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as words:
                runs, links = list(_runs(words)), list(_links(pdf, page, words))
        except pdfium.PdfiumError:
            runs, links = [], []  # one damaged page doesn't lose the rest
        yield runs, links
        length += sum(len(run.text) + 1 for run in runs)
        if length >= MAX_PDF_TEXT or time.thread_time() > deadline:
            return


def _runs(words: pdfium.PdfTextPage) -> Iterator[PdfRun]:
    """As they are drawn. Only the two ends of each word are measured, which is quick."""
    handle, count = words.raw, min(words.count_chars(), _MAX_CHARACTERS_ON_A_PAGE)
    # By character, since PDFium's text of a whole page is not indexed as its boxes are.
    text = "".join([chr(min(raw.FPDFText_GetUnicode(handle, n), 0x10FFFF)) for n in range(count)])
    box, line, start, end, left, right = raw.FS_RECTF(), 0, -1, 0, 0.0, 0.0
    for word in _WORD_OR_BREAK.finditer(text + "\n"):
        is_break = word[0] in "\n\x02\ufffe"  # the last two are a hyphen that ends a line
        if not is_break:
            raw.FPDFText_GetLooseCharBox(handle, word.start(), box)
        gap = abs(box.left - right) / max(box.top - box.bottom, 1)
        if start >= 0 and (is_break or gap > _WIDE_GAP):
            size, is_bold = min(_type(handle, start), _type(handle, end - 1))
            hyphen = "\xad" if word[0] in "\x02\ufffe" else ""
            yield PdfRun(_paired(text[start:end]) + hyphen, line, left, right, size, is_bold)
            start = -1
        if is_break:
            line += 1
            continue
        if start < 0:
            start, left = word.start(), box.left
        raw.FPDFText_GetLooseCharBox(handle, (end := word.end()) - 1, box)
        right = box.right


def _paired(text: str) -> str:
    """PDFium gives a character beyond the first 65,536 as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _type(handle: object, index: int) -> tuple[float, bool]:
    """A character's size, to half a point, and whether it is bold."""
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    return round(size * 2, 0) / 2, bool(_BOLD.search(font.value))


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


def _placed(pages: list[_PdfPage], text: str) -> Iterator[Anchor]:
    """Finds each link's words in about the part of the text that its page gave."""
    start = 0
    for runs, links in pages:
        length = sum(len(run.text) + 1 for run in runs)
        slack = MAX_TITLE + start // 100  # for the title, and the hyphens that were dropped
        for link in links:
            found = text.find(link.text, max(start - slack, 0), start + length)
            yield link._replace(start=found if link.text else -1)
        start += length
