"""A crawl's listings, by series, with what each series has yielded."""

from collections import defaultdict
from typing import NamedTuple

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State


class StoredListing(NamedTuple):
    id: int  # its URL's
    url: str
    title: str
    number: int | None  # 0 for a first page, else the page or offset in its URL; None for a cursor
    fetched_at: float


class StoredSeries(NamedTuple):
    """The pages of one section, tag, author or archive that have been read."""

    id: int  # of the one that was read first
    listings: list[StoredListing]  # in the site's order as far as their URLs tell, else as read
    fetched: int  # of the pages that they list
    relevant: int


class ListingReader:
    def __init__(self, db: Database) -> None:
        self._db, self._urls = db, UrlReader(db)

    def count(self) -> int:
        query = "SELECT count(*) FROM listing CROSS JOIN url USING (id) WHERE reason = ?"
        return int(self._db.value(query, Reason.LISTING))

    def series(self) -> list[StoredSeries]:
        """Those with the most relevant entries first. An entry counts for all that list it."""
        listings = defaultdict(list)
        for series, *row in self._db.stream(
            """SELECT series, id, url, title, number, fetched_at
               FROM listing CROSS JOIN url USING (id) CROSS JOIN page USING (id)
               WHERE reason = ? ORDER BY number IS NULL, number, position""",
            Reason.LISTING,
        ):
            listings[series].append(StoredListing._make(row))
        verdicts = self._verdicts()
        found = (
            StoredSeries(key, pages, len(verdicts[key]), sum(verdicts[key].values()))
            for key, pages in listings.items()
        )
        return sorted(found, key=lambda one: (-one.relevant, one.fetched, one.id))

    def _verdicts(self) -> dict[int, dict[int, bool]]:
        """By series, whether each of its entries that is a result is relevant."""
        verdicts: dict[int, dict[int, bool]] = defaultdict(dict)
        relevance = "SELECT relevant FROM page JOIN url USING (id) WHERE reason IS NULL AND id = "
        for series, url_id, same_as, relevant in self._db.rows(
            f"SELECT series, target, same_as, ({relevance} target) "
            "FROM entry CROSS JOIN url ON id = target WHERE state IN (?, ?)",
            *(State.ANSWERED, State.REDIRECTED),
        ):
            if same_as:
                url_id = self._urls.final(self._urls.by_id(url_id)).id
                relevant = self._db.value(f"{relevance} ?", url_id)
            if relevant is not None:
                verdicts[series][url_id] = bool(relevant)
        return verdicts
