"""The URLs that wait to be fetched, and what holds them up."""

from typing import NamedTuple

from semcrawl.storage.database import Database


class QueuedHost(NamedTuple):
    name: str
    trouble: str | None  # a Reason, while its queued URLs can't be fetched
    rest_until: float


class QueueReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def length(self) -> int:
        return int(self._db.value("SELECT count(*) FROM queue"))

    def place(self, url_id: int) -> int | None:
        """From 1. None for a URL that isn't in the queue."""
        query = """SELECT count(*) FROM queue AS own, queue AS other WHERE own.id = ?
                   AND (other.priority > own.priority
                        OR (other.priority = own.priority AND other.id <= own.id))"""
        return int(self._db.value(query, url_id)) or None

    def host(self, host_id: int) -> QueuedHost:
        query = "SELECT name, trouble, rest_until FROM host WHERE id = ?"
        return QueuedHost._make(self._db.row(query, host_id))

    def pages_spent(self) -> int:
        """Of the budget."""
        return int(self._db.value("SELECT count(*) FROM url WHERE counted"))
