"""The links between a crawl's URLs, by id, with known redirects followed."""

from semcrawl.storage.database import Database
from semcrawl.storage.readers.urls import UrlReader, UrlRecord
from semcrawl.storage.schema import State


class LinkGraphReader:
    def __init__(self, db: Database) -> None:
        self._db, self._urls = db, UrlReader(db)

    def edges(self) -> list[tuple[int, int]]:
        moved = {url.id: self.target(url) for url in self._urls.redirected()}
        links = self._db.stream("SELECT source, target FROM link")
        return list(dict.fromkeys((source, moved.get(target, target)) for source, target in links))

    def parents(self, url_id: int) -> list[int]:
        names = [url_id, *(url.id for url in self._urls.aliases(url_id, duplicates=False))]
        query = "SELECT source FROM link WHERE target = ?"
        return list(dict.fromkeys(p for name in names for p in self._db.column(query, name)))

    def children(self, url_id: int) -> list[int]:
        return list(dict.fromkeys(map(self.target, self._urls.linked_from(url_id))))

    def target(self, url: UrlRecord) -> int:
        return self._urls.final(url, duplicates=False).id

    def best_queued(self, count: int) -> list[int]:
        return self._db.column("SELECT id FROM queue ORDER BY priority DESC, id LIMIT ?", count)

    def queued_under(self, prefix: str) -> list[tuple[int, str]]:
        query = "SELECT id, url FROM url WHERE url >= ?1 AND url < ?1 || char(127) AND state = ?2"
        return self._db.rows(query, prefix, State.QUEUED)
