"""The child process that holds Dask's client, and makes pages into tasks for the fit workers.

Dask chooses among those, moves tasks from busy workers to idle ones, and runs the tasks of a
worker that dies again elsewhere.
"""

import asyncio
import gc
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from semcrawl.child import with_traceback
from semcrawl.errors import AnalysisError, CrawlError, SemcrawlError
from semcrawl.threads import ThreadPool
from semcrawl.workers.dask.connection import connect
from semcrawl.workers.dask.members import MAX_SILENCE, TICK, Members, News
from semcrawl.workers.dask.tasks import Call, call
from semcrawl.workers.dask.worker import Outcome, PackedTopic, analyse
from semcrawl.workers.pool import WORKER_DIED
from semcrawl.workers.process import TopicSource

MAX_RETRIES = 2  # of a page that was lost with its process or worker

# A task costs the scheduler some 3 ms, so a large cluster needs several pages in each. A small one
# is better without, since a task's pages all wait for the slowest.
_THREADS_PER_EXTRA_PAGE = 16
_MAX_PER_TASK = 8
_GATHERING = 0.005  # seconds in which a task's pages may arrive


class _StrandedError(Exception):
    """All the workers that a task was meant for have gone, and Dask would wait for them."""


def start_relay(
    address: str, topic: TopicSource, settings: dict[str, Any]
) -> Callable[[bytes | None], Future[Any]]:
    """A question is a pickled response, for its page; or None, for the next News."""

    async def begin() -> Relay:
        client = await connect(address, settings)
        packed = await asyncio.to_thread(PackedTopic.of, topic)
        return Relay(client, address, Members(client, address, packed))

    loop = asyncio.new_event_loop()
    ThreadPool().submit(loop.run_forever)
    relay = asyncio.run_coroutine_threadsafe(begin(), loop).result()
    gc.freeze()
    gc.set_threshold(20_000)
    return lambda response: asyncio.run_coroutine_threadsafe(
        relay.news() if response is None else relay.page(response), loop
    )


class Relay:
    def __init__(self, client: Any, address: str, members: Members) -> None:
        self._client, self._address, self._members = client, address, members
        self._batch: list[bytes] = []
        self._batch_task: asyncio.Task[list[Outcome]]
        self._alone = asyncio.Lock()
        self._watching = asyncio.create_task(self._watch())

    async def news(self) -> News:
        if isinstance(news := await self._members.news.get(), Exception):
            raise news
        return news

    async def page(self, response: bytes) -> Call:
        """What becomes a Page when the coordinator unpickles it."""
        most = min(_MAX_PER_TASK, 1 + self._members.size // _THREADS_PER_EXTRA_PAGE)
        if not 0 < len(self._batch) < most:
            self._batch = []
            self._batch_task = asyncio.create_task(self._gather(self._batch, most))
        place = len(self._batch)
        self._batch.append(response)
        try:
            outcome = (await self._batch_task)[place]
        except Exception as error:
            outcome = await self._try_alone(response, error)
        if isinstance(outcome, SemcrawlError):
            raise outcome
        return Call(pickle.loads, outcome)

    async def _gather(self, batch: list[bytes], most: int) -> list[Outcome]:
        await asyncio.sleep(_GATHERING if len(batch) < most else 0)
        if self._batch is batch:
            self._batch = []
        return await self._analyse(batch)

    async def _try_alone(self, response: bytes, loss: Exception) -> Outcome:
        """Dask blames all the tasks on a worker that dies, so the suspects go one at a time."""
        async with self._alone:
            for retries in reversed(range(MAX_RETRIES)):
                try:
                    return (await self._analyse([response], retries))[0]
                except Exception as error:
                    loss = error
                if not isinstance(loss, _StrandedError):  # Dask has done the retries
                    break
        return with_traceback(AnalysisError(WORKER_DIED), loss)

    async def _analyse(self, responses: list[bytes], retries: int = 0) -> list[Outcome]:
        """Goes to other workers for as long as the fault is clearly the worker's."""
        members = self._members
        while True:
            while not (workers := members.usable):
                await asyncio.wait([members.changed])
            options = {"workers": list(workers), "retries": retries}
            task = asyncio.create_task(
                call(self._client, analyse, members.run, responses, **options)
            )
            while not task.done() and workers & members.usable and not workers & members.silent:
                await asyncio.wait([task, members.changed], return_when=asyncio.FIRST_COMPLETED)
            if task.cancel():  # it wasn't done
                if workers & members.silent:
                    continue
                raise _StrandedError("its Dask worker has gone")
            address, outcomes = task.result()
            if outcomes is None:
                members.forget(address)
            elif problems := [o for o in outcomes if not isinstance(o, bytes | AnalysisError)]:
                members.reject(address, problems[0])
            else:
                return list(outcomes)

    async def _watch(self) -> None:
        client = self._client
        stream = client.scheduler_comm  # Dask replaces it when it reconnects, and drops our tasks
        try:
            with suppress(OSError):  # of which TimeoutError is one
                while client.scheduler_comm is stream and client.status == "running":
                    async with asyncio.timeout(MAX_SILENCE):
                        cluster = await client.scheduler.identity(n_workers=-1)
                    self._members.tick(cluster["workers"])
                    await asyncio.sleep(TICK)
            raise CrawlError(
                f"The connection to the scheduler at {self._address} was lost. The crawl is saved. "
                "To go on, type the same command again when the cluster is back, or leave out "
                "--cluster to use this machine."
            )
        except Exception as error:
            self._members.news.put_nowait(error)
