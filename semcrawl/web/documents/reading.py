"""Reads a response, whatever kind of document it is."""

import logging
from dataclasses import replace

from semcrawl.records import Document, Reason, Response, is_local
from semcrawl.web.compression import GZIP_SIGNATURE, inflate
from semcrawl.web.documents.decoding import decode
from semcrawl.web.documents.directives import obey
from semcrawl.web.documents.feeds import read_feed, read_text_sitemap
from semcrawl.web.documents.kinds import (
    ZIP_SIGNATURE,
    DocumentKind,
    is_binary,
    is_markdown,
    is_pdf,
    recognise,
)
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.office.package import read_office
from semcrawl.web.urls import file_name

MAX_INFLATED = 50 * 1024 * 1024  # the sitemap protocol's own limit
_PEEK = 65_536
_FLAWS_OF_ANY_FILE = (
    Reason.UNSUPPORTED_TYPE,
    Reason.UNREADABLE,
    Reason.TOO_NESTED,
    Reason.TOO_LARGE,
)

logger = logging.getLogger(__name__)


def read_document(response: Response) -> Document:
    """What the response says. Never raises: whatever is wrong is in `Document.flaw`."""
    try:
        document = _read(response)
    except ImportError:
        raise  # a broken installation is not the page's fault
    except Exception:  # the parsers are other people's, and the bytes are anyone's
        logger.debug("Can't read %s", response.url, exc_info=True)
        return Document(media_type=media_type_of(response), flaw=Reason.UNREADABLE)
    if is_local(response.url):
        return _as_own(document, response.url)
    if response.header("cf-mitigated") == "challenge":
        document = replace(document, flaw=Reason.BOT_CHALLENGE)
    directives = [value for name, value in response.headers if name.lower() == "x-robots-tag"]
    return obey(document, directives)


def media_type_of(response: Response) -> str:
    """The media type that the server declares."""
    return response.header("Content-Type").partition(";")[0].strip().lower()


def _read(response: Response) -> Document:
    body, media_type = response.body, media_type_of(response)
    if body.startswith(GZIP_SIGNATURE):
        return _read_gzipped(response)
    if body.startswith(ZIP_SIGNATURE):  # first, since one may hold a PDF as it is
        return read_office(body, response.url)
    if is_pdf(body):
        from semcrawl.web.documents.pdf import read_pdf

        return read_pdf(body, response.url)
    if not is_binary(body):
        text = decode(body, response.header("Content-Type"))
        kind, root, root_start = recognise(text, media_type)
        if is_markdown(response.url, media_type) and "<html" not in text[:1024]:
            from semcrawl.web.documents.markdown import read_markdown

            return read_markdown(text, response.url)
        if is_local(response.url) and media_type == "text/plain":
            kind = DocumentKind.PLAIN
        if kind is DocumentKind.HTML:
            from semcrawl.web.documents.pages import read_page

            return read_page(text, response)
        if kind is DocumentKind.FEED:
            return read_feed(text[root_start:], root, response.url)
        if kind is DocumentKind.TEXT_SITEMAP:
            return read_text_sitemap(text, response.url)
        if kind is DocumentKind.PLAIN:
            from semcrawl.web.documents.plain import read_plain

            return read_plain(text, response)
    return Document(media_type=media_type, flaw=Reason.UNSUPPORTED_TYPE)


def _as_own(document: Document, url: str) -> Document:
    """The user's own document leads nowhere, and what it would tell a crawler doesn't apply."""
    if document.is_feed or document.flaw in _FLAWS_OF_ANY_FILE:
        return Document(flaw=document.flaw or Reason.UNSUPPORTED_TYPE)
    return Document(
        title=document.title or one_line(file_name(url)),
        is_untitled=document.is_untitled or not document.title,
        text=document.text,
        headings=document.headings,
        media_type=document.media_type,
        language=document.language,
        author=document.author,
        published=document.published,
        filed=document.filed,
        is_cut=document.is_cut,
        flaw=None if document.text else Reason.EMPTY,
    )


def _read_gzipped(response: Response) -> Document:
    """Only sitemaps and feeds are unpacked. Any other archive is left alone."""
    start = _inflate(response.body, _PEEK)
    feeds = (DocumentKind.FEED, DocumentKind.TEXT_SITEMAP)
    if is_binary(start) or recognise(decode(start), "").kind not in feeds:
        return Document(media_type="application/gzip", flaw=Reason.UNSUPPORTED_TYPE)
    body = _inflate(response.body, MAX_INFLATED + 1)
    if len(body) > MAX_INFLATED:
        return Document(media_type="application/gzip", is_feed=True, flaw=Reason.TOO_LARGE)
    return _read(replace(response, headers=(), body=body))


def _inflate(body: bytes, limit: int) -> bytes:
    inflated = bytearray()
    for piece in inflate([body]):
        inflated += piece
        if len(inflated) >= limit:
            break
    return bytes(inflated[:limit])
