"""A nearest-neighbour judge whose measure of similarity is bred by genetic programming."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from semcrawl.strategies.combination import PageJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.terms import Bag, Corpus
from semcrawl.strategies.view import SeenPage

Matrix = NDArray[np.float64]
Measures = dict[str, Matrix]  # a row for each page compared, a column for each training page
Formula = str | tuple[str, "Formula", "Formula"]

MEASURES = ("bag-of-words", "cosine", "okapi")
_OPERATORS: dict[str, Callable[[Matrix, Matrix], Matrix]] = {
    "+": np.add,
    "*": np.multiply,
    "/": lambda one, other: one / (other + 0.01),
    "max": np.maximum,
}
_POPULATION = 30
_GENERATIONS = 8
_DEEPEST = 4
_MUTATION = 0.2
_TOURNAMENT = 3
_NEIGHBOURS = 5
_MIN_OF_A_CLASS = 3
_MAX_OF_A_CLASS = 40
_K1, _B = 1.2, 0.75  # Okapi BM25


class EvolvedJudge(PageJudge):
    """Until there are pages of both classes to learn from, the topic judges."""

    def __init__(self) -> None:
        self._schedule = Schedule(2 * _MIN_OF_A_CLASS, 0.5)
        self._library: Library | None = None

    def judge(self, page: SeenPage) -> float:
        memory = self.memory
        wanted = [memory.query] if memory.query else []
        wanted += [memory.bags[one.id] for one in memory.positives[:_MAX_OF_A_CLASS]]
        unwanted = [memory.bags[one.id] for one in memory.negatives[:_MAX_OF_A_CLASS]]
        is_enough = min(len(wanted), len(unwanted)) >= _MIN_OF_A_CLASS
        if is_enough and self._schedule.is_due(len(wanted) + len(unwanted)):
            self._library = Library([*wanted, *unwanted], memory.corpus)
            self._labels = np.arange(len(wanted) + len(unwanted)) < len(wanted)
            self._formula = evolve(self._library.measures([*wanted, *unwanted]), self._labels)
        if self._library is None:
            return page.score
        measures = self._library.measures([memory.bags[page.id]])
        return float(votes(value(self._formula, measures), self._labels)[0])


class Library:
    """The training pages, weighted in each measure's way."""

    def __init__(self, bags: Sequence[Bag], corpus: Corpus) -> None:
        self._vectorizer = DictVectorizer().fit([{"": 1}, *bags])
        counts = self._vectorizer.transform(bags)
        self._idf = np.array([corpus.idf(term) for term in self._vectorizer.feature_names_])
        self._presence = counts.sign()
        self._sizes = np.diff(counts.indptr)
        self._vectors = self._tf_idf(counts)
        lengths = np.array([words.total() for words in bags]) + 1
        damping = np.repeat(_K1 * (1 - _B + _B * lengths / lengths.mean()), self._sizes)
        self._okapi = counts.copy()
        self._okapi.data *= self._idf[counts.indices] / (counts.data + damping)

    def measures(self, bags: Sequence[Bag]) -> Measures:
        counts = self._vectorizer.transform(bags)
        presence, sizes = counts.sign(), np.array([[len(words)] for words in bags])
        shared = (self._presence @ presence.T).toarray().T
        okapi = (self._okapi @ presence.T).toarray().T
        return {
            "bag-of-words": shared / np.maximum(1, sizes + self._sizes - shared),
            "cosine": (self._vectors @ self._tf_idf(counts).T).toarray().T,
            "okapi": okapi / np.maximum(1e-9, presence @ self._idf)[:, None],
        }

    def _tf_idf(self, counts: Any) -> Any:
        weights = counts.copy()
        weights.data = np.log1p(counts.data) * self._idf[counts.indices]
        return normalize(weights, copy=False)


def value(formula: Formula, measures: Measures) -> Matrix:
    if isinstance(formula, str):
        return measures[formula]
    operator, left, right = formula
    return _OPERATORS[operator](value(left, measures), value(right, measures))


def votes(similarities: Matrix, labels: NDArray[np.bool_]) -> Matrix:
    """For each row, the wanted pages' share of the similarity of its nearest neighbours."""
    count = min(_NEIGHBOURS, labels.sum(), (~labels).sum())
    nearest = np.argsort(-similarities, axis=1, kind="stable")[:, :count]
    weights = np.take_along_axis(similarities, nearest, axis=1)
    shares: Matrix = (weights * labels[nearest]).sum(axis=1) / (weights.sum(axis=1) + 1e-12)
    return shares


def evolve(measures: Measures, labels: NDArray[np.bool_]) -> Formula:
    """The formula that best classifies each training page by the others; of equals, the least."""
    chance, others = random.Random(0), 1 - np.eye(len(labels))

    @cache
    def fitness(formula: Formula) -> tuple[float, int]:
        is_right = (votes(value(formula, measures) * others, labels) >= 0.5) == labels
        return is_right[labels].mean() + is_right[~labels].mean(), -_depth(formula)

    def parent() -> Formula:
        return max(chance.sample(population, _TOURNAMENT), key=fitness)

    population: list[Formula] = [*MEASURES]
    population += [_random_formula(chance, 2) for _ in range(_POPULATION - len(MEASURES))]
    for _ in range(_GENERATIONS):
        children = [max(population, key=fitness)]
        while len(children) < _POPULATION:
            donor = _random_formula(chance, 2) if chance.random() < _MUTATION else parent()
            child = _grafted(parent(), _branch(donor, chance), chance)
            children.append(child if _depth(child) <= _DEEPEST else parent())
        population = children
    return max(population, key=fitness)


def _random_formula(chance: random.Random, depth: int) -> Formula:
    if not depth or chance.random() < 0.25:
        return chance.choice(MEASURES)
    left, right = (_random_formula(chance, depth - 1) for _ in range(2))
    return chance.choice(list(_OPERATORS)), left, right


def _branch(formula: Formula, chance: random.Random) -> Formula:
    if isinstance(formula, str) or chance.random() < 0.5:
        return formula
    return _branch(chance.choice(formula[1:]), chance)


def _grafted(formula: Formula, branch: Formula, chance: random.Random) -> Formula:
    if isinstance(formula, str) or chance.random() < 0.2:
        return branch
    operator, left, right = formula
    if chance.random() < 0.5:
        return operator, _grafted(left, branch, chance), right
    return operator, left, _grafted(right, branch, chance)


def _depth(formula: Formula) -> int:
    return 0 if isinstance(formula, str) else 1 + max(map(_depth, formula[1:]))
