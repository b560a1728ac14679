"""A URL that may be fetched, with what the pages that link to it have said about it."""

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
        promise = sum(
            max(link.target_match, 1 / (1 + math.exp(3 - link.topic_similarity))) for link in own
        )
        return cls(score, promise / len(own) if own else 0.0)


class LinkEvidence(NamedTuple):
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
    similarities: float = 0  # summed
    nearness: float = 0
    is_capitalised: float = 0
    gloss_matches: float = 0  # summed

    @property
    def likenesses(self) -> float:
        """The name under which plug-in strategies first knew `similarities`."""
        return self.similarities

    def plus(self, link: Link, parent: Parent) -> "LinkEvidence":
        """Written out, since this runs for every link and `max` would take thrice as long."""
        (count, scores, parent_best, hub, main, anchors, anchor_best, target, context, block) = (
            self[:10]
        )
        position, similarities, nearness, _, glosses = self[10:]
        text, is_main, anchor, new_target, new_context, new_block, new_position = link[1:8]
        gloss, similarity, new_nearness = link[8:11]
        score, new_hub = parent
        values = (
            count + 1,
            scores + score,
            score if score > parent_best else parent_best,
            new_hub if new_hub > hub else hub,
            main + is_main,
            anchors + anchor,
            anchor if anchor > anchor_best else anchor_best,
            new_target if new_target > target else target,
            new_context if new_context > context else context,
            new_block if new_block > block else block,
            new_position if new_position < position else position,
            similarities + similarity,
            new_nearness if new_nearness > nearness else nearness,
            text[:1].isupper(),
            glosses + gloss,
        )
        return tuple.__new__(LinkEvidence, values)

    def pack(self) -> bytes:
        return _PACKED.pack(*self)

    @classmethod
    def unpack(cls, packed: bytes | None) -> "LinkEvidence":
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
    is_feed: bool  # a sitemap or feed
    evidence: LinkEvidence
    vector: bytes  # of the link's words; empty without the embedding model

    @property
    def is_listing(self) -> bool:
        """The name under which plug-in strategies first knew `is_feed`."""
        return self.is_feed
