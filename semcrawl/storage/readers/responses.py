"""What the servers sent."""

import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from semcrawl.records import Response
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.schema import State


class RobotsFile(NamedTuple):
    """A file that an origin addresses to robots: robots.txt or tdmrep.json."""

    origin: str
    body: bytes
    fetched_at: float


class ResponseReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def response(self, url_id: int) -> Response:
        """The last answer to a URL that has had one."""
        row = self._db.row(
            "SELECT url, status, headers, body, fetched_at FROM response JOIN url USING (id) "
            "WHERE id = ?",
            url_id,
        )
        try:
            url, status, headers, body, fetched_at = row
            pairs = tuple((name, value) for name, value in json.loads(headers))
            return Response(url, status, pairs, zlib.decompress(body), fetched_at)
        except (TypeError, ValueError, zlib.error) as error:
            cause = ValueError("a stored response is missing or damaged")
            raise DatabaseError(self._db.path, cause) from error

    def is_held(self, url_id: int) -> bool:
        """Whether the URL has given a page, a sitemap or a feed."""
        query = "SELECT 1 FROM url WHERE id = ? AND state IN (?, ?)"
        return self._db.row(query, url_id, State.ANSWERED, State.LISTED) is not None

    def all(self) -> Iterator[Response]:
        """In the order of fetching."""
        return map(
            self.response, self._db.column("SELECT id FROM response ORDER BY fetched_at, id")
        )

    def robots_file(self, origin: str) -> RobotsFile | None:
        row = self._db.row("SELECT * FROM robots WHERE origin = ?", origin)
        return RobotsFile._make(row) if row else None

    def robots_files(self) -> Iterator[RobotsFile]:
        query = "SELECT * FROM robots ORDER BY fetched_at, origin"
        return map(RobotsFile._make, self._db.stream(query))

    def tdm_file(self, origin: str) -> RobotsFile | None:
        row = self._db.row("SELECT * FROM tdm_file WHERE origin = ?", origin)
        return RobotsFile._make(row) if row else None

    def tdm_files(self) -> Iterator[RobotsFile]:
        """Of the origins that have one."""
        query = "SELECT * FROM tdm_file WHERE length(body) ORDER BY fetched_at, origin"
        return map(RobotsFile._make, self._db.stream(query))

    def downloads(self) -> dict[str, bytes]:
        """The ontology's imports that were downloaded, by URL."""
        return dict(self._db.rows("SELECT url, body FROM download"))
