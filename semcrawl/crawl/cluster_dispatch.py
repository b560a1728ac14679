"""Keeps track of a cluster's workers, and shares the pages out among those that are fit.

Each task is tied to one worker: Dask itself knows neither which have the topic, nor which of the
pages on a worker that died was to blame.
"""

import asyncio
import logging
import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any

from semcrawl.crawl.cluster_calls import Calls
from semcrawl.crawl.cluster_worker import LEASE
from semcrawl.crawl.pool import WORKER_DIED
from semcrawl.errors import CrawlError

# In seconds, counted in ticks: the clock runs on while a laptop sleeps.
TICK = 0.5
WAIT_FOR_FIRST_WORKER = 5.0
WAIT_FOR_NEW_WORKER = 120.0
WAIT_FOR_PREPARATION = 300.0
LONGEST_SILENCE = 30.0
MOST_LOSSES = 3  # of one page, with the worker or process that had it

_PAGES_PER_THREAD = 2  # one travels while the other is analysed
_MOST_NAMED = 5
_SLOW_START = 20.0


@dataclass(eq=False)
class _Job:
    number: int
    response: bytes
    losses: int = 0


@dataclass(eq=False)
class _Member:
    address: str
    name: str
    threads: int
    is_ready: bool = False
    problem: str = ""
    last_seen: float = 0
    silence: float = 0
    preparing: asyncio.Task[None] | None = None
    jobs: dict[_Job, asyncio.Task[None]] = field(default_factory=dict)

    def has_room_for(self, job: _Job) -> bool:
        """A page that was lost once goes alone, so that it takes no other with it."""
        if not self.jobs:
            return self.is_ready
        is_full = len(self.jobs) >= _PAGES_PER_THREAD * self.threads
        return not (is_full or job.losses or next(iter(self.jobs)).losses)


class Dispatcher:
    """`send` takes the messages that ClusterPool reads."""

    def __init__(self, address: str, calls: Calls, send: Callable[[object], None]) -> None:
        self._address, self._calls, self._send = address, calls, send
        self._members: dict[str, _Member] = {}
        self._queue: deque[_Job] = deque()
        self._errands: set[asyncio.Task[None]] = set()
        self._unreported: list[_Member] = []
        self._size, self._has_begun = 0, False
        self._age = self._time_without_workers = 0.0

    def add(self, number: int, response: bytes) -> None:
        self._queue.append(_Job(number, response))
        self._share_out()

    def tick(self, workers: Mapping[str, Mapping[str, Any]]) -> None:
        """`workers` is the scheduler's account of them. Raises when the crawl can't go on."""
        self._age += TICK
        for address in self._members.keys() - workers.keys():
            self._forget(self._members[address])
        for address, worker in workers.items():
            if address not in self._members:
                self._admit(address, worker)
            self._check_on(self._members[address], worker)
        if self._age % (LEASE / 10) < TICK:
            self._start(self._calls.renew(self._members))
        self._report()
        self._require_workers()

    async def close(self) -> None:
        await self._calls.end(self._members)

    def _admit(self, address: str, worker: Mapping[str, Any]) -> None:
        name = address if worker["name"] == address else f"{worker['name']} ({address})"
        member = self._members[address] = _Member(address, name, worker["nthreads"])
        member.preparing = self._start(self._prepare(member))

    def _check_on(self, member: _Member, worker: Mapping[str, Any]) -> None:
        """A worker that is frozen, or paused for want of memory, rests until it is itself again."""
        is_heard = worker["last_seen"] != member.last_seen and worker["status"] == "running"
        member.last_seen = worker["last_seen"]
        member.silence = 0 if is_heard else member.silence + TICK
        if member.preparing or member.problem:
            return
        if member.is_ready and member.silence >= LONGEST_SILENCE:
            self._withdraw(member)
        elif is_heard and not member.is_ready:
            self._enlist(member)

    async def _prepare(self, member: _Member) -> None:
        try:
            problem = await self._calls.prepare(member.address, member.threads)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        member.preparing = None
        if problem:
            self._reject(member, problem)
        else:
            self._enlist(member)

    def _enlist(self, member: _Member) -> None:
        member.is_ready = self._has_begun = True
        self._report()
        self._resize()

    def _reject(self, member: _Member, problem: str) -> None:
        member.problem = problem
        self._unreported.append(member)
        self._withdraw(member, is_loss=False)

    def _forget(self, member: _Member) -> None:
        del self._members[member.address]
        if member.preparing:
            member.preparing.cancel()
        self._withdraw(member)

    def _withdraw(self, member: _Member, *, is_loss: bool = True) -> None:
        member.is_ready = False
        while member.jobs:
            job, task = member.jobs.popitem()
            task.cancel()
            self._take_back(job, is_loss=is_loss)
        self._resize()

    def _take_back(self, job: _Job, *, is_loss: bool) -> None:
        job.losses += is_loss
        if job.losses >= MOST_LOSSES:
            self._send(("result", job.number, pickle.dumps(WORKER_DIED)))
        else:
            self._queue.appendleft(job)

    def _resize(self) -> None:
        size = sum(member.threads for member in self._members.values() if member.is_ready)
        if size != self._size:
            self._size = size
            self._send(("size", size))
        self._share_out()

    def _share_out(self) -> None:
        while self._queue:
            free = [each for each in self._members.values() if each.has_room_for(self._queue[0])]
            if not free:
                return
            member = min(free, key=lambda each: len(each.jobs) / each.threads)
            job = self._queue.popleft()
            member.jobs[job] = self._start(self._analyse(member, job))

    async def _analyse(self, member: _Member, job: _Job) -> None:
        try:
            kind, value = await self._calls.analyse(member.address, job.response)
        except Exception:  # Dask gave the task up; a page's own faults come back as values
            kind, value = "failed", WORKER_DIED
        if kind == "unknown":  # it was restarted at the same address, and is admitted afresh
            self._forget(member)
        elif kind == "unfit":
            self._reject(member, value)
        else:
            del member.jobs[job]
            if value == WORKER_DIED:
                self._take_back(job, is_loss=True)
            else:
                self._send(("result", job.number, value if kind == "page" else pickle.dumps(value)))
            self._share_out()

    def _require_workers(self) -> None:
        if self._size:
            self._time_without_workers = 0
            return
        members = self._members.values()
        if any(each.preparing and each.silence < LONGEST_SILENCE for each in members):
            patience = WAIT_FOR_PREPARATION
        else:
            patience = WAIT_FOR_NEW_WORKER if self._has_begun else WAIT_FOR_FIRST_WORKER
        if self._has_begun and not self._time_without_workers:
            waiting = f"The cluster has no usable worker left. Waiting {patience:g} s for one."
            self._send(("log", logging.WARNING, waiting))
        elif not self._has_begun and self._age == _SLOW_START:
            self._send(("log", logging.INFO, "Waiting for the cluster's workers to get ready."))
        self._time_without_workers += TICK
        if self._time_without_workers >= patience:
            raise CrawlError(self._why_no_workers())

    def _why_no_workers(self) -> str:
        lost = "Nothing is lost. " if self._has_begun else ""
        again = "type the same command again, or leave out --cluster to use this machine."
        if not self._members:
            return (
                f"The cluster at {self._address} has no workers. {lost}Start one with "
                f"`dask worker {self._address}` and {again}"
            )
        problems = "\n".join(_problems(list(self._members.values())))
        return f"No worker at {self._address} can be used.\n{problems}\n{lost}Then {again}"

    def _report(self) -> None:
        """Not before a worker is ready: if none ever is, the error says it all."""
        if self._has_begun:
            for line in _problems(self._unreported):
                self._send(("log", logging.WARNING, line))
            self._unreported.clear()

    def _start(self, errand: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(errand)
        self._errands.add(task)  # the event loop's own references are weak
        task.add_done_callback(self._errands.discard)
        return task


def _problems(members: list[_Member]) -> list[str]:
    """A line for each problem, however many workers have it."""
    names = defaultdict(list)
    for member in members:
        names[member.problem or "it is busy with other work, paused or silent"].append(member.name)
    lines = []
    for problem, (first, *others) in names.items():
        more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        also = f" The same goes for {', '.join(others[:_MOST_NAMED])}{more}." if others else ""
        lines.append(f"The worker {first} is left out: {problem}.{also}")
    return lines
