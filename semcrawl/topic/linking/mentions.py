"""Finds the mentions of a topic's concepts in a text."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import compress, count
from typing import NamedTuple

from semcrawl.language.embeddings import PassageEncoder, TextVectors
from semcrawl.language.entities import NamedSpan
from semcrawl.language.sentences import Sentences
from semcrawl.language.words import tokenize
from semcrawl.topic.branches import Node
from semcrawl.topic.lexicon import Case, Lexicon, Method, Term
from semcrawl.topic.linking.confidence import ConfidenceModel
from semcrawl.topic.linking.contexts import MatchContexts
from semcrawl.topic.linking.disambiguation import Disambiguator
from semcrawl.topic.linking.matches import TermMatch
from semcrawl.topic.linking.scanning import TextScan

_LIKELY = 0.5
_VERY_LIKELY = 0.7  # for a name that only WordNet gives
_MAX_SWAY = 2.0  # log-odds that a word's other uses can add to one of them, or take from it
_KIN_GAIN, _MAX_KIN_SWAY = 1.2, 2.0  # log-odds that the other words of its branch can add
_STRAY_KIN = 2  # so few words of a branch are found in any text, and add nothing
_METHOD_STRENGTH = {Method.VARIANT: 0.8, Method.COORDINATION: 0.6, Method.PARAPHRASE: 0.5}
_SHORT_ACRONYM_STRENGTH = 0.3
_DENIED_STRENGTH = 0.25  # not 0: a report that finds no case of anything is on the topic
_LISTED = (Method.LABEL, Method.SYNONYM)
_WITH_GAPS = (Method.COORDINATION, Method.PARAPHRASE)
_MAX_SECOND_OPINIONS = 3  # the model is asked only in a text with so few matches
_LABEL_LEAD = 0.25  # in likeness, over a synonym
_AKIN = 0.4  # the specificity of a branch whose concepts overlap: cleft lip, cleft palate
_GENERAL = 0.25  # the specificity of a concept that stands above much of the ontology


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
    confidence: float = 1.0  # the chance that it means just this concept
    doubt: str = ""  # why it only hints at the topic, and is no mention

    @property
    def is_mention(self) -> bool:
        return not (self.objection or self.doubt)


class MentionFinder:
    """Scans a text once, so that it can be read cheaply first and closely if it is promising."""

    def __init__(
        self,
        text: str,
        lexicon: Lexicon,
        nodes: Sequence[Node],
        vectors: TextVectors,
        encoder: PassageEncoder | None = None,
    ) -> None:
        self.lexicon, self.nodes, self._encoder = lexicon, nodes, encoder
        self.sentences = Sentences(text, lexicon.language)
        self.tokens = tokenize(text)
        self.scan = TextScan(text, self.tokens, lexicon)
        self._contexts = MatchContexts(self.sentences, self.tokens, nodes, vectors)
        self._judge = Disambiguator(self._contexts, self.scan.matches, lexicon, nodes)

    def candidates(self, entities: Sequence[NamedSpan] | None = None) -> list[SenseCandidate]:
        """Every candidate in order, the rejected ones included.

        A close reading has spaCy's entities, looks for paraphrases too, and weighs each confidence.
        """
        matches = self.scan.matches
        if entities is not None:
            matches = self.scan.with_paraphrases()
            is_lone = len(matches) <= _MAX_SECOND_OPINIONS
            self._judge.read_closely(entities, self._encoder if is_lone else None)
        if not matches:
            return []
        terms = self._terms(matches)
        verdicts = self._verdicts(matches, terms)
        model = None
        if entities is not None:
            likely = (chance >= _LIKELY for chance, _ in verdicts)
            model = ConfidenceModel(
                self._contexts, self.nodes, compress(zip(matches, terms, strict=True), likely)
            )
        return self._nested(map(partial(self._read, model), matches, terms, verdicts))

    def _terms(self, matches: list[TermMatch]) -> list[Term]:
        """Of names that fit alike, the nearest in meaning; of equal ones, the text's own branch."""
        named = {c.terms[0].node for c in matches if len(c.terms) == 1 and c.terms[0].is_listed}
        branches = Counter(ancestor for node in named for ancestor in self.nodes[node].lineage)

        def fit(match: TermMatch, term: Term) -> tuple[float, float]:
            if not match.words:  # "wood" and "woods" may be two concepts
                is_alike = term.spelling[-1].lower() == self.tokens.texts[match.last][-1].lower()
                return is_alike, self._kinship(term, branches)
            standing = 2 * term.weight + _LABEL_LEAD * (term.method is Method.LABEL)
            likeness = self._contexts.likeness(match.words, term.spelling)
            return round(standing + likeness, 2), self._kinship(term, branches)

        return [max(c.terms, key=partial(fit, c)) if c.terms[1:] else c.terms[0] for c in matches]

    def _verdicts(self, matches: list[TermMatch], terms: list[Term]) -> list[tuple[float, str]]:
        verdicts = _in_concert(terms, list(map(self._judge.weigh, matches, terms)))
        breaks = list(compress(count(), map("\n".__eq__, self.tokens.texts)))
        return _among_kin(self.nodes, terms, [bisect(breaks, c.first) for c in matches], verdicts)

    def _nested(self, found: Iterable[SenseCandidate]) -> list[SenseCandidate]:
        candidates: list[SenseCandidate] = []
        outer: list[SenseCandidate] = []
        for candidate in found:
            if not outer or (len(outer) == 1 and outer[0].end <= candidate.start):  # as most are
                candidates.append(candidate)
                outer = [candidate] if candidate.is_mention else []
                continue
            outer = [around for around in outer if around.end > candidate.start]
            holders = [around for around in outer if around.end >= candidate.end]
            if any(around.node == candidate.node for around in holders):
                continue
            if holders and not self._is_meant_too(candidate, holders):
                longer = self.sentences.text[holders[0].start : holders[0].end]
                candidate = candidate._replace(objection=f'part of the longer name "{longer}"')
            candidates.append(candidate._replace(is_nested=True) if holders else candidate)
            if candidate.is_mention:
                outer.append(candidate)
        return candidates

    def _is_meant_too(self, inner: SenseCandidate, holders: list[SenseCandidate]) -> bool:
        """A long name beats a short one where the ontology says that they differ.

        A basal cell carcinoma is a carcinoma, but hay fever is no fever, nor a limb bud a limb.
        Lung cancer does tell of the lung, which is in another tree.
        """
        if inner.method in (Method.WORDNET_HYPONYM, Method.WORDNET_SYNONYM):
            return False
        node, is_phrase = (
            self.nodes[inner.node],
            " " in self.sentences.text[inner.start : inner.end],
        )
        # A reworded name is less sure than a phrase that stands in it as the ontology has it.
        weaker = (
            (*_WITH_GAPS, Method.VARIANT) if is_phrase and inner.method in _LISTED else _WITH_GAPS
        )
        whole = [holder for holder in holders if holder.method not in weaker]
        above = {ancestor for holder in whole for ancestor in self.nodes[holder.node].lineage}
        if node.specificity < _GENERAL:  # that a nerve cell is a cell says nothing
            return not whole and is_phrase
        if not whole or inner.node in above:
            return True
        shared = [self.nodes[a].specificity for a in above.intersection(node.lineage)]
        if is_phrase:
            return not shared or max(shared) >= _AKIN
        is_head = any(holder.end == inner.end for holder in whole)
        return not shared and not is_head and inner.method is not Method.VARIANT

    def _kinship(self, term: Term, branches: Counter[int]) -> float:
        """Of concepts that share a label, prefer the one whose branch the text is about."""
        lineage = self.nodes[term.node].lineage
        return sum(branches[a] * self.nodes[a].specificity for a in lineage) if branches else 0

    def _read(
        self,
        model: ConfidenceModel | None,
        match: TermMatch,
        term: Term,
        verdict: tuple[float, str],
    ) -> SenseCandidate:
        chance, objection = verdict
        strength = chance * term.weight * _METHOD_STRENGTH.get(match.method, 1)
        if term.case is Case.EXACT and len(term.spelling) <= 3 and match.method is term.method:
            strength *= _SHORT_ACRONYM_STRENGTH
        confidence, doubt = 0.0, ""
        if chance >= (_LIKELY if term.is_listed else _VERY_LIKELY):
            confidence, doubt = model.assess(match, term) if model else (1.0, "")
            objection = doubt if match.method is Method.PARAPHRASE else ""
        start, end = self.tokens.starts[match.first], self.tokens.ends[match.last]
        if not objection and self.sentences.is_negated(start, end):
            strength *= _DENIED_STRENGTH
        return SenseCandidate(
            start,
            end,
            term.node,
            match.method,
            term.sense,
            strength,
            objection=objection,
            confidence=chance * confidence,
            doubt=doubt,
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
