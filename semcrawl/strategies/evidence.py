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
        """Written out, since this runs for every link and `max` would take thrice as long."""
        (count, scores, parent_best, hub, main, anchors, anchor_best, target, context, block) = (
            self[:10]
        )
        position, likenesses, nearness, _, glosses = self[10:]
        values = (
            count + 1,
            scores + parent.score,
            parent.score if parent.score > parent_best else parent_best,
            parent.hub if parent.hub > hub else hub,
            main + link.in_main_text,
            anchors + link.anchor_match,
            link.anchor_match if link.anchor_match > anchor_best else anchor_best,
            link.target_match if link.target_match > target else target,
            link.context_match if link.context_match > context else context,
            link.block_match if link.block_match > block else block,
            link.position if link.position < position else position,
            likenesses + link.likeness,
            link.nearness if link.nearness > nearness else nearness,
            link.text[:1].isupper(),
            glosses + link.gloss_match,
        )
        return tuple.__new__(Evidence, values)

    def pack(self) -> bytes:
        return _PACKED.pack(*self)

    @classmethod
    def unpack(cls, packed: bytes | None) -> "Evidence":
        return tuple.__new__(cls, _PACKED.unpack(packed)) if packed else cls()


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
