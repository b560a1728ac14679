"""The URL table, and the one way to follow its redirects and duplicates."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from semcrawl.storage.database import Database
from semcrawl.storage.readers.documents import IS_LOCAL
from semcrawl.storage.schema import State


class UrlRecord(NamedTuple):
    """A URL that the crawl has met, and what has become of it."""

    id: int
    url: str
    host: int
    state: int  # a State
    reason: str | None  # a Reason
    detail: str | None
    depth: int
    via: int | None
    anchor: str
    same_as: int | None
    attempts: int
    is_feed: bool

    @property
    def is_result(self) -> bool:
        return self.state == State.ANSWERED and self.reason is None


_COLUMNS = (*UrlRecord._fields[:-1], "is_listing")  # format 1's name for `is_feed`
_SELECT = f"SELECT {', '.join(f'url.{name}' for name in _COLUMNS)}"


class UrlReader:
    """A redirect leads on to its target, and a duplicate to the page that it repeats.

    Both may chain, and redirects may go round in a circle.
    """

    def __init__(self, db: Database) -> None:
        self._db = db

    def is_empty(self) -> bool:
        """But for the user's own documents."""
        return self._db.row(f"SELECT 1 FROM url WHERE NOT {IS_LOCAL}") is None

    def by_id(self, url_id: int) -> UrlRecord:
        return UrlRecord._make(self._db.row(f"{_SELECT} FROM url WHERE id = ?", url_id))

    def first_seeds(self, most: int) -> list[UrlRecord]:
        """Those among the first URLs that the crawl met."""
        query = f"{_SELECT} FROM url WHERE id <= ? AND depth = 0 AND via IS NULL AND NOT is_listing"
        return list(map(UrlRecord._make, self._db.rows(query, most)))

    def find(self, url: str) -> UrlRecord | None:
        row = self._db.row(f"{_SELECT} FROM url WHERE url = ?", url)
        return UrlRecord._make(row) if row else None

    def find_all(self, urls: Iterable[str]) -> dict[str, UrlRecord]:
        """Those that the crawl has met."""
        rows = self._db.rows(
            f"{_SELECT} FROM json_each(?) CROSS JOIN url WHERE url = value", json.dumps(list(urls))
        )
        return {record.url: record for record in map(UrlRecord._make, rows)}

    def linked_from(self, source: int) -> list[UrlRecord]:
        """The URLs that a page links to, as it writes them."""
        query = f"{_SELECT} FROM link JOIN url ON id = target WHERE source = ?"
        return list(map(UrlRecord._make, self._db.rows(query, source)))

    def linking_to(self, targets: Iterable[int]) -> list[UrlRecord]:
        """The pages that link to any of exactly these URLs."""
        rows = self._db.rows(
            f"{_SELECT} FROM url WHERE id IN "
            "(SELECT source FROM link WHERE target IN (SELECT value FROM json_each(?)))",
            json.dumps(list(targets)),
        )
        return list(map(UrlRecord._make, rows))

    def chain(self, start: UrlRecord, *, duplicates: bool = True) -> list[UrlRecord]:
        """The URL and those that it leads on to, up to any that would close a circle."""
        chain, here = {start.id: start}, start
        while _leads_on(here, duplicates) and here.same_as and here.same_as not in chain:
            here = self.by_id(here.same_as)
            chain[here.id] = here
        return list(chain.values())

    def final(self, start: UrlRecord, *, duplicates: bool = True) -> UrlRecord:
        """Where the chain ends."""
        return self.chain(start, duplicates=duplicates)[-1] if start.same_as else start

    def aliases(self, url_id: int, *, duplicates: bool = True) -> list[UrlRecord]:
        """Every other URL whose chain passes through this one, sorted by URL."""
        found, ends = {}, [url_id]
        for end in ends:
            for row in self._db.rows(f"{_SELECT} FROM url WHERE same_as = ?", end):
                alias = UrlRecord._make(row)
                if _leads_on(alias, duplicates) and alias.id != url_id and alias.id not in found:
                    found[alias.id] = alias
                    ends.append(alias.id)
        return sorted(found.values(), key=lambda alias: alias.url)

    def redirected(self) -> list[UrlRecord]:
        query = f"{_SELECT} FROM url WHERE same_as IS NOT NULL AND state = ?"
        return list(map(UrlRecord._make, self._db.rows(query, State.REDIRECTED)))


def _leads_on(url: UrlRecord, duplicates: bool) -> bool:
    return url.state == State.REDIRECTED or (duplicates and not url.is_result)
