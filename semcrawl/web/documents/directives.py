"""The robots directives of a meta tag or an X-Robots-Tag header."""

import re
from collections.abc import Iterable
from dataclasses import replace

from semcrawl.records import Document, Reason

AGENT = "semcrawl"
_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_ADDRESSEE = re.compile(r"\s*([a-z][\w.-]*)\s*:(.*)", re.S)
# These say more than noindex, which such pages usually carry too.
_TELLING_FLAWS = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL, Reason.SOFT_NOT_FOUND)


def obey(document: Document, values: Iterable[str]) -> Document:
    """The document as the directives in `values` allow it to be used."""
    directives = {directive for value in values for directive in addressed_to_us(value)}
    if directives & {"nofollow", "none"}:
        document = replace(document, anchors=(), feeds=())
    if directives & {"noindex", "none"} and document.flaw not in _TELLING_FLAWS:
        # These are routinely served with noindex, and are never results anyway.
        is_only_links = document.is_feed or document.is_listing
        return document if is_only_links else replace(document, flaw=Reason.NOINDEX)
    return document


def addressed_to_us(value: str) -> list[str]:
    found, ours = [], True
    for part in value.lower().split(","):
        if match := _ADDRESSEE.match(part):
            if match[1] in _WITH_VALUES:
                continue
            ours, part = match[1] in (AGENT, "robots"), match[2]
        if ours and ":" not in part:
            found += part.replace(";", " ").split()
    return found
