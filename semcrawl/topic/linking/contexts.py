"""What stands around each match of a text, worked out once however often it is read."""

from collections.abc import Sequence

import numpy as np

from semcrawl.language.embeddings import TextVectors, Vectors, unit
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, Tokens
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Term
from semcrawl.topic.linking.matches import TermMatch

_AROUND = 300  # characters on each side of a sentence


class MatchContexts:
    def __init__(
        self, sentences: Sentences, tokens: Tokens, nodes: Sequence[Node], vectors: TextVectors
    ) -> None:
        self._nodes = nodes
        self.sentences, self.tokens, self._vectors = sentences, tokens, vectors
        self._of_sentences: dict[tuple[int, int], Vectors] = {}
        self._of_words: dict[str, Vectors] = {}
        self._totals: dict[str, Vectors] = {}  # by a sentence's text

    def of(self, match: TermMatch) -> Vectors:
        """The sentence counts most, and the text around it settles what that leaves open."""
        span = self.sentences.around(self.tokens.starts[match.first], self.tokens.ends[match.last])
        if span not in self._of_sentences:
            around = self._passage(span[0] - _AROUND, span[1] + _AROUND)
            self._of_sentences[span] = 0.6 * unit(self._total(span)) + 0.4 * unit(around)
        return self._of_sentences[span]

    def _passage(self, start: int, end: int) -> Vectors:
        """From its sentences, which other passages share. One at an edge counts in part."""
        spans = self.sentences.overlapping(start, end)
        shares = [(min(end, last) - max(start, first)) / (last - first) for first, last in spans]
        passage: Vectors = np.dot(np.array(shares, np.float32), list(map(self._total, spans)))
        return passage

    def _total(self, span: tuple[int, int]) -> Vectors:
        words = self.sentences.text[span[0] : span[1]].rstrip()
        if words not in self._totals:
            self._totals[words] = self._vectors.total(words)
        return self._totals[words]

    def nearness(self, match: TermMatch, term: Term) -> float:
        """Of the text around a match to its concept's branch."""
        return float(self.of(match) @ self._branch_vector(term.node, term.spelling))

    def _branch_vector(self, node: int, name: str) -> Vectors:
        """Apart from the name, which is in each of its contexts."""
        labels = " ".join(self._nodes[above].label for above in self._nodes[node].lineage[:3])
        branch, own = self.vector(labels), self.vector(name)
        return branch - (branch @ own) * own

    def vector(self, words: str) -> Vectors:
        if words not in self._of_words:
            self._of_words[words] = self._vectors.encode(words)
        return self._of_words[words]

    def likeness(self, words: str, others: str) -> float:
        return float(self.vector(words) @ self.vector(others))

    def is_capital_anyway(self, match: TermMatch) -> bool:
        """At the start of a sentence, or in a heading that capitalises every word."""
        start, end = self.sentences.around(
            self.tokens.starts[match.first], self.tokens.ends[match.last]
        )
        if not any(map(str.isalnum, self.sentences.text[start : self.tokens.starts[match.first]])):
            return True
        words = self.sentences.text[start:end].split()
        return not any(
            w[0].islower() and w not in FUNCTION_WORDS for w in words if w not in PUNCTUATION
        )
