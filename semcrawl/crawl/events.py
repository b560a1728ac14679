"""Lets the crawl's one thread hand slow work to others, and hear back."""

import queue
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from semcrawl.threads import ThreadPool
from semcrawl.web.transport import FetchError

Answer = TypeVar("Answer")


class Errands:
    def __init__(self) -> None:
        self._events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._threads = ThreadPool()

    def start(
        self, errand: Callable[[], Answer], then: Callable[[Answer | FetchError], None]
    ) -> None:
        """Run `errand` on another thread, and `then` within a later `handle`."""
        deliver = self.relay_to(then)
        future = self._threads.submit(errand)
        future.add_done_callback(lambda done: deliver(done.exception() or done.result()))

    def relay_to(
        self, then: Callable[[Answer | FetchError], None]
    ) -> Callable[[Answer | BaseException], None]:
        """For any thread to call. An error that isn't a FetchError is raised by `handle`."""

        def finish(answer: Answer | BaseException) -> None:
            if isinstance(answer, BaseException) and not isinstance(answer, FetchError):
                raise answer
            then(answer)

        return lambda answer: self.post(partial(finish, answer))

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
        self._threads.close()
