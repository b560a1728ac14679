"""From links as a document writes them to one Anchor for each URL."""

import re
from collections.abc import Iterable, Iterator

from semcrawl.records import Anchor, LinkRole
from semcrawl.web.urls import normalize_url

MAX_ANCHORS = 10_000
MAX_ANCHOR_TEXT = 500
_WRITTEN_URL = re.compile(r"https?://[^\s<>\"]+")


def distinct_anchors(
    anchors: Iterable[Anchor], base: str, own_url: str, limit: int = MAX_ANCHORS
) -> tuple[Anchor, ...]:
    """Of several links to one URL, the most telling stands for all."""
    found: dict[str, Anchor] = {}
    for href, text, title, start, role, block in anchors:
        url = normalize_url(href, base or None)
        if url is None or url == own_url:
            continue
        held = found.get(url)
        if held is None:
            if len(found) == limit:
                break
        elif _weight(text, start, role) > _weight(held.text, held.start, held.role):
            del found[url]
        else:
            continue
        found[url] = Anchor(url, text, title, start, role, block)
    return tuple(found.values())


def _weight(text: str, start: int, role: LinkRole) -> tuple[int, bool, bool, int]:
    return role if role >= LinkRole.ENTRY else 0, start >= 0, bool(text), role


def written_urls(text: str) -> Iterator[Anchor]:
    """The URLs that are spelt out in running text."""
    for match in _WRITTEN_URL.finditer(text):
        url = match[0].rstrip(".,;:!?'”’]")
        if url.endswith(")") and url.count("(") < url.count(")"):
            url = url[:-1]
        yield Anchor(url, url[:MAX_ANCHOR_TEXT], "", match.start())
