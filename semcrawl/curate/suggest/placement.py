"""Chooses a new term's parent, following the ontology's own habits.

Text says that a tambourine is a drum. If the ontology files its other drums beside "drum" and not
under it, the tambourine goes beside it too.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet import Synset

Shares = dict[str, float]  # for each concept, how likely it is to be above the term

_AGREEMENT = 0.6  # of the votes among a concept's children, to go down to one
_GUESS = 0.4  # the same, near the top
_TOP = 0.5  # breadth
_KEPT = 0.5  # of its parent's votes
_MIN_VOTES = 0.1
_SHARPNESS = 10  # how much more a nearer label counts


class Placer:
    def __init__(self, known: Terminology) -> None:
        self.known = known
        self.under, self.breadth = cache(self._under), cache(self._breadth)
        self._by_ending: dict[str, set[str]] = defaultdict(set)
        for iri, concept in known.concepts.items():
            words = concept.label.split()
            for start in range(1, len(words)):
                self._by_ending[known.key(" ".join(words[start:]))].add(iri)

    def _under(self, iri: str) -> Shares:
        """Where the ontology has the concepts that are, by name or by WordNet, kinds of this."""
        known = self.known
        kinds = set(self._by_ending.get(known.key(known.concepts[iri].label), ()))
        kinds |= known.below_in_wordnet(iri)
        lineages = [known.ancestors(kind) for kind in kinds - {iri}]
        if 2 * sum(iri in lineage for lineage in lineages) >= len(lineages):
            return dict.fromkeys({iri, *known.ancestors(iri)}, 1.0)
        return _shares([*lineages, {iri, *known.ancestors(iri)}])

    def beside(self, iris: Collection[str]) -> Shares:
        """One sibling is weak evidence, so an unknown one is counted with them."""
        return _shares([*map(self.known.ancestors, iris), set()])

    def near_in_meaning(self, text: str, likeness: dict[str, float]) -> Shares:
        """Beside the concepts with like labels, or under the one whose label it ends in."""
        known, shares = self.known, defaultdict[str, float](float)
        weights = {iri: math.exp(_SHARPNESS * alike) for iri, alike in likeness.items()}
        words, total = text.split(), sum(weights.values())
        heads = set[str]().union(*(known.named(" ".join(words[n:])) for n in range(1, len(words))))
        for iri, weight in weights.items():
            if iri in heads:
                own = self.under(iri)
            else:  # the top of a tree has no siblings to stand beside
                own = dict.fromkeys(known.ancestors(iri) or {iri}, 1.0)
            for above, share in own.items():
                shares[above] += share * weight / total
        return shares

    def near_in_wordnet(self, synset: Synset) -> Shares:
        """Beside the concepts that share the nearest hypernym with it."""
        level = wn.broader(synset)
        for _ in range(3):
            relatives = set[str]().union(*(self.known.named_below(each)[0] for each in level))
            if len(relatives) > 1:
                return self.beside(relatives)
            level = tuple(above for each in level for above in wn.broader(each))
        return {}

    def _breadth(self, iri: str) -> float:
        """The share of the ontology that is under a concept."""
        return len(self.known.tree.descendants(iri)) / len(self.known.concepts)

    def count_ending_in(self, text: str) -> int:
        return len(self._by_ending.get(self.known.key(text), ()))

    def choose(self, opinions: Iterable[tuple[float, Shares]]) -> tuple[str, float]:
        """The deepest concept that weighted opinions agree on, and its votes."""
        votes: dict[str, float] = defaultdict(float)
        for weight, shares in opinions:
            for iri, share in shares.items():
                votes[iri] += weight * share**2  # an opinion that is spread thin counts for little
        usable = {iri for iri in votes if self.known.can_have_children(iri)}
        options = {iri for iri in usable if usable.isdisjoint(self.known.ancestors(iri))}
        chosen = ""
        while options:
            best = max(sorted(options), key=lambda iri: round(votes[iri], 9))
            # Under a concept with two parents, both have its votes: they are no rivals.
            rivals = sum(votes[iri] for iri in sorted(options) if votes[iri] < votes[best] - 1e-9)
            needed = 0.0
            if chosen and self.breadth(chosen) < _TOP:
                needed = max(_MIN_VOTES, _AGREEMENT * (votes[best] + rivals), _KEPT * votes[chosen])
            elif chosen:  # under the top of everything, a term is hardly placed at all
                needed = _GUESS * (votes[best] + rivals)
            if votes[best] < needed:
                break
            chosen, options = best, self.known.tree.children(best) & usable
        return chosen, votes.get(chosen, 0.0)


def _shares(lineages: list[set[str]]) -> Shares:
    counts = Counter(iri for lineage in lineages for iri in lineage)
    return {iri: count / len(lineages) for iri, count in counts.items()}
