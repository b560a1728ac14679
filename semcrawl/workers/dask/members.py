"""Which of a cluster's workers are fit to analyse pages: the one thing that Dask can't know.

A worker plug-in would stop an unfit worker from starting, and outlive a crawl that was killed.
"""

import asyncio
import logging
import pickle
import pkgutil
import uuid
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from semcrawl.child import with_traceback
from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.version import VERSION
from semcrawl.workers.dask.tasks import Call, call, submit
from semcrawl.workers.dask.worker import PackedTopic, RunLease, code_digest
from semcrawl.workers.pool import NO_START

# In seconds, counted in ticks: the clock runs on while a laptop sleeps.
TICK = 0.5
WAIT_FOR_FIRST_WORKER = 5.0
WAIT_FOR_NEW_WORKER = 120.0
WAIT_FOR_PREPARATION = 300.0
MAX_SILENCE = 30.0

_SLOW_START = 20.0
_MAX_UPLOADS = 4  # the relay and the scheduler hold a copy of the topic for each
_MAX_NAMED = 5
_BUSY = "it is busy with other work, paused or silent"


class News(NamedTuple):
    """For the coordinator."""

    size: int  # the threads of the usable workers
    level: int = logging.WARNING
    message: str = ""
    unfit: tuple[str, SemcrawlError] | None = None  # a worker's name, and its error


@dataclass(eq=False)
class Member:
    name: str
    threads: int
    preparing: asyncio.Task[None] | None = None
    lease: Any = None  # the Dask future that keeps its processes alive
    problem: SemcrawlError | None = None
    last_seen: float = 0
    silence: float = 0


class Members:
    def __init__(self, client: Any, address: str, topic: PackedTopic) -> None:
        self._client, self._address, self._topic = client, address, topic
        self.run, self.size = uuid.uuid4().hex, 0
        self.news: asyncio.Queue[News | Exception] = asyncio.Queue()
        self.usable: frozenset[str] = frozenset()
        self.silent: frozenset[str] = frozenset()  # frozen, or paused for want of memory
        self.changed = asyncio.get_running_loop().create_future()  # when either set next does
        self._members: dict[str, Member] = {}
        self._unreported: list[Member] = []
        self._digest, self._uploads = code_digest(), asyncio.Semaphore(_MAX_UPLOADS)
        self._has_begun, self._time_without_workers = False, 0.0

    def tick(self, workers: Mapping[str, Mapping[str, Any]]) -> None:
        """`workers` is the scheduler's account of them. Raises when the crawl can't go on."""
        for address in self._members.keys() - workers.keys():
            self._drop(self._members.pop(address))
        for address, worker in workers.items():
            if not (member := self._members.get(address)):
                name = address if worker["name"] == address else f"{worker['name']} ({address})"
                member = self._members[address] = Member(name, worker["nthreads"])
                member.preparing = asyncio.create_task(self._prepare(address, member))
            is_heard = worker["last_seen"] != member.last_seen and worker["status"] == "running"
            member.last_seen = worker["last_seen"]
            member.silence = 0 if is_heard else member.silence + TICK
        self._announce()
        if not self.usable:
            self._wait_for_workers()

    def forget(self, address: str) -> None:
        """It has lost the topic, as by a restart. The next tick admits it afresh."""
        if address in self.usable:
            self._drop(self._members.pop(address))
            self._announce()

    def reject(self, address: str, problem: SemcrawlError) -> None:
        if (member := self._members.get(address)) and not member.problem:
            cause = str(problem).removeprefix(NO_START).rstrip(".")
            member.problem = with_traceback(CrawlError(cause), problem)
            self.news.put_nowait(News(self.size, unfit=(member.name, member.problem)))
            self._unreported.append(member)
            self._drop(member)
            self._announce()

    def _drop(self, member: Member) -> None:
        if member.preparing:
            member.preparing.cancel()
        if member.lease:
            member.lease.release()
        member.preparing = member.lease = None

    async def _prepare(self, address: str, member: Member) -> None:
        try:
            await self._require_same_code(address)
            await self._send_topic(address, member)
        except SemcrawlError as error:
            self.reject(address, error)
        except Exception as error:
            await asyncio.sleep(2 * TICK)  # if it has merely gone, a tick cancels this
            problem = CrawlError(f"{type(error).__name__}: {error}")
            self.reject(address, with_traceback(problem, error))
        else:
            member.preparing = None
            self._announce()

    async def _require_same_code(self, address: str) -> None:
        there, version = {"workers": [address]}, None
        try:
            name = "semcrawl.version:VERSION"
            version = await call(self._client, pkgutil.resolve_name, name, **there)
            if version != VERSION:
                problem = f"it has semcrawl {version}, and this machine has {VERSION}"
            elif await call(self._client, code_digest, **there) != self._digest:
                problem = f"its semcrawl {VERSION} has other code than this machine's"
            else:
                return
        except ImportError as error:
            is_absent = not version and (error.name or "").startswith("semcrawl")
            problem = "it has no semcrawl"
            problem = problem if is_absent else f"its semcrawl can't be imported ({error})"
        raise CrawlError(
            f"{problem}. Install this machine's semcrawl there, and start the worker again"
        )

    async def _send_topic(self, address: str, member: Member) -> None:
        from distributed import wait

        async with self._uploads:
            begin = pickle.dumps(Call(RunLease, self.run, self._topic, member.threads))
            sent = await self._client.scatter(begin, workers=[address], hash=False)
            del begin
        member.lease = submit(self._client, "begin", sent, workers=[address], actor=True)
        await wait(member.lease)
        if member.lease.status != "finished":
            await member.lease  # which raises its error

    def _announce(self) -> None:
        """Every change passes here, so that none goes untold however soon the next one follows."""
        members = self._members
        ready = {address for address, each in members.items() if each.lease and not each.preparing}
        silent = frozenset(address for address in ready if members[address].silence >= MAX_SILENCE)
        usable, had_workers = frozenset(ready - silent), bool(self.usable)
        if (usable, silent) != (self.usable, self.silent):
            self.usable, self.silent = usable, silent
            self.size = sum(members[address].threads for address in usable)
            self.changed.set_result(None)
            self.changed = asyncio.get_running_loop().create_future()
            self.news.put_nowait(News(self.size))
        if usable:
            self._has_begun, self._time_without_workers = True, 0
        if self._has_begun:  # if no worker is ever ready, the error says it all
            lines, self._unreported = _problem_lines(self._unreported), []
            if had_workers and not usable:
                waiting = f"Waiting {self._patience():g} s for one."
                lines.append(f"The cluster has no usable worker left. {waiting}")
            for line in lines:
                self.news.put_nowait(News(self.size, message=line))

    def _patience(self) -> float:
        if any(each.preparing and each.silence < MAX_SILENCE for each in self._members.values()):
            return WAIT_FOR_PREPARATION
        return WAIT_FOR_NEW_WORKER if self._has_begun else WAIT_FOR_FIRST_WORKER

    def _wait_for_workers(self) -> None:
        self._time_without_workers += TICK
        if self._time_without_workers == _SLOW_START and not self._has_begun:
            waiting = "Waiting for the cluster's workers to get ready."
            self.news.put_nowait(News(0, logging.INFO, waiting))
        if self._time_without_workers < self._patience():
            return
        lost = "Nothing is lost. " if self._has_begun else ""
        again = "type the same command again, or leave out --cluster to use this machine."
        if not self._members:
            raise CrawlError(
                f"The cluster at {self._address} has no workers. {lost}Start one with "
                f"`dask worker {self._address}` and {again}"
            )
        problems = "\n".join(_problem_lines(list(self._members.values())))
        raise CrawlError(
            f"No worker at {self._address} can be used.\n{problems}\n{lost}Then {again}"
        )


def _problem_lines(members: list[Member]) -> list[str]:
    """A line for each problem, however many workers have it."""
    names = defaultdict(list)
    for member in members:
        names[str(member.problem or _BUSY)].append(member.name)
    lines = []
    for problem, (first, *others) in names.items():
        more = f" and {len(others) - _MAX_NAMED} more" if len(others) > _MAX_NAMED else ""
        also = f" The same goes for {', '.join(others[:_MAX_NAMED])}{more}." if others else ""
        lines.append(f"The worker {first} is left out: {problem}.{also}")
    return lines
