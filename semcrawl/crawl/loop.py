"""The crawl loop. One thread owns the frontier and the store; others fetch and analyse."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from semcrawl.crawl.analysts import Analysts
from semcrawl.crawl.errands import Errands
from semcrawl.crawl.fetcher import RobotsFile
from semcrawl.crawl.outcomes import Outcomes, Visit
from semcrawl.crawl.pool import Result
from semcrawl.crawl.queues import REVISIT
from semcrawl.crawl.report import Stop
from semcrawl.crawl.store import read_meta, read_response
from semcrawl.records import Page, Reason, Response
from semcrawl.settings import Settings
from semcrawl.web.robots import RobotsRules
from semcrawl.web.transport import FetchError

if TYPE_CHECKING:
    from semcrawl.web.render import Renderer

MOST_IN_FLIGHT = 32

# Each page that is fetched but not yet learned from costs harvest, so keep just enough at hand.
_BACKLOG_PER_WORKER = 2
_LEAD_PER_PAGE = 0.02
_LONGEST_HOLD = 3.0  # seconds; a page that takes longer than this may have hung
_COMMIT_EVERY = 0.5  # seconds
_SAVE_MODEL_EVERY = 10
_LONGEST_NAP = 0.1
_GRACE = 0.7  # for pages in flight, once the crawl is to stop


class Crawler:
    def __init__(
        self,
        settings: Settings,
        outcomes: Outcomes,
        pool: Analysts,
        renderer: "Renderer | None",
        *,
        only_revisits: bool = False,
        in_flight: int | None = None,
    ) -> None:
        """`in_flight` fixes how many pages may be under way. With 1, a crawl is repeatable."""
        self._fixed_in_flight = in_flight
        self.settings, self.outcomes, self.pool, self.renderer = settings, outcomes, pool, renderer
        self.store, self.frontier = outcomes.store, outcomes.frontier
        self.fetcher, self.queues = outcomes.fetcher, self.frontier.queues
        self._is_interrupted = False
        self._budget = math.inf if only_revisits else settings.max_pages
        self._least_priority = REVISIT / 2 if only_revisits else -math.inf
        self._deadline = time.monotonic() + (
            math.inf if settings.time_limit is None else settings.time_limit
        )
        self._errands = Errands()
        self._submitted = 0
        self._analysing: dict[int, tuple[int, float]] = {}  # URL id to its turn and time
        self._has_asked = False  # since the last commit
        self._earlier_run: float = read_meta(self.store.db, "active") or 0
        self._committed_at = self._model_saved_at = time.monotonic()

    def run(self, on_commit: Callable[[], None]) -> Stop:
        try:
            while not (stop := self._reason_to_stop()):
                self._start_what_is_ready()
                self._handle_event()
                if time.monotonic() - self._committed_at > _COMMIT_EVERY:
                    self._commit()
                    on_commit()
            give_up = time.monotonic() + _GRACE
            while self.queues.taken and time.monotonic() < give_up:
                self._handle_event()
            self._commit(with_model=True)
            return stop
        finally:
            self._errands.close()

    def interrupt(self) -> None:
        self._is_interrupted = True

    def _reason_to_stop(self) -> Stop | None:
        if self._is_interrupted:
            return Stop.INTERRUPTED
        if self.outcomes.spent >= self._budget:
            return Stop.BUDGET
        if time.monotonic() >= self._deadline:
            return Stop.TIME_LIMIT
        if self.queues.taken:
            return None
        origins = list(self.queues.waiting_origins(self._least_priority))
        if any(map(self.outcomes.health.is_worth_waiting_for, origins)):
            return None
        return Stop.HOSTS_UNAVAILABLE if origins else Stop.NO_LINKS

    def _start_what_is_ready(self) -> None:
        began = time.monotonic()
        while self._has_room() and time.monotonic() - began < _LONGEST_NAP:
            chosen = self.frontier.next_lead(self._least_priority)
            if chosen is None:
                return
            lead, is_refresh = chosen[0], chosen[1] >= REVISIT
            is_held = is_refresh and self.store.text(lead.id) is not None
            self._start(
                Visit(lead, is_refresh, read_response(self.store.db, lead.id) if is_held else None)
            )
        if self._has_room():
            self._errands.post(lambda: None)  # come straight back

    def _has_room(self) -> bool:
        in_flight = len(self.queues.taken)
        if self.outcomes.spent + in_flight >= self._budget:
            return False
        if self._fixed_in_flight:
            return in_flight < self._fixed_in_flight
        return (
            in_flight < max(MOST_IN_FLIGHT, 2 * _BACKLOG_PER_WORKER * self.pool.size)
            and not self._is_analysis_behind()
        )

    def _is_analysis_behind(self) -> bool:
        """Relevant pages take the longest, and quick irrelevant ones mustn't race far past them.

        The longer the crawl, the less a few such pages matter and the more an idle worker does.
        """
        backlog = _BACKLOG_PER_WORKER * self.pool.size
        recently = time.monotonic() - _LONGEST_HOLD
        turns = (turn for turn, began in self._analysing.values() if began > recently)
        lead = self._submitted - next(turns, self._submitted)
        most_lead = backlog + self.outcomes.spent * _LEAD_PER_PAGE
        return len(self._analysing) >= backlog or lead >= most_lead

    def _start(self, visit: Visit) -> None:
        lead, origin = visit.lead, visit.origin
        if reason := self._refusal(visit):
            self.outcomes.refused(visit, reason)
        elif error := self.outcomes.bad_origins.get(origin):
            self.outcomes.refused(visit, error.reason, error.detail)
        elif (rules := self._known_rules(origin)) and not rules.allows(lead.url):
            self.outcomes.refused(visit, Reason.ROBOTS)
        elif self.fetcher.politeness.claim(origin):
            self.queues.take(lead.id, origin)
            if rules:
                get = partial(self.fetcher.get, lead.url, _conditions(visit.held))
                self._errands.start(get, partial(self._fetched, visit))
            else:
                read = partial(self.fetcher.read_robots, origin)
                self._errands.start(read, partial(self._robots_read, visit))

    def _refusal(self, visit: Visit) -> Reason | None:
        lead = visit.lead
        if visit.is_refresh:  # it has been reached once, so how far away it is doesn't matter
            return self.frontier.scope.refusal(lead._replace(depth=0, distance=0))
        if reason := self.frontier.scope.refusal(lead):
            return reason
        is_trap = lead.via is not None and self.frontier.families.is_spent(lead)
        return Reason.TRAP if is_trap else None

    def _known_rules(self, origin: str) -> RobotsRules | None:
        if self.fetcher.rules(origin) is None and (stored := self.store.robots(origin)):
            self.fetcher.remember(RobotsFile(*stored))
            self.fetcher.politeness.was_asked(origin, time.time() - self._earlier_run)
        return self.fetcher.rules(origin)

    def _robots_read(self, visit: Visit, answer: RobotsRules | FetchError) -> None:
        self._has_asked = True
        self._save_robots()
        self.queues.put_back(visit.lead.id, visit.origin)
        self.queues.wake(visit.origin)
        self.outcomes.robots_read(visit, answer if isinstance(answer, FetchError) else None)

    def _fetched(self, visit: Visit, answer: Response | FetchError) -> None:
        self._has_asked = True
        self.queues.wake(visit.origin)
        if isinstance(answer, FetchError):
            self.outcomes.no_answer(visit, answer)
        elif self.outcomes.answered(visit, answer):
            self._analyse(visit, answer)

    def _analyse(self, visit: Visit, response: Response) -> None:
        self._analysing[visit.lead.id] = self._submitted, time.monotonic()
        self._submitted += 1
        self.pool.submit(
            response,
            lambda result: self._errands.post(partial(self._analysed, visit, response, result)),
        )

    def _analysed(self, visit: Visit, response: Response, result: Result) -> None:
        del self._analysing[visit.lead.id]
        if isinstance(result, Page):
            if self.renderer and not visit.is_rendered and _wants_rendering(result):
                fetch = partial(self.fetcher.get_resource, for_page=response.url)
                self._errands.start(
                    partial(self.renderer.render, response, fetch),
                    partial(self._rendered, visit._replace(is_rendered=True), response, result),
                )
            else:
                self.outcomes.analysed(visit, response, result)
        elif self._is_interrupted:  # the signal may have ended a worker that was still starting
            self.queues.put_back(visit.lead.id, visit.origin)
        elif isinstance(result, str):
            self.outcomes.failed(visit, Reason.WORKER_FAILED, result, response)
        else:
            self._commit(with_model=True)
            raise result

    def _rendered(
        self, visit: Visit, plain: Response, page: Page, answer: Response | FetchError
    ) -> None:
        if not isinstance(answer, FetchError):
            self._analyse(visit, answer)
        elif self._is_interrupted:  # the signal has reached the browser too
            self.queues.put_back(visit.lead.id, visit.origin)
        else:
            self.outcomes.analysed(visit, plain, page)

    def _handle_event(self) -> None:
        self._errands.handle_one(min(_LONGEST_NAP, self.queues.next_waking()))

    def _save_robots(self) -> None:
        while self.fetcher.unsaved_robots:
            self.store.save_robots(*self.fetcher.unsaved_robots.popleft())

    def _commit(self, *, with_model: bool = False) -> None:
        now = self._committed_at = time.monotonic()
        if with_model or now - self._model_saved_at > _SAVE_MODEL_EVERY:
            self._model_saved_at = now
            self.store.save_meta("strategy", {self.settings.strategy: self.frontier.scorer.state()})
        if self._has_asked or self.queues.taken:
            self.store.save_meta("active", time.time())
            self._has_asked = False
        self._save_robots()
        self.store.db.commit()


def _wants_rendering(page: Page) -> bool:
    is_empty = page.flaw in (Reason.NEEDS_JAVASCRIPT, Reason.EMPTY)
    return is_empty and "html" in page.document.media_type and not page.document.redirect


def _conditions(held: Response | None) -> tuple[tuple[str, str], ...]:
    if held is None:
        return ()
    validators = (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
    return tuple((ask, held.header(given)) for ask, given in validators if held.header(given))
