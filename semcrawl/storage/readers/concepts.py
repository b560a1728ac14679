"""The crawl's concept tree."""

from typing import NamedTuple

from semcrawl.storage.database import Database


class StoredConcept(NamedTuple):
    iri: str
    label: str
    role: str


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
