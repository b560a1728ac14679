"""How many pages may be under way. Each that is chosen before the last is judged costs harvest."""

import time
from collections.abc import Mapping
from itertools import takewhile

from semcrawl.workers.interface import Workers

FIRST_IN_FLIGHT = 8
MAX_IN_FLIGHT = 1024
MAX_REQUESTS = 256  # each takes a thread and a socket

_MIN_REQUESTS = 32
_SLOW_ANSWER = 1.0  # seconds
_IN_FLIGHT_PER_PAGE = 0.1
_CAUTIOUS_FIRST_IN_FLIGHT, _CAUTIOUS_IN_FLIGHT_PER_PAGE = 3, 0.01
_BACKLOG_PER_WORKER = 2
_LEAD_PER_PAGE = 0.02
_FIRST_LEAD_PER_PAGE = 1 / 8
_MAX_HOLD = 3.0  # seconds; a page that takes longer than this may have hung
_MAX_EARLY_HOLD = 12.0  # a worker loads its models for its first pages
_EARLY_PAGES = 100


class ConcurrencyLimit:
    """Grows with the pages fetched, not with the workers: see docs/development/scale.md."""

    def __init__(self, workers: Workers, fixed: int | None, is_cautious: bool = False) -> None:
        self._workers, self._fixed = workers, fixed
        self._first = _CAUTIOUS_FIRST_IN_FLIGHT if is_cautious else FIRST_IN_FLIGHT
        self._per_page = _CAUTIOUS_IN_FLIGHT_PER_PAGE if is_cautious else _IN_FLIGHT_PER_PAGE
        self._submitted = 0
        self.exempt: set[int] = set()  # requests that are no choice: for seeds and robots.txt
        self.has_chosen = False  # whether any other request has been made
        self._requests = _MIN_REQUESTS  # as many as it takes to keep the workers busy
        self._analysing: dict[int, tuple[int, float]] = {}  # URL id to its turn and time

    @property
    def analysing(self) -> int:
        return len(self._analysing)

    def are_workers_busy(self, spent: int) -> bool:
        return self.analysing >= max(1, self._workers.size) or self._is_analysis_behind(spent)

    def analysis_began(self, url_id: int) -> None:
        if len(self._analysing) < self._workers.size:
            self._requests = min(MAX_REQUESTS, self._requests + 1)
        elif len(self._analysing) >= _BACKLOG_PER_WORKER * self._workers.size:
            self._requests = max(_MIN_REQUESTS, self._requests - 1)
        self._analysing[url_id] = self._submitted, time.monotonic()
        self._submitted += 1

    def analysis_ended(self, url_id: int) -> None:
        del self._analysing[url_id]

    def room(self, spent: int, taken: Mapping[int, float]) -> int:
        """How many more may be started, given the budget spent and when those in flight began."""
        if self._fixed:
            return self._fixed - len(taken)
        if self._is_analysis_behind(spent):
            return 0
        most = max(self._first, int(spent * self._per_page))
        most += len(self.exempt)
        if most < MAX_REQUESTS:
            most += self._slow_requests(taken)
        return min(most, MAX_IN_FLIGHT, self._requests + len(self._analysing)) - len(taken)

    def _slow_requests(self, taken: Mapping[int, float]) -> int:
        """These don't count, or a few silent hosts would halt a young crawl."""
        recently = time.monotonic() - _SLOW_ANSWER
        old = takewhile(lambda url_id: taken[url_id] < recently, taken)
        return sum(url_id not in self._analysing and url_id not in self.exempt for url_id in old)

    def _is_analysis_behind(self, spent: int) -> bool:
        """Relevant pages take the longest, and quick irrelevant ones mustn't race far past them.

        The longer the crawl, the less a few such pages matter and the more an idle worker does.
        The first choices go one at a time: each page is likely to show better links than any known.
        """
        backlog = _BACKLOG_PER_WORKER * max(1, self._workers.size)
        if len(self._analysing) >= backlog:
            return True
        hold = _MAX_EARLY_HOLD if self._submitted < _EARLY_PAGES else _MAX_HOLD
        recently = time.monotonic() - hold
        turns = (turn for turn, began in self._analysing.values() if began > recently)
        lead = self._submitted - next(turns, self._submitted)
        if self.has_chosen and spent < _EARLY_PAGES and lead > spent * _FIRST_LEAD_PER_PAGE:
            return True
        return lead >= backlog + spent * _LEAD_PER_PAGE
