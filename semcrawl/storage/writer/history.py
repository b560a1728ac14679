"""Keeps what a revisit would overwrite: a page's first-seen time and its earlier text."""

import json
import time

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.writer.compression import compress


class HistoryTable:
    """Call each method before the page's own rows are changed."""

    def __init__(self, db: Database) -> None:
        self._db, self._pages, self._history = db, PageReader(db), HistoryReader(db)

    def note_new(self, url_id: int, digest: str, fetched_at: float) -> None:
        """A text that the crawl has under another URL is as old as it is there."""
        self._db.write(
            "UPDATE history SET changed_at = ?, is_gone = 0 WHERE id = ? AND is_gone",
            *(fetched_at, url_id),
        )
        self._db.write(
            """INSERT OR IGNORE INTO history (id, first_seen, changed_at)
               SELECT ?, coalesce(first_seen, fetched_at), coalesce(changed_at, fetched_at)
               FROM page LEFT JOIN history USING (id) WHERE digest = ? LIMIT 1""",
            *(url_id, digest),
        )

    def note_revisit(self, url_id: int, at: float, text: str | None = None) -> None:
        """`text` is what was found. One stored response that is analysed again is no revisit."""
        held = self._history.times(url_id)
        if held is None or held.fetched_at == at:
            return
        self._db.write(
            "INSERT INTO history VALUES (?1, ?2, ?2, ?3, 0) "
            "ON CONFLICT DO UPDATE SET tried_at = ?3",
            *(url_id, held.fetched_at, at),
        )
        if text is None or text == (held_text := self._pages.text(url_id)):
            return
        self._db.write("UPDATE history SET changed_at = ? WHERE id = ?", at, url_id)
        (page,) = self._pages.by_ids([url_id])
        if page.reason != Reason.LISTING:
            self._db.write(
                "REPLACE INTO version VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(url_id, held.changed_at, at, page.relevant and not page.reason, page.language),
                *(json.dumps(self._pages.mentions(url_id)), compress(held_text.encode())),
            )

    def note_gone(self, url_id: int, at: float) -> None:
        self.note_revisit(url_id, at, "")
        self._db.write("UPDATE history SET is_gone = 1 WHERE id = ?", url_id)

    def move(self, url_id: int, heir: int) -> None:
        self._db.write("UPDATE OR REPLACE history SET id = ? WHERE id = ?", heir, url_id)
        self._db.write("UPDATE OR REPLACE version SET page = ? WHERE page = ?", heir, url_id)

    def begin_run(self, kind: str, at: float | None = None) -> None:
        """One that was killed or interrupted goes on, so that a report misses none of its finds."""
        if self._db.value("SELECT unfinished FROM run ORDER BY began DESC") != kind:
            self._db.write("REPLACE INTO run VALUES (?, ?)", at or time.time(), kind)

    def end_run(self) -> None:
        self._db.write("UPDATE run SET unfinished = NULL WHERE unfinished IS NOT NULL")
