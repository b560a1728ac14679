"""Keeps track of a cluster's workers, and shares the pages out among those that are fit.

Each task is tied to one worker: Dask itself knows neither which have the topic, nor which of the
pages on a worker that died was to blame.
"""

import asyncio
import logging
import pickle
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from semcrawl.errors import CrawlError
from semcrawl.workers.dask.calls import Calls
from semcrawl.workers.dask.members import Job, Member, problem_lines
from semcrawl.workers.dask.worker import LEASE
from semcrawl.workers.pool import WORKER_DIED

# In seconds, counted in ticks: the clock runs on while a laptop sleeps.
TICK = 0.5
WAIT_FOR_FIRST_WORKER = 5.0
WAIT_FOR_NEW_WORKER = 120.0
WAIT_FOR_PREPARATION = 300.0
MAX_SILENCE = 30.0
MAX_LOSSES = 3  # of one page, with the worker or process that had it

# A task costs the scheduler some 3 ms, so a fast crawl needs several pages in each. A slow one is
# better without, since a task's pages all wait for the slowest.
_TASKS_PER_SECOND = 150
_MAX_PER_TASK = 8
_GATHERING = 0.005  # seconds in which a task's pages may arrive
_SLOW_START = 20.0


class Dispatcher:
    """`send` takes the messages that ClusterPool reads."""

    def __init__(self, address: str, calls: Calls, send: Callable[[object], None]) -> None:
        self._address, self._calls, self._send = address, calls, send
        self._members: dict[str, Member] = {}
        self._queue: deque[Job] = deque()
        self._errands: set[asyncio.Task[None]] = set()
        self._unreported: list[Member] = []
        self._size, self._has_begun = 0, False
        self._per_task, self._recent_pages, self._is_gathering = 1, 0, False
        self._age = self._time_without_workers = 0.0

    def add(self, number: int, response: bytes) -> None:
        self._queue.append(Job(number, response))
        self._recent_pages += 1
        if len(self._queue) >= self._per_task:
            self._share_out()
        elif not self._is_gathering:
            self._is_gathering = True
            asyncio.get_running_loop().call_later(_GATHERING, self._stop_gathering)

    def tick(self, workers: Mapping[str, Mapping[str, Any]]) -> None:
        """`workers` is the scheduler's account of them. Raises when the crawl can't go on."""
        self._age += TICK
        pace, self._recent_pages = self._recent_pages / TICK, 0
        self._per_task = min(_MAX_PER_TASK, 1 + int(pace / _TASKS_PER_SECOND))
        for address in self._members.keys() - workers.keys():
            self._forget(self._members[address])
        for address, worker in workers.items():
            if address not in self._members:
                self._admit(address, worker)
            self._check_on(self._members[address], worker)
        if self._age % (LEASE / 10) < TICK:
            fit = [address for address, member in self._members.items() if not member.problem]
            self._start(self._calls.renew(fit))
        self._report()
        self._require_workers()

    async def close(self) -> None:
        await self._calls.end(self._members)

    def _admit(self, address: str, worker: Mapping[str, Any]) -> None:
        name = address if worker["name"] == address else f"{worker['name']} ({address})"
        member = self._members[address] = Member(address, name, worker["nthreads"])
        member.preparing = self._start(self._prepare(member))

    def _check_on(self, member: Member, worker: Mapping[str, Any]) -> None:
        """A worker that is frozen, or paused for want of memory, rests until it is itself again."""
        is_heard = worker["last_seen"] != member.last_seen and worker["status"] == "running"
        member.last_seen = worker["last_seen"]
        member.silence = 0 if is_heard else member.silence + TICK
        if member.preparing or member.problem:
            return
        if member.is_ready and member.silence >= MAX_SILENCE:
            self._withdraw(member)
        elif is_heard and not member.is_ready:
            self._enlist(member)

    async def _prepare(self, member: Member) -> None:
        try:
            problem = await self._calls.prepare(member.address, member.threads)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        member.preparing = None
        if problem:
            self._reject(member, problem)
        else:
            self._enlist(member)

    def _enlist(self, member: Member) -> None:
        member.is_ready = self._has_begun = True
        self._time_without_workers = 0
        self._report()
        self._resize()

    def _reject(self, member: Member, problem: str) -> None:
        member.problem = problem
        self._unreported.append(member)
        self._withdraw(member, is_loss=False)

    def _forget(self, member: Member) -> None:
        del self._members[member.address]
        if member.preparing:
            member.preparing.cancel()
        self._withdraw(member)

    def _withdraw(self, member: Member, *, is_loss: bool = True) -> None:
        member.is_ready = False
        while member.jobs:
            job, task = member.jobs.popitem()
            task.cancel()
            self._take_back(job, is_loss=is_loss)
        self._resize()

    def _take_back(self, job: Job, *, is_loss: bool) -> None:
        job.losses += is_loss
        if job.losses >= MAX_LOSSES:
            self._send(("result", job.number, pickle.dumps(WORKER_DIED)))
        else:
            self._queue.appendleft(job)

    def _resize(self) -> None:
        size = sum(member.threads for member in self._members.values() if member.is_ready)
        if size != self._size:
            self._size = size
            self._send(("size", size))
        self._share_out()

    def _stop_gathering(self) -> None:
        self._is_gathering = False
        self._share_out()

    def _share_out(self) -> None:
        queue = self._queue
        while queue:
            free = [each for each in self._members.values() if each.has_room_for(queue[0])]
            if not free:
                return
            member = min(free, key=lambda each: len(each.jobs) / each.threads)
            jobs: list[Job] = []
            task = self._start(self._analyse(member, jobs))  # which runs once `jobs` is filled
            while queue and len(jobs) < self._per_task and member.has_room_for(queue[0]):
                jobs.append(queue.popleft())
                member.jobs[jobs[-1]] = task

    async def _analyse(self, member: Member, jobs: list[Job]) -> None:
        try:
            answers = await self._calls.analyse(member.address, [job.response for job in jobs])
        except Exception:  # Dask gave the task up; a page's own faults come back as values
            answers = [("failed", WORKER_DIED)] * len(jobs)
        for job, (kind, value) in zip(jobs, answers, strict=True):
            if kind == "unknown":  # it was restarted at the same address, and is admitted afresh
                return self._forget(member)
            if kind == "unfit":
                return self._reject(member, value)
            del member.jobs[job]
            if value == WORKER_DIED:
                self._take_back(job, is_loss=True)
            else:
                self._send(("result", job.number, value if kind == "page" else pickle.dumps(value)))
        return self._share_out()

    def _require_workers(self) -> None:
        if self._size:
            return
        members = self._members.values()
        if any(each.preparing and each.silence < MAX_SILENCE for each in members):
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
        problems = "\n".join(problem_lines(list(self._members.values())))
        return f"No worker at {self._address} can be used.\n{problems}\n{lost}Then {again}"

    def _report(self) -> None:
        """Not before a worker is ready: if none ever is, the error says it all."""
        if self._has_begun:
            for line in problem_lines(self._unreported):
                self._send(("log", logging.WARNING, line))
            self._unreported.clear()

    def _start(self, errand: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(errand)
        self._errands.add(task)  # the event loop's own references are weak
        task.add_done_callback(self._errands.discard)
        return task
