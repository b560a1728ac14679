"""Writes responses, pages and the topic to the database. The crawl loop decides when to commit."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from semcrawl.records import Page, Reason, Response
from semcrawl.storage.compression import pack


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._position = db.execute("SELECT coalesce(max(position), 0) FROM page").fetchone()[0]

    def save_meta(self, key: str, value: Any) -> None:
        save_meta(self.db, key, value)

    def save_concepts(self, concepts: Iterable[tuple[str, str, str, Iterable[str]]]) -> None:
        """Replace the concept tree with rows of IRI, label, role and parents."""
        self.db.execute("DELETE FROM concept")
        self.db.execute("DELETE FROM parent")
        rows = list(concepts)
        self.db.executemany("INSERT INTO concept VALUES (?, ?, ?)", (row[:3] for row in rows))
        self.db.executemany(
            "INSERT OR IGNORE INTO parent VALUES (?, ?)",
            ((iri, parent) for iri, _, _, parents in rows for parent in parents),
        )

    def save_response(self, url_id: int, response: Response, packed: bytes = b"") -> None:
        """`packed` is its body, if that has been through `pack` already."""
        headers = json.dumps([h for h in response.headers if h[0].lower() != "set-cookie"])
        self.db.execute(
            "REPLACE INTO response VALUES (?, ?, ?, ?, ?)",
            (url_id, response.status, headers, response.fetched_at, packed or pack(response.body)),
        )

    def save_page(self, url_id: int, page: Page, fetched_at: float) -> bool:
        """Add or replace a page. False if it only repeats one that was fetched before it."""
        held = self.db.execute("SELECT position FROM page WHERE id = ?", (url_id,)).fetchone()
        if held:
            self.remove_page(url_id)
        else:
            self._position += 1
        document = page.document
        digest = hashlib.sha256(page.text.encode()).hexdigest()[:32]
        canonical = document.canonical or page.url
        self.db.execute(
            "INSERT INTO page VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(url_id, held[0] if held else self._position, fetched_at),
                *(page.score, page.relevant, digest, canonical, document.title),
                *(document.media_type, document.language, document.author, document.published),
            ),
        )
        self.db.execute(
            "INSERT INTO content VALUES (?, ?, ?)", (url_id, page.text, page.structured_data)
        )
        for table, rows in (
            ("about", page.about),
            ("mention", page.mentions),
            ("entity", page.entities),
        ):
            if rows:
                self.db.executemany(
                    f"INSERT INTO {table} VALUES (?{', ?' * len(rows[0])})",
                    [(url_id, *row) for row in rows],
                )
        self._set_standing(url_id, page.flaw, None)
        return bool(page.flaw) or self._merge_duplicates(url_id)

    def save_links(self, source: int, targets: Iterable[int]) -> None:
        self.db.execute("DELETE FROM link WHERE source = ?", (source,))
        self.db.execute(
            "INSERT OR IGNORE INTO link SELECT ?, value FROM json_each(?)",
            (source, json.dumps(list(targets))),
        )

    def remove_page(self, url_id: int) -> None:
        """Drop a page's analysis. One of its duplicates, if it has any, takes its place."""
        for table, key in (
            ("page", "id"),
            ("content", "id"),
            ("about", "page"),
            ("mention", "page"),
            ("entity", "page"),
        ):
            self.db.execute(f"DELETE FROM {table} WHERE {key} = ?", (url_id,))
        self.note_change(url_id)
        for (duplicate,) in self.db.execute(
            "SELECT id FROM url WHERE same_as = ? AND reason = ?", (url_id, Reason.DUPLICATE)
        ).fetchall():
            self._set_standing(duplicate, None, None)
            self._merge_duplicates(duplicate)

    def confirm_page(self, url_id: int, response: Response) -> None:
        """A revisit found the page unchanged."""
        self.db.execute(
            "UPDATE page SET fetched_at = ? WHERE id = ?", (response.fetched_at, url_id)
        )
        if response.status != 304:
            self.save_response(url_id, response)
        self.note_change(url_id)

    def text(self, url_id: int) -> str | None:
        """None unless the URL is a page."""
        row = self.db.execute("SELECT text FROM content WHERE id = ?", (url_id,)).fetchone()
        return row[0] if row else None

    def save_robots(self, origin: str, body: bytes, fetched_at: float) -> None:
        self.db.execute("REPLACE INTO robots VALUES (?, ?, ?)", (origin, body, fetched_at))

    def robots(self, origin: str) -> tuple[str, bytes, float] | None:
        row: tuple[str, bytes, float] | None = self.db.execute(
            "SELECT * FROM robots WHERE origin = ?", (origin,)
        ).fetchone()
        return row

    def forget_robots(self, origin: str) -> None:
        self.db.execute("DELETE FROM robots WHERE origin = ?", (origin,))

    def save_downloads(self, downloads: Mapping[str, bytes]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO download VALUES (?, ?)", downloads.items())

    def note_change(self, url_id: int) -> None:
        self.db.execute("INSERT INTO change (url) VALUES (?)", (url_id,))

    def _set_standing(self, url_id: int, reason: Reason | None, same_as: int | None) -> None:
        self.db.execute(
            "UPDATE url SET reason = ?, same_as = ? WHERE id = ?", (reason, same_as, url_id)
        )
        self.note_change(url_id)

    def _merge_duplicates(self, url_id: int) -> bool:
        """Leave one result for a text, the same one in whatever order its URLs were fetched.

        A shared canonical URL counts only with a shared title, as some sites give every page
        their home page's.
        """
        first, *others = twins = self.db.execute(
            """SELECT twin.id, twin.position < new.position
               FROM page AS new, page AS twin JOIN url ON url.id = twin.id
               WHERE new.id = ? AND url.reason IS NULL AND (twin.digest = new.digest
                     OR (twin.canonical = new.canonical AND twin.title = new.title))
               ORDER BY url.url != twin.canonical, length(url.url), url.url""",
            (url_id,),
        ).fetchall()
        for other, _ in others:
            for (repeat,) in self.db.execute(
                "SELECT id FROM url WHERE id = ?1 OR (same_as = ?1 AND reason = ?2)",
                (other, Reason.DUPLICATE),
            ).fetchall():
                self._set_standing(repeat, Reason.DUPLICATE, first[0])
        return not any(is_earlier for _, is_earlier in twins)


def save_meta(db: sqlite3.Connection, key: str, value: Any) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value)))


def read_meta(db: sqlite3.Connection, key: str) -> Any:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else None


def read_response(db: sqlite3.Connection, url_id: int) -> Response:
    url, status, headers, fetched_at, body = db.execute(
        "SELECT url, status, headers, fetched_at, body FROM response JOIN url USING (id) "
        "WHERE id = ?",
        (url_id,),
    ).fetchone()
    pairs = tuple((name, value) for name, value in json.loads(headers))
    return Response(url, status, pairs, zlib.decompress(body), fetched_at)
