"""The default link scorer: the ontology gives the prior, and the pages fetched correct it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semcrawl.records import LINK_VECTOR_SCALE, LINK_VECTOR_SIZE
from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.evidence import Evidence, Lead
from semcrawl.strategies.neighbourhood import Neighbourhood
from semcrawl.strategies.online import Array, OnlineLogistic
from semcrawl.web.urls import host_of

LONGEST_TUNNEL = 4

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
_LISTING_PRIORITY = -1.5  # sitemaps and feeds are read once the good links run low
_TEMPLATE_TRUST = 0.3
_MARK_WORTH = 8  # pages
_HOST = slice(2 * len(PRIOR), 2 * len(PRIOR) + len(_HOST_PRIOR))
_VECTOR = slice(_HOST.stop, _HOST.stop + LINK_VECTOR_SIZE)


def semantic() -> Strategy:
    """The default: a link model that starts from the topic and learns from each page."""
    return Strategy(SemanticScorer(), LONGEST_TUNNEL)


class SemanticScorer(LinkScorer):
    """Priorities are log-odds.

    Suebchua's twin predictors, one for links from relevant pages and one for the rest, are the
    shared weights plus or minus a learned difference, so each also gains from the other's pages.
    The reward is the ontology's score, which nothing learned here can change.
    """

    patience = 2.0

    def __init__(self, learns: bool = True) -> None:
        self.learns = learns
        self.neighbourhood = Neighbourhood()
        weights = np.zeros(_VECTOR.stop, np.float32)
        weights[: len(PRIOR)] = list(PRIOR.values())
        weights[_HOST] = list(_HOST_PRIOR.values())
        variances = np.full(_VECTOR.stop, _VARIANCE, np.float32)
        variances[0] = _CONSTANT_VARIANCE
        variances[len(PRIOR) : _HOST.start] = _TWIN_VARIANCE
        variances[_VECTOR] = _VECTOR_VARIANCE
        self.model = OnlineLogistic(weights, variances)

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        weights = self.model.weights
        odds = self._features(leads) @ weights[: _HOST.start] + _vectors(leads) @ weights[_VECTOR]
        return [
            _LISTING_PRIORITY if lead.is_listing else priority
            for lead, priority in zip(leads, odds.tolist(), strict=True)
        ]

    def host_priority(self, host: str) -> float:
        odds = float(self._host_features(host) @ self.model.weights[_HOST])
        return odds - _CROWDING * self.neighbourhood.crowding(host)

    def observe(self, lead: Lead, score: float) -> None:
        if self.learns and lead.evidence.parents:
            # The noise-aware update: a link that is only in a site's template has the same
            # parents and surroundings wherever it leads, so it teaches little.
            self._learn(
                lead,
                score,
                1 if lead.evidence.in_main_text else _TEMPLATE_TRUST,
            )
        self.recall(lead.url, lead.via, score)

    def correct(self, lead: Lead, is_relevant: bool) -> None:
        if self.learns and lead.evidence.parents:
            for _ in range(_MARK_WORTH):
                self._learn(lead, is_relevant, 1)

    def recall(self, url: str, via: int | None, score: float) -> None:
        if self.learns:
            self.neighbourhood.add(url, via, score)

    def state(self) -> dict[str, Any]:
        return {"version": _STATE_VERSION, "features": list(PRIOR), **self.model.state()}

    def restore(self, state: dict[str, Any]) -> None:
        if state.get("version") == _STATE_VERSION and state["features"] == list(PRIOR):
            self.model.restore(state)

    def _learn(self, lead: Lead, target: float, trust: float) -> None:
        host = self._host_features(host_of(lead.url))
        features = np.concatenate([self._features([lead])[0], host, _vectors([lead])[0]])
        self.model.update(features, target, trust)

    def _features(self, leads: Sequence[Lead]) -> Array:
        columns = np.array([lead.evidence for lead in leads], np.float32).reshape(len(leads), -1).T
        seen = dict(zip(Evidence._fields, columns, strict=True))
        parents = np.maximum(1, seen["parents"])
        features = seen | {
            "constant": np.ones(len(leads)),
            "mean_anchor_match": seen["anchor_matches"] / parents,
            "in_main_text": np.minimum(1, seen["in_main_text"]),
            "likeness": seen["likenesses"] / parents / 3,
            "gloss_match": seen["gloss_matches"] / parents,
            "nearness": seen["nearness"] * 2,
            "mean_parent": seen["parent_scores"] / parents,
            "relevant_parents": _count(seen["parent_scores"] * _own_share(seen)),
            "irrelevant_parents": _count(seen["parents"] - seen["parent_scores"]),
            "hub": seen["best_hub"],
            "distance": [min(lead.distance, 4) / 4 for lead in leads],
            "directory": [2 * self.neighbourhood.directory(lead.url) for lead in leads],
            "siblings": [2 * self.neighbourhood.siblings(lead.via) for lead in leads],
        }
        shared = np.array([features[name] for name in PRIOR], np.float32).T
        twin = np.where(seen["best_parent"] >= 0.5, 1, -1).astype(np.float32)
        return np.hstack([shared, shared * twin[:, None]])

    def _host_features(self, host: str) -> Array:
        tally = self.neighbourhood.host(host)
        return np.array([tally.mean, tally.recent], np.float32)


def _own_share(seen: dict[str, Array]) -> Array:
    """A link in every page's menu is no stronger for being on many relevant pages."""
    return (seen["in_main_text"] + 0.5) / (seen["parents"] + 0.5)


def _count(amounts: Array) -> Array:
    return np.log1p(np.clip(amounts, 0, 50))


def _vectors(leads: Sequence[Lead]) -> Array:
    packed = b"".join(lead.vector or bytes(LINK_VECTOR_SIZE) for lead in leads)
    rows = np.frombuffer(packed, np.int8).reshape(len(leads), LINK_VECTOR_SIZE)
    return rows * np.float32(1 / LINK_VECTOR_SCALE)
