"""Lets the crawl's one thread hand slow work to others, and hear back."""

import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from semcrawl.web.transport import FetchError

Answer = TypeVar("Answer")


class Errands:
    """Not an executor: Python waits for an executor's threads at exit, however slow the host."""

    def __init__(self) -> None:
        self._events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._waiting: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._running = self._threads = 0

    def start(
        self, errand: Callable[[], Answer], then: Callable[[Answer | FetchError], None]
    ) -> None:
        """Run `errand` on another thread, and `then` within a later `handle`."""

        def finish(answer: Answer | BaseException) -> None:
            self._running -= 1
            if isinstance(answer, BaseException) and not isinstance(answer, FetchError):
                raise answer
            then(answer)

        def run() -> None:
            try:
                self.post(partial(finish, errand()))
            except BaseException as error:
                self.post(partial(finish, error))

        self._running += 1
        if self._running > self._threads:
            self._threads += 1
            threading.Thread(target=self._serve, daemon=True).start()
        self._waiting.put(run)

    def post(self, event: Callable[[], None]) -> None:
        """From any thread."""
        self._events.put(event)

    def handle(self, patience: float, longest: float) -> None:
        """Wait for an event, and go on for at most `longest` seconds while more are at hand."""
        try:
            event = self._events.get(timeout=patience)
        except queue.Empty:
            return
        give_up = time.monotonic() + longest
        event()
        while not self._events.empty() and time.monotonic() < give_up:
            self._events.get()()

    def close(self) -> None:
        for _ in range(self._threads):
            self._waiting.put(None)

    def _serve(self) -> None:
        while errand := self._waiting.get():
            errand()
