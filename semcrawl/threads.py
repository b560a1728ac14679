"""The one thread pool, for work that waits on the network or a disk."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class ThreadPool:
    """As many threads as there is work for at once, up to `max_threads`; then work waits its turn.

    Not the standard library's: Python waits for its threads at exit, however slow the host.
    """

    def __init__(self, max_threads: int | None = None) -> None:
        self._waiting: queue.SimpleQueue[tuple[Any, ...] | None] = queue.SimpleQueue()
        self._idle = threading.Semaphore(0)
        self._lock, self._count, self._max_threads = threading.Lock(), 0, max_threads

    def submit(self, work: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        future: Future[Answer] = Future()
        with self._lock:
            if not self._idle.acquire(blocking=False) and self._count != self._max_threads:
                self._count += 1
                threading.Thread(target=self._serve, daemon=True).start()
            self._waiting.put((future, work, arguments))
        return future

    def close(self) -> None:
        """Doesn't wait: each thread ends when the work does. No more may be submitted."""
        for _ in range(self._count):
            self._waiting.put(None)

    def _serve(self) -> None:
        while job := self._waiting.get():
            self._run(*job)
            del job  # or an idle thread would keep its last page in memory

    def _run(self, future: Future[Any], work: Callable[..., Any], arguments: Any) -> None:
        if not future.set_running_or_notify_cancel():
            self._idle.release()
            return
        settle: Callable[[Any], None]
        try:
            settle, outcome = future.set_result, work(*arguments)
        except BaseException as error:
            settle, outcome = future.set_exception, error
        self._idle.release()  # first, so that work which the outcome leads to finds this thread
        settle(outcome)
