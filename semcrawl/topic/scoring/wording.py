"""How near a text's words are to the topic and its branches, whether or not they name concepts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from semcrawl.language.embeddings import CountedVectors, Vectors, load_word_vectors, unit
from semcrawl.topic.branches import Node, Role
from semcrawl.topic.sampling import stable_sample

_MAX_CONCEPTS = 400
_MAX_BRANCHES = 40
_TOPICAL = (2.0, 4.0)  # standard deviations from which a word counts at all, and in full


class Wording:
    """A broad topic has no one vocabulary, so a word need only be near one of its branches."""

    def __init__(self, nodes: Sequence[Node], centre: Vectors) -> None:
        self._vectors, self._centre = load_word_vectors(), centre
        vector = cache(self._vectors.encode)
        branches = [unit(np.sum(list(map(vector, own)), axis=0)) for own in branch_labels(nodes)]
        self._branches = unit(np.array([*branches, centre]) + centre)
        usual = self._nearness(sample := self._vectors.sample(), _lengths(sample))
        self._mean, self._deviation = usual.mean(), usual.std() + 1e-9

    def of(self, text: str, vectors: CountedVectors) -> tuple[Vectors, float, float]:
        """The text as a vector, with the `wording` and `topical_words` of a PageSimilarity."""
        pieces, counts = vectors.counted(text)
        lengths, damped = _lengths(pieces), np.sqrt(counts)  # repeats count less
        weights = damped * lengths
        deviations = (self._nearness(pieces, lengths) - self._mean) / self._deviation
        share = weights @ np.interp(deviations, _TOPICAL, (0, 1)) / (weights.sum() + 5)
        wording = float(unit(counts @ pieces) @ self._centre)
        return unit(damped @ pieces), wording, math.log(0.01 + share)

    def _nearness(self, pieces: Vectors, lengths: Vectors) -> Vectors:
        nearest: Vectors = (pieces @ self._branches.T).max(axis=1) / (lengths + 1e-9)
        return nearest


def _lengths(rows: Vectors) -> Vectors:
    lengths: Vectors = np.sqrt(np.vecdot(rows, rows))
    return lengths


def branch_labels(nodes: Sequence[Node]) -> list[list[str]]:
    """For each of the largest branches, the labels of a sample of its concepts."""
    wanted = (node for node in nodes if node.role is Role.TOPIC and node.weight)
    labels: dict[int, list[str]] = defaultdict(list)
    for node in stable_sample(wanted, _MAX_CONCEPTS, lambda node: node.iri):
        for branch in node.lineage:
            labels[branch].append(node.label)
    branches = [own for own in labels.values() if len(own) > 1]
    return sorted(branches, key=len, reverse=True)[:_MAX_BRANCHES]
