"""The default link scorer: the ontology gives the prior, and the pages fetched correct it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from semcrawl.records import LINK_VECTOR_SIZE, Reason
from semcrawl.storage.lead import Lead, Outcome
from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.semantic.features import PRIOR, features_of
from semcrawl.strategies.semantic.feedback import CENTRES, LinkFeedback, unpack
from semcrawl.strategies.semantic.neighbourhood import Neighbourhood
from semcrawl.strategies.semantic.online import Array, OnlineLogistic
from semcrawl.strategies.semantic.yields import Yields, chance, log_odds
from semcrawl.web.urls import host_of

MAX_TUNNEL_LENGTH = 4
MAX_RELEARNED = 500  # pages; later, new lessons soon outweigh those of verdicts that have changed

_STATE_VERSION = 2

_HOST_PRIOR = {"neighbourhood": 1.5, "history": 1.0}
_CONSTANT_VARIANCE = 0.5
_TWIN_VARIANCE = 0.02
# What a link's own words add to its log-odds also tells of the entries of a listing behind it.
_OF_WORDS = ("best_anchor_match", "target_match", "gloss_match", "likeness", "nearness")
# A near miss is worth more than a page on just anything, since it leads towards the topic.
_LENIENCY, _TEMPERATURE = 1.5, 1.5

_FEED_PRIORITY = -1.5  # sitemaps and feeds are read once the good links run low
_TEMPLATE_TRUST = 0.3
_WASTED = (
    *(Reason.NOT_FOUND, Reason.DUPLICATE, Reason.EMPTY),
    *(Reason.UNSUPPORTED_TYPE, Reason.OTHER_LANGUAGE),
)
_MARK_WORTH = 8  # pages


def semantic() -> Strategy:
    """The default: a link model that starts from the topic and learns from each page."""
    return Strategy(SemanticScorer(), MAX_TUNNEL_LENGTH)


class SemanticScorer(LinkScorer):
    """Priorities are log-odds: of a relevant page, or for a listing, of one for each page spent.

    Suebchua's twin predictors, one for links from relevant pages and one for the rest, are the
    shared weights plus or minus a learned difference, so each also gains from the other's pages.
    The reward comes from the page's score, which nothing learned here can change.
    """

    patience, lets_overtake = 2.0, True
    prior: Mapping[str, float] = PRIOR
    variance, vector_variance = 0.04, 1.3
    unlearned: Sequence[str] = ()  # features whose weights stay as they are
    crowding = 0.5  # not learned: it spreads the budget, whatever the odds

    def __init__(self, learns: bool = True) -> None:
        self.learns = learns
        self.neighbourhood, self.yields, self.feedback = Neighbourhood(), Yields(), LinkFeedback()
        size = len(self.prior)
        self._words = np.array([PRIOR[name] * (name in _OF_WORDS) for name in PRIOR], np.float32)
        self._host = slice(2 * size, 2 * size + len(_HOST_PRIOR))
        self._vector = slice(self._host.stop, self._host.stop + LINK_VECTOR_SIZE)
        self._marks: dict[int, bool] = {}
        self.model = self._untaught_model()

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        vectors = unpack([lead.vector for lead in leads])
        return self._odds(leads, self._features(leads, vectors), vectors)

    def host_priority(self, host: str) -> float:
        return self._host_odds(host) - self.crowding * self.neighbourhood.crowding(host)

    def take(self, outcome: Outcome) -> None:
        if outcome.reason is None:
            self.observe(outcome.lead, outcome.score)
            if self.learns:
                self.feedback.add(outcome.links, outcome.score)
        self._count_yield(outcome)

    def retake(self, outcome: Outcome) -> None:
        if outcome.reason is None:
            self.recall(outcome.lead.url, outcome.lead.via, outcome.score)
            self.feedback.follow(outcome.lead.vector)
        self._count_yield(outcome)

    def relearn(self, outcomes: Iterable[Outcome], count: int) -> None:
        self.neighbourhood, self.yields = Neighbourhood(), Yields()
        if is_young := count <= MAX_RELEARNED:
            self.model = self._untaught_model()
            self.feedback.forget_rewards()
        for outcome in outcomes:
            (self.take if is_young else self.retake)(outcome)
            if is_young and outcome.lead.id in self._marks:
                self.correct(outcome.lead, self._marks[outcome.lead.id])

    def take_outdated(self) -> list[int]:
        return self.yields.take_outdated()

    def observe(self, lead: Lead, score: float) -> None:
        if self.learns and lead.evidence.parents:
            self._learn(lead, _reward(score), self._trust(lead))
            if self.feedback.follow(lead.vector):
                self.feedback.reward(lead.vector, _reward(score))
        self.recall(lead.url, lead.via, score)

    def correct(self, lead: Lead, is_relevant: bool) -> None:
        self._marks[lead.id] = is_relevant
        if self.learns and lead.evidence.parents:
            for _ in range(_MARK_WORTH):
                self._learn(lead, is_relevant, 1)
            self.feedback.reward(lead.vector, is_relevant, _MARK_WORTH)

    def recall(self, url: str, via: int | None, score: float) -> None:
        if self.learns:
            self.neighbourhood.add(url, via, score)

    def state(self) -> dict[str, Any]:
        form = {"version": _STATE_VERSION, "features": list(self.prior)}
        marks = {"marks": list(map(list, self._marks.items()))}
        return form | marks | self.model.state() | self.feedback.state()

    def restore(self, state: dict[str, Any]) -> None:
        self._marks.update(state.get("marks", ()))
        names = list(self.prior)
        # An earlier version's model has fewer features.
        if state.get("version") in (1, _STATE_VERSION) and set(state["features"]) <= set(names):
            shared = list(map(names.index, state["features"]))
            twins = [len(names) + place for place in shared]
            rest = range(self._host.start, self._vector.stop)
            self.model = self._untaught_model()
            self.model.restore(state, [*shared, *twins, *rest])
            self.feedback.restore(state)

    def _untaught_model(self) -> OnlineLogistic:
        size = len(self.prior)
        weights = np.zeros(self._vector.stop, np.float32)
        weights[:size] = list(self.prior.values())
        weights[self._host] = list(_HOST_PRIOR.values())
        variances = np.full(self._vector.stop, self.variance, np.float32)
        variances[[0, list(PRIOR).index("is_entry")]] = _CONSTANT_VARIANCE
        variances[size : 2 * size] = _TWIN_VARIANCE
        for place in map(list(self.prior).index, self.unlearned):
            variances[[place, size + place]] = 0
        variances[self._vector] = self.vector_variance
        return OnlineLogistic(weights, variances)

    def _odds(self, leads: Sequence[Lead], features: Array, vectors: Array) -> list[float]:
        weights = self.model.weights
        shared, difference = weights[: self._host.start].reshape(2, -1) @ features.T
        meanings = vectors @ weights[self._vector]
        own = shared + difference * list(map(_twin, leads)) + meanings
        words = features[:, : len(PRIOR)] @ self._words + meanings
        worths = self.yields.worths(leads, own.tolist(), words.tolist(), self._host_odds)
        pairs = zip(leads, worths, strict=True)
        return [_FEED_PRIORITY if lead.is_feed else worth for lead, worth in pairs]

    def _host_odds(self, host: str) -> float:
        tally, first = self.neighbourhood.host(host), self._host.start
        weights = self.model.weights
        return float(weights.item(first) * tally.mean + weights.item(first + 1) * tally.recent)

    def _count_yield(self, outcome: Outcome) -> None:
        lead, score, reason, new_entries, _ = outcome
        if not self.learns:
            return
        if reason is Reason.LISTING:
            self.yields.add_listing(lead, score, new_entries)
        elif reason is None or reason in _WASTED:
            self.yields.add_page(lead, None if reason else _reward(score))

    def _trust(self, lead: Lead) -> float:
        """The noise-aware update: a link that is only in a site's template has the same parents
        and surroundings wherever it leads, so it teaches little."""
        return 1 if lead.evidence.in_main_text else _TEMPLATE_TRUST

    def _learn(self, lead: Lead, target: float, trust: float) -> None:
        vectors, host = unpack([lead.vector]), self.neighbourhood.host(host_of(lead.url))
        shared = self._features([lead], vectors)[0]
        parts = [shared, shared * _twin(lead), (host.mean, host.recent), vectors[0]]
        self.model.update(np.concatenate(parts, dtype=np.float32), target, trust)

    def _features(self, leads: Sequence[Lead], vectors: Array) -> Array:
        around, yields, size = self.neighbourhood, self.yields, len(PRIOR) - CENTRES
        values = chain.from_iterable([features_of(lead, around, yields) for lead in leads])
        plain = np.fromiter(values, np.float32, len(leads) * size).reshape(-1, size)
        return np.concatenate([plain, vectors @ self.feedback.centres().T], axis=1)


def _twin(lead: Lead) -> int:
    return 1 if lead.evidence.best_parent >= 0.5 else -1


def _reward(score: float) -> float:
    return chance((log_odds(score) + _LENIENCY) / _TEMPERATURE)
