"""What a page's tags say about it: author, date, base, canonical URL, feeds and so on."""

import json
import re
from collections.abc import Iterator
from datetime import date
from email.utils import parsedate
from functools import cached_property
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from semcrawl.web.documents.lines import one_line
from semcrawl.web.urls import normalize_url

SEQUENCE = frozenset(["next", "prev", "previous"])  # values of `rel`
# Those of a <link> to another document, in HTML 4 and since. The others are for parts of the page,
# for services, or for the same text.
_RELATION_NAMES = (
    "alternate appendix author bookmark chapter contents copyright first glossary help home index "
    "last license privacy-policy related section start subsection tag terms-of-service toc up"
)
_RELATIONS = SEQUENCE.union(_RELATION_NAMES.split())
_DOCUMENT_TYPES = ("text/html", "application/xhtml+xml", "application/pdf", "text/plain")
MAX_FEEDS = 20
MAX_REFRESH_DELAY = 10
_MAX_AUTHOR_LENGTH = 300
_AUTHOR_NAMES = ("citation_author", "author", "dc.creator", "dcterms.creator", "article:author")
_DATE_NAMES = (
    *("article:published_time", "citation_publication_date", "citation_date", "datepublished"),
    *("dcterms.issued", "dc.date.issued", "dc.date", "dcterms.date", "date", "pubdate"),
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(.+)", re.I | re.S | re.A)
_NUMERIC_DATE = re.compile(r"(?:D:)?(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))")


class RelatedDocument(NamedTuple):
    """What a <link> points at."""

    relation: str
    href: str
    title: str


class Metadata:
    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self.title = ""
        self._tree = tree
        self._meta: dict[str, list[str]] = {}
        self._links: list[tuple[list[str], str, str]] = []
        self._related: list[RelatedDocument] = []
        self._scripts: list[str] = []
        self._bases: list[str] = []
        self._read_tags()
        self.base = (normalize_url(self._bases[0], url) if self._bases else None) or url

    def _read_tags(self) -> None:
        for node in self._tree.tags("meta"):
            tag = node.attributes
            if content := tag.get("content"):
                for attribute in "name", "property", "http-equiv", "itemprop":
                    if name := tag.get(attribute):
                        self._meta.setdefault(name.strip().lower(), []).append(content)
        for node in self._tree.tags("link"):
            tag = node.attributes
            if href := tag.get("href"):
                kind, rel = (tag.get("type") or "").lower(), (tag.get("rel") or "").lower().split()
                self._links.append((rel, kind, href))
                is_same_page = "media" in tag or "stylesheet" in rel or "icon" in rel
                if self.is_document(kind) and not is_same_page and "nofollow" not in rel:
                    title = one_line(tag.get("title") or "")
                    named = (name for name in rel if name in _RELATIONS)
                    self._related += [RelatedDocument(name, href, title) for name in named]
        self._bases = [href for n in self._tree.tags("base") if (href := n.attributes.get("href"))]
        self._scripts = json_ld_scripts(self._tree)
        for node in self._tree.tags("title"):
            if node.parent and node.parent.tag not in ("svg", "symbol", "g", "path"):
                self.title = one_line(node.text())
                break

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._meta.get(name, ())]

    def first(self, name: str) -> str:
        return one_line(self._meta[name][0]) if name in self._meta else ""

    def language(self) -> str:
        root = self._tree.root.attributes if self._tree.root else {}
        return root.get("lang") or root.get("xml:lang") or self.first("content-language")

    def canonical(self) -> str:
        href = next((href for rel, _, href in self._links if "canonical" in rel), None)
        return (href and normalize_url(href, self.base)) or ""

    def related(self) -> list[RelatedDocument]:
        delay, target = self._refresh()
        return self._related + [RelatedDocument("refresh", target, "")] * (
            delay > MAX_REFRESH_DELAY
        )

    @staticmethod
    def is_document(declared_type: str | None) -> bool:
        return not declared_type or declared_type.lower().startswith(_DOCUMENT_TYPES)

    def types(self) -> set[str]:
        """The schema.org types that the page's JSON-LD gives at its top level."""
        named = (_names(work.get("@type")) for work in self._described)
        return {name for names in named for name in names}

    @cached_property
    def _described(self) -> list[dict[str, Any]]:
        return [work for script in self._scripts for work in _works(script)]

    def feeds(self) -> tuple[str, ...]:
        urls = (
            normalize_url(href, self.base)
            for rel, kind, href in self._links
            if "sitemap" in rel or ("alternate" in rel and kind.startswith(_FEED_TYPES))
        )
        return tuple(dict.fromkeys(filter(None, urls)))[:MAX_FEEDS]

    def redirect(self, header: str) -> str:
        delay, target = self._refresh(header)
        return target if delay <= MAX_REFRESH_DELAY else ""

    def _refresh(self, header: str = "") -> tuple[int, str]:
        # One inside <noscript> counts: a crawler runs no scripts.
        match = _REFRESH.match(header or next(iter(self.all("refresh")), ""))
        if not match:
            return 0, ""
        target = match[2].strip()
        if target.startswith(("'", '"')):
            target = target[1:].partition(target[0])[0]
        return int(match[1]), normalize_url(target, self.base) or ""

    def author_and_date(self, has_microdata: bool) -> tuple[str, str]:
        works = self._described
        authors = [self.all(name) for name in _AUTHOR_NAMES]
        authors += [_names(work.get("author")) for work in works]
        dates = self.all(*_DATE_NAMES) + [str(work.get("datePublished")) for work in works]
        if has_microdata:
            authors.append(self._marked("[itemprop=author] [itemprop=name], span[itemprop=author]"))
            dates += self._marked("[itemprop~=datePublished]")
        author = next(filter(None, map(_byline, authors)), "")
        return author, next(filter(None, map(iso_date, dates)), "")

    def _marked(self, selector: str) -> list[str]:
        node = self._tree.css_first(selector)
        if node is None:
            return []
        return [node.attributes.get("content") or node.attributes.get("datetime") or node.text()]


def json_ld_scripts(tree: LexborHTMLParser) -> list[str]:
    scripts = tree.tags("script")
    return [n.text() for n in scripts if "ld+json" in (n.attributes.get("type") or "").lower()]


def iso_date(raw: str) -> str:
    """The day that `raw` names. Forms that could be either of two days give nothing."""
    raw = raw.strip()[:100]
    try:
        if match := _NUMERIC_DATE.match(raw):
            day = date(*(int(part) for part in match.groups() if part))
        else:
            day = date(*(parsedate(raw) or parsedate(raw + " 00:00") or (0, 0, 0))[:3])
    except (ValueError, OverflowError):
        return ""
    return day.isoformat() if day.year >= 1000 else ""


def _works(script: str) -> Iterator[dict[str, Any]]:
    try:
        data = json.loads(script, strict=False)
    except (ValueError, RecursionError):
        return
    if isinstance(data, dict):
        data = data.get("@graph", [data])
    if isinstance(data, list):
        yield from (item for item in data if isinstance(item, dict))


def _names(author: object) -> list[str]:
    people = author if isinstance(author, list) else [author]
    names = (person.get("name") if isinstance(person, dict) else person for person in people)
    return [name for name in names if isinstance(name, str)]


def _byline(names: list[str]) -> str:
    people = (one_line(name).removeprefix("By ") for name in names if "://" not in name)
    return "; ".join(dict.fromkeys(filter(None, people)))[:_MAX_AUTHOR_LENGTH]
