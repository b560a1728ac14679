"""A page's text and mentions give its facts. Pure, so an index can be updated page by page."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from semcrawl.facts.candidates import find_candidates
from semcrawl.facts.confidence import MIN_CONFIDENCE, confidence
from semcrawl.facts.model import Fact, Relation
from semcrawl.facts.schema import RelationSchema
from semcrawl.records import Mention


class FactFinder:
    def __init__(self, relations: Sequence[Relation], lineage: Callable[[str], set[str]]) -> None:
        """`lineage` gives a concept with all its ancestors."""
        self.schema = RelationSchema(relations, lineage)

    def facts(self, text: str, mentions: Sequence[Mention], language: str = "en") -> list[Fact]:
        """With denials. `mentions` are in order, the longest of those that start together first."""
        if language not in ("", "en") or not self.schema.relations:
            return []
        by_claim: dict[tuple[object, ...], list[tuple[Fact, bool]]] = defaultdict(list)
        for start, end, triple, signs, denied in find_candidates(self.schema, text, mentions):
            sure, is_stated = confidence(signs), "stated" in signs
            if sure >= MIN_CONFIDENCE or is_stated:
                fact = Fact(start, end, *triple, round(sure, 2), denied)
                by_claim[triple, denied].append((fact, is_stated))
        return sorted(fact for found in by_claim.values() for fact in _best_evidence(found))


def _best_evidence(found: list[tuple[Fact, bool]]) -> Iterator[Fact]:
    """Each sentence that states it outright, but no list around such a line; else the surest."""
    facts = [fact for fact, is_stated in found if is_stated]
    facts = facts or [max((fact for fact, _ in found), key=lambda fact: fact.confidence)]
    reached = -1
    for fact in sorted(facts, key=lambda fact: (fact.end, -fact.start, -fact.confidence)):
        if fact.start > reached:
            reached = fact.start
            yield fact
