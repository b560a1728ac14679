"""What a crawl knows of its hosts: their troubles, their robots.txt and their trap budgets."""

from typing import NamedTuple

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.responses import RobotsFile


class HostRest(NamedTuple):
    origin: str
    reason: str | None
    until: float  # seconds since the epoch


class SeriesCount(NamedTuple):
    """Of a series of URLs that may be endless."""

    pages: int = 0
    misses: int = 0


class HostTable:
    """A host is named by its origin: the scheme, the name and the port."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def ids(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT origin, id FROM host"))

    def add(self, origin: str, name: str) -> int:
        self._db.write("INSERT INTO host (origin, name) VALUES (?, ?)", origin, name)
        host: int = self._db.value("SELECT last_insert_rowid()")
        return host

    def set_trouble(self, origin: str, reason: Reason | None) -> None:
        self._db.write("UPDATE host SET trouble = ? WHERE origin = ?", reason, origin)

    def forget_troubles(self, now: float) -> None:
        """Of the hosts that aren't resting."""
        self._db.write(
            "UPDATE host SET trouble = NULL WHERE trouble IS NOT NULL AND rest_until <= ?", now
        )

    def rests(self, now: float) -> list[HostRest]:
        query = "SELECT origin, trouble, rest_until FROM host WHERE rest_until > ?"
        return list(map(HostRest._make, self._db.rows(query, now)))

    def extend_rest(self, origin: str, until: float) -> bool:
        """False if it rests that long already."""
        update = "UPDATE host SET rest_until = ?1 WHERE origin = ?2 AND rest_until < ?1"
        return bool(self._db.write(update, until, origin))

    def save_robots(self, file: RobotsFile) -> None:
        self._db.write("REPLACE INTO robots VALUES (?, ?, ?)", *file)

    def save_tdm_file(self, file: RobotsFile) -> None:
        self._db.write("REPLACE INTO tdm_file VALUES (?, ?, ?)", *file)

    def forget_robots(self, origin: str) -> None:
        self._db.write("DELETE FROM robots WHERE origin = ?", origin)

    def series_counts(self) -> dict[str, SeriesCount]:
        rows = self._db.rows("SELECT key, pages, misses FROM family")
        return {key: SeriesCount(pages, misses) for key, pages, misses in rows}

    def save_series_count(self, key: str, count: SeriesCount) -> None:
        self._db.write("REPLACE INTO family VALUES (?, ?, ?)", key, *count)

    def forget_series(self, except_prefix: str) -> None:
        self._db.write("DELETE FROM family WHERE key NOT LIKE ?", except_prefix + "%")
