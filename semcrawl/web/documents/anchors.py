"""From links as a document writes them to one Anchor for each URL."""

import re
from collections.abc import Iterable, Iterator

from semcrawl.records import Anchor
from semcrawl.web.urls import normalize_url

MAX_ANCHORS = 10_000
MAX_ANCHOR_TEXT = 500
_WRITTEN_URL = re.compile(r"https?://[^\s<>\"]+")


def distinct_anchors(
    anchors: Iterable[Anchor], base: str, own_url: str, limit: int = MAX_ANCHORS
) -> tuple[Anchor, ...]:
    """Of several links to one URL, the first in the main text wins, else the first with text."""
    found: dict[str, Anchor] = {}
    for href, text, title, start in anchors:
        url = normalize_url(href, base or None)
        if url is None or url == own_url:
            continue
        held = found.get(url)
        if held is None:
            if len(found) == limit:
                break
        elif held.start < 0 and (start >= 0 or (text and not held.text)):
            del found[url]
        else:
            continue
        found[url] = Anchor(url, text, title, start)
    return tuple(found.values())


def written_urls(text: str) -> Iterator[Anchor]:
    """The URLs that are spelt out in running text."""
    for match in _WRITTEN_URL.finditer(text):
        url = match[0].rstrip(".,;:!?'”’]")
        if url.endswith(")") and url.count("(") < url.count(")"):
            url = url[:-1]
        yield Anchor(url, url[:MAX_ANCHOR_TEXT], "", match.start())
