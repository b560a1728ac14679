"""Rankers that learn what pages look like at each link distance from the topic's pages.

The papers ask a search engine for back-links. Here the layers come from the pages fetched.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import NEVER
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.memory import CLEARLY_RELEVANT, Memory, Schedule
from semcrawl.strategies.view import SeenPage

_FIRST_TRAINING = 8  # pages
_TERMS_OF_A_LAYER = 40
_MIN_CONFIDENCE = 0.5
_LSI_DIMENSIONS = 50
_SMOOTHING = 0.01  # added to each count of the Markov model


def is_target(memory: Memory, page: SeenPage) -> bool:
    """An example or a relevant page. Where the ontology alone judges, it must be clearly so."""
    if memory.crawl.examples:
        return page.id in memory.relevant
    return page.is_judged and page.score >= CLEARLY_RELEVANT


def back_link_layers(memory: Memory, count: int) -> dict[int, int]:
    """Each judged page's fewest links to a target, or `count` if it has no shorter way."""
    reached = [page.id for page in memory.pages.values() if is_target(memory, page)]
    layers = dict.fromkeys(reached, 0)
    for child in reached:
        for parent, _ in memory.inlinks.get(child, ()):
            if parent.id not in layers and layers[child] + 1 < count:
                layers[parent.id] = layers[child] + 1
                reached.append(parent.id)
    return {page.id: layers.get(page.id, count) for page in memory.pages.values() if page.is_judged}


class LayerRanker(LinkRanker):
    """A lead is worth what its best parent is. Until there are two layers, the judge says what."""

    def __init__(self, count: int) -> None:
        self.count = count  # of layers, with the targets' as 0. Layer `count` is all other pages.
        self._schedule = Schedule(_FIRST_TRAINING)
        self._worth: dict[int, float] = {}
        self._vectorizer: Any = None

    def train(self, pages: Sequence[SeenPage], rows: Any, layers: Any) -> None:
        """`rows` are the pages' TF-IDF vectors, and `layers` an array."""
        raise NotImplementedError

    def rate(self, pages: Sequence[SeenPage], rows: Any) -> list[float]:
        """What each page's links are worth: from 0 to about 1, or NEVER."""
        raise NotImplementedError

    def read(self, page: SeenPage) -> bool:
        if page.is_judged and self._train_if_due():
            return True
        if page.is_judged and self._vectorizer:
            rows = self._vectorizer.transform([self.memory.vector(page.id)])
            self._worth[page.id] = self.rate([page], rows)[0]
        else:
            self._worth[page.id] = self.memory.relevance[page.id]
        return False

    def priority(self, lead: Lead) -> float:
        return max((self._worth[page] for page in self.memory.parents(lead.id)), default=0.0)

    def _train_if_due(self) -> bool:
        from sklearn.feature_extraction import DictVectorizer

        # The schedule waits for the topic to be reached, so the first pages on it count at once.
        if not self.memory.relevant or not self._schedule.is_due(len(self.memory.pages)):
            return False
        layers = back_link_layers(self.memory, self.count)
        if len(set(layers.values())) < 2:
            return False
        pages = [self.memory.pages[page_id] for page_id in layers]
        vectors = [self.memory.vector(page.id) for page in pages]
        if not any(vectors):
            return False
        self._vectorizer = DictVectorizer(sort=True).fit(vectors)
        rows = self._vectorizer.transform(vectors)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # small training sets draw many
            self.train(pages, rows, np.array(list(layers.values())))
        self._worth.update(zip(layers, self.rate(pages, rows), strict=True))
        return True

    def _targets(self, pages: Sequence[SeenPage]) -> list[bool]:
        return [is_target(self.memory, page) for page in pages]


class OrdinalRanker(LayerRanker):
    """FOCUS: one direction through the pages' vectors, cut into layers by thresholds."""

    def __init__(self, count: int, discards: bool) -> None:
        super().__init__(count)
        self._discards = discards

    def train(self, pages: Sequence[SeenPage], rows: Any, layers: Any) -> None:
        from scipy import sparse
        from sklearn.svm import LinearSVC

        # Each page is asked "nearer than this layer?" once for each cut. The questions share their
        # word weights and differ in a constant, which makes one SVM an ordinal regressor.
        cuts = np.unique(layers)[1:]
        constants = np.repeat(np.eye(len(cuts)), len(layers), axis=0)
        questions = sparse.hstack([sparse.vstack([rows] * len(cuts)), constants], "csr")
        svm = LinearSVC(fit_intercept=False, random_state=0)
        svm.fit(with_narrow_indices(questions), np.concatenate([layers < cut for cut in cuts]))
        self._direction = svm.coef_[0, : rows.shape[1]]
        discards = self._discards and cuts[-1] == self.count
        self._discard_below = -svm.coef_[0, -1] if discards else -np.inf

    def rate(self, pages: Sequence[SeenPage], rows: Any) -> list[float]:
        nearness = rows @ self._direction
        worth = 1 / (1 + np.exp(-nearness))
        is_kept = (nearness >= self._discard_below) | self._targets(pages)
        return list(np.where(is_kept, worth, NEVER))


class ContextGraphRanker(LayerRanker):
    """Naive Bayes puts a page in a layer's queue, or in the last one if it is unsure."""

    def train(self, pages: Sequence[SeenPage], rows: Any, layers: Any) -> None:
        from sklearn.naive_bayes import MultinomialNB

        sums = (
            np.asarray(rows[layers == layer].sum(axis=0)).ravel() for layer in np.unique(layers)
        )
        best = [np.argsort(-total, kind="stable")[:_TERMS_OF_A_LAYER] for total in sums]
        self._terms = np.unique(np.concatenate(best))
        self._bayes = MultinomialNB(fit_prior=False).fit(self._counts(pages), layers)

    def rate(self, pages: Sequence[SeenPage], rows: Any) -> list[float]:
        chances = self._bayes.predict_proba(self._counts(pages))
        confidence, layers = chances.max(axis=1), self._bayes.classes_[chances.argmax(axis=1)]
        layers = np.where(confidence > _MIN_CONFIDENCE, layers, self.count)
        within = np.where(layers < self.count, confidence, chances[:, 0])
        return list((self.count - layers + 0.99 * within) / (self.count + 1))

    def _counts(self, pages: Sequence[SeenPage]) -> Any:
        vocabulary = [self._vectorizer.feature_names_[term] for term in self._terms]
        bags = (self.memory.bags[page.id] for page in pages)
        return np.array([[words.get(term, 0) for term in vocabulary] for words in bags])


class MarkovRanker(LayerRanker):
    """The layers are hidden states, and a page's cluster is what can be observed of its state."""

    def __init__(self, count: int, clusters: int) -> None:
        super().__init__(count)
        self._clusters = clusters  # beside that of the targets, which is the last
        self._next: dict[int, Any] = {}  # by page: the chances of its children's states

    def train(self, pages: Sequence[SeenPage], rows: Any, layers: Any) -> None:
        from sklearn.cluster import KMeans
        from sklearn.utils.extmath import randomized_svd

        self._basis = randomized_svd(rows, min(_LSI_DIMENSIONS, *rows.shape), random_state=0)[2].T
        others = self._points(rows[layers > 0])
        means = KMeans(min(self._clusters, len(others)), n_init=3, random_state=0)
        self._centres = means.fit(others).cluster_centers_

        states = dict(zip((page.id for page in pages), layers, strict=True))
        moves = np.full((self.count + 1, self.count + 1), _SMOOTHING)
        moves[:, -1] += 1  # a state whose links were never followed promises nothing
        for parent, child in self.memory.edges_to(states):
            if parent in states:
                moves[states[parent], states[child]] += 1
        signs = np.full((self.count + 1, self._clusters + 1), _SMOOTHING)
        np.add.at(signs, (layers, self._observe(pages, rows)), 1)
        self._moves, self._signs = (c / c.sum(axis=1, keepdims=True) for c in (moves, signs))
        self._start = (np.bincount(layers, minlength=self.count + 1) + _SMOOTHING) / len(layers)
        self._next = {}

    def rate(self, pages: Sequence[SeenPage], rows: Any) -> list[float]:
        """One step of the forward algorithm for each page, along the path that led to it."""
        for page, cluster in zip(pages, self._observe(pages, rows), strict=True):
            belief = self._next.get(page.via or -1, self._start) * self._signs[:, cluster]
            self._next[page.id] = belief / belief.sum() @ self._moves
        # The chance of a target, and a little for that of a page one link from a target.
        return [self._next[page.id][0] + self._next[page.id][1] / 10 for page in pages]

    def _observe(self, pages: Sequence[SeenPage], rows: Any) -> Any:
        distances = np.linalg.norm(self._points(rows)[:, None] - self._centres, axis=2)
        return np.where(self._targets(pages), self._clusters, distances.argmin(1))

    def _points(self, rows: Any) -> Any:
        points = rows @ self._basis
        return points / np.maximum(1e-9, np.linalg.norm(points, axis=1, keepdims=True))


def with_narrow_indices(rows: Any) -> Any:
    """liblinear and the trees take only 32-bit indices."""
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows
