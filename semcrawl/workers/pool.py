"""The worker processes that analyse pages, each tended by a thread."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from semcrawl.errors import AnalysisError, CrawlError, SemcrawlError
from semcrawl.records import Page, Response

if TYPE_CHECKING:
    from semcrawl.topic.topic import Topic

MAX_ANALYSIS_SECONDS = 120.0  # seconds for one page
MAX_DEFAULT_WORKERS = 6
WORKER_DIED = "the worker died"

# A page; or why this page failed; or why no page can be analysed.
Result = Page | str | SemcrawlError
_Job = tuple[Response, Callable[[Result], None]]
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_TICK = 0.25


class TopicSource(Protocol):
    """What a worker process is sent."""

    def load(self) -> "Topic": ...


def start_module(name: str) -> "subprocess.Popen[bytes]":
    """A fresh interpreter that runs one of our modules, and talks through its input and output."""
    environment = os.environ | dict.fromkeys(_ONE_THREAD, "1")
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )


def settle(future: Future[Page], result: Result) -> None:
    if isinstance(result, Page):
        future.set_result(result)
    else:
        future.set_exception(AnalysisError(result) if isinstance(result, str) else result)


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(MAX_DEFAULT_WORKERS, cores or 1)


class WorkerPool:
    """Workers are fresh interpreters on every system, as with multiprocessing's `spawn`.

    Unlike that, they don't import the user's script, so it needs no `__main__` guard.
    """

    def __init__(self, topic: TopicSource, size: int, log: Path | None = None) -> None:
        self.size = size
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._workers = [_Worker(topic, self._closed) for _ in range(size)]
        self._threads = [
            threading.Thread(target=self._tend, args=(worker,), daemon=True)
            for worker in self._workers
        ]
        for thread in [*self._threads, threading.Thread(target=self._watch, daemon=True)]:
            thread.start()

    def submit(self, response: Response) -> Future[Page]:
        future: Future[Page] = Future()
        self.send(response, partial(settle, future))
        return future

    def send(self, response: Response, deliver: Callable[[Result], None]) -> None:
        """`deliver` is called once, from another thread."""
        self._jobs.put((response, deliver))

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            self._jobs.put(None)
            worker.kill()
        for thread in self._threads:
            thread.join(1)

    def _tend(self, worker: "_Worker") -> None:
        worker.start()
        while (job := self._jobs.get()) and not self._closed.is_set():
            job[1](worker.analyse(job[0]))
        worker.stop()

    def _watch(self) -> None:
        while not self._closed.wait(_TICK):
            for worker in self._workers:
                worker.tick()


class _Worker:
    def __init__(self, topic: TopicSource, closed: threading.Event) -> None:
        self._topic, self._closed = topic, closed
        self._process: subprocess.Popen[bytes] | None = None
        self._problem: SemcrawlError | None = None
        self._is_busy, self._ticks = False, 0

    def start(self) -> None:
        self.stop()
        try:
            self._process = start_module("semcrawl.workers.process")
            problem = self._ask(self._topic)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            problem = str(error) or "it ended at once"
        self._problem = CrawlError(f"A worker could not start: {problem}") if problem else None

    def analyse(self, response: Response) -> Result:
        if not self._closed.is_set() and (
            self._process is None or self._process.poll() is not None
        ):
            self.start()
        if self._problem:
            return self._problem
        self._ticks, self._is_busy = 0, True
        try:
            result: Result = self._ask(response)
            return result
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            has_hung = self._ticks * _TICK >= MAX_ANALYSIS_SECONDS
            return f"not analysed in {MAX_ANALYSIS_SECONDS:g} s" if has_hung else WORKER_DIED
        finally:
            self._is_busy = False

    def tick(self) -> None:
        """Counts ticks and not the clock, which runs on while a laptop sleeps."""
        self._ticks += 1
        if self._is_busy and self._ticks * _TICK >= MAX_ANALYSIS_SECONDS:
            self.kill()

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with contextlib.suppress(OSError), process:
                pass

    def _ask(self, question: object) -> Any:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise EOFError
        process.stdin.write(pickle.dumps(question))
        process.stdin.flush()
        return pickle.load(process.stdout)
