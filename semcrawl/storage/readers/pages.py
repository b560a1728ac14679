"""Stored pages, and what their analysis found."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from semcrawl.records import Entity, Heading, Mention
from semcrawl.storage.database import Database
from semcrawl.storage.readers.corrections import AppliedCorrections, EntityName


class StoredPage(NamedTuple):
    id: int  # its URL's
    url: str
    reason: str | None  # why it is no result
    position: int  # in the order of fetching
    fetched_at: float
    score: float
    relevant: bool
    title: str
    media_type: str
    language: str
    author: str
    published: str


_SELECT = f"SELECT {', '.join(StoredPage._fields)} FROM page JOIN url USING (id)"


class PageReader:
    """A result is a page that was judged and repeats no other."""

    def __init__(self, db: Database) -> None:
        self._db, self._corrections = db, AppliedCorrections(db)

    def by_id(self, url_id: int) -> StoredPage | None:
        row = self._db.row(f"{_SELECT} WHERE id = ?", url_id)
        return StoredPage._make(row) if row else None

    def by_ids(self, url_ids: Iterable[int]) -> list[StoredPage]:
        """Those that are pages, in the order of their ids."""
        query = f"{_SELECT} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        return list(map(StoredPage._make, self._db.rows(query, json.dumps(list(url_ids)))))

    def find(self, url: str) -> StoredPage | None:
        """The page that has exactly this URL."""
        row = self._db.row(f"{_SELECT} WHERE url = ?", url)
        return StoredPage._make(row) if row else None

    def in_order(self) -> Iterator[StoredPage]:
        """All, as they were fetched."""
        return map(StoredPage._make, self._db.stream(f"{_SELECT} ORDER BY position"))

    def results(self, *, only_relevant: bool) -> Iterator[StoredPage]:
        """The best first."""
        query = f"{_SELECT} WHERE reason IS NULL AND relevant >= ? ORDER BY score DESC, url"
        return map(StoredPage._make, self._db.stream(query, only_relevant))

    def results_by_id(self) -> Iterator[StoredPage]:
        return map(StoredPage._make, self._db.stream(f"{_SELECT} WHERE reason IS NULL ORDER BY id"))

    def count(self) -> int:
        count: int = self._db.value("SELECT count(*) FROM page")
        return count

    def text(self, url_id: int) -> str:
        """The title, a line break, and the main text."""
        return self._db.value("SELECT text FROM content WHERE id = ?", url_id) or ""

    def structured_data(self, url_id: int) -> str:
        """What the page says of itself, as N-Triples."""
        return self._db.value("SELECT claims FROM content WHERE id = ?", url_id) or ""

    def usage_terms(self, url_id: int) -> list[str]:
        return self._db.column("SELECT term FROM usage_term WHERE page = ? ORDER BY term", url_id)

    def link_targets(self, url_id: int) -> list[int]:
        """The ids of the URLs that it links to."""
        return self._db.column("SELECT target FROM link WHERE source = ?", url_id)

    def about(self, url_id: int) -> list[tuple[str, float]]:
        """The main concepts' IRIs, each with its share of the evidence, the greatest first."""
        query = "SELECT concept, share FROM about WHERE page = ? ORDER BY share DESC, concept"
        return self._db.rows(query, url_id)

    def mentions(self, url_id: int) -> list[Mention]:
        """In order; of those that start together, the longest first."""
        rows = self._db.rows(
            f"""SELECT {", ".join(Mention._fields[:-1])}, percent / 100.0
                FROM mention LEFT JOIN mention_confidence USING (page, start, end)
                WHERE page = ? ORDER BY start, end DESC, concept""",
            url_id,
        )
        return list(map(Mention._make, rows))

    def headings(self, url_id: int) -> list[Heading]:
        query = "SELECT line, level FROM heading WHERE page = ? ORDER BY line"
        return list(map(Heading._make, self._db.rows(query, url_id)))

    def entities(self, url_id: int) -> list[Entity]:
        """As the expert has corrected them."""
        query = f"SELECT {', '.join(Entity._fields)} FROM entity WHERE page = ? ORDER BY rowid"
        return [
            Entity._make((start, end, name.kind, name.key, name.name, name.concept, *rest))
            for start, end, kind, key, words, concept, *rest in self._db.rows(query, url_id)
            if (name := self._corrections.entity(EntityName(kind, key, concept, words)))
        ]

    def entity_names(self, only: Iterable[str] | None = None) -> Iterator[EntityName]:
        """Each entity of the relevant results, as they most often spell it.

        `only` holds keys and concepts' IRIs.
        """
        wanted, corrected = None if only is None else set(only), self._corrections.entity_keys
        rows = self._db.stream(
            """SELECT kind, key, concept, name FROM entity
               WHERE (?1 IS NULL OR key IN (SELECT value FROM json_each(?1))
                                 OR concept IN (SELECT value FROM json_each(?1)))
                 AND EXISTS (SELECT 1 FROM page JOIN url USING (id)
                             WHERE id = entity.page AND relevant AND reason IS NULL)
               GROUP BY kind, key, concept, name
               ORDER BY kind, key, concept, count(*) DESC, length(name) DESC, name""",
            None if wanted is None else json.dumps(list(wanted | corrected)),
        )
        spellings = groupby(map(EntityName._make, rows), lambda e: (e.kind, e.key, e.concept))
        merged = set()
        for name in (next(of_one) for _, of_one in spellings):
            if name.key in corrected:
                merged.add(self._corrections.entity(name))
            else:
                yield name
        for name in sorted(filter(None, merged)):
            if wanted is None or not wanted.isdisjoint((name.key, name.concept)):
                yield name
