"""Analyses each page once, however many strategies fetch it."""

import hashlib
import pickle
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path

from semcrawl.records import Page, Response
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers.interface import Analysts
from semcrawl.workers.pool import AnalysisPool, Result


class SharedAnalyses:
    """`path` holds pickles, so it belongs in a temporary folder and not beside the results."""

    size = 1

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=60, check_same_thread=False, isolation_level=None)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; "
            "CREATE TABLE IF NOT EXISTS analysis (key BLOB PRIMARY KEY, page BLOB)"
        )
        self._lock, self._has_ended = threading.Lock(), False
        self._topic: CompiledTopic | None = None
        self._pool: AnalysisPool | None = None

    def for_topic(self, topic: CompiledTopic, workers: int) -> Analysts:
        if self._topic and self._topic.key != topic.key:
            self._close_pool()
        self._topic = topic
        return self

    def submit(self, response: Response, deliver: Callable[[Result], None]) -> None:
        assert self._topic
        key = self.key(self._topic, response)
        with self._lock:
            row = self._db.execute("SELECT page FROM analysis WHERE key = ?", (key,)).fetchone()
        if row:
            deliver(pickle.loads(row[0]))
            return

        def keep(result: Result) -> None:
            with self._lock:
                if isinstance(result, Page) and not self._has_ended:
                    row = key, pickle.dumps(result)
                    self._db.execute("REPLACE INTO analysis VALUES (?, ?)", row)
            deliver(result)

        self._pool = self._pool or AnalysisPool(self._topic, self.size)
        self._pool.submit(response, keep)

    def key(self, topic: CompiledTopic, response: Response) -> bytes:
        return hashlib.sha256(f"{topic.key} {response.url} ".encode() + response.body).digest()

    def close(self) -> None:
        """Each crawl closes its analysts, but the next one needs these."""

    def end(self) -> None:
        self._close_pool()
        with self._lock:
            self._has_ended = True
            self._db.close()

    def _close_pool(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None
