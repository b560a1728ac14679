"""What a page's tags say about it: author and date, base, canonical URL, feeds and so on."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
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
_NOT_THE_WORK = re.compile("Comment|Answer|WebSite|ImageObject|Person|Organization")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(.+)", re.I | re.S | re.A)


class RelatedDocument(NamedTuple):
    """What a <link> points at."""

    relation: str
    href: str
    title: str


class Metadata:
    def __init__(
        self, tree: LexborHTMLParser, url: str, headers: Sequence[tuple[str, str]] = ()
    ) -> None:
        self.url, self.title = url, ""
        self._tree = tree
        self._meta: dict[str, list[str]] = {}
        self._links: list[tuple[list[str], str, str]] = []
        self._related: list[RelatedDocument] = []
        self._scripts: list[str] = []
        self._bases: list[str] = []
        self._read_tags()
        for name, value in headers:
            if name.lower() == "link":
                self._read_link_header(value)
        self.base = (normalize_url(self._bases[0], url) if self._bases else None) or url

    def _read_tags(self) -> None:
        for node in self._tree.tags("meta"):
            tag = node.attributes
            if content := tag.get("content"):
                # In the body, an `itemprop` may be a comment's.
                is_in_head = "itemprop" in tag and (node.parent or node).tag == "head"
                for attribute in ("name", "property", "http-equiv", "itemprop")[: 3 + is_in_head]:
                    for name in (tag.get(attribute) or "").lower().split():
                        self._meta.setdefault(name, []).append(content)
        for node in self._tree.tags("link"):
            self._add_link(node.attributes.get("href"), node.attributes)
        self._bases = [href for n in self._tree.tags("base") if (href := n.attributes.get("href"))]
        self._scripts = json_ld_scripts(self._tree)
        for node in self._tree.tags("title"):
            if node.parent and node.parent.tag not in ("svg", "symbol", "g", "path"):
                self.title = one_line(node.text())
                break

    def _read_link_header(self, value: str) -> None:
        """By RFC 8288, its addresses ignore <base>, and one with an anchor is another page's."""
        from requests.utils import parse_header_links

        for link in parse_header_links(value):
            if "anchor" not in (parameters := {key.lower(): text for key, text in link.items()}):
                self._add_link(normalize_url(link["url"], self.url), parameters)

    def _add_link(self, href: str | None, tag: Mapping[str, str | None]) -> None:
        if not href:
            return
        kind, rel = (tag.get("type") or "").lower(), (tag.get("rel") or "").lower().split()
        self._links.append((rel, kind, href))
        is_same_page = "media" in tag or "stylesheet" in rel or "icon" in rel
        if self.is_document(kind) and not is_same_page and "nofollow" not in rel:
            title = one_line(tag.get("title") or "")
            named = (name for name in rel if name in _RELATIONS)
            self._related += [RelatedDocument(name, href, title) for name in named]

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

    def stated_authors(self) -> Iterator[list[str]]:
        """In JSON-LD, where an author may be a reference to a node beside the work."""
        nodes = {name: node for node in self._described if isinstance(name := node.get("@id"), str)}
        for work in self._own_works():
            people = work.get("author") or work.get("creator")
            yield _names(
                [
                    nodes.get(str(each.get("@id")), {}) | each if isinstance(each, dict) else each
                    for each in (people if isinstance(people, list) else [people])
                ]
            )

    def stated_dates(self) -> Iterator[str]:
        return (
            str(work.get("datePublished") or work.get("dateCreated")) for work in self._own_works()
        )

    def _own_works(self) -> list[dict[str, Any]]:
        """An article before the page or the video that it comes with."""
        inner = [
            main for work in self._described if isinstance(main := work.get("mainEntity"), dict)
        ]
        works = [
            work
            for work in self._described + inner
            if not _NOT_THE_WORK.search(str(work.get("@type")))
        ]
        return sorted(
            works, key=lambda work: not re.search("Article|Posting", str(work.get("@type")))
        )


def json_ld_scripts(tree: LexborHTMLParser) -> list[str]:
    scripts = tree.tags("script")
    return [n.text() for n in scripts if "ld+json" in (n.attributes.get("type") or "").lower()]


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
