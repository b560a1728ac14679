"""The crawl loop. One thread owns the frontier and the store; others fetch and analyse."""

import gc
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from semcrawl.crawl.events import Errands
from semcrawl.crawl.fetch.concurrency import Flight
from semcrawl.crawl.fetch.fetcher import Headers, RobotsFile
from semcrawl.crawl.frontier.queues import REVISIT
from semcrawl.crawl.outcomes import Outcomes, Visit
from semcrawl.crawl.status import Stop
from semcrawl.errors import AnalysisError
from semcrawl.records import Page, Reason, Response
from semcrawl.settings import Settings
from semcrawl.storage.commits import Committer
from semcrawl.storage.compression import Packer
from semcrawl.storage.store import read_meta, read_response
from semcrawl.web.robots import RobotsRules
from semcrawl.web.transport import FetchError
from semcrawl.workers.interface import Workers

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer

_REPORT_EVERY = 0.5  # seconds
_SAVE_MODEL_EVERY = 10
_MAX_NAP = 0.1
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # links are short-lived tuples, in no cycles
_GRACE = 0.7  # for pages in flight, once the crawl is to stop


class Crawler:
    def __init__(
        self,
        settings: Settings,
        outcomes: Outcomes,
        pool: Workers,
        renderer: "Renderer | None",
        *,
        only_revisits: bool = False,
        in_flight: int | None = None,
    ) -> None:
        """`in_flight` fixes how many pages may be under way. With 1, a crawl is repeatable."""
        self._flight = Flight(pool, in_flight)
        self.settings, self.outcomes, self.pool, self.renderer = settings, outcomes, pool, renderer
        self.store, self.frontier = outcomes.store, outcomes.frontier
        self.fetcher, self.queues = outcomes.fetcher, self.frontier.queues
        self.queues.keeps_order = in_flight == 1
        self._is_interrupted = False
        self._budget = math.inf if only_revisits else settings.max_pages
        self._least_priority = REVISIT / 2 if only_revisits else -math.inf
        self._deadline = time.monotonic() + (
            math.inf if settings.time_limit is None else settings.time_limit
        )
        self._errands, self._committer = Errands(), Committer(self.store.db)
        self._packer = Packer()
        self._fault: BaseException | None = None  # why no page can be analysed
        self._has_asked = False  # since the last commit
        self._earlier_run: float = read_meta(self.store.db, "active") or 0
        self._reported_at = self._model_saved_at = time.monotonic()

    def run(self, report: Callable[[], None]) -> Stop:
        thresholds = gc.get_threshold()
        gc.set_threshold(max(_OBJECTS_BETWEEN_COLLECTIONS, thresholds[0]))
        try:
            while not (stop := self._reason_to_stop()):
                self._handle_events(self._start_what_is_ready())
                if self._committer.is_due:
                    self._commit()
                if time.monotonic() - self._reported_at > _REPORT_EVERY:
                    self._reported_at = time.monotonic()
                    report()
            give_up = time.monotonic() + _GRACE
            while self.queues.taken and time.monotonic() < give_up:
                self._handle_events(_MAX_NAP)
            self._commit(with_model=True)
            return stop
        finally:
            self._errands.close()
            self._packer.close()
            gc.set_threshold(*thresholds)
            self._committer.close()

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
        waiting = partial(self.queues.waiting_origins, self._least_priority)
        if any(map(self.outcomes.health.is_worth_waiting_for, waiting())):
            return None
        return Stop.HOSTS_UNAVAILABLE if any(waiting()) else Stop.NO_LINKS

    def _start_what_is_ready(self) -> float:
        """Returns how long there will be nothing more to start, unless something happens."""
        began = time.monotonic()
        while (room := self._room()) > 0:
            if time.monotonic() - began > _MAX_NAP:
                return 0
            chosen = self.frontier.next_lead(self._least_priority, room)
            if chosen is None:
                return min(_MAX_NAP, self.queues.next_waking())
            lead, is_refresh = chosen[0], chosen[1] >= REVISIT
            is_held = is_refresh and self.store.text(lead.id) is not None
            self._start(
                Visit(lead, is_refresh, read_response(self.store.db, lead.id) if is_held else None)
            )
        return _MAX_NAP

    def _room(self) -> int:
        spent, taken = self.outcomes.spent, self.queues.taken
        return int(min(self._budget - spent - len(taken), self._flight.room(spent, taken)))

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
            if not rules or lead.via is None:
                self._flight.free.add(lead.id)
            if rules:
                deliver = self._errands.relay_to(partial(self._fetched, visit))
                self.fetcher.send(lead.url, _conditions(visit.held), deliver)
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
        self._flight.free.discard(visit.lead.id)
        self._save_robots()
        self.queues.put_back(visit.lead.id, visit.origin)
        self.queues.wake(visit.origin)
        self.outcomes.robots_read(visit, answer if isinstance(answer, FetchError) else None)

    def _fetched(self, visit: Visit, answer: Response | FetchError) -> None:
        self._has_asked = True
        self._flight.free.discard(visit.lead.id)
        self.queues.wake(visit.origin)
        if isinstance(answer, FetchError):
            self.outcomes.no_answer(visit, answer)
        elif self.outcomes.answered(visit, answer):
            self._analyse(visit, answer)

    def _analyse(self, visit: Visit, response: Response) -> None:
        self._flight.analysis_began(visit.lead.id)
        visit = visit._replace(packed=self._packer.begin(response.body))
        self.pool.submit(response).add_done_callback(
            lambda done: self._errands.post(partial(self._analysed, visit, response, done))
        )

    def _analysed(self, visit: Visit, response: Response, done: Future[Page]) -> None:
        result = done.exception() or done.result()
        self._flight.analysis_ended(visit.lead.id)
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
        elif isinstance(result, AnalysisError):
            self.outcomes.failed(visit, Reason.WORKER_FAILED, str(result), response)
        else:
            self._fault = result

    def _rendered(
        self, visit: Visit, plain: Response, page: Page, answer: Response | FetchError
    ) -> None:
        if not isinstance(answer, FetchError):
            self._analyse(visit, answer)
        elif self._is_interrupted:  # the signal has reached the browser too
            self.queues.put_back(visit.lead.id, visit.origin)
        else:
            self.outcomes.analysed(visit, plain, page)

    def _handle_events(self, nap: float) -> None:
        """All that are at hand, so that the next choices know the most and share their costs."""
        with self.frontier.gathering():
            self._errands.handle(nap, _MAX_NAP)
        if self._fault:
            self._commit(with_model=True)
            raise self._fault

    def _save_robots(self) -> None:
        while self.fetcher.unsaved_robots:
            self.store.save_robots(*self.fetcher.unsaved_robots.popleft())

    def _commit(self, *, with_model: bool = False) -> None:
        now = time.monotonic()
        if with_model or now - self._model_saved_at > _SAVE_MODEL_EVERY:
            self._model_saved_at = now
            self.store.save_meta("strategy", {self.settings.strategy: self.frontier.scorer.state()})
        if self._has_asked or self.queues.taken:
            self.store.save_meta("active", time.time())
            self._has_asked = False
        self._save_robots()
        self._committer.commit()


def _wants_rendering(page: Page) -> bool:
    is_empty = page.flaw in (Reason.NEEDS_JAVASCRIPT, Reason.EMPTY)
    return is_empty and "html" in page.document.media_type and not page.document.redirect


def _conditions(held: Response | None) -> Headers:
    if held is None:
        return ()
    validators = (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
    return tuple((ask, held.header(given)) for ask, given in validators if held.header(given))
