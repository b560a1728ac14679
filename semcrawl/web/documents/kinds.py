"""Recognises a kind of document by its content. Content-Type only settles what that leaves open."""

import re
from enum import Enum, auto
from typing import NamedTuple

from semcrawl.web.documents.decoding import unicode_signature
from semcrawl.web.documents.feeds import is_feed, is_text_sitemap

MARKDOWN = "text/markdown"
MARKDOWN_ENDINGS = (".md", ".markdown")
ZIP_SIGNATURE = b"PK\x03\x04"

_START = 4_096
_ROOT = re.compile(
    r"(?:[\s\0\ufeff]++|<!--.*?-->|<\?[^>]*+>|<!doctype(?!\s+html)(?:[^>\[]++|\[[^\]]*+\])*+>)*+"
    r"(<(?:!doctype\s+|[\w.-]++:)?([a-z][\w.-]*+)[\s/>])",
    re.I | re.S,
)
_HTML_NAMES = (
    "html head body title meta link base script style frameset h1 h2 h3 h4 h5 h6 p div span a b i "
    "br hr img table ul ol dl pre font center main article section header nav iframe form"
)
_HTML_ROOTS = frozenset(_HTML_NAMES.split())
_HTML_TAG = re.compile(rf"<(?:{'|'.join(_HTML_NAMES.split())})[\s/>]", re.I)
_PAGE_TAG = re.compile(r"^\s*<(?:!doctype html|html|head|body)[\s>]", re.I | re.M)
_CONTROLS = bytes([*range(9), *range(14, 26), 28, 29, 30, 31])
_BINARY_SIGNATURES = (b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", ZIP_SIGNATURE, b"RIFF")
_CODE_START = re.compile(r"""\s*(?:%!PS|\{\\rtf|\{\s*["}]|\[\s*\{|BEGIN:V|-----BEGIN )""")
_CODE_TYPES = ("json", "javascript", "ecmascript", "css", "turtle", "n-triples")


class DocumentKind(Enum):
    HTML = auto()
    FEED = auto()
    TEXT_SITEMAP = auto()
    PLAIN = auto()
    OTHER = auto()


class Recognised(NamedTuple):
    kind: DocumentKind
    root: str = ""  # the local name of the root element
    root_start: int = 0


def is_pdf(body: bytes) -> bool:
    """Readers allow junk before the signature, but a page that quotes it is no PDF."""
    start = body.find(b"%PDF-", 0, 1024)
    return start == 0 or (start > 0 and b"%%EOF" in body[-1024:] and b"endobj" in body)


def is_markdown(url: str, media_type: str) -> bool:
    """Nothing in its content tells it from plain text, and few servers know its type."""
    is_named = url.partition("?")[0].lower().endswith(MARKDOWN_ENDINGS)
    return media_type.endswith("markdown") or (is_named and "html" not in media_type)


def is_binary(body: bytes) -> bool:
    start = body[:1024]
    if start.startswith(_BINARY_SIGNATURES):
        return True
    controls = len(start) - len(start.translate(None, _CONTROLS))
    if controls <= max(2, len(start) / 50) or unicode_signature(body):
        return False
    return not start.lstrip(b"\0 \t\r\n").startswith(b"<")


def recognise(text: str, media_type: str) -> Recognised:
    start, says_html = text[:_START], "html" in media_type
    if match := _ROOT.match(text):
        root = match[2].lower()
        if root in _HTML_ROOTS and (root == "html" or says_html or not start.startswith("<?xml")):
            return Recognised(DocumentKind.HTML)
        if is_feed(root, start):
            return Recognised(DocumentKind.FEED, root, match.start(1))
        if root in ("svg", "rdf") or (not says_html and "xml" in media_type + start[:5]):
            return Recognised(DocumentKind.OTHER)
    if (says_html and _HTML_TAG.search(text)) or (
        media_type != "text/plain" and _PAGE_TAG.search(start[:1024])
    ):
        return Recognised(DocumentKind.HTML)
    if _CODE_START.match(start) or media_type.endswith(_CODE_TYPES) or start.startswith("<?xml"):
        return Recognised(DocumentKind.OTHER)
    if is_text_sitemap(start):
        return Recognised(DocumentKind.TEXT_SITEMAP)
    return Recognised(
        DocumentKind.HTML if says_html and (match or "</" in start) else DocumentKind.PLAIN
    )
