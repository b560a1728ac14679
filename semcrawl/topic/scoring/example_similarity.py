"""A page's score in a topic by example: is it as near to the examples as they are to each other?

There are no negative examples, and none is taken from the crawl, so the score never drifts.
"""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.language.embeddings import Vectors, load_text_vectors, unit
from semcrawl.language.words import FUNCTION_WORDS, bag_words
from semcrawl.topic.compile.example_tree import MAX_CHARACTERS, Sample
from semcrawl.topic.scoring.odds import RELEVANT, to_score
from semcrawl.topic.scoring.relevance import ExampleParts, Relevance

_HEADING_LENGTH = 150
_MAX_NEIGHBOURS = 10  # so that a long list of examples may cover several subjects

# Rounded from a logistic regression over all the benchmark topics: see docs/guide/examples.md.
_WEIGHTS = ExampleParts(5.6, 1.25, 1.1, -5.3, -0.48, 0, -1.5)
_WEIGHTS_WITHOUT_EMBEDDING = ExampleParts(0, 0, 3.8, 0, -0.34, 0, -1.3)
_BEING_AN_EXAMPLE = 20.0

# How alike examples are in vocabulary, heading and words: as a rule, at the least and at the most.
_USUAL, _LOOSEST, _CLOSEST = (0.37, 0.27, 0.09), (0.2, 0.12, 0.04), (0.65, 0.55, 0.25)
_USUAL_TO_A_QUERY = (0.33, 0.35, 0.15)

Table = NDArray[np.float64]  # a row for each of the three measures, a column for each example


class _Group(NamedTuple):
    members: list[int]
    usual: Table  # how near a member comes to the others


class ExampleSimilarity:
    def __init__(
        self, folders: Mapping[int, Sequence[Sample]], query: str, root: int, with_model: bool
    ) -> None:
        """`folders` has the examples of each node that has some of its own."""
        self._with_model, self._root = with_model, root
        examples = list(dict.fromkeys(sample for own in folders.values() for sample in own))
        samples = examples + [Sample(query, "", "")] * bool(query)
        self._titles = [sample.title or sample.text[:60] for sample in samples]
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for row, sample in enumerate(samples):
            for word, weight in _words(sample).items():
                self._postings[word].append((row, weight))
        self._vectors = np.array([self._embed(sample) for sample in samples], np.float32)
        self._filed: dict[str, list[int]] = defaultdict(list)
        rows = {sample: row for row, sample in enumerate(examples)}
        self._folders: dict[int, list[int]] = {}
        for node, own in folders.items():
            self._folders[node] = sorted({rows[sample] for sample in own})
            for sample in set(own):
                self._filed[_digest(sample)].append(node)
        tables = list(map(self._compare, examples))
        sets = {tuple(members) for members in [range(len(examples)), *self._folders.values()]}
        self._groups = [_group(list(members), tables) for members in sorted(sets) if members]
        if query:
            self._groups.append(_Group([len(examples)], np.array(_USUAL_TO_A_QUERY)))

    @property
    def word_centre(self) -> Vectors:
        return unit(self._vectors[:, 0].sum(axis=0))

    def judge(self, title: str, text: str) -> Relevance:
        """By the folder, or the whole list, or the query, that suits the page best."""
        weights = _WEIGHTS if self._with_model else _WEIGHTS_WITHOUT_EMBEDDING
        if not self._groups:
            veto = "no example has been read yet"
            return Relevance((-_BEING_AN_EXAMPLE,) * 2, False, {}, ExampleParts(), weights, veto)
        sample = Sample(title, text[:MAX_CHARACTERS], "")
        table, filed = self._compare(sample), self._filed.get(_digest(sample), [])
        weights = weights._replace(example=_BEING_AN_EXAMPLE if filed else 0)
        length = math.log(50 + min(len(text), 4000))
        odds, parts = -math.inf, ExampleParts()
        for members, usual in self._groups:
            ratios = (_nearest(table[:, members]) / usual).tolist()
            own = ExampleParts._make([*ratios, float(usual[0]), length, 1, 1])
            odds, parts = max((odds, parts), (float(np.dot(own, weights)), own))
        nodes = (filed or [self._nearest_folder(table)]) if to_score(odds) >= RELEVANT else []
        return Relevance((odds, odds), False, dict.fromkeys(nodes, 1.0), parts, weights)

    def nearest(self, title: str, text: str, most: int = 3) -> list[str]:
        """The titles of the examples that a page is most like. The query counts as one."""
        if not self._titles:
            return []
        nearness = self._compare(Sample(title, text[:MAX_CHARACTERS], "")).sum(axis=0)
        return [self._titles[row] for row in np.argsort(-nearness)[:most]]

    def _nearest_folder(self, table: Table) -> int:
        nearness = {node: _nearest(table[:, rows]).sum() for node, rows in self._folders.items()}
        return max(nearness, key=nearness.__getitem__, default=self._root)

    def _embed(self, sample: Sample) -> Vectors:
        encode = load_text_vectors(self._with_model).encode
        texts = (sample.text, sample.text[:_HEADING_LENGTH])
        return np.array([encode(f"{sample.title} {text}") for text in texts])

    def _compare(self, sample: Sample) -> Table:
        shared = [0.0] * len(self._vectors)
        for word, weight in _words(sample).items():
            for row, theirs in self._postings.get(word, ()):
                shared[row] += weight * theirs
        return np.vstack([np.einsum("emd,md->me", self._vectors, self._embed(sample)), shared])


def _group(members: list[int], tables: Sequence[Table]) -> _Group:
    """One or two examples say little of how alike the pages wanted are, so the rule has a say."""
    usual, pairs = np.array(_USUAL), len(members) * (len(members) - 1)
    if pairs:
        each = [_nearest(tables[one][:, [m for m in members if m != one]]) for one in members]
        usual = (usual + pairs * np.mean(each, axis=0)) / (1 + pairs)
    return _Group(members, np.clip(usual, _LOOSEST, _CLOSEST))


def _nearest(table: Table) -> Table:
    means: Table = np.sort(table, axis=1)[:, -_MAX_NEIGHBOURS:].mean(axis=1)
    return means


def _words(sample: Sample) -> dict[str, float]:
    """A unit vector. With no corpus to tell rare words from common ones, short ones count less."""
    found = bag_words(f"{sample.title} {sample.title} {sample.text}")
    counts = Counter(word.removesuffix("s") for word in found if word not in FUNCTION_WORDS)
    weights = {word: (1 + math.log(n)) * min(1, len(word) / 6) for word, n in counts.items()}
    length = math.hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items()}


def _digest(sample: Sample) -> str:
    return hashlib.sha256(f"{sample.title}\n{sample.text}".encode()).hexdigest()[:32]
