"""The URLs that wait to be fetched, each with its host and its priority."""

import json
from collections.abc import Iterable, Sequence

from semcrawl.storage.database import Database

FIRST = 1e5  # the priority of seeds and redirects' targets, which no strategy changes
REVISIT = 1e6  # that of the pages to refresh, and of the user's examples
UPDATE = 2e6  # that of the URLs that an update has chosen

QueueEntry = tuple[int, int, float]  # the URL's id, the host's id and the priority


class QueueTable:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.size: int = db.value("SELECT count(*) FROM queue")

    def leaders(self, host: int, count: int) -> list[tuple[int, float]]:
        """The id and priority of the host's best URLs."""
        query = "SELECT id, priority FROM queue WHERE host = ? ORDER BY priority DESC, id LIMIT ?"
        return self._db.rows(query, host, count)

    def has_revisits(self) -> bool:
        return self._db.row("SELECT 1 FROM queue WHERE priority = ?", REVISIT) is not None

    def in_update(self, among: Iterable[int] | None = None) -> list[int]:
        query = f"SELECT id FROM queue WHERE priority >= {UPDATE}"
        if among is None:
            return self._db.column(query)
        listed = json.dumps(list(among))
        return self._db.column(f"{query} AND id IN (SELECT value FROM json_each(?))", listed)

    def add(self, entries: Sequence[QueueEntry]) -> int:
        """Returns how many were new. The others keep their priorities."""
        added = self._db.write_each("INSERT OR IGNORE INTO queue VALUES (?, ?, ?)", entries)
        self.size += added
        return added

    def rerank(self, entries: Sequence[QueueEntry]) -> None:
        """A priority of FIRST or more is only ever raised."""
        self._db.write_each(
            f"UPDATE queue SET priority = ?3 WHERE id = ?1 AND host = ?2 AND priority != ?3 "
            f"AND (priority < {FIRST} OR priority < ?3)",
            entries,
        )

    def remove(self, url_id: int) -> None:
        self.size -= self._db.write("DELETE FROM queue WHERE id = ?", url_id)

    def drop_revisits(self) -> int:
        """Returns the number of pages dropped. A URL that is no page yet stays, as FIRST."""
        dropped = self._db.write(
            "DELETE FROM queue WHERE priority >= ? AND id IN (SELECT id FROM page)", REVISIT
        )
        self._db.write("UPDATE queue SET priority = ?1 WHERE priority > ?1", FIRST)
        self.size -= dropped
        return dropped
