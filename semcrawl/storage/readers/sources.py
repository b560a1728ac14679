"""The places at which a crawl may hear of new pages, with what each has led to."""

from collections import Counter, defaultdict
from typing import NamedTuple

from semcrawl.storage.database import Database
from semcrawl.storage.readers.listings import ListingReader
from semcrawl.storage.schema import State

MIN_FINDS_OF_A_RELEVANT_HUB = 4  # any article links to a few others

_HARVEST = "SELECT id FROM page JOIN url USING (id) WHERE relevant AND reason IS NULL"


class LinkSource(NamedTuple):
    """A feed or sitemap, the first page of a listing, or another page that has led to some."""

    id: int
    url: str
    is_seed: bool
    is_feed: bool
    tried_at: float  # 0 for a feed that is still queued
    links: int  # how many URLs it has led to
    finds: set[int]  # the ids of the relevant pages among them


class SourceReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[LinkSource]:
        """This scans the URLs."""
        links: Counter[int] = Counter()
        finds: dict[int, set[int]] = defaultdict(set)
        harvest = set(self._db.column(_HARVEST))
        series = {one.id: one.listings for one in ListingReader(self._db).series()}
        listed = {listing.id for listings in series.values() for listing in listings}
        for key, target, same_as in self._db.stream(
            "SELECT series, target, same_as FROM entry CROSS JOIN url ON id = target"
        ):
            if key in series:
                links[first := series[key][0].id] += 1
                finds[first] |= harvest & {target, same_as}
        first_pages = set(links)
        for via, url_id in self._db.stream("SELECT via, id FROM url WHERE via IS NOT NULL"):
            if via not in listed:
                links[via] += 1
                if url_id in harvest:
                    finds[via].add(url_id)
        rows = self._db.stream(
            """SELECT id, url, depth = 0 AND NOT is_listing, is_listing, coalesce(tried_at,
                   page.fetched_at, (SELECT fetched_at FROM response WHERE id = url.id), 0)
               FROM url LEFT JOIN page USING (id) LEFT JOIN history USING (id)
               WHERE state = ? OR (is_listing AND state IN (?, ?))""",
            *(State.ANSWERED, State.LISTED, State.QUEUED),
        )

        def is_hub(url_id: int, is_seed: bool) -> bool:
            if url_id in harvest:
                return len(finds[url_id]) >= (1 if is_seed else MIN_FINDS_OF_A_RELEVANT_HUB)
            return is_seed or bool(finds[url_id])

        return [
            LinkSource(url_id, url, is_seed, is_feed, tried_at, links[url_id], finds[url_id])
            for url_id, url, is_seed, is_feed, tried_at in rows
            if is_feed or url_id in first_pages or is_hub(url_id, is_seed)
        ]
