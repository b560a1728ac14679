"""Sitemaps and feeds to Documents that hold only links."""

import html
import re
from collections.abc import Iterable
from itertools import islice

from semcrawl.records import Anchor, Document
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT, distinct_anchors
from semcrawl.web.documents.lines import one_line
from semcrawl.web.urls import normalize_url

MAX_FEED_URLS = 50_000  # the sitemap protocol's own limit
_MAX_ELEMENTS = 2_000_000
_MAX_FIELD_LENGTH = 10_000
_CHUNK = 65_536
_MEDIA_TYPES = {
    "urlset": "application/xml",
    "sitemapindex": "application/xml",
    "rss": "application/rss+xml",
    "rdf": "application/rss+xml",
    "feed": "application/atom+xml",
}
_ENTRIES = frozenset(["url", "sitemap", "item", "entry"])
_URL_LINE = re.compile(r"^[ \t]*(https?://\S+)[ \t]*$", re.M | re.I)
_LOOSE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.S
)
_TAGS = re.compile(r"</?[a-zA-Z][^<>]*(?:>|$)")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def is_feed(root: str, start: str) -> bool:
    """Whether XML with this root element, which begins with `start`, is a sitemap or feed."""
    return root in _MEDIA_TYPES and (root != "rdf" or "purl.org/rss/" in start)


def is_text_sitemap(start: str) -> bool:
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith("#")]
    urls = sum(bool(_URL_LINE.match(line)) for line in lines)
    return urls > 0 and urls >= 0.8 * len(lines)


def read_text_sitemap(text: str, url: str) -> Document:
    found = islice(_URL_LINE.finditer(text.replace("\r", "\n")), 2 * MAX_FEED_URLS)
    anchors = distinct_anchors((Anchor(match[1], "") for match in found), url, url, MAX_FEED_URLS)
    return Document(anchors=anchors, media_type="text/plain", is_feed=True)


def read_feed(xml: str, root: str, url: str) -> Document:
    """`xml` starts at its root element, so it declares no entities to expand or fetch."""
    from lxml import etree

    reader = _EntryReader(url)
    parser = etree.XMLParser(target=reader, recover=True, resolve_entities=False, encoding="utf-8")
    # Real feeds are full of bare ampersands, which a recovering parser would drop from URLs.
    xml = _LOOSE_AMPERSAND.sub(_escaped, xml) if xml.count("&") < _MAX_ELEMENTS else xml
    for offset in range(0, len(xml), _CHUNK):
        parser.feed(xml[offset : offset + _CHUNK].encode())
        if len(reader.anchors) >= MAX_FEED_URLS or reader.elements >= _MAX_ELEMENTS:
            break
    anchors = distinct_anchors(reader.anchors, url, url, MAX_FEED_URLS)
    is_index = root == "sitemapindex"
    return Document(
        title=reader.title,
        anchors=() if is_index else anchors,
        feeds=tuple(anchor.url for anchor in anchors) if is_index else (),
        media_type=_MEDIA_TYPES[root],
        is_feed=True,
    )


def _escaped(match: re.Match[str]) -> str:
    return match[1] or "&amp;"


class _EntryReader:
    """A target for lxml's parser, which keeps no tree."""

    def __init__(self, url: str) -> None:
        self.anchors: list[Anchor] = []
        self.title = ""
        self.elements = 0
        self._bases = [url]  # one for each open element
        self._entry_depth = 0
        self._fields: dict[str, str] = {}
        self._field = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.elements += 1
        base = self._bases[-1]
        if _XML_BASE in attributes:
            base = normalize_url(attributes[_XML_BASE], base) or base
        self._bases.append(base)
        name, depth = _local_name(tag), len(self._bases)
        if not self._entry_depth and name in _ENTRIES and depth <= 4:
            self._entry_depth, self._fields, self._field = depth, {}, "own"
        elif depth == self._entry_depth + 1 or name == "title":  # a news sitemap's lies deeper
            self._field = "" if self._fields.get(name, "").strip() else name
            href = attributes.get("href") if name == "link" else None
            if href and attributes.get("rel", "alternate") == "alternate":
                self._fields.setdefault("href", normalize_url(href, base) or "")

    def data(self, text: str) -> None:
        if self._field and len(held := self._fields.get(self._field, "")) < _MAX_FIELD_LENGTH:
            self._fields[self._field] = held + text[:_MAX_FIELD_LENGTH]

    def end(self, tag: str) -> None:
        depth = len(self._bases)
        if depth == self._entry_depth:
            self._add_entry()
            self._entry_depth, self._fields = 0, {}
        elif not self._entry_depth and not self.title:
            self.title = _plain(self._fields.get("title", ""))
        if depth <= self._entry_depth + 1 or _local_name(tag) == "title":
            self._field = ""
        self._bases.pop()

    def close(self) -> None:
        pass

    def _add_entry(self) -> None:
        spelt_out = (text for text in self._texts("guid", "id", "own") if text.startswith("http"))
        href = next(iter(self._texts("loc", "href", "link")), "") or next(spelt_out, "")
        if href:
            summary = next(iter(self._texts("summary", "description", "content")), "")
            self.anchors.append(
                Anchor(href, _plain(self._fields.get("title", "")), _plain(summary))
            )

    def _texts(self, *names: str) -> Iterable[str]:
        return filter(None, (self._fields.get(name, "").strip() for name in names))


def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()


def _plain(markup: str) -> str:
    return one_line(html.unescape(_TAGS.sub(" ", markup)))[:MAX_ANCHOR_TEXT] if markup else ""
