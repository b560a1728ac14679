"""What all the pages that link to a URL have said about it. Strategies rank URLs by this."""

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.records import Link

_PACKED = struct.Struct("<15f")  # crawl folders hold this layout


class Parent(NamedTuple):
    """The page that a link is on."""

    score: float
    hub: float  # the share of its links that look like the topic

    @classmethod
    def of(cls, score: float, links: Sequence[Link]) -> "Parent":
        own = [link for link in links if link.in_main_text] or links
        promise = sum(max(link.target_match, 1 / (1 + math.exp(3 - link.likeness))) for link in own)
        return cls(score, promise / len(own) if own else 0.0)


class Evidence(NamedTuple):
    parents: float = 0
    parent_scores: float = 0  # summed
    best_parent: float = 0
    best_hub: float = 0
    in_main_text: float = 0  # how many of the links are
    anchor_matches: float = 0  # summed
    best_anchor_match: float = 0
    target_match: float = 0
    context_match: float = 0
    block_match: float = 0
    position: float = 1
    likenesses: float = 0  # summed
    nearness: float = 0
    is_capitalised: float = 0
    gloss_matches: float = 0  # summed

    def plus(self, link: Link, parent: Parent) -> "Evidence":
        return Evidence(
            self.parents + 1,
            self.parent_scores + parent.score,
            max(self.best_parent, parent.score),
            max(self.best_hub, parent.hub),
            self.in_main_text + link.in_main_text,
            self.anchor_matches + link.anchor_match,
            max(self.best_anchor_match, link.anchor_match),
            max(self.target_match, link.target_match),
            max(self.context_match, link.context_match),
            max(self.block_match, link.block_match),
            min(self.position, link.position),
            self.likenesses + link.likeness,
            max(self.nearness, link.nearness),
            link.text[:1].isupper(),
            self.gloss_matches + link.gloss_match,
        )

    def pack(self) -> bytes:
        return _PACKED.pack(*self)

    @classmethod
    def unpack(cls, packed: bytes | None) -> "Evidence":
        return cls._make(_PACKED.unpack(packed)) if packed else cls()


class Lead(NamedTuple):
    """A URL that may be fetched."""

    id: int
    url: str
    depth: int
    distance: int  # irrelevant pages in a row on the best way here
    via: int | None  # the id of the page that first led here
    attempts: int
    hops: int  # redirects that led here
    is_listing: bool
    evidence: Evidence
    vector: bytes  # of the link's words; empty without the embedding model
