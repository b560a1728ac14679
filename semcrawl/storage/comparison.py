"""The files in which a comparison keeps what its crawls share. Callers serialise their use."""

import json
import pickle
import zlib
from pathlib import Path

from semcrawl.errors import CrawlError
from semcrawl.records import Page, Response
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.writer.compression import compress


class AnswerCache:
    """The final answer to each URL, kept beside the results."""

    def __init__(self, path: Path) -> None:
        self._db = _open(
            path,
            "CREATE TABLE IF NOT EXISTS answer "
            "(url TEXT PRIMARY KEY, status INTEGER, headers TEXT, body BLOB, fetched_at REAL)",
        )

    def get(self, url: str) -> Response | None:
        row = self._db.row(
            "SELECT status, headers, body, fetched_at FROM answer WHERE url = ?", url
        )
        if row is None:
            return None
        status, headers, body, fetched_at = row
        pairs = tuple((name, value) for name, value in json.loads(headers))
        return Response(url, status, pairs, zlib.decompress(body), fetched_at)

    def put(self, url: str, answer: Response) -> None:
        headers = [pair for pair in answer.headers if pair[0].lower() != "set-cookie"]
        self._db.write(
            "REPLACE INTO answer VALUES (?, ?, ?, ?, ?)",
            *(url, answer.status, json.dumps(headers), compress(answer.body), answer.fetched_at),
        )

    def close(self) -> None:
        self._db.close()


class AnalysisCache:
    """It holds pickles, so it belongs in a temporary folder and not beside the results."""

    def __init__(self, path: Path) -> None:
        self._db = _open(
            path,
            "PRAGMA journal_mode = WAL; "
            "CREATE TABLE IF NOT EXISTS analysis (key BLOB PRIMARY KEY, page BLOB)",
        )

    def get(self, key: bytes) -> Page | None:
        pickled = self._db.value("SELECT page FROM analysis WHERE key = ?", key)
        page: Page | None = pickled and pickle.loads(pickled)
        return page

    def put(self, key: bytes, page: Page) -> None:
        self._db.write("REPLACE INTO analysis VALUES (?, ?)", key, pickle.dumps(page))

    def close(self) -> None:
        self._db.close()


def _open(path: Path, schema: str) -> Database:
    db = Database(path, check_same_thread=False, isolation_level=None)
    try:
        db.script(f"PRAGMA synchronous = OFF; {schema}")
    except DatabaseError as error:
        db.close()
        raise CrawlError(
            f"Can't use {path}: {error.__cause__}. Delete it to fetch afresh."
        ) from None
    return db
