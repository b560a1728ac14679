"""The default link scorer: the ontology gives the prior, and the pages fetched correct it."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import log1p
from typing import Any, ClassVar

import numpy as np

from semcrawl.records import LINK_VECTOR_SCALE, LINK_VECTOR_SIZE
from semcrawl.storage.lead import Lead, Outcome
from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.semantic.neighbourhood import Neighbourhood
from semcrawl.strategies.semantic.online import Array, OnlineLogistic
from semcrawl.web.urls import host_of

MAX_TUNNEL_LENGTH = 4

_STATE_VERSION = 1

# What each feature is believed to add to the log-odds of a relevant page, before any is fetched.
PRIOR = {
    "constant": -4.2,
    "mean_anchor_match": 0.0,
    "best_anchor_match": 0.5,
    "target_match": 2.2,
    "context_match": 0.0,
    "block_match": 0.5,
    "in_main_text": 0.3,
    "position": 0.0,
    "is_capitalised": 0.5,
    "gloss_match": 0.9,
    "likeness": 0.5,
    "nearness": 0.7,
    "best_parent": 0.0,
    "mean_parent": 0.5,
    "relevant_parents": 0.9,
    "irrelevant_parents": -0.3,
    "hub": 0.6,
    "distance": -0.5,
    "directory": 0.5,
    "siblings": 1.0,
}
_HOST_PRIOR = {"neighbourhood": 1.5, "history": 1.0}
_VARIANCE = 0.1
_CONSTANT_VARIANCE = 0.5
_TWIN_VARIANCE = 0.02
_VECTOR_VARIANCE = 4.0

_CROWDING = 0.5  # not learned: it spreads the budget, whatever the odds
_FEED_PRIORITY = -1.5  # sitemaps and feeds are read once the good links run low
_TEMPLATE_TRUST = 0.3
_MARK_WORTH = 8  # pages
_NO_VECTOR = bytes(LINK_VECTOR_SIZE)


def semantic() -> Strategy:
    """The default: a link model that starts from the topic and learns from each page."""
    return Strategy(SemanticScorer(), MAX_TUNNEL_LENGTH)


class SemanticScorer(LinkScorer):
    """Priorities are log-odds.

    Suebchua's twin predictors, one for links from relevant pages and one for the rest, are the
    shared weights plus or minus a learned difference, so each also gains from the other's pages.
    The reward is the ontology's score, which nothing learned here can change.
    """

    patience = 2.0
    prior: ClassVar[Mapping[str, float]] = PRIOR
    crowding = _CROWDING

    def __init__(self, learns: bool = True) -> None:
        self.learns = learns
        self.neighbourhood = Neighbourhood()
        size = len(self.prior)
        self._host = slice(2 * size, 2 * size + len(_HOST_PRIOR))
        self._vector = slice(self._host.stop, self._host.stop + LINK_VECTOR_SIZE)
        weights = np.zeros(self._vector.stop, np.float32)
        weights[:size] = list(self.prior.values())
        weights[self._host] = list(_HOST_PRIOR.values())
        variances = np.full(self._vector.stop, _VARIANCE, np.float32)
        variances[0] = _CONSTANT_VARIANCE
        variances[size : 2 * size] = _TWIN_VARIANCE
        variances[self._vector] = _VECTOR_VARIANCE
        self.model = OnlineLogistic(weights, variances)

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return self._odds(leads, self._features(leads))

    def _odds(self, leads: Sequence[Lead], features: Array) -> list[float]:
        weights = self.model.weights
        odds = features @ weights[: self._host.start].reshape(2, -1).T
        meanings = _vectors(leads) @ weights[self._vector]
        return [
            _FEED_PRIORITY
            if lead.is_feed
            else shared + difference * _twin(lead) + meaning / LINK_VECTOR_SCALE
            for lead, (shared, difference), meaning in zip(
                leads, odds.tolist(), meanings.tolist(), strict=True
            )
        ]

    def host_priority(self, host: str) -> float:
        tally = self.neighbourhood.host(host)
        of_mean, of_recent = self.model.weights[self._host].tolist()
        odds: float = of_mean * tally.mean + of_recent * tally.recent
        return odds - self.crowding * self.neighbourhood.crowding(host)

    def observe(self, lead: Lead, score: float) -> None:
        if self.learns and lead.evidence.parents:
            self._learn(lead, score, self._trust(lead))
        self.recall(lead.url, lead.via, score)

    def take(self, outcome: Outcome) -> None:
        if outcome.reason is None:
            super().take(outcome)

    def retake(self, outcome: Outcome) -> None:
        if outcome.reason is None:
            super().retake(outcome)

    def correct(self, lead: Lead, is_relevant: bool) -> None:
        if self.learns and lead.evidence.parents:
            for _ in range(_MARK_WORTH):
                self._learn(lead, is_relevant, 1)

    def recall(self, url: str, via: int | None, score: float) -> None:
        if self.learns:
            self.neighbourhood.add(url, via, score)

    def state(self) -> dict[str, Any]:
        return {"version": _STATE_VERSION, "features": list(self.prior), **self.model.state()}

    def restore(self, state: dict[str, Any]) -> None:
        if state.get("version") == _STATE_VERSION and state["features"] == list(self.prior):
            self.model.restore(state)

    def _trust(self, lead: Lead) -> float:
        """The noise-aware update: a link that is only in a site's template has the same parents
        and surroundings wherever it leads, so it teaches little."""
        return 1 if lead.evidence.in_main_text else _TEMPLATE_TRUST

    def _learn(self, lead: Lead, target: float, trust: float) -> None:
        shared, host = self._features([lead])[0], self.neighbourhood.host(host_of(lead.url))
        parts = [shared, shared * _twin(lead), (host.mean, host.recent), _vectors([lead])[0]]
        features = np.concatenate(parts, dtype=np.float32)
        features[self._vector] /= LINK_VECTOR_SCALE
        self.model.update(features, target, trust)

    def _features(self, leads: Sequence[Lead]) -> Array:
        values = chain.from_iterable(map(self._row, leads))
        return np.fromiter(values, np.float32, len(leads) * len(PRIOR)).reshape(-1, len(PRIOR))

    def _row(self, lead: Lead) -> tuple[float, ...]:
        """In the order of PRIOR. Plain Python, since most calls are for a few leads."""
        seen, around, distance = lead.evidence, self.neighbourhood, lead.distance
        count, scores, best_parent, hub, main, anchors, best_anchor, target = seen[:8]
        context, block, position, similarities, nearness, is_capitalised, glosses = seen[8:15]
        parents = count or 1
        # A link in every page's menu is no stronger for being on many relevant pages.
        own_share = (main + 0.5) / (count + 0.5)
        return (
            1.0,
            anchors / parents,
            best_anchor,
            target,
            context,
            block,
            1.0 if main > 0 else 0.0,
            position,
            is_capitalised,
            glosses / parents,
            similarities / parents / 3,
            nearness * 2,
            best_parent,
            scores / parents,
            _count(scores * own_share),
            _count(count - scores),
            hub,
            distance / 4 if distance < 4 else 1.0,
            2 * around.directory(lead.url),
            2 * around.siblings(lead.via),
        )


def _twin(lead: Lead) -> int:
    return 1 if lead.evidence.best_parent >= 0.5 else -1


def _count(amount: float) -> float:
    return 0 if amount <= 0 else log1p(amount if amount < 50 else 50)


def _vectors(leads: Sequence[Lead]) -> Array:
    """Times LINK_VECTOR_SCALE."""
    packed = b"".join([lead.vector or _NO_VECTOR for lead in leads])
    return np.frombuffer(packed, np.int8).reshape(-1, LINK_VECTOR_SIZE).astype(np.float32)
