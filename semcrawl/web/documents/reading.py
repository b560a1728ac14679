"""Reads a response or a file, whatever kind of document it is."""

import logging
from dataclasses import replace
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.records import Document, Reason, Response
from semcrawl.textio import read_bytes
from semcrawl.web.compression import GZIP_SIGNATURE, inflate
from semcrawl.web.documents.decoding import decode
from semcrawl.web.documents.directives import obey
from semcrawl.web.documents.feeds import read_feed, read_text_sitemap
from semcrawl.web.documents.kinds import DocumentKind, is_binary, is_pdf, recognise
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.pages import read_page
from semcrawl.web.documents.plain import read_plain

MAX_INFLATED = 50 * 1024 * 1024  # the sitemap protocol's own limit
MAX_FILE = 100 * 1024 * 1024
_PEEK = 65_536
_HTML_TYPES = {".html": "text/html", ".htm": "text/html", ".xhtml": "application/xhtml+xml"}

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
    if response.header("cf-mitigated") == "challenge":
        document = replace(document, flaw=Reason.BOT_CHALLENGE)
    directives = [value for name, value in response.headers if name.lower() == "x-robots-tag"]
    return obey(document, directives)


def read_file(path: Path) -> Document:
    """An HTML, PDF or plain-text file. Plain text is kept exactly, so that offsets fit the file."""
    body = read_bytes(path, MAX_FILE)
    html_type = _HTML_TYPES.get(path.suffix.lower(), "")
    if not (html_type or is_pdf(body) or is_binary(body)):
        text = decode(body, is_markup=False)
        if path.suffix.lower() == ".txt" or recognise(text, "").kind is not DocumentKind.HTML:
            return Document(text=text, media_type="text/plain", language=language_of(text))
    headers = (("Content-Type", html_type),)
    document = read_document(Response("", 200, headers, body, 0.0))
    if document.flaw is Reason.TOO_NESTED:
        raise InputError(f"Can't read {path}: its tags are nested too deeply.")
    if document.flaw is Reason.UNREADABLE:
        raise InputError(f"Can't read {path}: it is damaged, or locked with a password.")
    if document.flaw is Reason.UNSUPPORTED_TYPE or document.is_feed:
        raise InputError(f"Can't read {path}: it is not plain text, HTML or PDF.")
    return document


def media_type_of(response: Response) -> str:
    """The media type that the server declares."""
    return response.header("Content-Type").partition(";")[0].strip().lower()


def _read(response: Response) -> Document:
    body, media_type = response.body, media_type_of(response)
    if body.startswith(GZIP_SIGNATURE):
        return _read_gzipped(response)
    if is_pdf(body):
        from semcrawl.web.documents.pdf import read_pdf

        return read_pdf(body, response.url)
    if not is_binary(body):
        text = decode(body, response.header("Content-Type"))
        kind, root, root_start = recognise(text, media_type)
        if kind is DocumentKind.HTML:
            return read_page(text, response)
        if kind is DocumentKind.FEED:
            return read_feed(text[root_start:], root, response.url)
        if kind is DocumentKind.TEXT_SITEMAP:
            return read_text_sitemap(text, response.url)
        if kind is DocumentKind.PLAIN:
            return read_plain(text, response)
    return Document(media_type=media_type, flaw=Reason.UNSUPPORTED_TYPE)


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
