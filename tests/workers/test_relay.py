"""Mishaps on a real Dask scheduler and workers, which run in this process to be quick.

Only the analysis is replaced: a page's analysis is the page itself.
"""

import asyncio
import pickle
import random
import threading
from concurrent.futures import Future
from contextlib import asynccontextmanager

import pytest

from semcrawl.errors import AnalysisError, SetupError
from semcrawl.workers.dask import members as dask_members
from semcrawl.workers.dask import relay as dask_relay
from semcrawl.workers.dask import worker as dask_worker
from semcrawl.workers.dask.members import Members
from semcrawl.workers.dask.relay import Relay
from semcrawl.workers.pool import WORKER_DIED

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow
LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


class Scene:
    def __init__(self, scheduler, folder):
        self.scheduler, self.folder, self.loop = scheduler, folder, asyncio.get_running_loop()
        self.workers, self.prepared, self.closed, self.tried = [], [], [], []
        self.damaged, self.frozen, self.thawed = set(), set(), threading.Event()

    async def add(self, threads=1):
        options = {"nthreads": threads, "memory_limit": 0, "local_directory": self.folder}
        self.workers.append(
            worker := distributed.Worker(self.scheduler.address, **options, **LOOPBACK)
        )
        return await worker

    async def kill(self, worker, *, is_replaced=False):
        await self.scheduler.remove_worker(worker.address, stimulus_id="killed")
        if is_replaced:
            await self.add(worker.state.nthreads)

    def pool(self, topic, threads):
        worker, scene = distributed.get_worker(), self
        self.prepared.append(worker)

        class Pool:
            def submit(self, page):
                future = Future()
                try:
                    future.set_result(scene.analyse(worker, page))
                except Exception as error:
                    future.set_exception(error)
                return future

            def close(self):
                scene.closed.append(worker)

        return Pool()

    def analyse(self, worker, page):
        self.tried.append(page)
        if worker in self.frozen:
            self.thawed.wait(60)
        if worker in self.damaged:
            raise SetupError("its model is damaged.")
        if page == "kills its worker" and worker.address in self.scheduler.workers:
            asyncio.run_coroutine_threadsafe(
                self.kill(worker, is_replaced=True), self.loop
            ).result()
        if page in ("kills its process", "raises"):
            raise AnalysisError("ValueError" if page == "raises" else WORKER_DIED)
        return page

    async def results(self, pages):
        answers = [self.relay.page(pickle.dumps(page)) for page in pages]
        answers = await asyncio.gather(*answers, return_exceptions=True)
        return [
            str(a) if isinstance(a, Exception) else pickle.loads(pickle.dumps(a)) for a in answers
        ]

    def told(self):
        news = self.members.news
        return [
            each.message
            for each in [news.get_nowait() for _ in range(news.qsize())]
            if each.message
        ]


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


@pytest.fixture
def scene(monkeypatch, tmp_path):
    monkeypatch.setattr(dask_relay, "TICK", 0.02)
    monkeypatch.setattr(dask_members, "MAX_SILENCE", 10**6)  # ticks now outrun heartbeats
    monkeypatch.setattr(dask_members, "WAIT_FOR_PREPARATION", 10**6)
    monkeypatch.setattr(dask_members, "WAIT_FOR_NEW_WORKER", 10**6)
    monkeypatch.setattr(dask_worker, "_ANALYSIS_FOLDERS", ())

    @asynccontextmanager
    async def start(*threads):
        async with asyncio.timeout(120), distributed.Scheduler(port=0, **LOOPBACK) as scheduler:
            made = Scene(scheduler, tmp_path)
            monkeypatch.setattr(dask_worker, "WorkerPool", made.pool)
            for count in threads:
                await made.add(count)
            made.client = await distributed.Client(scheduler.address, asynchronous=True)
            made.members = Members(made.client, scheduler.address, None)
            made.relay = Relay(made.client, scheduler.address, made.members)
            try:
                await until(lambda: made.members.size == sum(threads))
                yield made
            finally:
                made.thawed.set()
                made.relay._watching.cancel()
                await made.client.close()
                await asyncio.gather(*(worker.close() for worker in made.workers))

    return start


@pytest.mark.parametrize("threads", [(1,), (2, 1), (20, 20)])
def test_a_poisonous_page_fails_alone(scene, threads):
    async def play():
        pages = ["kills its worker", "kills its process", "raises", *map(str, range(30))]
        random.Random(sum(threads)).shuffle(pages)
        failures = {"raises": "ValueError"} | dict.fromkeys(
            ["kills its worker", "kills its process"], WORKER_DIED
        )
        async with scene(*threads) as cluster:
            assert await cluster.results(pages) == [failures.get(page, page) for page in pages]
            assert len(cluster.prepared) == len(set(cluster.prepared))

    asyncio.run(play())


def test_only_a_page_that_kills_its_process_is_tried_again(scene):
    async def play():
        async with scene(2) as cluster:
            await cluster.results(["kills its process", "raises"])
            assert cluster.tried.count("kills its process") == 1 + dask_relay.MAX_RETRIES
            assert cluster.tried.count("raises") == 1

    asyncio.run(play())


@pytest.mark.parametrize("mishap", ["killed", "silent", "restarted", "unfit"])
def test_the_pages_of_a_worker_in_trouble_go_to_another(scene, mishap):
    async def play():
        pages = list(map(str, range(12)))
        async with scene(1, 2) as cluster:
            troubled = cluster.workers[1]
            if mishap == "restarted":
                del dask_worker._pools[troubled.address, cluster.members.run]
            else:
                (cluster.damaged if mishap == "unfit" else cluster.frozen).add(troubled)
            results = asyncio.create_task(cluster.results(pages))
            if mishap in ("killed", "silent"):
                await until(lambda: troubled.state.executing)
            if mishap == "killed":
                await cluster.kill(troubled)
            elif mishap == "silent":
                troubled.status = distributed.Status.paused
                member = cluster.members._members[troubled.address]
                await until(lambda: len(cluster.scheduler.running) == 1)
                while not cluster.members.silent:
                    member.silence = dask_members.MAX_SILENCE
                    await asyncio.sleep(0.005)
            assert await results == pages
            if mishap == "silent":
                troubled.status = distributed.Status.running
                await troubled.heartbeat()
            await until(lambda: cluster.members.size == (1 if mishap in ("killed", "unfit") else 3))
            assert cluster.prepared.count(troubled) == (2 if mishap == "restarted" else 1)
            warning = f"The worker {troubled.address} is left out: its model is damaged."
            assert cluster.told() == ([warning] if mishap == "unfit" else [])

    asyncio.run(play())


def test_each_loss_of_the_last_worker_is_told_and_a_late_one_takes_its_pages(scene):
    async def play():
        async with scene(1) as cluster:
            cluster.frozen.add(cluster.workers[0])
            results = asyncio.create_task(cluster.results("abc"))
            await until(lambda: "a" in cluster.tried)
            for is_frozen in (True, False):
                await cluster.kill(cluster.workers[-1])
                await until(lambda: not cluster.members.size)
                assert ["no usable worker left" in line for line in cluster.told()] == [True]
                worker = await cluster.add()
                await until(lambda: cluster.members.size)
                if is_frozen:
                    cluster.frozen.add(worker)
            assert await results == list("abc")

    asyncio.run(play())


@pytest.mark.parametrize(("threads", "tasks"), [(15, 12), (48, 3)])
def test_pages_share_tasks_only_on_a_large_cluster(scene, threads, tasks):
    async def play():
        async with scene(threads) as cluster:
            before = cluster.workers[0].state.executed_count
            assert await cluster.results("abcdefghijkl") == list("abcdefghijkl")
            assert cluster.workers[0].state.executed_count - before == tasks

    asyncio.run(play())


def test_the_workers_are_freed_when_the_client_goes(scene):
    async def play():
        async with scene(1, 1) as cluster:
            assert not cluster.closed
            await cluster.client.close()
            await until(lambda: len(cluster.closed) == 2)
            assert cluster.members.run not in {run for _, run in dask_worker._pools}

    asyncio.run(play())


def test_a_worker_with_other_code_of_the_same_version_is_unfit(scene):
    async def play():
        async with scene(1) as cluster:
            cluster.members._digest = "another"
            await cluster.add()
            await until(lambda: cluster.members.news.qsize() == 3)
            assert "has other code" in cluster.told()[0] and cluster.members.size == 1

    asyncio.run(play())
