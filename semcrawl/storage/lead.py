"""A URL that may be fetched, with what the pages that link to it have said about it."""

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.records import Link, LinkRole, Reason

_PACKED = struct.Struct("<15fB4I2fB2f")  # crawl folders hold this layout
_ENTRY, _PAGINATION = LinkRole.ENTRY, LinkRole.PAGINATION  # quicker to look up


class Parent(NamedTuple):
    """The page that a link is on."""

    score: float
    hub: float  # the share of its links that look like the topic
    series: int = 0  # of a listing: the id of the first of its pages that was read
    odds: float = 0  # of its score, which tell a near miss from a page on just anything

    @classmethod
    def of(cls, score: float, links: Sequence[Link], series: int = 0) -> "Parent":
        entries = [link for link in links if link.role is LinkRole.ENTRY] if series else None
        own = entries or [link for link in links if link.in_main_text] or links
        promise = sum(
            max(link.target_match, 1 / (1 + math.exp(3 - link.topic_similarity))) for link in own
        )
        return cls(score, promise / len(own) if own else 0.0, series, score_odds(score))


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
    role: int = 0  # the greatest LinkRole among the links
    block: int = 0  # of the first link with that role
    first_series: int = 0  # that has it as an entry
    last_series: int = 0
    continues: int = 0  # the series whose pagination has it
    parent_odds: float = 0  # summed
    adjacent_similarities: float = 0  # summed
    words: int = 0  # in the latest link's text
    commonness: float = 0
    places: float = 0  # how many of the links name one

    @property
    def likenesses(self) -> float:
        """The name under which plug-in strategies first knew `similarities`."""
        return self.similarities

    def plus(self, link: Link, parent: Parent) -> "LinkEvidence":
        """Written out, since this runs for every link and `max` would take thrice as long."""
        (count, scores, parent_best, hub, main, anchors, anchor_best, target, context, block) = (
            self[:10]
        )
        position, similarities, nearness, _, glosses = self[10:15]
        role, template, first_series, last_series, continues, odds, adjacent = self[15:22]
        commonness, places = self[23:]
        text, is_main, anchor, new_target, new_context, new_block, new_position = link[1:8]
        gloss, similarity, new_nearness = link[8:11]
        score, new_hub, series, new_odds = parent
        new_role = link.role
        if new_role > role or not template:
            role, template = new_role, link.block
        if new_role is _ENTRY:
            first_series, last_series = first_series or series, series
        elif new_role is _PAGINATION:
            continues = continues or series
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
            role,
            template,
            first_series,
            last_series,
            continues,
            odds + new_odds,
            adjacent + link.adjacent_similarity,
            text.count(" ", 0, 200) + 1,
            link.commonness or commonness,
            places + link.is_place,
        )
        return tuple.__new__(LinkEvidence, values)

    def with_parent_changed(self, old: float, new: float) -> "LinkEvidence":
        """One of the parents has been judged again."""
        return self._replace(
            parent_scores=min(self.parents, max(0, self.parent_scores + new - old)),
            best_parent=new if self.parents == 1 else max(new, self.best_parent),
            parent_odds=self.parent_odds + score_odds(new) - score_odds(old),
        )

    def with_matches(self, link: Link, is_outdated: bool) -> "LinkEvidence":
        """A counted link has been read again. If outdated, its own words have changed meaning."""
        anchor, target = (0.0, 0.0) if is_outdated else (self.best_anchor_match, self.target_match)
        return self._replace(
            best_anchor_match=max(anchor, link.anchor_match),
            target_match=max(target, link.target_match),
            context_match=max(self.context_match, link.context_match),
            block_match=max(self.block_match, link.block_match),
        )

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
    def series(self) -> int:
        """The series that it belongs to, if it is a listing."""
        return self.evidence.continues or self.id

    @property
    def is_listing(self) -> bool:
        """The name under which plug-in strategies first knew `is_feed`."""
        return self.is_feed


class Outcome(NamedTuple):
    """What a lead turned out to be."""

    lead: Lead
    score: float  # of its text
    reason: Reason | None = None  # why it is no result: a listing, a duplicate, not found
    new_entries: int = 0  # of a listing: those that weren't listed or fetched before
    links: Sequence[Link] = ()  # only when it has just been analysed


def score_odds(score: float) -> float:
    return math.log(max(score, 0.005) / max(1 - score, 0.05))
