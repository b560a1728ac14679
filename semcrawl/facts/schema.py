"""What an ontology lets a fact be: which concepts each relation joins, and by what words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from semcrawl.facts.keywords import keywords_of
from semcrawl.facts.model import Classes, Cue, Relation
from semcrawl.records import Mention

SUBJECT, OBJECT = ENDS = 0, 1
_HYPONYM = "wordnet-hyponym"

Role = tuple[str, int]  # a relation's IRI, and one of its ends


class RelationSchema:
    def __init__(self, relations: Sequence[Relation], lineage: Callable[[str], set[str]]) -> None:
        """`lineage` gives a concept with all its ancestors."""
        self.relations, self.lineage, self.roles = relations, cache(lineage), cache(self._roles)
        keywords = {relation.iri: keywords_of(relation) for relation in relations}
        # To prevent is a sign of treating, unless the ontology has a property for it.
        self.names = frozenset[str]().union(*(each.own for each in keywords.values()))
        self.keywords = {
            iri: k._replace(all=k.all - self.names | k.own) for iri, k in keywords.items()
        }
        self.cues: dict[str, list[tuple[str, Cue]]] = defaultdict(list)  # by their first word
        for relation in relations:
            for cue in relation.cues:
                self.cues[cue.words[0]].append((relation.iri, cue))
        # "The disease" points back to something, where "the fever" may not.
        self.general = {iri for r in relations for group in r.domain + r.range for iri in group}

    def joins(self, subject: Mention, predicate: str, value: Mention) -> bool:
        """What is said of one kind of a concept, as of a hyponym, is not said of the concept."""
        return (
            self.allows(subject.concept, predicate, value.concept)
            and subject.method != _HYPONYM
            and subject.concept not in self.lineage(value.concept)
            and value.concept not in self.lineage(subject.concept)
        )

    def allows(self, subject: str, predicate: str, value: str) -> bool:
        return (predicate, SUBJECT) in self.roles(subject) and (predicate, OBJECT) in self.roles(
            value
        )

    def _roles(self, concept: str) -> frozenset[Role]:
        above = self.lineage(concept)

        def fits(classes: Classes) -> bool:
            """The domain or range itself doesn't: "disease has symptom" says nothing new."""
            return all(concept not in group and not above.isdisjoint(group) for group in classes)

        return frozenset(
            (relation.iri, end)
            for relation in self.relations
            for end, classes in zip(ENDS, (relation.domain, relation.range), strict=True)
            if fits(classes)
        )
