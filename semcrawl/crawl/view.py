"""Shows a strategy the crawl's pages and links, as `strategies.view` describes them."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence

from semcrawl.records import Anchor, Response
from semcrawl.storage.schema import State
from semcrawl.storage.store import read_response
from semcrawl.strategies.view import Outlink, SeenPage

# Every URL that redirects to ?1, in any number of hops. UNION ends a circle.
_SOURCES = f"""WITH RECURSIVE source(id) AS (
    SELECT ?1 UNION SELECT url.id FROM url JOIN source ON same_as = source.id
    WHERE state = {State.REDIRECTED})"""


class CrawlView:
    def __init__(self, db: sqlite3.Connection, examples: Mapping[str, str]) -> None:
        self._db, self._examples = db, examples

    def edges(self) -> list[tuple[int, int]]:
        query = f"SELECT id FROM url WHERE same_as IS NOT NULL AND state = {State.REDIRECTED}"
        moved = {url_id: self._final(url_id) for (url_id,) in self._db.execute(query).fetchall()}
        links = self._db.execute("SELECT source, target FROM link")
        return list(dict.fromkeys((source, moved.get(target, target)) for source, target in links))

    def parents(self, url_id: int) -> list[int]:
        query = f"{_SOURCES} SELECT DISTINCT link.source FROM source JOIN link ON target = id"
        return [row[0] for row in self._db.execute(query, (url_id,))]

    def children(self, url_id: int) -> list[int]:
        query = "SELECT id, state FROM link JOIN url ON id = target WHERE source = ?"
        rows = self._db.execute(query, (url_id,)).fetchall()
        return list(dict.fromkeys(self._final(*row) for row in rows))

    def best_queued(self, count: int) -> list[int]:
        query = "SELECT id FROM queue ORDER BY priority DESC, id LIMIT ?"
        return [row[0] for row in self._db.execute(query, (count,))]

    def queued_under(self, prefix: str) -> list[tuple[int, str]]:
        query = "SELECT id, url FROM url WHERE url >= ?1 AND url < ?1 || char(127) AND state = ?2"
        return self._db.execute(query, (prefix, State.QUEUED)).fetchall()

    def response(self, url_id: int) -> Response:
        return read_response(self._db, url_id)

    def page(self, url_id: int, anchors: Sequence[Anchor], is_judged: bool) -> SeenPage:
        """A stored page whose links have been recorded. `anchors` count from the main text."""
        url, via, depth, title, text, score = self._db.execute(
            "SELECT url, via, depth, title, text, score "
            "FROM url JOIN page USING (id) JOIN content USING (id) WHERE id = ?",
            (url_id,),
        ).fetchone()
        names = self._db.execute(
            f"{_SOURCES} SELECT id, url, via FROM source JOIN url USING (id)", (url_id,)
        ).fetchall()
        aliases = tuple(row[0] for row in names if row[0] != url_id)
        folders = (self._examples[row[1]] for row in names if row[1] in self._examples)
        about = "SELECT concept, share FROM about WHERE page = ? ORDER BY share DESC, concept"
        return SeenPage(
            url_id,
            url,
            aliases,
            None if via in aliases else via,
            depth,
            title,
            text,
            is_judged,
            score,
            tuple(self._db.execute(about, (url_id,))),
            next(folders, None),
            self._outlinks(anchors, len(title) + 1),
        )

    def stored_pages(self) -> Iterator[SeenPage]:
        """The pages of earlier runs, in the order of fetching."""
        from semcrawl.web.documents.reading import read_document

        query = "SELECT id, reason FROM page JOIN url USING (id) ORDER BY position"
        for url_id, reason in self._db.execute(query).fetchall():
            has_links = self._db.execute("SELECT 1 FROM link WHERE source = ?", (url_id,))
            anchors = read_document(self.response(url_id)).anchors if has_links.fetchone() else ()
            yield self.page(url_id, anchors, reason is None)

    def _outlinks(self, anchors: Sequence[Anchor], offset: int) -> tuple[Outlink, ...]:
        rows = self._db.execute(
            "SELECT url, id, state FROM url WHERE url IN (SELECT value FROM json_each(?))",
            (json.dumps([anchor.url for anchor in anchors]),),
        ).fetchall()
        ids = {url: self._final(url_id, state) for url, url_id, state in rows}
        return tuple(
            Outlink(ids[url], url, text, title, start + offset if start >= 0 else -1)
            for url, text, title, start in anchors
            if url in ids
        )

    def _final(self, url_id: int, state: int = State.REDIRECTED) -> int:
        passed = set()
        while state == State.REDIRECTED and url_id not in passed:
            passed.add(url_id)
            url_id, state = self._db.execute(
                "SELECT target.id, target.state FROM url JOIN url AS target "
                "ON target.id = url.same_as WHERE url.id = ?",
                (url_id,),
            ).fetchone()
        return url_id
