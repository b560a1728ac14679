"""The standing watch: looking for new pages, and revisiting those that are due."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from typing import TYPE_CHECKING

from semcrawl.api.crawling import Display, Rescored, has_web_urls, watched_by
from semcrawl.api.demo import serving_for
from semcrawl.api.jobs import CrawlJob
from semcrawl.errors import InputError, SemcrawlError
from semcrawl.settings import DEFAULT_UPDATE_BUDGET
from semcrawl.storage.folder import CrawlFolder
from semcrawl.threads import ThreadPool

if TYPE_CHECKING:
    from semcrawl.crawl.update.updater import UpdateSummary
    from semcrawl.web.transport import Transport

log = logging.getLogger(__name__)


def update(
    folder: CrawlFolder,
    display: Display,
    *,
    max_requests: int = DEFAULT_UPDATE_BUDGET,
    time_limit: float | None = None,
    transport: "Transport | None" = None,
    on_rescored: Callable[[Rescored], None] | None = None,
) -> "UpdateSummary":
    """Neither limit is stored. With no `time_limit`, the crawl's own holds."""
    from semcrawl.crawl.session import open_session

    if not isinstance(max_requests, int) or max_requests < 1:
        raise InputError(f"--max-requests must be a whole number, 1 or more, not {max_requests!r}.")
    if time_limit is not None and not 0 <= time_limit < math.inf:
        raise InputError(f"--time-limit must be 0 or more seconds, not {time_limit!r}.")
    with open_session(folder, {}, transport, will_fetch=has_web_urls(folder)) as session:
        if session.rescored and on_rescored:
            on_rescored(session.rescored)
        with display(session.analysis.topic.title, None) as watch:
            return session.update(max_requests, time_limit, watch)


class BackgroundUpdate:
    """One at a time, for the web page."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder, self._threads, self._lock = folder, ThreadPool(1), threading.Lock()
        self._work: Future[str] | None = None

    @property
    def is_running(self) -> bool:
        return self._work is not None and not self._work.done()

    @property
    def outcome(self) -> str:
        """Of the last one, in words."""
        return self._work.result() if self._work and self._work.done() else ""

    def start(self) -> None:
        with self._lock:
            if not self.is_running:
                self._work = self._threads.submit(self._update)

    def _update(self) -> str:
        try:
            is_example = CrawlJob(self._folder).is_on_example_site()
            with serving_for(self._folder, next_week=True) if is_example else nullcontext():
                done = update(self._folder, watched_by(None))
            return f"Updated at {time.strftime('%Y-%m-%d %H:%M')}. {done}"
        except Exception as error:  # the page says what failed
            if not isinstance(error, SemcrawlError | OSError):
                log.exception("The update failed: %r", error)
            return f"The update failed. {error}"
