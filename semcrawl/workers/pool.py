"""The worker processes that analyse pages on this machine."""

import os
import queue
import threading
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from semcrawl.child import Child, ChildEndedError, ChildError, with_traceback
from semcrawl.errors import AnalysisError, CrawlError, SemcrawlError
from semcrawl.records import Page, Response
from semcrawl.threads import ThreadPool
from semcrawl.workers.log import WorkerLog
from semcrawl.workers.process import TopicSource, start_analysing

MAX_ANALYSIS_SECONDS = 120.0  # for one page
MAX_DEFAULT_WORKERS = 6
WORKER_DIED = "the worker died"
NO_START = "A worker could not start: "

_TICK = 0.25


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def default_workers() -> int:
    return min(MAX_DEFAULT_WORKERS, usable_cores())


class WorkerPool:
    """A process has one page at a time, so a page that kills it or hangs takes no other along."""

    def __init__(self, topic: TopicSource, size: int, log: Path | None = None) -> None:
        self.size = size
        self._log, self._threads = WorkerLog(log), ThreadPool(size)
        self._start = partial(start_analysing, topic, MAX_ANALYSIS_SECONDS)
        self._lock, self._is_closed = threading.Lock(), False
        self._children: set[Child] = set()
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()
        try:
            for _ in range(size):
                self._idle.put(self._new_child())
        except BaseException:
            self.close()
            raise

    def submit(self, response: Response) -> Future[Page]:
        with self._lock:
            if not self._is_closed:
                return self._threads.submit(self._analyse, response)
        refused: Future[Page] = Future()
        refused.set_exception(_closed())
        return refused

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            children, self._children = self._children, set()
        self._threads.close()
        for child in children:
            child.process.kill()  # all first, so that they end side by side
        for child in children:
            child.close()

    def _analyse(self, response: Response) -> Page:
        child = self._idle.get()
        try:
            if child.process.poll() is not None:
                child = self._new_child(instead_of=child)
            return _ask(child, response)
        except SemcrawlError as error:
            if self._is_closed:
                raise _closed() from None
            self._log.add(response.url, error)
            raise
        finally:
            self._idle.put(child)

    def _new_child(self, instead_of: Child | None = None) -> Child:
        with self._lock:
            if self._is_closed:
                raise _closed()
            try:
                child = Child(self._start)
            except OSError as error:
                raise CrawlError(f"{NO_START}{error}") from error
            self._children = self._children - {instead_of} | {child}
        return child


def _ask(child: Child, response: Response) -> Page:
    if problem := child.started.exception():
        raise with_traceback(CrawlError(f"{NO_START}{problem}"), problem)
    answer: Future[Page] = child.submit(response)
    waited = 0.0  # in ticks, since the clock runs on while a laptop sleeps
    while waited < MAX_ANALYSIS_SECONDS and not wait([answer], _TICK).done:
        waited += _TICK
    if has_hung := not answer.done():
        child.close()
    try:
        return answer.result()
    except ChildError as error:
        cause = WORKER_DIED if isinstance(error, ChildEndedError) else str(error)
        cause = f"not analysed in {MAX_ANALYSIS_SECONDS:g} s" if has_hung else cause
        raise with_traceback(AnalysisError(cause), error) from None


def _closed() -> CrawlError:
    return CrawlError("The workers have been stopped.")
