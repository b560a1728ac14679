"""Waits that would take minutes on a real cluster."""

import ast
import asyncio
import itertools
from pathlib import Path
from unittest.mock import Mock

import pytest

from semcrawl.errors import CrawlError
from semcrawl.workers.dask import members, worker
from semcrawl.workers.dask.members import TICK, Members


class Scripted(Members):
    """Its workers get ready at once, unless they are "busy" or their name is one letter."""

    def __init__(self):
        super().__init__(None, "tcp://scheduler:1", None)
        self.clock = itertools.count(1)

    async def _require_same_code(self, address):
        if len(address) == 1:
            raise CrawlError("it has no semcrawl")

    async def _send_topic(self, address, member):
        member.lease = Mock()
        if address == "busy":
            await asyncio.Event().wait()

    async def wait(self, seconds, *names, **state):
        for _ in range(round(seconds / TICK)):
            usual = {"nthreads": 1, "status": "running", "last_seen": next(self.clock)}
            self.tick({name: usual | {"name": name} | state for name in names})
            await asyncio.sleep(0)

    def told(self):
        news = [self.news.get_nowait() for _ in range(self.news.qsize())]
        return [each.message or each.size for each in news]


def test_no_wait_for_workers_is_endless():
    async def scene():
        with pytest.raises(CrawlError, match="has no workers. Start one with `dask worker tcp:"):
            await Scripted().wait(members.WAIT_FOR_FIRST_WORKER)
        with pytest.raises(
            CrawlError, match="worker a is .*no semcrawl.* b, c, d, e, f and 2 more"
        ):
            await Scripted().wait(members.WAIT_FOR_FIRST_WORKER, *"abcdefgh")
        busy = Scripted()
        await busy.wait(members.WAIT_FOR_PREPARATION - TICK, "busy")
        with pytest.raises(CrawlError, match="busy with other work"):
            await busy.wait(TICK, "busy")

    asyncio.run(scene())


def test_a_worker_lost_within_a_tick_of_getting_ready_is_waited_for_in_full():
    async def scene():
        cluster = Scripted()
        await cluster.wait(TICK, "good")
        await cluster.wait(members.WAIT_FOR_NEW_WORKER - TICK)
        waiting = "The cluster has no usable worker left. Waiting 120 s for one."
        assert cluster.told() == [1, 0, waiting]
        with pytest.raises(CrawlError, match="has no workers. Nothing is lost"):
            await cluster.wait(TICK)

    asyncio.run(scene())


@pytest.mark.parametrize("state", [{"status": "paused"}, {"last_seen": 2}])
def test_a_paused_or_frozen_worker_rests_until_it_is_itself_again(state):
    async def scene():
        cluster = Scripted()
        await cluster.wait(2 * TICK, "good")
        await cluster.wait(members.MAX_SILENCE - TICK, "good", **state)
        assert cluster.usable == {"good"}
        await cluster.wait(TICK, "good", **state)
        assert not cluster.usable and cluster.silent == {"good"}
        await cluster.wait(TICK, "good")
        assert cluster.usable == {"good"}

    asyncio.run(scene())


def test_the_code_digest_covers_all_that_a_worker_can_import():
    root = Path(worker.__file__).parents[3]
    covered = set(worker.analysis_code())
    needed = {root / "semcrawl/workers/dask/worker.py"}
    waiting = list(needed)
    while waiting:
        for node in ast.walk(ast.parse(waiting.pop().read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                names = [node.module, *(f"{node.module}.{each.name}" for each in node.names)]
            else:
                names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            paths = [root / f"{name.replace('.', '/')}.py" for name in names]
            waiting += (new := {path for path in paths if path.is_file()} - needed)
            needed |= new
    assert root / "semcrawl/topic/analysis.py" in needed and needed <= covered
