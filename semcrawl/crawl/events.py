"""The work that the loop has started elsewhere, and the queue on which it comes back."""

import queue
import time
from collections.abc import Iterator
from concurrent.futures import Future
from typing import NamedTuple

from semcrawl.crawl.visit import Visit
from semcrawl.records import Page, Response


class RobotsRead(NamedTuple):
    visit: Visit
    answer: Future[object]


class Fetched(NamedTuple):
    visit: Visit
    answer: Future[Response]


class Refetched(NamedTuple):
    """The answer holds any redirects, and then the last response."""

    visit: Visit
    answer: Future[list[Response]]


class Analysed(NamedTuple):
    visit: Visit
    response: Response
    answer: Future[Page]


class Rendered(NamedTuple):
    """`response` and `page` are what the URL gave without JavaScript."""

    visit: Visit
    response: Response
    page: Page
    answer: Future[Response]


Event = RobotsRead | Fetched | Refetched | Analysed | Rendered


class EventQueue:
    def __init__(self) -> None:
        self._finished: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self.waited = 0.0  # seconds, in the last `take`

    def expect(self, event: Event) -> None:
        """It joins the queue once its answer has come."""
        event.answer.add_done_callback(lambda _: self._finished.put(event))

    def take(self, wait: float, max_seconds: float) -> Iterator[Event]:
        """Wait for an event, and go on for at most `max_seconds` while more are at hand."""
        began = time.monotonic()
        try:
            first = self._finished.get(timeout=wait)
        except queue.Empty:
            return
        finally:
            self.waited = time.monotonic() - began
        give_up = time.monotonic() + max_seconds
        yield first
        while not self._finished.empty() and time.monotonic() < give_up:
            yield self._finished.get()
