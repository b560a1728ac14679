"""Analyses each page once, however many strategies fetch it."""

import hashlib
import pickle
import sqlite3
import threading
from concurrent.futures import Future
from pathlib import Path

from semcrawl.records import Page, Response
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers.interface import Workers
from semcrawl.workers.pool import WorkerPool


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
        self._pool: WorkerPool | None = None

    def for_topic(self, topic: CompiledTopic, workers: int, log: Path | None = None) -> Workers:
        if self._topic and self._topic.key != topic.key:
            self._close_pool()
        self._topic = topic
        return self

    def submit(self, response: Response) -> Future[Page]:
        assert self._topic
        key = self.key(self._topic, response)
        with self._lock:
            row = self._db.execute("SELECT page FROM analysis WHERE key = ?", (key,)).fetchone()
        if row:
            known: Future[Page] = Future()
            known.set_result(pickle.loads(row[0]))
            return known

        def keep(done: Future[Page]) -> None:
            with self._lock:
                if not done.exception() and not self._has_ended:
                    row = key, pickle.dumps(done.result())
                    self._db.execute("REPLACE INTO analysis VALUES (?, ?)", row)

        self._pool = self._pool or WorkerPool(self._topic, self.size)
        future = self._pool.submit(response)
        future.add_done_callback(keep)
        return future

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
