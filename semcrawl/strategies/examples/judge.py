"""A page classifier that starts from the user's examples and trains itself on the crawl's pages.

It only rewards links. A page's score and verdict stay the topic's, so they can't drift.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semcrawl.language.embeddings import Vectors
from semcrawl.language.words import FUNCTION_WORDS, bag_words
from semcrawl.strategies.examples.kernels import NOTHING, Floats, Part, Ridge, Row, Weights, part
from semcrawl.strategies.examples.traits import url_places, url_wording, words
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import target_of

if TYPE_CHECKING:
    from semcrawl.strategies.classifiers.catalogue import Classifier

MAX_EXAMPLES = 150
MAX_OTHER_PAGES = 450  # the latest

# Of the text, its start, the title, the URL's words, the URL's place, and the linking pages.
_PART_SHARES = (2, 1, 0.5, 0.5, 0.3, 1)
_VECTOR_SHARES = (1, 0.5)  # of the text, and its start
_NOISE, _NOISE_OF_A_KNOWN_PAGE = 2.0, 0.4
_ROUNDS = 4
_MIN_OTHER_PAGES = 4
_TRUST_IN_THE_SCORE, _TRUST_IN_THE_CLASSIFIER = 0.6, 3.0  # in log-odds
_LENIENCE = 0.7  # the score is strict, since it makes the verdict
_THRESHOLD = 0.6  # on the way from the unwanted pages' mean to the wanted pages'
_KEYWORDS = 6

Embed = Callable[[str], Vectors]


class Studied:
    """A page, with its features made when they are first needed."""

    def __init__(self, page: SeenPage, embed: Embed) -> None:
        self.id, self.url, self.title, self.text = page.id, page.url, page.title, page.text[:5000]
        self.concepts = [concept for concept, _ in page.about]
        score = min(0.998, max(0.002, page.score))
        self.prior = _TRUST_IN_THE_SCORE * (math.log(score / (1 - score)) + _LENIENCE)
        self.sample: Counter[str] | None = None  # for the classifier that the user chose
        self._embed = embed

    @cached_property
    def row(self) -> Row:
        """All but the linking pages, of which more may be found."""
        parts = [
            part("text", words(self.text)),
            part("start", words(self.text[:300])),
            part("title", words(self.title)),
            part("url", url_wording(self.url)) if self.url else NOTHING,
            part("place", url_places(self.url)) if self.url else NOTHING,
        ]
        return Row(parts, np.array([self._embed(self.text[:3000]), self._embed(self.text[:200])]))

    @cached_property
    def long_words(self) -> set[str]:
        return _long_words(self.text[:1000])

    @property
    def directory_words(self) -> set[str]:
        return _long_words(target_of(self.url).rpartition("/")[0])


def as_page(text: str, url: Part, vector: Vectors) -> Row:
    """A link's words as if they were all of a page, for `rate_links`."""
    own = words(text)
    parts = [part(kind, own) for kind in ("text", "start", "title")]
    return Row([*parts, url, NOTHING, NOTHING], np.array([vector, vector]))


class _Model(NamedTuple):
    ridge: Ridge
    weights: Weights  # scaled so that unwanted pages come to 0 and wanted ones to 1


class ExampleJudge:
    """Learns from positive and unlabelled pages.

    The others start with the labels that their scores suggest. In each round, a page's label
    becomes what its score and all the other pages say of it together.
    """

    def __init__(
        self,
        embed: Embed,
        parents: Callable[[int], Sequence[int]],
        list_odds: Callable[[int], float],
    ) -> None:
        """The two functions take a page's id, and say what is known of the links to it."""
        self._embed, self._parents, self._list_odds = embed, parents, list_odds
        self.classifier: Classifier | None = None  # the user's choice, in place of our own
        self._examples: list[Studied] = []
        self._others: deque[Studied] = deque(maxlen=MAX_OTHER_PAGES)
        self._model: _Model | None = None
        self._is_classifier_trained = False
        self.rewards: dict[int, float] = {}  # the chance that each page is one of those wanted
        self.marks: dict[int, bool] = {}
        self._keywords: Vectors | None = None  # a row for each word that marks the wanted pages

    @property
    def pages(self) -> list[Studied]:
        return [*self._examples, *self._others]

    def add(self, page: SeenPage) -> float:
        """Returns the page's reward."""
        studied = Studied(page, self._embed)
        if page.id in self.rewards:  # `refresh` has fetched it again
            return self.rewards[page.id]
        if page.example_of is not None:
            self._examples += [studied] * (len(self._examples) < MAX_EXAMPLES)
            reward = 1.0
        else:
            self._others.append(studied)
            reward = float(_chance(self._prior(studied) + self._opinion(studied)))
        self.rewards[page.id] = reward
        return reward

    def train(self) -> None:
        pages = self.pages
        if len(self._others) >= _MIN_OTHER_PAGES:
            known = {page.id: True for page in self._examples} | self.marks
            given = np.array([known.get(page.id, math.nan) for page in pages], float)
            rewards = self._self_train(pages, given)
            self.rewards.update(zip((page.id for page in pages), rewards.tolist(), strict=True))

    def rate_links(self, links: Sequence[Row]) -> Floats:
        """How far each link's own words lean towards the wanted pages'."""
        if self._model is None:
            return np.zeros(len(links))
        ridge, weights = self._model
        return ridge.predict(links, [weights._replace(bias=0)])[0]

    def match_keywords(self, vectors: Vectors) -> Floats:
        """From 0 to 1: how near in meaning each row is to any of the examples' keywords."""
        if self._keywords is None:
            return np.zeros(len(vectors))
        nearest: Floats = (vectors @ self._keywords.T).max(axis=1)
        return np.clip((nearest - 0.2) / 0.6, 0, 1)

    def _prior(self, page: Studied) -> float:
        return page.prior + self._list_odds(page.id)

    def _self_train(self, pages: Sequence[Studied], given: Floats) -> Floats:
        """`given` has the labels that the user gave, and NaN for the rest."""
        is_known, prior = ~np.isnan(given), np.array(list(map(self._prior, pages)))
        noise = np.where(is_known, _NOISE_OF_A_KNOWN_PAGE, _NOISE)
        ridge = Ridge(list(map(self._row, pages)), noise, _PART_SHARES, _VECTOR_SHARES)
        labels = np.where(is_known, given, _chance(prior / _TRUST_IN_THE_SCORE))
        chosen = self._train_classifier(pages, labels)
        for _ in range(_ROUNDS):
            targets, predicted = labels, ridge.left_out(labels)
            low = np.average(predicted, weights=1.001 - labels)
            high = np.average(predicted, weights=0.001 + labels * np.where(is_known, 3, 1))
            span = max(0.05, high - low)
            standing = (predicted - low) / span if chosen is None else chosen
            labels = np.where(is_known, given, _chance(prior + _log_odds(standing)))
        named, embedded, bias = ridge.fit(targets)
        self._model = _Model(ridge, Weights(named / span, embedded / span, (bias - low) / span))
        return labels

    def _train_classifier(self, pages: Sequence[Studied], labels: Floats) -> Floats | None:
        """What the classifier that the user chose says, trained on the clearest pages."""
        clear = np.flatnonzero((labels >= 0.8) | (labels <= 0.25))
        classes = (labels[clear] > 0.5).tolist()
        if self.classifier is None or len(set(classes)) < 2:
            return None
        samples = list(map(self._sample, pages))
        self.classifier.fit([samples[row] for row in clear], classes)
        self._is_classifier_trained = True
        return np.array(self.classifier.probabilities(samples))

    def _sample(self, page: Studied) -> Counter[str]:
        assert self.classifier
        if page.sample is None:
            bag = Counter(words(page.text))
            page.sample = self.classifier.features(bag, page.text, page.concepts)
        return page.sample

    def _opinion(self, page: Studied) -> float:
        if self.classifier and self._is_classifier_trained:
            return float(_log_odds(self.classifier.probabilities([self._sample(page)])[0]))
        if self._model is None:
            return 0.0
        ridge, weights = self._model
        return float(_log_odds(ridge.predict([self._row(page)], [weights])[0][0]))

    def _row(self, page: Studied) -> Row:
        parents = part("parent", map(str, self._parents(page.id)))
        return Row([*page.row.parts, parents], page.row.vectors)

    def find_keywords(self) -> None:
        """The words that most examples have and few other pages."""
        counts = Counter(word for page in self._examples for word in page.long_words)
        shared = {word for word, count in counts.items() if count * 5 >= len(self._examples)}
        elsewhere, total = dict.fromkeys(shared, 0.0), 1.0
        for page in self._others:
            doubt = 1 - 0.7 * self.rewards[page.id]  # never none: a look-alike must show as one
            total += doubt
            for word in page.long_words & shared:
                elsewhere[word] += doubt
        worths = {}
        for word in sorted(shared):
            here, there = counts[word] / len(self._examples), elsewhere[word] / total
            if here > there:
                worths[word] = (here - there) * math.log((here + 0.1) / (there + 0.1))
        best = sorted(worths, key=lambda word: -worths[word])[:_KEYWORDS]
        # A site names a directory after what it holds, so such a word counts however common.
        filed = Counter(word for page in self._examples for word in page.directory_words)
        least = max(2, 0.3 * len(self._examples))
        best += [word for word in sorted(filed) if min(filed[word], counts[word]) >= least]
        self._keywords = np.array(list(map(self._embed, best))) if best else None


def _long_words(text: str) -> set[str]:
    found = set(bag_words(text, 4)) - FUNCTION_WORDS
    return {word if word.endswith(("ss", "us", "is")) else word.removesuffix("s") for word in found}


def _log_odds(standing: Floats | float) -> Floats:
    return _TRUST_IN_THE_CLASSIFIER * (np.asarray(standing) - _THRESHOLD)


def _chance(odds: Floats | float) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -30, 30))))
