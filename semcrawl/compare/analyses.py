"""Analyses each page once, however many strategies fetch it."""

import hashlib
import threading
from concurrent.futures import Future
from pathlib import Path

from semcrawl.records import Page, Response
from semcrawl.storage.comparison import AnalysisCache
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers.interface import Workers
from semcrawl.workers.pool import WorkerPool


class SharedAnalyses:
    size = 1

    def __init__(self, path: Path) -> None:
        self._kept = AnalysisCache(path)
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
            page = self._kept.get(key)
        if page:
            known: Future[Page] = Future()
            known.set_result(page)
            return known

        def keep(done: Future[Page]) -> None:
            with self._lock:
                if not done.exception() and not self._has_ended:
                    self._kept.put(key, done.result())

        self._pool = self._pool or WorkerPool(self._topic, self.size)
        future = self._pool.submit(response)
        future.add_done_callback(keep)
        return future

    def key(self, topic: CompiledTopic, response: Response) -> bytes:
        asked = f"{topic.key} {response.url} {response.is_wanted} {response.languages} "
        return hashlib.sha256(asked.encode() + response.body).digest()

    def close(self) -> None:
        """Each crawl closes its workers, but the next one needs these."""

    def end(self) -> None:
        self._close_pool()
        with self._lock:
            self._has_ended = True
            self._kept.close()

    def _close_pool(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None
