"""The crawl loop. One thread owns the frontier and the store; others fetch and analyse."""

import math
import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from semcrawl.crawl.fetcher import RobotsFile
from semcrawl.crawl.outcomes import Outcomes, Visit
from semcrawl.crawl.pool import AnalysisPool, Result
from semcrawl.crawl.queues import REVISIT
from semcrawl.crawl.report import Stop
from semcrawl.crawl.store import read_response
from semcrawl.errors import SemcrawlError
from semcrawl.records import Page, Reason, Response
from semcrawl.settings import Settings
from semcrawl.web.robots import RobotsRules
from semcrawl.web.transport import FetchError
from semcrawl.web.urls import origin_of

if TYPE_CHECKING:
    from semcrawl.web.render import Renderer

MOST_IN_FLIGHT = 32

# Each page that is fetched but not yet learned from costs harvest, so keep just enough at hand.
_BACKLOG_PER_WORKER = 2
_COMMIT_EVERY = 0.5  # seconds
_SAVE_MODEL_EVERY = 10
_LONGEST_NAP = 0.1
_GRACE = 0.7  # for pages in flight, once the crawl is to stop

Answer = TypeVar("Answer")


class Crawler:
    def __init__(
        self,
        settings: Settings,
        outcomes: Outcomes,
        pool: AnalysisPool,
        renderer: "Renderer | None",
        *,
        only_revisits: bool = False,
    ) -> None:
        self.settings, self.outcomes, self.pool, self.renderer = settings, outcomes, pool, renderer
        self.store, self.frontier = outcomes.store, outcomes.frontier
        self.fetcher, self.health, self.queues = (
            outcomes.fetcher,
            outcomes.health,
            self.frontier.queues,
        )
        self.interrupted = False
        self._budget = math.inf if only_revisits else settings.max_pages
        self._least_priority = REVISIT / 2 if only_revisits else -math.inf
        self._deadline = time.monotonic() + (
            math.inf if settings.time_limit is None else settings.time_limit
        )
        self._events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._errands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._fetching = self._analysing = self._threads = 0
        self._committed_at = self._model_saved_at = time.monotonic()

    def run(self, on_commit: Callable[[], None]) -> Stop:
        try:
            while not (stop := self._reason_to_stop()):
                self._start_what_is_ready()
                self._handle_events()
                if time.monotonic() - self._committed_at > _COMMIT_EVERY:
                    self._commit()
                    on_commit()
            give_up = time.monotonic() + _GRACE
            while self.queues.taken and time.monotonic() < give_up:
                self._handle_events()
            self._commit(with_model=True)
            return stop
        finally:
            for _ in range(self._threads):
                self._errands.put(None)

    def _reason_to_stop(self) -> Stop | None:
        if self.interrupted:
            return Stop.INTERRUPTED
        if self.outcomes.spent >= self._budget:
            return Stop.BUDGET
        if time.monotonic() >= self._deadline:
            return Stop.TIME_LIMIT
        if self.queues.taken:
            return None
        hosts = list(self.queues.waiting_hosts(self._least_priority))
        if not hosts:
            return Stop.NO_LINKS
        return None if any(map(self.health.is_worth_waiting_for, hosts)) else Stop.HOSTS_UNAVAILABLE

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
            self._events.put(lambda: None)  # come straight back

    def _has_room(self) -> bool:
        in_flight = len(self.queues.taken)
        return (
            self.outcomes.spent + in_flight < self._budget
            and in_flight < max(MOST_IN_FLIGHT, 2 * _BACKLOG_PER_WORKER * self.pool.size)
            and self._analysing < _BACKLOG_PER_WORKER * self.pool.size
        )

    def _start(self, visit: Visit) -> None:
        lead, origin = visit.lead, origin_of(visit.lead.url)
        if reason := self.frontier.scope.refusal(lead):
            self.outcomes.refused(visit, reason)
        elif not visit.held and lead.via is not None and self.frontier.families.is_spent(lead):
            self.outcomes.refused(visit, Reason.TRAP)
        elif error := self.outcomes.bad_origins.get(origin):
            self.outcomes.refused(visit, error.reason, error.detail)
        elif (rules := self._known_rules(origin)) and not rules.allows(lead.url):
            self.outcomes.refused(visit, Reason.ROBOTS)
        elif self.fetcher.politeness.claim(visit.host):
            self.queues.take(lead.id, visit.host)
            if rules:
                get = partial(self.fetcher.get, lead.url, _conditions(visit.held))
                self._in_background(get, partial(self._fetched, visit))
            else:
                self._in_background(
                    partial(self.fetcher.read_robots, origin), partial(self._robots_read, visit)
                )

    def _known_rules(self, origin: str) -> RobotsRules | None:
        if self.fetcher.rules(origin) is None and (stored := self.store.robots(origin)):
            self.fetcher.remember(RobotsFile(*stored))
        return self.fetcher.rules(origin)

    def _robots_read(self, visit: Visit, answer: RobotsRules | FetchError) -> None:
        self._save_robots()
        self.queues.put_back(visit.lead.id, visit.host)
        self.queues.wake(visit.host)
        if isinstance(answer, FetchError):
            self.outcomes.robots_failed(visit, answer)
        else:
            self.health.answered(visit.host)

    def _fetched(self, visit: Visit, answer: Response | FetchError) -> None:
        self.queues.wake(visit.host)
        if isinstance(answer, FetchError):
            self.outcomes.no_answer(visit, answer)
        elif self.outcomes.answered(visit, answer):
            self._analyse(visit, answer)

    def _analyse(self, visit: Visit, response: Response) -> None:
        self._analysing += 1
        self.pool.submit(
            response,
            lambda result: self._events.put(partial(self._analysed, visit, response, result)),
        )

    def _analysed(self, visit: Visit, response: Response, result: Result) -> None:
        self._analysing -= 1
        if isinstance(result, SemcrawlError):
            self._commit(with_model=True)
            raise result
        if isinstance(result, str):
            self.outcomes.failed(visit, Reason.WORKER_FAILED, result, response)
        elif (
            self.renderer
            and result.flaw in (Reason.NEEDS_JAVASCRIPT, Reason.EMPTY)
            and not (
                visit.is_rendered
                or result.document.redirect
                or "html" not in result.document.media_type
            )
        ):
            fetch = partial(self.fetcher.get_resource, for_page=response.url)
            self._in_background(
                partial(self.renderer.render, response, fetch),
                partial(self._rendered, visit._replace(is_rendered=True), response, result),
            )
        else:
            self.outcomes.analysed(visit, response, result)

    def _rendered(
        self, visit: Visit, plain: Response, page: Page, answer: Response | FetchError
    ) -> None:
        if isinstance(answer, FetchError):
            self.outcomes.analysed(visit, plain, page)
        else:
            self._analyse(visit, answer)

    def _in_background(
        self, errand: Callable[[], Answer], then: Callable[[Answer | FetchError], None]
    ) -> None:
        """Run `errand` on a fetching thread, and `then` on this one."""

        def finish(answer: Answer | BaseException) -> None:
            self._fetching -= 1
            if isinstance(answer, BaseException) and not isinstance(answer, FetchError):
                raise answer
            then(answer)

        def run() -> None:
            try:
                self._events.put(partial(finish, errand()))
            except BaseException as error:
                self._events.put(partial(finish, error))

        self._fetching += 1
        if self._fetching > self._threads:
            self._threads += 1
            # Not an executor's threads: Python waits for those at exit, however slow the host.
            threading.Thread(target=self._run_errands, daemon=True).start()
        self._errands.put(run)

    def _run_errands(self) -> None:
        while errand := self._errands.get():
            errand()

    def _handle_events(self) -> None:
        try:
            event = self._events.get(timeout=min(_LONGEST_NAP, self.queues.next_waking()))
        except queue.Empty:
            return
        event()

    def _save_robots(self) -> None:
        while self.fetcher.unsaved_robots:
            self.store.save_robots(*self.fetcher.unsaved_robots.popleft())

    def _commit(self, *, with_model: bool = False) -> None:
        now = self._committed_at = time.monotonic()
        if with_model or now - self._model_saved_at > _SAVE_MODEL_EVERY:
            self._model_saved_at = now
            self.store.save_meta("strategy", {self.settings.strategy: self.frontier.scorer.state()})
        self._save_robots()
        self.store.db.commit()


def _conditions(held: Response | None) -> tuple[tuple[str, str], ...]:
    if held is None:
        return ()
    validators = (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
    return tuple((ask, held.header(given)) for ask, given in validators if held.header(given))
