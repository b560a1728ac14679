"""One run's calls to the workers of a Dask cluster."""

import asyncio
import itertools
import pickle
import pkgutil
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from semcrawl.version import VERSION
from semcrawl.workers.dask import worker as cluster_worker
from semcrawl.workers.dask.worker import PackedTopic

_MAX_UPLOADS = 4  # the relay and the scheduler hold a copy of the topic for each


class _Call:
    """Unpickling it makes the call.

    A scheduler unpickles its tasks, so it would need semcrawl too. It is given only `pickle.loads`
    and bytes, and a worker that lacks our code raises an ordinary ImportError.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._parts = function, arguments

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return self._parts


class Calls:
    def __init__(self, client: Any, topic: PackedTopic) -> None:
        self._client, self._topic = client, topic
        self._run, self._numbers = uuid.uuid4().hex, itertools.count()
        self._digest = cluster_worker.code_digest()
        self._uploads = asyncio.Semaphore(_MAX_UPLOADS)

    async def prepare(self, worker: str, threads: int) -> str:
        """Give a worker the topic. Returns why it can't be used, if it can't."""
        if problem := await self._compare_code(worker):
            return f"{problem}. Install this machine's semcrawl there, and start the worker again"
        async with self._uploads:
            await self._task(worker, cluster_worker.begin, self._run, self._topic, threads)
        return str(await self._task(worker, cluster_worker.try_out, self._run))

    async def analyse(self, worker: str, responses: list[bytes]) -> list[tuple[str, Any]]:
        return list(await self._task(worker, cluster_worker.analyse, self._run, responses))

    async def renew(self, workers: Collection[str]) -> None:
        await self._tell(workers, cluster_worker.renew)

    async def end(self, workers: Collection[str]) -> None:
        await self._tell(workers, cluster_worker.end)

    async def _compare_code(self, worker: str) -> str:
        try:
            version = await self._task(worker, pkgutil.resolve_name, "semcrawl.version:VERSION")
        except ImportError as error:
            if (error.name or "").startswith("semcrawl"):
                return "it has no semcrawl"
            return f"its semcrawl can't be imported ({error})"
        if version != VERSION:
            return f"it has semcrawl {version}, and this machine has {VERSION}"
        if await self._task(worker, cluster_worker.code_digest) != self._digest:
            return f"its semcrawl {VERSION} has other code than this machine's"
        return ""

    async def _task(self, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
        future = self._client.submit(
            pickle.loads,
            pickle.dumps(_Call(function, *arguments)),
            key=(f"semcrawl-{function.__name__}", self._run, next(self._numbers)),
            workers=[worker],
            fifo_timeout=0,
        )
        try:
            # Dask fetches several results as one, so cancelling this one would cancel others.
            return await asyncio.shield(future)
        finally:
            future.release()

    async def _tell(self, workers: Collection[str], function: Callable[[str], None]) -> None:
        """Not as tasks, which would wait for a free thread."""
        call = pickle.dumps(_Call(function, self._run))
        with suppress(OSError):
            await self._client.run(pickle.loads, call, workers=list(workers), on_error="ignore")
