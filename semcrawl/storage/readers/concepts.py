"""The crawl's concept tree."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from semcrawl.storage.database import Database


class StoredConcept(NamedTuple):
    iri: str
    label: str
    role: str


class PageShare(NamedTuple):
    page: int
    concept: str
    share: float  # of the page's evidence


class ConceptSense(NamedTuple):
    concept: str
    sense: str  # a key


class ConceptReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[StoredConcept]:
        return list(map(StoredConcept._make, self._db.rows("SELECT iri, label, role FROM concept")))

    def labels(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT iri, label FROM concept"))

    def by_iri(self, iri: str) -> StoredConcept | None:
        row = self._db.row("SELECT iri, label, role FROM concept WHERE iri = ?", iri)
        return StoredConcept._make(row) if row else None

    def parents(self, iri: str) -> list[str]:
        return self._db.column("SELECT parent FROM parent WHERE concept = ?", iri)

    def edges(self) -> list[tuple[str, str]]:
        """Each concept's IRI with that of each of its parents."""
        return self._db.rows("SELECT concept, parent FROM parent")

    def lineage(self, iri: str) -> set[str]:
        """The concept and all above it."""
        query = """WITH RECURSIVE above (iri) AS (
                       SELECT ? UNION SELECT parent FROM parent JOIN above ON concept = iri)
                   SELECT iri FROM above"""
        return set(self._db.column(query, iri))

    def branch(self, iris: Iterable[str]) -> set[str]:
        """The concepts and all that are under them, but for an excluded branch of a wanted one."""
        query = """WITH RECURSIVE below (iri) AS (
                       SELECT value FROM json_each(?1)
                       UNION SELECT concept FROM below JOIN edge ON parent = iri
                   ), edge AS MATERIALIZED (SELECT * FROM parent)
                   SELECT iri FROM below JOIN concept USING (iri)
                   WHERE role != 'excluded' OR role IN
                       (SELECT role FROM concept WHERE iri IN (SELECT value FROM json_each(?1)))"""
        return set(self._db.column(query, json.dumps(list(iris))))

    def uncovered(self) -> list[StoredConcept]:
        """The topic's concepts that no result names or is about, nor any below, by label."""
        query = """WITH RECURSIVE covered (iri) AS (
                       SELECT concept FROM mention JOIN url ON id = page WHERE reason IS NULL
                       UNION SELECT concept FROM about JOIN page ON id = page JOIN url USING (id)
                           WHERE relevant AND reason IS NULL
                       UNION SELECT parent FROM parent JOIN covered ON concept = iri)
                   SELECT iri, label, role FROM concept WHERE role = 'topic' AND iri NOT IN covered
                   ORDER BY label COLLATE NOCASE, iri"""
        return list(map(StoredConcept._make, self._db.rows(query)))

    def shares(self, iris: Iterable[str]) -> list[PageShare]:
        """Wherever one of these is a main concept of a relevant page."""
        query = """SELECT page, concept, share FROM about CROSS JOIN page ON id = page
                   WHERE relevant AND concept IN (SELECT value FROM json_each(?))"""
        return list(map(PageShare._make, self._db.rows(query, json.dumps(list(iris)))))

    def senses(self) -> list[ConceptSense]:
        """The WordNet senses in which pages name a concept itself, the rarest first."""
        query = """SELECT concept, sense FROM mention
                   WHERE sense != '' AND method != 'wordnet-hyponym'
                   GROUP BY sense, concept ORDER BY count(*), concept"""
        return list(map(ConceptSense._make, self._db.rows(query)))
