"""The topic as phrases to look for: its concepts' labels or, with no ontology, its keywords."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from semcrawl.strategies.memory import Memory
from semcrawl.strategies.terms import Phrase, Vector, terms

_KEYWORDS_AS_LABELS = 30


def leading(weights: Vector, count: int) -> dict[str, float]:
    """The `count` heaviest terms, with any that tie with the last, in a fixed order."""
    ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    least = ranked[:count][-1][1] if ranked else 0
    return {term: weight for term, weight in ranked if weight >= least}


class Labels:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._keywords: Vector | None = None
        self._families: dict[Phrase, set[str]] = {}  # a concept's own IRI, and its parents'
        self._lengths: dict[str, set[int]] = {}  # of the labels, by their first term

    def find(self, words: Sequence[str]) -> Counter[Phrase]:
        self._keep_current()
        phrases = (
            tuple(words[start : start + length])
            for start, word in enumerate(words)
            for length in self._lengths.get(word, ())
            if start + length <= len(words)
        )
        return Counter(phrase for phrase in phrases if phrase in self._families)

    def with_kin(self, found: Mapping[Phrase, int]) -> set[Phrase]:
        """Those that have a parent, a child or a sibling among the others."""
        families = Counter(iri for phrase in found for iri in self._families[phrase])
        return {one for one in found if any(families[iri] > 1 for iri in self._families[one])}

    def _keep_current(self) -> None:
        crawl, keywords = self._memory.crawl, self._memory.keywords
        if keywords is self._keywords or (crawl.has_ontology and self._families):
            return
        families: dict[Phrase, set[str]] = defaultdict(set)
        if crawl.has_ontology:
            for concept in crawl.concepts():
                families[tuple(terms(concept.label))].update([concept.iri, *concept.parents])
            families.pop((), None)
        else:
            families.update({(term,): {""} for term in leading(keywords, _KEYWORDS_AS_LABELS)})
        self._keywords, self._families, self._lengths = keywords, dict(families), {}
        for phrase in families:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))
