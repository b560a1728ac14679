"""Calls our functions on a cluster whose scheduler has no semcrawl."""

import asyncio
import pickle
import uuid
from collections.abc import Callable
from typing import Any


class Call:
    """Unpickling it makes the call.

    A scheduler unpickles its tasks, so it would need semcrawl too. It is given only `pickle.loads`
    and bytes, and a worker that lacks our code raises an ordinary ImportError.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._parts = function, arguments

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return self._parts


def submit(client: Any, name: str, pickled_call: Any, **options: Any) -> Any:
    """A Dask future. Dask learns how long tasks take by their `name`."""
    key = f"semcrawl-{name}-{uuid.uuid4().hex}"
    return client.submit(pickle.loads, pickled_call, key=key, fifo_timeout=0, **options)


async def call(client: Any, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    future = submit(client, function.__name__, pickle.dumps(Call(function, *arguments)), **options)
    try:
        # Dask fetches several results as one, so cancelling this one would cancel others.
        return await asyncio.shield(future)
    finally:
        future.release()
