"""The process that holds Dask's client: pickled responses on its input, messages on its output.

It ends when its input closes, so it frees the workers of a coordinator that was killed.
"""

import asyncio
import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.workers.dask.calls import Calls
from semcrawl.workers.dask.connection import connect
from semcrawl.workers.dask.dispatch import MAX_SILENCE, TICK, Dispatcher
from semcrawl.workers.dask.worker import PackedTopic
from semcrawl.workers.pool import TopicSource
from semcrawl.workers.process import answer_channel

_MAX_CLOSE_SECONDS = 2.0  # seconds


async def relay(
    address: str, topic: TopicSource, settings: dict[str, Any], send: Callable[[object], None]
) -> None:
    client = await connect(address, settings)
    packed = await asyncio.to_thread(PackedTopic.of, topic)
    dispatcher = Dispatcher(address, Calls(client, packed), send)
    gc.freeze()
    gc.set_threshold(20_000)
    has_ended = asyncio.Event()
    reading = (asyncio.get_running_loop(), dispatcher, has_ended)
    threading.Thread(target=_read_pages, args=reading, daemon=True).start()
    watching = asyncio.create_task(_watch(address, client, dispatcher))
    watching.add_done_callback(lambda _: has_ended.set())
    await has_ended.wait()
    if watching.done():
        send(_explained(watching.exception()))
    with suppress(Exception):
        async with asyncio.timeout(_MAX_CLOSE_SECONDS):
            await dispatcher.close()
            await client.close()


def _read_pages(
    loop: asyncio.AbstractEventLoop, dispatcher: Dispatcher, has_ended: asyncio.Event
) -> None:
    try:
        while True:
            loop.call_soon_threadsafe(dispatcher.add, *pickle.load(sys.stdin.buffer))
    finally:
        loop.call_soon_threadsafe(has_ended.set)


async def _watch(address: str, client: Any, dispatcher: Dispatcher) -> None:
    stream = client.scheduler_comm  # Dask replaces it when it reconnects, and drops our tasks
    with suppress(OSError):  # of which TimeoutError is one
        while client.scheduler_comm is stream and client.status == "running":
            async with asyncio.timeout(MAX_SILENCE):
                cluster = await client.scheduler.identity(n_workers=-1)
            dispatcher.tick(cluster["workers"])
            await asyncio.sleep(TICK)
    raise CrawlError(
        f"The connection to the scheduler at {address} was lost. The crawl is saved. To go on, "
        "type the same command again when the cluster is back, or leave out --cluster to use "
        "this machine."
    )


def _explained(error: BaseException | None) -> SemcrawlError:
    if isinstance(error, SemcrawlError):
        return type(error)(str(error))  # its causes would make the coordinator import Dask
    return CrawlError(f"The cluster can't be used: {type(error).__name__}: {error}")


async def main() -> None:
    send = answer_channel()
    try:
        address, topic, settings = pickle.load(sys.stdin.buffer)
        await relay(address, topic, settings, send)
    except Exception as error:
        send(_explained(error))
    finally:
        os._exit(0)  # else asyncio and Dask would wait for a scheduler that may be gone


if __name__ == "__main__":
    asyncio.run(main())
