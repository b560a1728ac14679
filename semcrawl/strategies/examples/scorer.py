"""The default link scorer where there are examples or a query."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from semcrawl.language.embeddings import load_text_vectors
from semcrawl.language.words import bag_words
from semcrawl.storage.lead import Lead, Outcome
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.examples import link_notes
from semcrawl.strategies.examples.hosts import LONG_LIST, ExampleHosts
from semcrawl.strategies.examples.judge import ExampleJudge
from semcrawl.strategies.examples.kernels import Floats, Ridge, Weights
from semcrawl.strategies.examples.link_notes import LinkNotes
from semcrawl.strategies.semantic.features import PRIOR
from semcrawl.strategies.semantic.feedback import unpack
from semcrawl.strategies.semantic.online import Array
from semcrawl.strategies.semantic.scorer import SemanticScorer
from semcrawl.strategies.view import CrawlContext, SeenPage
from semcrawl.web.urls import target_of

MAX_TUNNEL_LENGTH = 8  # longer than for an ontology: pages of one kind seldom link to each other

# Similarity to a few examples tells less than an ontology does, so the usual features count less.
_PRIOR = dict.fromkeys(PRIOR, 0.0) | {
    "constant": -3.1,
    "best_anchor_match": 0.25,
    "target_match": 1.1,
    "block_match": 0.25,
    "in_main_text": 0.15,
    "is_capitalised": 0.25,
    "gloss_match": 0.9,
    "likeness": 0.25,
    "nearness": 1.0,
    "mean_parent": 0.25,
    "relevant_parents": 0.45,
    "irrelevant_parents": -0.15,
    "hub": 0.3,
    "distance": -0.25,
    "directory": 0.25,
    "siblings": 0.5,
    "is_entry": 1.0,
    "series": 0.5,
    "kin": 1.8,  # how links with the same words, places and parents turned out
    "wording": 0.5,  # what the page classifier makes of the link's own words
    "best_source": 0.0,
    "is_part": -0.6,
    "url_depth": 0.3,
    "listed": 0.1,
    "list_match": 1.2,  # it is in a list whose name matches the examples' keywords
    "other_list": -2.5,  # it is in one that doesn't, and that leaves the examples out
}
# What a link is worth as a way to other pages. The online model can't learn this from one page.
_ONWARD = {
    "yield": 9.0,
    "prominence": 0.5,
    "prominent_keyword": 3.5,
    "shallow_keyword": 0.7,
    "prominent_shortfall": 1.6,
}
_TRUST_IN_A_LIST, _DOUBT_OF_A_LIST = 1.3, 2.5  # in the log-odds of a page's reward
_KIN_SCALE = 4  # from a reward to log-odds
_LINK_NOISE = 1.0
_USUAL_REWARD = 0.3
_DISCOUNT = 0.6  # of a list's yield, for the page that led to it
_SHORT_ANCHOR = 3  # words
_YOUNG = 1000  # pages, until which all leads are ranked again after each training
_QUERY = -1  # its id as a page


def by_example(with_embeddings: bool) -> Strategy:
    return Strategy(ExampleScorer(with_embeddings), MAX_TUNNEL_LENGTH)


class ExampleScorer(SemanticScorer):
    """The reward is a classifier's, and links are also known by their words and places.

    All but the online model and the marks is made anew from the stored pages on a resume.
    """

    reads_pages = takes_classifier = True
    prior = _PRIOR
    variance, vector_variance = 0.1, 4.0
    unlearned = ("is_place", "commonness", "like_rewarded_links")  # no sign of a kind of page
    crowding = 0.3
    patience = 0.5  # pages of one kind are on few hosts, and idle ones would take the budget
    lets_overtake = False
    is_cautious = True  # a few lists lead to most of them

    def __init__(self, with_embeddings: bool = True) -> None:
        super().__init__()
        self._embed = lru_cache(4096)(load_text_vectors(with_embeddings).encode)
        self._notes = LinkNotes(self._embed)
        self._hosts = ExampleHosts()
        self._judge = ExampleJudge(self._embed, self._parents, self._list_odds)
        self._link_model: tuple[Ridge, list[Weights]] | None = None
        self._observed: Lead | None = None
        self._chances: dict[int, float] = {}  # of the leads, when they were last ranked
        self._name_matches: dict[int, float] = {}
        self._trained_at = self._judged_at = 0

    def begin(self, crawl: CrawlContext) -> None:
        if crawl.classifier:
            from semcrawl.strategies.classifiers.catalogue import make_classifier

            self._judge.classifier = make_classifier(crawl.classifier)
        if query := crawl.query:
            self._judge.add(SeenPage(_QUERY, "", (), None, 0, query, query, True, 1, (), "", ()))

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        if not leads:
            return []
        vectors = unpack([lead.vector for lead in leads])
        features, onward = self._all_features(leads, vectors)
        odds = np.array(self._odds(leads, features, vectors))
        chances = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
        self._chances.update(zip((lead.id for lead in leads), chances.tolist(), strict=True))
        return [
            own if lead.is_feed else own + more
            for lead, own, more in zip(leads, odds.tolist(), onward.tolist(), strict=True)
        ]

    def take(self, outcome: Outcome) -> None:
        super().take(outcome._replace(links=()))  # it learns the links' words in its own way

    def relearn(self, outcomes: Iterable[Outcome], count: int) -> None:
        """Its rewards are its own judge's."""

    def observe(self, lead: Lead, score: float) -> None:
        self._observed = lead  # its reward is known once the page has been read

    def read(self, page: SeenPage) -> bool:
        lead, self._observed = self._observed, None
        if _is_result(page):
            reward = self._judge.add(page)
            if lead and self.learns:
                if lead.evidence.parents and page.example_of is None:
                    self._learn(lead, reward, self._trust(lead))
                self.neighbourhood.add(lead.url, lead.via, reward)
        self._notes.add(page)
        self._hosts.add(page)
        pages = len(self._judge.rewards)
        if not self.learns or pages < self._trained_at + min(100, max(4, pages // 25)):
            return False
        self._train()
        return pages < _YOUNG

    def recall(self, url: str, via: int | None, score: float) -> None:
        """`reread` does this, with rewards for scores."""

    def reread(self, pages: Iterable[SeenPage]) -> None:
        judged = []
        for page in pages:
            if _is_result(page):
                self._judge.add(page)
                judged.append((page.id, page.url, page.via))
            self._notes.add(page)
            self._hosts.add(page)
        if judged and self.learns:
            self._train()
            for url_id, url, via in judged:
                self.neighbourhood.add(url, via, self._judge.rewards[url_id])

    def correct(self, lead: Lead, is_relevant: bool) -> None:
        super().correct(lead, is_relevant)
        self._judge.marks[lead.id] = is_relevant
        self._trained_at = self._judged_at = 0

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._judge.marks.update(self._marks)

    def _parents(self, url_id: int) -> Sequence[int]:
        return self._notes.of(url_id).parents

    def _train(self) -> None:
        judge = self._judge
        self._trained_at = len(judge.rewards)
        if self._trained_at >= self._judged_at + min(200, self._judged_at // 8):
            self._judged_at = self._trained_at
            judge.find_keywords()
            self._name_matches.clear()
            judge.train()
        self._hosts.take_stock(judge.rewards, _USUAL_REWARD)
        if not (pages := [page for page in judge.pages if page.id != _QUERY]):
            return
        rows = [self._notes.describe(page.id, page.url, page.title).row for page in pages]
        noise = np.full(len(rows), _LINK_NOISE)
        ridge = Ridge(rows, noise, link_notes.PART_SHARES, link_notes.VECTOR_SHARES)
        rewards = np.array([judge.rewards[page.id] for page in pages])
        direct = {page.id: self._yield_of(page.id) for page in pages}
        onward = dict(direct)
        for page, amount in direct.items():
            for parent in onward.keys() & self._parents(page)[:1]:
                onward[parent] = max(onward[parent], _DISCOUNT * amount)
        yields = np.array(list(onward.values()))
        targets = (rewards - _USUAL_REWARD, yields - yields.mean())
        self._link_model = ridge, [ridge.fit(each)._replace(bias=0) for each in targets]

    def _yield_of(self, page: int) -> float:
        """From 0 to 1: how many wanted pages, fetched or only expected, it was first to link to."""
        rewards, found = self._judge.rewards, self._notes.found_on.get(page, ())
        chances = (rewards.get(url_id, self._chances.get(url_id, 0)) for url_id in found)
        return min(1, math.log1p(sum(max(0, each - _USUAL_REWARD) for each in chances)) / 2)

    def _features(self, leads: Sequence[Lead], vectors: Array) -> Array:
        return self._all_features(leads, vectors)[0]

    def _all_features(self, leads: Sequence[Lead], vectors: Array) -> tuple[Array, Floats]:
        """In the order of the prior; and what each lead is worth as a way to other pages."""
        described = (self._notes.describe(lead.id, lead.url) for lead in leads)
        rows, as_pages, anchors = zip(*described, strict=True)
        kin = yields = np.zeros(len(leads))
        if self._link_model:
            kin, yields = self._link_model[0].predict(rows, self._link_model[1])
        *plain, prominence, shallowness, shortfall = np.array(list(map(self._placing, leads))).T
        own = [_KIN_SCALE * kin, self._judge.rate_links(as_pages), *plain]
        keyword = self._judge.match_keywords(np.array(anchors))
        onward = (
            yields,
            prominence,
            prominence * keyword,
            shallowness * keyword,
            prominence * shortfall,
        )
        features = np.column_stack([super()._features(leads, vectors), *own]).astype(np.float32)
        return features, np.dot(list(_ONWARD.values()), onward)

    def _placing(self, lead: Lead) -> tuple[float, ...]:
        """The prior's last features, then those of a way to other pages."""
        note, rewards = self._notes.of(lead.id), self._judge.rewards
        is_part = note.is_below and note.listed_with < LONG_LIST
        depth = math.log1p(target_of(lead.url).rstrip("/").count("/")) - 1
        is_short = any(anchor.count(" ") < _SHORT_ANCHOR for anchor in note.anchors)
        return (
            max([rewards.get(parent, _USUAL_REWARD) for parent in note.parents], default=0),
            is_part,
            depth,
            math.log(note.listed_with or 1) / 3,
            self._list_match(lead.id),
            self._other_list(lead.id),
            note.prominence,
            min(1, max(0, 1 - depth)) * (is_short and not is_part),
            note.prominence and self._hosts.shortfall(lead.url, note),
        )

    def _list_odds(self, url_id: int) -> float:
        return _TRUST_IN_A_LIST * self._list_match(url_id) - _DOUBT_OF_A_LIST * self._other_list(
            url_id
        )

    def _other_list(self, url_id: int) -> float:
        omission = self._hosts.omission(self._notes.of(url_id))
        return omission and omission * (1 - self._list_match(url_id))

    def _list_match(self, url_id: int) -> float:
        """From 0 to 1: whether a URL is in a long list whose name matches the keywords."""
        note = self._notes.of(url_id)
        if not (length := min(1, math.log(note.listed_with or 1) / 3)):
            return 0
        if (page := note.listed_on) not in self._name_matches:
            own = bag_words(self._notes.names.get(page, ""), 4)[:12]
            matches = self._judge.match_keywords(np.array(list(map(self._embed, own or [""]))))
            self._name_matches[page] = float(np.clip(3 * matches.max() - 1.1, 0, 1))
        return length**2 * self._name_matches[page]


def _is_result(page: SeenPage) -> bool:
    return page.is_judged and (not page.is_listing or page.example_of is not None)
