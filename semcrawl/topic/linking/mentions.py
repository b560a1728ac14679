"""Finds the mentions of a topic's concepts in a text."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from semcrawl.language.embeddings import TextVectors
from semcrawl.language.entities import NamedSpan
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import tokenize
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Case, Lexicon, Method, Term
from semcrawl.topic.linking.disambiguation import Disambiguator
from semcrawl.topic.linking.scanning import TermMatch, scan

_LIKELY = 0.5
_VERY_LIKELY = 0.7  # for a name that only WordNet gives
_MAX_SWAY = 2.0  # log-odds that a word's other uses can add to one of them, or take from it
_KIN_GAIN, _MAX_KIN_SWAY = 1.2, 2.0  # log-odds that the other words of its branch can add
_STRAY_KIN = 2  # so few words of a branch are found in any text, and add nothing
_METHOD_STRENGTH = {Method.VARIANT: 0.8, Method.COORDINATION: 0.6}
_SHORT_ACRONYM_STRENGTH = 0.3


class SenseCandidate(NamedTuple):
    """A stretch of text taken as a concept, or, with an objection, considered and turned down."""

    start: int
    end: int
    node: int
    method: Method
    sense: str
    strength: float  # how sure and how close a name it is, from 0 to 1
    is_nested: bool = False
    objection: str = ""
    confidence: float = 1.0  # the chance that it means the concept


class MentionFinder:
    """Scans a text once, so that it can be read cheaply first and again with spaCy's entities."""

    def __init__(
        self, text: str, lexicon: Lexicon, nodes: Sequence[Node], vectors: TextVectors
    ) -> None:
        self.nodes, self.vectors = nodes, vectors
        self.sentences = Sentences(text, lexicon.language)
        self.tokens = tokenize(text)
        self.matches = scan(text, self.tokens, lexicon)

    def candidates(self, entities: Sequence[NamedSpan] | None = None) -> list[SenseCandidate]:
        """Every candidate in order, the rejected ones included."""
        judge = Disambiguator(
            self.sentences, self.tokens, self.matches, self.nodes, self.vectors, entities
        )
        branches = Counter(
            ancestor
            for node in {
                c.terms[0].node for c in self.matches if len(c.terms) == 1 and c.terms[0].is_listed
            }
            for ancestor in self.nodes[node].lineage
        )
        terms = [max(c.terms, key=lambda t: self._kinship(t, branches)) for c in self.matches]
        verdicts = _in_concert(terms, list(map(judge.weigh, self.matches, terms)))
        breaks = [index for index, word in enumerate(self.tokens.texts) if word == "\n"]
        paragraphs = [bisect(breaks, match.first) for match in self.matches]
        verdicts = _among_kin(self.nodes, terms, paragraphs, verdicts)
        candidates: list[SenseCandidate] = []
        outer: list[SenseCandidate] = []
        for candidate in map(self._read, self.matches, terms, verdicts):
            outer = [around for around in outer if around.end > candidate.start]
            holders = [around for around in outer if around.end >= candidate.end]
            if any(around.node == candidate.node for around in holders):
                continue
            if holders and not self._is_meant_too(candidate, holders):
                continue
            candidates.append(candidate._replace(is_nested=bool(holders)))
            if not candidate.objection:
                outer.append(candidate)
        return candidates

    def _is_meant_too(self, inner: SenseCandidate, holders: list[SenseCandidate]) -> bool:
        """A name's head word is a mention only if the ontology puts its concept above the name's.

        A basal cell carcinoma is a carcinoma, but hay fever is no fever.
        """
        if inner.method in (Method.WORDNET_HYPONYM, Method.WORDNET_SYNONYM):
            return False
        if inner.method is Method.VARIANT:  # "hypoplastic nails", after "aplastic or"
            return all(holder.method is Method.COORDINATION for holder in holders)
        is_one_word = " " not in self.sentences.text[inner.start : inner.end]
        is_head = is_one_word and any(holder.end == inner.end for holder in holders)
        return not is_head or any(inner.node in self.nodes[h.node].lineage for h in holders)

    def _kinship(self, term: Term, branches: Counter[int]) -> float:
        """Of concepts that share a label, prefer the one whose branch the text is about."""
        lineage = self.nodes[term.node].lineage
        return sum(branches[a] * self.nodes[a].specificity for a in lineage) if branches else 0

    def _read(self, match: TermMatch, term: Term, verdict: tuple[float, str]) -> SenseCandidate:
        chance, objection = verdict
        strength = chance * term.weight * _METHOD_STRENGTH.get(match.method, 1)
        if term.case is Case.EXACT and len(term.spelling) <= 3 and match.method is term.method:
            strength *= _SHORT_ACRONYM_STRENGTH
        return SenseCandidate(
            self.tokens.starts[match.first],
            self.tokens.ends[match.last],
            term.node,
            match.method,
            term.sense,
            strength,
            objection="" if chance >= (_LIKELY if term.is_listed else _VERY_LIKELY) else objection,
            confidence=chance,
        )


def _in_concert(
    terms: Sequence[Term], verdicts: list[tuple[float, str]]
) -> list[tuple[float, str]]:
    """A text mostly uses a word in one sense, so its clear uses settle the doubtful ones."""
    uses: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, term in enumerate(terms):
        if term.ambiguity:
            uses[term.spelling, term.node].append(index)
    swayed = list(verdicts)
    for indexes in uses.values():
        total = sum(2 * verdicts[index][0] - 1 for index in indexes)
        for index in indexes:
            others = total - (2 * verdicts[index][0] - 1)
            swayed[index] = _sway(verdicts[index], _MAX_SWAY * others / len(indexes))
    return swayed


def _among_kin(
    nodes: Sequence[Node],
    terms: Sequence[Term],
    paragraphs: Sequence[int],
    verdicts: list[tuple[float, str]],
) -> list[tuple[float, str]]:
    """A bass is an instrument in a text that names others, the more so the nearer in the tree.

    A paragraph with no clear mention may be a digression, and gains nothing.
    """
    uses = [
        (term, paragraph)
        for term, paragraph, (chance, _) in zip(terms, paragraphs, verdicts, strict=True)
        if chance >= _VERY_LIKELY and term.case is not Case.EXACT
    ]
    clear = {(term.spelling.lower(), term.node) for term, _ in uses}
    on_topic = {paragraph for _, paragraph in uses}
    below = Counter(ancestor for _, node in clear for ancestor in nodes[node].lineage)

    @cache
    def support(spelling: str, node: int) -> float:
        ignored = _STRAY_KIN + ((spelling, node) in clear)
        return max(
            math.sqrt(nodes[ancestor].specificity) * math.log1p(max(0, below[ancestor] - ignored))
            for ancestor in nodes[node].lineage
        )

    return [
        _sway(verdict, min(_MAX_KIN_SWAY, _KIN_GAIN * support(term.spelling.lower(), term.node)))
        if term.ambiguity and paragraph in on_topic
        else verdict
        for term, paragraph, verdict in zip(terms, paragraphs, verdicts, strict=True)
    ]


def _sway(verdict: tuple[float, str], odds: float) -> tuple[float, str]:
    (chance, objection), weight = verdict, math.exp(odds)
    return chance * weight / (chance * weight + 1 - chance), objection
