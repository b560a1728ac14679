"""A page's score: its similarity to the ontology tree, steadied by its embedding."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from semcrawl.topic.branches import Role
from semcrawl.topic.linking.mentions import SenseCandidate
from semcrawl.topic.topic import Topic

RELEVANT = 0.5

_TITLE_WEIGHT = 3.0
_LEAD_WEIGHT = 2.0
_LEAD_LENGTH = 300
_OPENING_LENGTH = 150
_REPETITION = 0.8  # a concept's evidence grows as this power of its mentions
_MAX_MAIN_CONCEPTS = 5

# For each of the concepts that a page mentions, how far the others back it up, from 0 to 1.
Support = Callable[[Topic, Sequence[int]], dict[int, float]]


class Layout(NamedTuple):
    title_end: int
    lead_start: int
    words: int
    distinct_words: int


class Parts(NamedTuple):
    """The measurements that a score is made of, or the weight of each."""

    density: float  # of evidence for the tree, as a logarithm
    title: float  # how much of the title names concepts
    opening: float  # concepts in the first sentence or so
    lead_similarity: float  # of title and lead to the topic, by embedding
    other_subject: float  # their similarity to anything else
    wording: float  # the similarity of the whole text's words to the topic's
    length: float
    constant: float = 1.0


class ExampleParts(NamedTuple):
    """The same for a topic by example. The first three are 1 for a page as near as an example."""

    vocabulary: float = 0  # by word vectors
    heading: float = 0  # the same, of the title and the first words
    shared_words: float = 0
    uniformity: float = 0  # of the examples: those of one kind must be matched more closely
    length: float = 0
    example: float = 0
    constant: float = 0


# Rounded from a logistic regression over the benchmark topics: docs/development/benchmarks.md.
_WEIGHTS = Parts(0.65, 0.7, 0.8, 0.3, -6.0, 3.0, -0.2, 2.65)
_WEIGHTS_WITHOUT_EMBEDDING = Parts(1.06, 0.95, 1.17, 0, 0, 0, 0, 2.7)


class Relevance(NamedTuple):
    score: float
    evidence: dict[int, float]  # by node, the greatest first
    parts: Parts | ExampleParts
    weights: Parts | ExampleParts
    veto: str = ""  # why the page can't be relevant, whatever its parts add up to

    def contributions(self) -> dict[str, float]:
        """What each part adds to the log-odds of the score."""
        terms = zip(self.parts._fields, self.parts, self.weights, strict=True)
        return {name: part * weight for name, part, weight in terms if weight}

    def main_concepts(self) -> list[tuple[int, float]]:
        """The concepts that stand out, with their share of the evidence."""
        total, most = sum(self.evidence.values()), max(self.evidence.values(), default=0)
        leading = list(self.evidence.items())[:_MAX_MAIN_CONCEPTS]
        return [(node, amount / total) for node, amount in leading if amount >= 0.4 * most]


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
    similarities: tuple[float, float, float] | None,
    support: Support,
) -> Relevance:
    accepted = [candidate for candidate in candidates if not candidate.objection]
    outermost = [candidate for candidate in accepted if not candidate.is_nested]
    amounts = _amounts(outermost, layout)
    on_topic = [node for node in amounts if importance(topic, node)]
    backing = support(topic, on_topic)
    evidence = {n: amounts[n] * importance(topic, n) * (0.7 + 0.6 * backing[n]) for n in on_topic}
    parts = Parts(
        math.log(0.005 + sum(evidence.values()) / (layout.words + 40)),
        min(1.0, _title_share(topic, outermost, layout)),
        min(2.0, _opening_amount(topic, outermost, layout)) ** 0.5,
        *(similarities or (0.0, 0.0, 0.0)),
        math.log(min(layout.words, 1000) + 10),
    )
    weights = _WEIGHTS if similarities else _WEIGHTS_WITHOUT_EMBEDDING
    score = 1 / (1 + math.exp(-sum(w * part for w, part in zip(weights, parts, strict=True))))
    veto, ceiling = _veto(topic, accepted, amounts, layout)
    ranked = dict(sorted(evidence.items(), key=lambda item: -item[1]))
    return Relevance(round(score * ceiling, 4), ranked, parts, weights, veto)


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
    if not wanted:
        return "it mentions no concept of the topic", below_relevant
    covered = {
        ancestor for candidate in candidates for ancestor in topic.nodes[candidate.node].lineage
    }
    for branch in topic.required:
        if branch not in covered:
            return f'it mentions nothing under "{topic.nodes[branch].label}"', below_relevant
    return "", 1.0
