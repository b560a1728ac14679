"""Finds URLs by their host or a part of their text."""

import json
from collections.abc import Iterator, Sequence

from semcrawl.storage.database import Database
from semcrawl.storage.schema import State

_ON_HOSTS = "host IN (SELECT id FROM host WHERE name IN (SELECT value FROM json_each(?)))"


class UrlSearch:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count_on_host(self, name: str) -> int:
        return int(
            self._db.value(f"SELECT count(*) FROM url WHERE {_ON_HOSTS}", json.dumps([name]))
        )

    def queued_links(self) -> Iterator[tuple[int, str, str]]:
        """Of the first link to each queued URL: the id of its page, the URL, and its text."""
        query = "SELECT via, url, anchor FROM url WHERE state = ? AND via IS NOT NULL"
        return self._db.stream(query, State.QUEUED)

    def containing(self, text: str, limit: int) -> list[str]:
        """`text` is in lower case, and matches any."""
        return self._db.column(
            "SELECT url FROM url WHERE instr(lower(url), ?) LIMIT ?", text, limit
        )

    def on_hosts(self, names: Sequence[str], limit: int, containing: str = "") -> list[str]:
        query = f"SELECT url FROM url WHERE {_ON_HOSTS} AND instr(lower(url), ?) LIMIT ?"
        return self._db.column(query, json.dumps(names), containing, limit)
