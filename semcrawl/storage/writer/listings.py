"""Writes which series each listing belongs to, and what the series list."""

import json
from collections.abc import Iterable

from semcrawl.storage.database import Database
from semcrawl.storage.readers.listings import ListingReader


class ListingTable:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.size = ListingReader(db).count()

    def save(self, url_id: int, series: int, number: int | None, new_entries: int) -> None:
        self.size += not self._db.write("DELETE FROM listing WHERE id = ?", url_id)
        self._db.write(
            "INSERT INTO listing VALUES (?, ?, ?, ?)", url_id, series, number, new_entries
        )

    def add_entries(self, listing: int, urls: Iterable[str]) -> None:
        """Those of an earlier version stay, since they have only moved on to a later page."""
        self._db.write(
            "INSERT OR IGNORE INTO entry SELECT series, url.id "
            "FROM listing CROSS JOIN json_each(?) CROSS JOIN url "
            "WHERE listing.id = ? AND url = value",
            *(json.dumps(list(urls)), listing),
        )
