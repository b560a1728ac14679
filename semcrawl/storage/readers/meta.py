"""What a crawl records of itself and its topic."""

import json
from typing import Any, NamedTuple

from semcrawl.storage.database import Database, DatabaseError


class StoredTopic(NamedTuple):
    """The topic that the stored pages were analysed for."""

    iri: str
    title: str
    prefixes: dict[str, str]
    roots: list[str]
    concepts: str  # a digest of them: the same however the file was saved
    digest: str  # of every axiom and prefix


class MetaReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def crawl_id(self) -> str | None:
        crawl_id: str | None = self.get("id")
        return crawl_id

    def topic(self) -> StoredTopic | None:
        """None in a crawl that was killed before its first commit."""
        topic = self.get("topic")
        return StoredTopic(**topic) if topic else None

    def get(self, key: str) -> Any:
        """JSON data, or None. The schema lists the keys."""
        value = self._db.value("SELECT value FROM meta WHERE key = ?", key)
        try:
            return None if value is None else json.loads(value)
        except ValueError as error:
            raise DatabaseError(self._db.path, error) from error
