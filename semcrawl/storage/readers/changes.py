"""The log of changes, by which indexes and counts catch up with the crawl."""

from typing import NamedTuple

from semcrawl.storage.database import Database


class Revision(NamedTuple):
    """A place in the log."""

    number: int = 0
    url: str | None = None  # that it changed, which tells it from the same number in another log


class ChangeLog:
    """A URL is logged whenever its page or its `same_as` changes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self) -> Revision:
        return self._at(self._db.value("SELECT coalesce(max(revision), 0) FROM change"))

    def since(self, seen: Revision) -> list[int] | None:
        """The ids of the URLs changed. None if the database has been rolled back or restored."""
        if self._at(seen.number) != seen:
            return None
        query = "SELECT url FROM change WHERE revision > ?"
        return sorted(set(self._db.column(query, seen.number)))

    def count_changed_again(self, seen: Revision) -> int:
        """How many of the URLs changed since then had been logged before."""
        count: int = self._db.value(
            """SELECT count(DISTINCT url) FROM change
               WHERE revision <= ?1 AND url IN (SELECT url FROM change WHERE revision > ?1)""",
            seen.number,
        )
        return count

    def _at(self, number: int) -> Revision:
        query = "SELECT url.url FROM change JOIN url ON id = change.url WHERE revision = ?"
        return Revision(number, self._db.value(query, number))
