"""A page's own score: its similarity to the ontology tree, steadied by its embedding."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

from semcrawl.topic.branches import Role
from semcrawl.topic.lexicon import Method
from semcrawl.topic.linking.mentions import SenseCandidate
from semcrawl.topic.scoring.embedding_similarity import PageSimilarity
from semcrawl.topic.scoring.odds import RELEVANT, below, to_score
from semcrawl.topic.topic import Topic

_TITLE_WEIGHT = 3.0
_LEAD_WEIGHT = 2.0
_LEAD_LENGTH = 300
_OPENING_LENGTH = 150
_REPETITION = 0.8  # a concept's evidence grows as this power of its mentions
# The highest log-odds that a page can have by itself. Pages on a neighbouring subject share the
# topic's wording, and with any more they would draw each other into the harvest.
_WITHOUT_CONCEPTS = -2.0
_IN_PASSING = -0.5  # for prose with one mention, in more words than the next
_FEW_WORDS = 60
_FROM_WORDNET = (Method.WORDNET_SYNONYM, Method.WORDNET_HYPONYM)

# For each of the concepts that a page mentions, how far the others back it up, from 0 to 1.
Support = Callable[[Topic, Sequence[int]], dict[int, float]]


class Layout(NamedTuple):
    title_end: int
    lead_start: int
    words: int
    distinct_words: int
    is_entry: bool
    is_filed_on_topic: bool


class Parts(NamedTuple):
    """The measurements that a score is made of, or the weight of each."""

    density: float = 0  # of evidence for the tree, as a logarithm
    own_names: float = 0  # the same, of the names that the ontology itself gives
    title: float = 0  # how much of the title names concepts
    opening: float = 0  # concepts in the first sentence or so
    filing: float = 0  # 1 if a section or tag that it is filed under names a concept
    lead_similarity: float = 0  # this and the next three are as in PageSimilarity
    other_subject: float = 0
    wording: float = 0
    topical_words: float = 0
    length: float = 0
    constant: float = 0


class ExampleParts(NamedTuple):
    """The same for a topic by example. The first three are 1 for a page as near as an example."""

    vocabulary: float = 0  # by word vectors
    heading: float = 0  # the same, of the title and the first words
    shared_words: float = 0
    uniformity: float = 0  # of the examples: those of one kind must be matched more closely
    length: float = 0
    example: float = 0
    constant: float = 0


# Rounded from logistic regressions: docs/development/verdict.md. An entry of a reference work
# names its subject in its title and first sentence. News, reviews and papers need not.
_ENTRY = Parts(0.65, 0, 0.7, 0.8, 1.0, 0.3, -6.0, 3.0, 0, -0.2, 2.65)
PROSE = Parts(0.85, 1.75, filing=1.5, lead_similarity=0.45, topical_words=2.7, constant=19.9)
_ENTRY_WITHOUT_EMBEDDING = Parts(1.06, 0, 0.95, 1.17, 1.0, constant=2.7)
_PROSE_WITHOUT_EMBEDDING = Parts(2.75, 2.45, 1.0, filing=1.5, constant=25.35)


class Relevance(NamedTuple):
    genre_odds: tuple[float, float]  # weighed as an entry, and as prose
    is_entry: bool
    evidence: dict[int, float]  # by node, the greatest first
    parts: Parts | ExampleParts
    weights: Parts | ExampleParts
    veto: str = ""  # why the page can't be relevant, whatever its parts add up to

    @property
    def odds(self) -> float:
        return self.genre_odds[not self.is_entry]

    @property
    def score(self) -> float:
        return to_score(self.odds)

    def contributions(self) -> dict[str, float]:
        """What each part adds to the log-odds of the score."""
        terms = zip(self.parts._fields, self.parts, self.weights, strict=True)
        return {name: part * weight for name, part, weight in terms if weight}


def importance(topic: Topic, node: int) -> float:
    """What a mention of the concept is worth, wherever it stands."""
    concept = topic.nodes[node]
    if concept.role is not Role.TOPIC:
        return 0.0
    return concept.weight * (0.5 + 0.5 * concept.specificity)


def judge(
    topic: Topic,
    candidates: Sequence[SenseCandidate],
    layout: Layout,
    similarity: PageSimilarity | None,
    support: Support,
) -> Relevance:
    accepted = [candidate for candidate in candidates if not candidate.objection]
    outermost = [candidate for candidate in accepted if not candidate.is_nested]
    amounts = _amounts(outermost, layout)
    on_topic = [node for node in amounts if importance(topic, node)]
    backing = support(topic, on_topic)
    evidence = {n: amounts[n] * importance(topic, n) * (0.7 + 0.6 * backing[n]) for n in on_topic}
    own_names = [c for c in outermost if c.node in evidence and c.method not in _FROM_WORDNET]
    parts = Parts(
        _density(evidence, layout),
        _density(_amounts(own_names, layout), layout),
        min(1.0, _title_share(topic, outermost, layout)),
        min(2.0, _opening_amount(topic, outermost, layout)) ** 0.5,
        float(layout.is_filed_on_topic),
        *(similarity or PageSimilarity(0, 0, 0, 0)),
        math.log(min(layout.words, 1000) + 10),
        1.0,
    )
    both = (_ENTRY, PROSE) if similarity else (_ENTRY_WITHOUT_EMBEDDING, _PROSE_WITHOUT_EMBEDDING)
    veto, ceiling = _veto(topic, accepted, amounts, layout)
    as_entry, as_prose = (sum(map(mul, weights, parts)) for weights in both)
    if not evidence:
        as_entry, as_prose = min(as_entry, _WITHOUT_CONCEPTS), min(as_prose, _WITHOUT_CONCEPTS)
    elif sum(c.node in evidence for c in outermost) == 1 and layout.words > _FEW_WORDS:
        as_prose = min(as_prose, _IN_PASSING)
    odds = below(ceiling, as_entry), below(ceiling, as_prose)
    ranked = dict(sorted(evidence.items(), key=lambda item: -item[1]))
    weights = both[not layout.is_entry]
    return Relevance(odds, layout.is_entry, ranked, parts, weights, veto)


def _density(amounts: dict[int, float], layout: Layout) -> float:
    return math.log(0.005 + sum(amounts.values()) / (layout.words + 40))


def _amounts(candidates: Sequence[SenseCandidate], layout: Layout) -> dict[int, float]:
    amounts: dict[int, float] = defaultdict(float)
    for candidate in candidates:
        if candidate.start < layout.title_end:
            place = _TITLE_WEIGHT
        else:
            place = _LEAD_WEIGHT if 0 <= candidate.start - layout.lead_start < _LEAD_LENGTH else 1
        amounts[candidate.node] += place * candidate.strength
    return {node: amount**_REPETITION for node, amount in amounts.items() if amount}


def tree_support(topic: Topic, mentioned: Sequence[int]) -> dict[int, float]:
    """Lin's similarity of each concept to the nearest other one on the page."""
    nodes = topic.nodes
    below = Counter(ancestor for node in mentioned for ancestor in nodes[node].lineage)
    support = dict.fromkeys(mentioned, 0.0)
    members: dict[int, list[int]] = defaultdict(list)
    for node in sorted(mentioned, key=lambda node: nodes[node].specificity):
        for ancestor in nodes[node].lineage:
            if below[ancestor] > 1 and len(members[ancestor]) < 2:
                members[ancestor].append(node)  # the two most general are the nearest to any other
    for node in mentioned:
        for ancestor in nodes[node].lineage:
            if other := [member for member in members.get(ancestor, ()) if member != node]:
                both = nodes[node].specificity + nodes[other[0]].specificity
                support[node] = max(support[node], 2 * nodes[ancestor].specificity / both)
    return support


def _title_share(topic: Topic, candidates: Sequence[SenseCandidate], layout: Layout) -> float:
    in_title = (candidate for candidate in candidates if candidate.start < layout.title_end)
    return sum(_worth(topic, r) * (r.end - r.start) / layout.title_end for r in in_title)


def _opening_amount(topic: Topic, candidates: Sequence[SenseCandidate], layout: Layout) -> float:
    opening = (r for r in candidates if 0 <= r.start - layout.lead_start < _OPENING_LENGTH)
    return sum(_worth(topic, candidate) for candidate in opening)


def _worth(topic: Topic, candidate: SenseCandidate) -> float:
    node = topic.nodes[candidate.node]
    return candidate.strength * node.weight * (node.role is Role.TOPIC)


def _veto(
    topic: Topic, candidates: Sequence[SenseCandidate], amounts: dict[int, float], layout: Layout
) -> tuple[str, float]:
    """A reason why the page isn't relevant, and the most that it may then score."""
    below_relevant = RELEVANT * 0.98
    if layout.words >= 30 and layout.distinct_words < 1.5 * math.sqrt(layout.words):
        return "it repeats a few words over and over", 0.1
    each_wanted = [amount for node, amount in amounts.items() if importance(topic, node)]
    wanted = sum(each_wanted)
    excluded = sum(a for node, a in amounts.items() if topic.nodes[node].role is Role.EXCLUDED)
    if excluded > max([wanted / 4, *each_wanted]):
        return "it is about an excluded branch", below_relevant * wanted / (wanted + excluded)
    covered = {
        ancestor for candidate in candidates for ancestor in topic.nodes[candidate.node].lineage
    }
    for branch in topic.required:
        if branch not in covered:
            return f'it mentions nothing under "{topic.nodes[branch].label}"', below_relevant
    return "", 1.0
