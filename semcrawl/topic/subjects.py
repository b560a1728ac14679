"""What a whole text is about: the few concepts that an indexer would file it under."""

import math
from collections import defaultdict
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from semcrawl.language.embeddings import TextVectors, Vectors
from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION
from semcrawl.topic.branches import Role
from semcrawl.topic.linking.mentions import MentionFinder, SenseCandidate
from semcrawl.topic.scoring.odds import to_score

MAX_SUBJECTS = 5

_MIN_SHARE = 0.1  # of the best one's score
_UNTITLED_OPENING = 200  # characters that stand in for a title
_STRETCHES = 10


class SubjectSigns(NamedTuple):
    """What speaks for a concept as a subject, or the weight of each. Counts are logarithms."""

    amount: float = 0  # its mentions, against those of the concept with most
    title: float = 0
    spread: float = 0  # the share of the text's tenths that mention it
    nearness: float = 0  # of its label to the whole text, by word vectors
    below: float = 0  # the mentions of its branch, against its own
    parent: float = 0  # the mentions of its parent
    specificity: float = 0
    key_word: float = 0  # the commonest word of its label, against the text's commonest
    phrase: float = 0  # the rarest word of a label that has several
    constant: float = 0


# From a logistic regression: benchmarks/subjects.py --fit.
WEIGHTS = SubjectSigns(0.42, 2.19, 1.68, 2.82, 0.47, 0.23, 0.81, 0.37, 0.18, -4.72)


class TextSubjects:
    """`meaning` is the text's vector, and `vectors` give labels theirs in the same space."""

    def __init__(
        self, finder: MentionFinder, title_end: int, meaning: Vectors, vectors: TextVectors
    ) -> None:
        self._finder, self._meaning, self._vectors = finder, meaning, vectors
        self._title_end = title_end or _UNTITLED_OPENING

    def best(self, candidates: Sequence[SenseCandidate]) -> list[tuple[int, float]]:
        """Nodes with their scores, the highest first."""
        nodes = self._finder.nodes
        scores = {
            node: to_score(sum(map(mul, WEIGHTS, signs)) + math.log(nodes[node].weight))
            for node, signs in self.signs(candidates).items()
        }
        ranked = sorted(scores.items(), key=lambda item: -item[1])[:MAX_SUBJECTS]
        return [(node, score) for node, score in ranked if score >= _MIN_SHARE * ranked[0][1]]

    def signs(self, candidates: Sequence[SenseCandidate]) -> dict[int, SubjectSigns]:
        """Of each concept of the topic that the text names outright, and doesn't only deny."""
        nodes, sentences = self._finder.nodes, self._finder.sentences
        named: dict[int, list[SenseCandidate]] = defaultdict(list)
        for each in candidates:
            counts = nodes[each.node].role is Role.TOPIC and nodes[each.node].weight
            if counts and each.is_mention and not sentences.is_negated(each.start, each.end):
                named[each.node].append(each)
        amounts = {
            node: amount
            for node, own in named.items()
            if (amount := sum(each.confidence for each in own if not each.is_nested))
        }
        if not amounts:
            return {}
        below: dict[int, float] = defaultdict(float)
        for node, amount in amounts.items():
            for above in nodes[node].lineage:
                below[above] += amount
        most, uses = max(amounts.values()), self._finder.scan.root_counts()
        commonest = max(uses.values(), default=1)

        def signs_of(node: int) -> SubjectSigns:
            concept, starts = nodes[node], [each.start for each in named[node]]
            words = [uses.get(root, 0) for root in self._roots(concept.label)] or [0]
            return SubjectSigns(
                math.log((amounts[node] + 0.3) / (most + 0.3)),
                starts[0] < self._title_end,
                len({at * _STRETCHES // len(sentences.text) for at in starts}) / _STRETCHES,
                float(self._vectors.encode(concept.label) @ self._meaning),
                math.log((below[node] + 1) / (amounts[node] + 1)),
                math.log1p(sum(amounts.get(parent, 0) for parent in concept.lineage[1:2])),
                concept.specificity,
                math.log((max(words) + 1) / (commonest + 1)),
                math.log1p(min(words)) * (len(words) > 1),
                1,
            )

        return {node: signs_of(node) for node in amounts}

    def _roots(self, label: str) -> list[str]:
        lexicon = self._finder.lexicon
        lemmas = lexicon.lemmas_of(label)
        return [lexicon.root(w) for w in lemmas if w not in FUNCTION_WORDS and w not in PUNCTUATION]
