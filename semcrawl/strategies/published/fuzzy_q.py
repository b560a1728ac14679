"""Zhang and Lu's ranker: links belong in part to classes, and each class has a mean Q value."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from semcrawl.strategies.published.graphs import hits
from semcrawl.strategies.published.keyword_judges import KeywordJudge
from semcrawl.strategies.published.link_training import (
    KeywordLearner,
    LinkFeatures,
    TrainingLink,
    match,
)
from semcrawl.strategies.terms import Vector

_CLASSES = 4
_STEPS = 3  # links ahead whose rewards count
_LINK_SHARE = 0.2  # of a reward, that depends on hub and authority scores
_MAX_UNLABELLED = 500
_UNLABELLED_SHARE = 0.2  # of a class's centre
_CONTEXT_WEIGHT = 0.3
_SHARPNESS = 8  # of memberships: a cosine greater by 0.1 gives 2.2 times as much


class FuzzyQ(KeywordLearner):
    def __init__(self, judge: KeywordJudge, discount: float) -> None:
        super().__init__(judge)
        self._discount = discount

    def train(self, training: Sequence[TrainingLink]) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.preprocessing import normalize

        values, self._keywords = self._q_values(), self._judge.keywords
        q = np.array([values[link.target] for link in training])
        edges = np.linspace(q.min(), q.max(), _CLASSES + 1)[1:-1]
        classes = np.digitize(q, edges)
        members = (classes == np.unique(classes)[:, None]) * [each.weight for each in training]
        self._values = members @ q / members.sum(axis=1)

        links = [*(link.features for link in training), *self._unlabelled()]
        self._vectorizer = DictVectorizer()
        rows = self._vectorizer.fit_transform(map(self._vector, links))
        labelled, unlabelled = rows[: len(training)], rows[len(training) :]
        self._centres = normalize(members @ labelled)
        if unlabelled.shape[0]:  # a step of fuzzy c-means, which brings in the frontier's words
            pull = normalize(self._memberships(unlabelled).T ** 2 @ unlabelled)
            self._centres = normalize(self._centres + _UNLABELLED_SHARE * pull)

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
        rows = self._vectorizer.transform(map(self._vector, links))
        return list(self._memberships(rows) @ self._values)

    def _memberships(self, rows: Any) -> Any:
        nearness = np.exp(_SHARPNESS * (rows @ self._centres.T))
        return nearness / nearness.sum(axis=1, keepdims=True)

    def _vector(self, link: LinkFeatures) -> Vector:
        """A link's words, with its match of the keywords and its page's relevance as two more."""
        own = (*link.anchor, *link.url_words)
        vector = dict.fromkeys(link.context, _CONTEXT_WEIGHT) | dict.fromkeys(own, 1.0)
        vector[" keywords"] = min(2.0, 10 * match(link.anchor + link.context, self._keywords))
        vector[" parent"] = link.relevance
        length = sum(weight * weight for weight in vector.values()) ** 0.5 or 1
        return {term: weight / length for term, weight in vector.items()}

    def _q_values(self) -> dict[int, float]:
        """Of a link to each page: its reward, and the discounted Q of the page's best link."""
        memory = self.memory
        edges = memory.edges_to(memory.pages)
        rewards = {page: (1 - _LINK_SHARE) * score for page, score in memory.relevance.items()}
        for scores in hits(edge for edge in edges if edge[1] in memory.relevant):
            most = max(scores.values(), default=0)
            for page, score in scores.items():
                rewards[page] += _LINK_SHARE / 2 * memory.relevance[page] * score / most
        values = rewards
        for _ in range(_STEPS):
            onward = dict.fromkeys(rewards, 0.0)
            for source, target in edges:
                onward[source] = max(onward[source], values[target])
            values = {page: rewards[page] + self._discount * onward[page] for page in rewards}
        return values

    def _unlabelled(self) -> list[LinkFeatures]:
        """The latest links that have not been followed."""
        inlinks, pages = self.memory.inlinks, self.memory.pages
        waiting = (own[0] for lead, own in reversed(inlinks.items()) if own and lead not in pages)
        return list(map(self.features_of, islice(waiting, _MAX_UNLABELLED)))
