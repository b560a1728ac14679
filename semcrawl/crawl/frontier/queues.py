"""A queue of URL ids for each origin, in SQLite, and the choice of the one to ask next."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.frontier.heap import ScoreHeap
from semcrawl.crawl.frontier.overtaking import MAX_BETTER_LINKS, Overtaking
from semcrawl.storage.writer.queue import FIRST, QueueEntry
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.urls import host_of


@dataclass(slots=True)
class _Queue:
    origin: str
    top: int = 0  # the id of its best URL that isn't taken
    best: float = -math.inf  # that URL's priority
    bonus: float = 0.0
    is_asking: bool = False
    asleep_until: float = 0.0  # 0 when it is awake
    taken: set[int] = field(default_factory=set)


class HostQueues:
    """An id stays in the table until its outcome is committed; `taken` hides it meanwhile.

    Only each origin's best URL is held in memory, and no choice looks at all the origins.
    """

    def __init__(
        self, writer: CrawlWriter, politeness: Politeness, *, keeps_order: bool = False
    ) -> None:
        """`keeps_order` waits for the best URL, so that timing decides nothing."""
        self._table, self._hosts, self._politeness = writer.queue, writer.hosts, politeness
        self._ids: dict[str, int] = {}
        self._queues: dict[int, _Queue] = {}
        self._namesakes: dict[str, list[int]] = defaultdict(list)  # a host's origins
        self._awake, self._asleep = ScoreHeap(), ScoreHeap()
        self._alarms: list[tuple[float, int]] = []
        for origin, host in self._hosts.ids().items():
            self._register(origin, host)
        self._stale = set(self._queues)
        self.taken: dict[int, float] = {}  # with the time, the oldest first
        self.turns = 0  # how many times a URL has been taken
        self._keeps_order, self._overtaking = keeps_order, Overtaking()

    @property
    def size(self) -> int:
        return self._table.size

    def host_id(self, origin: str) -> int:
        if origin not in self._ids:
            self._register(origin, self._hosts.add(origin, host_of(origin)))
        return self._ids[origin]

    def push(self, rows: Iterable[QueueEntry]) -> None:
        """One that is queued already takes the new priority."""
        rows = list(rows)
        if self._table.add(rows) < len(rows):
            self.rerank(rows)
            return
        for url_id, host, priority in rows:
            queue = self._queues[host]
            if (priority, -url_id) > (queue.best, -queue.top) and url_id not in queue.taken:
                queue.top, queue.best = url_id, priority
                self._place(host)

    def rerank(self, rows: Iterable[QueueEntry]) -> None:
        rows = list(rows)
        self._table.rerank(rows)
        self._doubt_tops(rows)

    def remove(self, url_id: int, origin: str) -> None:
        self._table.remove(url_id)
        host = self._release(url_id, origin)
        if self._queues[host].top == url_id:
            self._stale.add(host)

    def take(self, url_id: int, origin: str) -> None:
        """The origin then sleeps until `wake`, so that one answer is heeded before the next."""
        queue = self._queues[host := self._ids[origin]]
        self.taken[url_id] = time.monotonic()
        queue.taken.add(url_id)
        queue.is_asking = True
        self.turns += 1
        if queue.best < FIRST:  # else it was no choice
            self._overtaking.note_choice(host, queue.best + queue.bonus)
        self._sleep(host, math.inf)
        self._stale.add(host)

    def put_back(self, url_id: int, origin: str) -> None:
        self._stale.add(self._release(url_id, origin))

    def set_aside(self, url_id: int) -> None:
        """A taken URL is in flight no longer, yet isn't chosen again in this run."""
        self.taken.pop(url_id, None)

    def wake(self, origin: str) -> None:
        self._queues[self._ids[origin]].is_asking = False
        for host in self._namesakes[host_of(origin)]:
            if not self._queues[host].is_asking:
                self._sleep(host, 0.0)

    def set_bonus(self, name: str, bonus: float) -> None:
        """For all the origins of the host of this name."""
        for host in self._namesakes[name]:
            self._queues[host].bonus = bonus
            self._place(host)

    def host_names(self) -> list[str]:
        return list(self._namesakes)

    def choose(
        self, patience: float, least: float = -math.inf, budget_left: float = 0
    ) -> tuple[int, float] | None:
        """The id and priority of the best URL whose host is ready, unless waiting is better.

        With `budget_left`, it may overtake better URLs that the budget will reach as well.
        """
        now = time.monotonic()
        while self._alarms and self._alarms[0][0] <= now:
            moment, host = heappop(self._alarms)
            if self._queues[host].asleep_until == moment:
                self._sleep(host, 0.0)
        if len(self._queues) == 1 and any(queue.is_asking for queue in self._queues.values()):
            return None  # most of the time, in a crawl of one site
        self._refresh()
        while first := self._awake.first():
            score, host = first
            queue = self._queues[host]
            if queue.best <= least:
                return None
            if wait := self._politeness.wait_for(queue.origin):
                self._sleep(host, now + wait)
            else:
                may_go = self._may_go(score, host, patience, budget_left)
                return (queue.top, queue.best) if may_go else None
        return None

    def runners_up(self, count: int) -> list[int]:
        """The ids that the next choices are likely to be."""
        return [self._queues[host].top for host in self._awake.leaders(count)]

    def next_waking(self) -> float:
        """Seconds until a sleeping host is worth another look."""
        return max(0.0, self._alarms[0][0] - time.monotonic()) if self._alarms else math.inf

    def pausing(self) -> tuple[int, str]:
        """How many origins were wanted and must wait for their turn, and the next to have it."""
        return len(self._alarms), self._queues[self._alarms[0][1]].origin if self._alarms else ""

    def waiting_origins(self, least: float = -math.inf) -> Iterator[str]:
        self._refresh()
        return (queue.origin for queue in self._queues.values() if queue.best > least)

    def _may_go(self, score: float, host: int, patience: float, budget_left: float) -> bool:
        better = self._better_host(score, host, patience)
        if better is None:
            return True
        if self._keeps_order or not self._politeness.delay:
            return False
        overtaking, bar = self._overtaking, score + patience
        if (
            overtaking.is_allowed(len(self._alarms) + len(self.taken), budget_left)
            and self._count_above(bar, better) <= MAX_BETTER_LINKS
        ):
            return True
        pausing = (each for _, each in self._alarms if self._queues[each].best < FIRST)
        overtaking.note_wait(
            score + patience / 2, lambda: sum(self._count_above(bar, each) for each in set(pausing))
        )
        return False

    def _count_above(self, bar: float, host: int) -> int:
        """Of a host's URLs, up to one more than MAX_BETTER_LINKS."""
        queue = self._queues[host]
        if queue.best + queue.bonus <= bar:
            return 0
        leaders = self._table.leaders(host, MAX_BETTER_LINKS + 1)
        return sum(priority + queue.bonus > bar for _, priority in leaders)

    def _better_host(self, score: float, host: int, patience: float) -> int | None:
        """One whose much better URL is only waiting out the usual delay, or a quick answer."""
        politeness = self._politeness
        bar = (score, -host) if self._keeps_order else (score + patience, math.inf)
        while (first := self._asleep.first()) and (first[0], -first[1]) > bar:
            queue = self._queues[first[1]]
            if self._keeps_order and politeness.wait_for(queue.origin) <= politeness.delay:
                return first[1]
            if queue.best < FIRST and politeness.is_prompt(queue.origin):
                return first[1]
            self._asleep.drop(first[1])
        return None

    def _register(self, origin: str, host: int) -> None:
        self._ids[origin], self._queues[host] = host, _Queue(origin)
        self._namesakes[host_of(origin)].append(host)

    def _release(self, url_id: int, origin: str) -> int:
        self.taken.pop(url_id, None)
        self._queues[host := self._ids[origin]].taken.discard(url_id)
        return host

    def _sleep(self, host: int, until: float) -> None:
        self._queues[host].asleep_until = until
        if 0 < until < math.inf:
            heappush(self._alarms, (until, host))
        (self._awake if until else self._asleep).drop(host)
        self._place(host)

    def _place(self, host: int) -> None:
        queue = self._queues[host]
        heap = self._asleep if queue.asleep_until else self._awake
        if queue.top:
            heap.put(host, queue.best + queue.bonus)
        else:
            heap.drop(host)

    def _doubt_tops(self, rows: list[QueueEntry]) -> None:
        for url_id, host, priority in rows:
            queue = self._queues[host]
            if priority >= queue.best or url_id == queue.top:
                self._stale.add(host)

    def _refresh(self) -> None:
        for host in self._stale:
            queue = self._queues[host]
            leaders = self._table.leaders(host, len(queue.taken) + 1)
            free = (row for row in leaders if row[0] not in queue.taken)
            queue.top, queue.best = next(free, (0, -math.inf))
            self._place(host)
        self._stale.clear()
