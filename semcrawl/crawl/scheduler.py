"""Decides which URLs may be requested now, and when a run is over."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from semcrawl.crawl.fetch.concurrency import ConcurrencyLimit
from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.responses import ResponseHandler
from semcrawl.crawl.stats import HoldUp
from semcrawl.crawl.status import Stop
from semcrawl.crawl.visit import Visit
from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.lead import Lead
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.writer.queue import REVISIT
from semcrawl.web.robots import RobotsRules
from semcrawl.web.usage import POLICY, TdmFile

MAX_NAP = 0.1  # seconds that the loop spends on one thing before it looks at the others


class RunBounds(NamedTuple):
    budget: float  # pages, over all runs
    deadline: float  # by time.monotonic
    min_priority: float = -math.inf
    refill: Callable[[], object] | None = None  # may queue more of that priority, at each turn


class Scheduler:
    def __init__(
        self,
        db: Database,
        frontier: Frontier,
        fetcher: Fetcher,
        health: HostHealth,
        responses: ResponseHandler,
        limit: ConcurrencyLimit,
        bounds: RunBounds,
    ) -> None:
        self._frontier, self._queues, self._fetcher = frontier, frontier.queues, fetcher
        self._health, self._responses, self._bounds = health, responses, bounds
        self._stored = ResponseReader(db)
        self._earlier_run: float = MetaReader(db).get("active") or 0
        self._asked: dict[str, None] = {}  # origins yet to answer, the oldest first
        self.limit = limit
        self.is_interrupted = False
        self.is_pausing = False  # nothing more is begun, and the run ends when none is in flight
        self.idle_time = MAX_NAP  # until there may be more to start, unless something happens

    @property
    def in_flight(self) -> int:
        return len(self._queues.taken)

    def interrupt(self) -> None:
        self.is_interrupted = True

    def reason_to_stop(self) -> Stop | None:
        if self.is_interrupted:
            return Stop.INTERRUPTED
        if self._frontier.spent >= self._bounds.budget:
            return Stop.BUDGET
        if time.monotonic() >= self._bounds.deadline:
            return Stop.TIME_LIMIT
        if self._bounds.refill:
            self._bounds.refill()
        if self.in_flight:
            return None
        if self.is_pausing:
            return Stop.TIME_LIMIT  # as far as the loop knows: there is work left
        waiting = partial(self._queues.waiting_origins, self._bounds.min_priority)
        if any(map(self._health.is_worth_waiting_for, waiting())):
            return None
        return Stop.HOSTS_UNAVAILABLE if any(waiting()) else Stop.NO_LINKS

    def ready_visits(self) -> Iterator[Visit]:
        """The best URLs that every rule allows. Each has been given its host's turn."""
        began, self.idle_time = time.monotonic(), MAX_NAP
        while (room := self._room()) > 0:
            if time.monotonic() - began > MAX_NAP:
                self.idle_time = 0
                return
            chosen = self._frontier.next_lead(self._bounds.min_priority, room, self._bounds.budget)
            if chosen is None:
                self.idle_time = min(MAX_NAP, self._queues.next_waking())
                return
            if visit := self._begin(*chosen):
                yield visit

    def hold_up(self) -> HoldUp:
        """Why `ready_visits` gave no more."""
        if self.limit.are_workers_busy(self._frontier.spent):
            return HoldUp(analysis=1)
        requests, (pausing, origin) = len(self._asked), self._queues.pausing()
        if pausing and self._room() > 0:
            return HoldUp(pausing, requests, 0, origin, self._fetcher.politeness.pause_of(origin))
        if self.in_flight > self.limit.analysing:  # requests, or pages in the browser
            return HoldUp(network=1, origin=next(iter(self._asked), ""))
        return HoldUp(analysis=self.limit.analysing)

    def request_ended(self, visit: Visit) -> None:
        self._asked.pop(visit.origin, None)
        self.limit.exempt.discard(visit.lead.id)
        self._queues.wake(visit.origin)

    def put_back(self, visit: Visit) -> None:
        self._queues.put_back(visit.lead.id, visit.origin)

    def _room(self) -> int:
        if self.is_pausing:
            return 0
        spent, taken = self._frontier.spent, self._queues.taken
        return int(min(self._bounds.budget - spent - len(taken), self.limit.room(spent, taken)))

    def _begin(self, lead: Lead, priority: float) -> Visit | None:
        is_held = priority >= REVISIT and self._stored.is_held(lead.id)
        visit = Visit(lead, priority, held=self._stored.response(lead.id) if is_held else None)
        origin = visit.origin
        if reason := self._refusal(visit):
            self._responses.refused(visit, reason)
        elif error := self._health.unusable.get(origin):
            self._responses.refused(visit, error.reason, error.detail)
        elif (rules := self._known_rules(origin)) and not rules.allows(lead.url):
            self._responses.refused(visit, Reason.ROBOTS)
        elif (file := self._known_tdm_file(origin)) and self._is_reserved(lead, file):
            self._responses.refused(
                visit, Reason.TDM_RESERVED, file.declaration(lead.url).get(POLICY)
            )
        elif self._fetcher.politeness.claim(origin):
            self._queues.take(lead.id, origin)
            self._asked[origin] = None
            if not (rules and file) or lead.via is None:
                self.limit.exempt.add(lead.id)
            else:
                self.limit.has_chosen = True
            return visit if rules and file else visit._replace(needs_robots=True)
        return None

    def _refusal(self, visit: Visit) -> Reason | None:
        lead, scope = visit.lead, self._frontier.scope
        if visit.priority >= REVISIT:  # it has been reached once, so its distance doesn't matter
            return scope.refusal(lead._replace(depth=0, distance=0))
        if reason := scope.refusal(lead):
            return reason
        is_trap = lead.via is not None and self._frontier.traps.is_spent(lead)
        return Reason.TRAP if is_trap else None

    def _known_rules(self, origin: str) -> RobotsRules | None:
        fetcher = self._fetcher
        if fetcher.rules(origin) is None and (stored := self._stored.robots_file(origin)):
            fetcher.remember(stored)
            fetcher.politeness.was_asked(origin, time.time() - self._earlier_run)
        return fetcher.rules(origin)

    def _known_tdm_file(self, origin: str) -> TdmFile | None:
        if self._fetcher.tdm_file(origin) is None and (stored := self._stored.tdm_file(origin)):
            self._fetcher.remember_tdm_file(stored)
        return self._fetcher.tdm_file(origin)

    def _is_reserved(self, lead: Lead, file: TdmFile) -> bool:
        return not self._frontier.scope.allows_reserved and file.reserves(lead.url)
