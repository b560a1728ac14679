"""The chance that a curator would link some words to just the concept whose name they match."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from semcrawl.topic.branches import Node, rounded_count
from semcrawl.topic.lexicon import LOOSE, Case, Method, Term
from semcrawl.topic.linking.contexts import MatchContexts
from semcrawl.topic.linking.matches import TermMatch

MIN_CONFIDENCE = 0.35  # about half of the F1, above which a mention does more good than harm

# A large ontology has its own concept for most things, and synonyms that nobody chose for a crawl.
_SMALL, _LARGE = 500, 2000  # concepts
_DOUBT_WHEN_SMALL = 0.35
_TOP = 0.08  # the specificity of a concept that stands above nearly all others
_WEAK_LINKS = frozenset({"in", "on", "to"})


class NameSigns(NamedTuple):
    """What the name, and the rest of the text, say of a match. Or the weight of each."""

    loose: float = 0  # a broad or related synonym
    wordnet_synonym: float = 0
    hyponym: float = 0
    everyday: float = 0  # how familiar a synonym of one word is
    everyday_label: float = 0
    alone: float = 0  # a synonym of a concept that the text gives no other name
    acronym: float = 0  # of up to three characters, and not defined in the text
    top: float = 0
    phrase: float = 0  # a listed synonym of several words, which seldom meet by chance


class MatchSigns(NamedTuple):
    """The same, of how the name was matched and where."""

    reworded: float = 0
    paraphrase: float = 0
    distance: float = 0  # in meaning, from the words to the name
    weak_link: float = 0  # "in" or "to" between the words
    kin: float = 0  # the specificity of the nearest branch that holds another mention
    constant: float = 0


# From a logistic regression: benchmarks/linking.py --fit.
NAME_WEIGHTS = NameSigns(-1.94, 0.09, -3.09, -1.35, -0.26, -0.95, -2.7, -1.99, 1.0)
MATCH_WEIGHTS = MatchSigns(-0.96, -1.43, -1.52, -0.86, 1.1, 1.59)
_DOUBTS = {
    "loose": "it is only a related or broader synonym",
    "wordnet_synonym": "only WordNet gives this name",
    "hyponym": "only WordNet puts it under the concept",
    "everyday": "it is an everyday word",
    "everyday_label": "it is an everyday word",
    "alone": "the text has no other name for the concept",
    "acronym": "it is a short form that the text doesn't define",
    "top": "it stands above nearly the whole ontology",
}
_REWORDED = "its words differ too much from the name"


class ConfidenceModel:
    """For one text. `likely` holds its matches that have the right sense."""

    def __init__(
        self,
        contexts: MatchContexts,
        nodes: Sequence[Node],
        likely: Iterable[tuple[TermMatch, Term]],
    ) -> None:
        self._contexts, self._nodes = contexts, nodes
        self._sure = {
            (term.node, term.spelling)
            for match, term in likely
            if term.is_listed and term.weight == 1 and term.case is not Case.EXACT
            if match.method is not Method.PARAPHRASE
        }
        self._names = Counter(node for node, _ in self._sure)
        self._below = Counter(above for node in self._names for above in nodes[node].lineage)
        self._size = min(1, max(0, (rounded_count(len(nodes)) - _SMALL) / (_LARGE - _SMALL)))
        self._of_plain_uses: dict[tuple[int, Method], tuple[float, str]] = {}  # by the term's id

    def assess(self, match: TermMatch, term: Term) -> tuple[float, str]:
        """The chance, and if it is too low for a mention, what speaks most against it."""
        if match.words:
            return self._assess(match, term)
        if (key := (id(term), match.method)) not in self._of_plain_uses:
            self._of_plain_uses[key] = self._assess(match, term)
        return self._of_plain_uses[key]

    def _assess(self, match: TermMatch, term: Term) -> tuple[float, str]:
        of_name, of_match = self.signs(match, term)
        doubt = _DOUBT_WHEN_SMALL + (1 - _DOUBT_WHEN_SMALL) * self._size
        parts = list(map(mul, NAME_WEIGHTS, of_name))
        odds = doubt * sum(parts) + sum(map(mul, MATCH_WEIGHTS, of_match))
        chance = 1 / (1 + math.exp(-odds))
        if chance >= MIN_CONFIDENCE * (1 if of_match.paraphrase else self._size):
            return chance, ""
        worst = NameSigns._fields[parts.index(min(parts))]
        return chance, _REWORDED if match.words else _DOUBTS.get(worst, _REWORDED)

    def signs(self, match: TermMatch, term: Term) -> tuple[NameSigns, MatchSigns]:
        contexts = self._contexts
        between = contexts.tokens.texts[match.first : match.last] if match.words else ()
        return self._of_name(match, term), MatchSigns(
            reworded=bool(match.words),
            paraphrase=match.method is Method.PARAPHRASE,
            distance=1 - contexts.likeness(match.words, term.spelling) if match.words else 0,
            weak_link=not _WEAK_LINKS.isdisjoint(between),
            kin=self._nearest_kin(term.node),
            constant=1,
        )

    def _of_name(self, match: TermMatch, term: Term) -> NameSigns:
        node, everyday = self._nodes[term.node], math.log1p(term.familiarity)
        if match.method is Method.ABBREVIATION:
            return NameSigns()
        own = NameSigns(
            acronym=term.case is Case.EXACT and len(term.spelling) <= 3,
            top=node.specificity < _TOP,
        )
        if term.method in (Method.LABEL, Method.VARIANT):
            return own._replace(everyday_label=everyday)
        foreign = 1 - term.branch_share  # to an ontology that names its neoplasms "tumor", none is
        return own._replace(
            loose=foreign * (term.is_listed and term.weight < LOOSE),
            wordnet_synonym=term.method is Method.WORDNET_SYNONYM,
            hyponym=term.method is Method.WORDNET_HYPONYM,
            everyday=foreign * everyday,
            alone=foreign * (self._names[term.node] == ((term.node, term.spelling) in self._sure)),
            phrase=term.is_listed and " " in term.spelling,
        )

    def _nearest_kin(self, node: int) -> float:
        nodes, own = self._nodes, node in self._names
        return next((nodes[a].specificity for a in nodes[node].lineage if self._below[a] > own), 0)
