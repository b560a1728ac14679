"""The crawlers that train a model to judge pages or to predict where links lead."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any

import numpy as np

from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import Allowed, Count
from semcrawl.strategies.classifiers.catalogue import Classifier, make_classifier
from semcrawl.strategies.combination import LinkRanker, Tunnel, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.published.fuzzy_q import FuzzyQ
from semcrawl.strategies.published.keyword_judges import (
    AdaptiveKeywordJudge,
    ChiSquareJudge,
    KeywordJudge,
)
from semcrawl.strategies.published.layers import with_narrow_indices
from semcrawl.strategies.published.link_training import (
    KeywordLearner,
    LinkFeatures,
    LinkLearner,
    LinkScores,
    TrainingLink,
    match,
)
from semcrawl.strategies.published.rules import discover_rules
from semcrawl.strategies.terms import terms
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import host_of

_SMALLEST_LEAF = 0.02  # of the pages learned from
_ANCHOR_WEIGHT = 5  # against a word of the context
_LEVELS = (0.25, 0.5, 0.75)  # the quantiles that divide an attribute's values above zero
_Discount = Annotated[float, Allowed("from 0 to less than 1", lambda value: 0 <= value < 1)]


def bbf(terms: Count = 50) -> Strategy:
    """Keywords by chi-square, and a decision tree on each link's words (Yin)."""
    judge = ChiSquareJudge(terms)
    return combine(judge, _DecisionTree(judge))


class _DecisionTree(KeywordLearner):
    def train(self, training: Sequence[TrainingLink]) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.tree import DecisionTreeClassifier

        links, _, labels, weights = zip(*training, strict=True)
        self._keywords = self._judge.keywords
        self._vectorizer = DictVectorizer(dtype=np.float32).fit(map(self._attributes, links))
        rows, least = self._rows(links), min(0.5, max(_SMALLEST_LEAF, 2.5 / sum(weights)))
        self._tree = DecisionTreeClassifier(
            criterion="entropy", min_weight_fraction_leaf=least, random_state=0
        ).fit(rows, labels, np.array(weights))
        sizes = self._tree.tree_.weighted_n_node_samples
        self._chances = (self._tree.tree_.value[:, 0, 1] * sizes + 1) / (sizes + 2)  # Laplace's

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
        return list(self._chances[self._tree.apply(self._rows(links), check_input=False)])

    def _rows(self, links: Sequence[LinkFeatures]) -> Any:
        return with_narrow_indices(self._vectorizer.transform(map(self._attributes, links)))

    def _attributes(self, link: LinkFeatures) -> dict[str, float]:
        found = {"parent": link.relevance}
        keywords = tuple(word for word in link.context if word in self._keywords)
        for place, words in ("anchor", link.anchor), ("url", link.url_words), ("near", keywords):
            found[place] = sum(self._keywords.get(word, 0.0) for word in words)
            found.update((f"{place} {word}", 1) for word in words)
        return found


def first_order() -> Strategy:
    """Learns rules about a link, its page and its URL, and obeys them (Xu, Zuo)."""
    return combine(ClassifierJudge("linear-svm"), _Rules())


class _Rules(LinkLearner):
    """A rule's facts must hold of one and the same link: its variables are bound together."""

    def __init__(self) -> None:
        super().__init__()
        self._title_facts = lru_cache(4096)(_title_facts)

    def train(self, training: Sequence[TrainingLink]) -> None:
        links, _, labels, weights = zip(*training, strict=True)
        self.rules = discover_rules(list(map(self._facts, links)), labels, weights)

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
        return [
            next((confidence for confidence, body in self.rules if body <= facts), 0.0)
            for facts in map(self._facts, links)
        ]

    def _facts(self, link: LinkFeatures) -> set[str]:
        """What holds when page Y links to X through the anchor A, which stands in the text E."""
        facts = {
            *(f"text_has(A, {word})" for word in link.anchor),
            *(f"url_has(A, {word})" for word in link.url_words),
            *(f"text_has(E, {word})" for word in link.context),
            *self._title_facts(link.parent.title),
        }
        if link.parent.id in self.memory.relevant:
            facts.add("relevant(Y)")
        if host_of(link.url) == host_of(link.parent.url):
            facts.add("same_host(X, Y)")
        return facts


def _title_facts(title: str) -> list[str]:
    return [f"title_has(Y, {word})" for word in terms(title)]


def bayes(tunnel: int = 0) -> Strategy:
    """Naive Bayes judges each page, then the words around its links (Wang)."""
    judge = ClassifierJudge("multinomial-nb")
    return combine(judge, _ClassifiedContexts(judge), Tunnel(tunnel))


class _ClassifiedContexts(LinkScores):
    def __init__(self, judge: ClassifierJudge) -> None:
        super().__init__()
        self._judge, self._trainings = judge, 0

    def update(self, page: SeenPage) -> bool:
        known, self._trainings = self._trainings, self._judge.trainings
        return self._trainings > known

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
        bags = [Counter(link.context + _ANCHOR_WEIGHT * link.anchor) for link in links]
        chances = zip(self._judge.classifier.probabilities(bags), links, strict=True)
        return [0.75 * chance + 0.25 * link.relevance for chance, link in chances]


def bayes_link() -> Strategy:
    """Naive Bayes on a link's URL, anchor, parent and surroundings (Safran)."""
    judge = KeywordJudge()
    return combine(judge, _FourAttributes(judge))


class _FourAttributes(KeywordLearner):
    def train(self, training: Sequence[TrainingLink]) -> None:
        from sklearn.naive_bayes import CategoricalNB

        links, _, labels, weights = zip(*training, strict=True)
        self._keywords = self._judge.keywords
        columns = self._columns(links)
        self._edges = [
            np.unique([0, *np.quantile(column[column > 0] if column.any() else [0], _LEVELS)])
            for column in columns
        ]
        # A level that no link has can still turn up in the frontier.
        model = CategoricalNB(min_categories=[len(edges) + 1 for edges in self._edges])
        self._model = model.fit(self._levels(columns), labels, np.array(weights))

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
        return list(self._model.predict_proba(self._levels(self._columns(links)))[:, 1])

    def _columns(self, links: Sequence[LinkFeatures]) -> Any:
        texts = [(link.url_words, link.anchor, link.context) for link in links]
        matches = [[match(words, self._keywords) for words in own] for own in texts]
        return np.vstack([np.transpose(matches), [link.relevance for link in links]])

    def _levels(self, columns: Any) -> Any:
        return np.transpose(list(map(np.searchsorted, self._edges, columns)))


def q_learning(discount: _Discount = 0.5) -> Strategy:
    """Ranks links by future reward, through fuzzy classes (Zhang and Lu)."""
    judge = AdaptiveKeywordJudge()
    return combine(judge, FuzzyQ(judge, discount))


def svm(features: int = 500) -> Strategy:
    """Best-first by the margin of an SVM on selected features."""
    return combine(_SelectingJudge(features), LinkRanker())


class _SelectingJudge(ClassifierJudge):
    def __init__(self, features: int) -> None:
        super().__init__("linear-svm")
        self._count = features

    @cached_property
    def classifier(self) -> Classifier:
        return selecting_classifier(self.memory.crawl.classifier, self._count)


def selecting_classifier(choice: str, features: int) -> Classifier:
    """A linear SVM or the user's choice, whose own `select` comes last and so prevails."""
    name, _, options = (choice or "linear-svm").partition(":")
    return make_classifier(f"{name}:select={features},{options}")
