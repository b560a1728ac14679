"""Sharing pages out, through mishaps that would take minutes on a real cluster."""

import asyncio
import itertools
import pickle
import random

import pytest

from semcrawl.errors import CrawlError
from semcrawl.workers.dask import dispatch as cluster_dispatch
from semcrawl.workers.dask.dispatch import TICK, Dispatcher
from semcrawl.workers.pool import WORKER_DIED


class Workers:
    """Stands in for Dask. A page's analysis is the page itself, and "poison" kills its worker."""

    def __init__(self, **threads):
        self.threads, self.frozen, self.prepared, self.problems = threads, set(), [], {}
        self.has_topic, self.results, self.sizes, self.logged = set(), [], [], []
        self.names, self.seen, self.task_sizes = itertools.count(), {}, []
        self.dispatcher = Dispatcher("tcp://scheduler:1", self, self.hear)

    def hear(self, message):
        if message[0] == "result":
            self.results.append((message[1], pickle.loads(message[2])))
        else:
            (self.sizes if message[0] == "size" else self.logged).append(message[-1])

    def replace(self, worker):
        self.threads[f"new{next(self.names)}"] = self.threads.pop(worker)

    async def prepare(self, worker, threads):
        self.prepared.append(worker)
        await self._be_alive(worker)
        self.has_topic.add(worker)
        return self.problems.get(worker, "")

    async def analyse(self, worker, responses):
        self.task_sizes.append(len(responses))
        if b"poison" in responses and worker in self.threads:
            self.replace(worker)
        await self._be_alive(worker)
        if worker in self.problems:
            return [("unfit", self.problems[worker])] * len(responses)
        kind = "page" if worker in self.has_topic else "unknown"
        return [(kind, pickle.dumps(response)) for response in responses]

    async def renew(self, workers):
        pass

    async def _be_alive(self, worker):
        await asyncio.sleep(0)
        if worker in self.frozen or worker not in self.threads:
            await asyncio.Event().wait()

    async def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            for name in self.threads.keys() - self.frozen:
                self.seen[name] = self.seen.get(name, 0) + 1
            common = {"status": "running"}
            self.dispatcher.tick(
                {
                    name: common | {"name": name, "nthreads": n, "last_seen": self.seen.get(name)}
                    for name, n in self.threads.items()
                }
            )
            for _ in range(4):
                await asyncio.sleep(0)

    def give(self, pages):
        for number, page in enumerate(pages):
            self.dispatcher.add(number, page)
        return list(enumerate(pages))


@pytest.mark.parametrize("seed", range(20))
def test_a_page_that_kills_workers_fails_alone(seed):
    async def scene():
        chance = random.Random(seed)
        workers = Workers(**{f"w{n}": chance.randint(1, 4) for n in range(chance.randint(1, 4))})
        pages = [
            chance.choice([b"poison", *[b"page"] * 8]) for _ in range(chance.choice([40, 220]))
        ]
        given = workers.give(pages)
        await workers.wait(len(pages) * 2)
        assert sorted(workers.results) == [
            (number, WORKER_DIED if page == b"poison" else page) for number, page in given
        ]
        assert len(workers.prepared) == len(set(workers.prepared))

    asyncio.run(scene())


@pytest.mark.parametrize("mishap", ["frozen", "restarted", "unfit"])
def test_the_pages_of_a_worker_in_trouble_go_to_another(mishap):
    async def scene():
        workers = Workers(a=1, b=2)
        await workers.wait(1)
        if mishap == "frozen":
            workers.frozen.add("b")
        elif mishap == "restarted":
            workers.has_topic.remove("b")
        else:
            workers.problems["b"] = "its model is damaged"
        given = workers.give([b"page"] * 12)
        await workers.wait(cluster_dispatch.MAX_SILENCE + 10)
        assert sorted(workers.results) == given
        workers.frozen.clear()
        await workers.wait(1)
        assert workers.sizes == ([1, 3, 1] if mishap == "unfit" else [1, 3, 1, 3])
        assert workers.prepared.count("b") == (2 if mishap == "restarted" else 1)
        warning = "The worker b is left out: its model is damaged."
        assert workers.logged == ([warning] if mishap == "unfit" else [])

    asyncio.run(scene())


def test_pages_share_tasks_only_in_a_fast_crawl():
    async def scene():
        workers = Workers(a=16)
        for pages_per_tick, most in [(20, 1), (250, 4), (20, 1)]:
            for _ in range(2):
                del workers.results[:], workers.task_sizes[:]
                given = workers.give([b"page"] * pages_per_tick)
                await asyncio.sleep(0.02)
                await workers.wait(TICK)
                while len(workers.results) < len(given):
                    await asyncio.sleep(0)
            assert sorted(workers.results) == given and max(workers.task_sizes) == most

    asyncio.run(scene())


def test_no_wait_for_workers_is_endless():
    async def scene():
        with pytest.raises(CrawlError, match="has no workers. Start one with `dask worker tcp:"):
            await Workers().wait(cluster_dispatch.WAIT_FOR_FIRST_WORKER)

        unfit = Workers(**dict.fromkeys("abcdefgh", 1))
        unfit.problems = dict.fromkeys(unfit.threads, "it has no semcrawl")
        with pytest.raises(
            CrawlError, match="worker a is .*no semcrawl.* b, c, d, e, f and 2 more"
        ):
            await unfit.wait(cluster_dispatch.WAIT_FOR_FIRST_WORKER)

        busy = Workers(a=1)
        busy.prepare = lambda *_: asyncio.Event().wait()
        with pytest.raises(CrawlError, match="busy with other work"):
            await busy.wait(cluster_dispatch.WAIT_FOR_PREPARATION)

        leaving = Workers(a=1)
        await leaving.wait(1)
        leaving.threads.clear()
        await leaving.wait(cluster_dispatch.WAIT_FOR_NEW_WORKER - 1)
        with pytest.raises(CrawlError, match="has no workers. Nothing is lost"):
            await leaving.wait(1)

    asyncio.run(scene())


def test_a_worker_lost_within_a_tick_of_getting_ready_is_waited_for_in_full():
    async def scene():
        workers = Workers(a=1)
        await workers.wait(TICK)
        assert workers.sizes == [1]
        workers.threads.clear()
        await workers.wait(cluster_dispatch.WAIT_FOR_NEW_WORKER - TICK)
        assert workers.logged == ["The cluster has no usable worker left. Waiting 120 s for one."]

    asyncio.run(scene())
