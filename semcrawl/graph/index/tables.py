"""Fills the tables that saved queries read, to agree with the graph."""

import logging
from collections.abc import Sequence
from functools import cached_property

from semcrawl.events.model import Location
from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader
from semcrawl.graph.index.changes import is_in_crawls_terms
from semcrawl.graph.index.loading import WORTH_A_NOTICE, read_ontology
from semcrawl.graph.index.store import ontology_basis
from semcrawl.graph.iris import entity_iri
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.saved_queries import (
    EventRow,
    FactRow,
    LocationRow,
    SavedQueryTables,
    Spelling,
)
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import StoredPage

logger = logging.getLogger(__name__)


class GraphTables(SavedQueryTables):
    def __init__(self, folder: CrawlFolder, db: Database, index: Database) -> None:
        super().__init__(folder, db, index)
        self._concepts, self._relations = ConceptReader(db), read_relations(folder.ontology)
        self._annotations = AnnotationReader(db, self._relations)

    def basis(self) -> object:
        return ontology_basis(self.folder, self._relations)

    def add_topic(self) -> None:
        described = {f"<{iri}>" for iri in (*self._concepts.labels(), *self._relation_names)}
        for quad in read_ontology(self.folder.ontology):
            if is_in_crawls_terms(quad) and str(quad.subject) in described:
                self.add_overlap(str(quad.subject))
                break
        super().add_topic()

    def replace(self, url_ids: Sequence[int]) -> None:
        if len(url_ids) >= 10 * WORTH_A_NOTICE and self.folder.keeps_index:
            count = f"{len(url_ids):,}"
            logger.info("Indexing %s pages. Later saved queries won't have to wait.", count)
        super().replace(url_ids)

    def annotate(self, page: StoredPage) -> None:
        found = self._annotations.of(page)
        self.add_mentions(page.id, found.text, found.mentions)
        self.add_spellings(
            page.id,
            (
                Spelling(entity_iri(e.kind, e.key, e.concept), e.kind, e.key, e.name)
                for e in found.entities
            ),
        )
        self.add_facts(
            page.id,
            (
                FactRow(
                    *fact[2:],
                    self._relation_names[fact.predicate],
                    found.text[fact.start : fact.end],
                )
                for fact in (*found.facts, *found.denials)
            ),
        )
        for event in self._annotations.events(page, found):
            details = event.date or None, event.number, event.unit or None
            place, sentence = self._location(event.location), found.text[event.start : event.end]
            self.add_event(page.id, EventRow(event.concept, place, *details, sentence))

    def _location(self, place: Location) -> LocationRow:
        country, region, concepts = self._annotations.atlas.situation(place)
        key, name = country[:2] if country else (None, None)
        point = place.latitude, place.longitude
        return LocationRow(*place[:3], key, name, region or None, *point, concepts)

    @cached_property
    def _relation_names(self) -> dict[str, str]:
        """One that is a concept too has the concept's."""
        return {
            relation.iri: (self._concepts.by_iri(relation.iri) or relation).label
            for relation in self._relations
        }
