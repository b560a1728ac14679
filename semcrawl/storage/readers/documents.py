"""The documents that the user has added."""

from typing import NamedTuple

from semcrawl.storage.database import Database
from semcrawl.storage.schema import State

DIGEST_HEADER = "ETag"  # of a document's stored response: the hash of its file
IS_LOCAL = "(url >= 'file:' AND url < 'file;')"  # as records.is_local, and by the index


class StoredDocument(NamedTuple):
    id: int
    digest: str


class DocumentReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        query = f"SELECT count(*) FROM url WHERE {IS_LOCAL} AND state = ?"
        count: int = self._db.value(query, State.ANSWERED)
        return count

    def ids(self, limit: int, offset: int) -> list[int]:
        """In the order of their URLs."""
        query = f"SELECT id FROM url WHERE {IS_LOCAL} AND state = ? ORDER BY url LIMIT ? OFFSET ?"
        return self._db.column(query, State.ANSWERED, limit, offset)

    def by_url(self) -> dict[str, StoredDocument]:
        rows = self._db.rows(
            f"""SELECT url, url.id, json_extract(value, '$[1]')
                FROM url JOIN response USING (id), json_each(headers)
                WHERE {IS_LOCAL} AND state = ? AND json_extract(value, '$[0]') = ?""",
            *(State.ANSWERED, DIGEST_HEADER),
        )
        return {url: StoredDocument(*document) for url, *document in rows}
