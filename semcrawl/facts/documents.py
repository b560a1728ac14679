"""The facts of a user's own file, with no crawl."""

import logging

from semcrawl.facts.extraction import FactFinder
from semcrawl.facts.relations import read_relations
from semcrawl.records import Claim
from semcrawl.topic.annotation import AnnotatedDocument
from semcrawl.topic.compile.cache import CompiledTopic

log = logging.getLogger(__name__)


class DocumentFacts:
    def __init__(self, topic: CompiledTopic) -> None:
        relations, tree = read_relations(topic.ontology), topic.tree()
        if not relations:
            log.warning(
                "Facts need an object property with a domain and a range, and there is none."
            )
        self.labels = {each.iri: each.label for each in relations} | {
            row[0]: row[1] for row in tree
        }
        self._parents = {iri: parents for iri, _, _, parents in tree}
        self._finder = FactFinder(relations, self._lineage)

    def claims(self, document: AnnotatedDocument, denied: bool) -> list[Claim]:
        """Each once, with its best evidence; the surest first."""
        text, claims = document.text, {}
        found = self._finder.facts(text, document.mentions, document.language)
        for fact in sorted(found, key=lambda fact: -fact.confidence):
            if fact.denied == denied and fact[2:5] not in claims:
                claims[fact[2:5]] = Claim(*fact[2:6], text[fact.start : fact.end])
        return list(claims.values())

    def _lineage(self, iri: str) -> set[str]:
        above, waiting = set(), {iri}
        while waiting:
            above |= waiting
            waiting = {parent for each in waiting for parent in self._parents.get(each, ())} - above
        return above
