"""The CPU time that handing a page to a Dask cluster costs each process, beside local workers.

    python benchmarks/cluster_cost.py [--pages 1000] [--threads 32]

A real scheduler and worker run on 127.0.0.1. Pages are made the size of real ones, and the analysis
is replaced by a stored result, so that what is measured is the carrying alone.
"""

import argparse
import pickle
import queue
import sys
import tempfile
import time
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from semcrawl.records import Page, Response
from semcrawl.topic.compile.cache import CompiledTopic, prepare_topic
from semcrawl.topic.topic import Topic
from semcrawl.workers.dask import relay
from semcrawl.workers.dask.cluster import ClusterPool
from semcrawl.workers.interface import Workers
from semcrawl.workers.pool import WorkerPool
from tests.crawl.pages import FEVERS, ON_TOPIC, html
from tests.workers.clusters import Cluster

LOCAL_PAGES = 30  # these are really analysed
REPLAYING = """
import concurrent.futures, pathlib, pickle, types
from semcrawl.workers.dask import worker
page = concurrent.futures.Future()
page.set_result(pickle.loads(pathlib.Path({file!r}).read_bytes()))
worker.WorkerPool = lambda *_: types.SimpleNamespace(submit=lambda _: page, close=lambda: None)
"""


@dataclass
class Batching:
    """A topic whose loading, in the relay, fixes the pages to a task on any cluster."""

    topic: CompiledTopic
    per_task: int

    def load(self) -> Topic:
        relay._THREADS_PER_EXTRA_PAGE, relay._MAX_PER_TASK = 1, self.per_task
        return self.topic.load()


def typical_response() -> Response:
    text = ON_TOPIC * 20 + "".join(f'<a href="/p{n}">malaria in {n}</a> ' for n in range(100))
    body = html("Malaria", text, head=f"<style>{'p { margin: 0 } ' * 5000}</style>")
    return Response("http://site.test/", 200, (("Content-Type", "text/html"),), body.encode(), 0)


def feed(pool: Workers, response: Response, pages: int) -> Page:
    """As the crawl does: two at hand for each thread."""
    answers: queue.SimpleQueue[Future[Page]] = queue.SimpleQueue()
    ahead = min(pages, 2 * pool.size)
    for number in range(pages + ahead):
        if number >= ahead:
            page = answers.get().result()
        if number < pages:
            pool.submit(response).add_done_callback(answers.put)
    return page


def measure(pool: Workers, response: Response, pages: int, **others: psutil.Process) -> None:
    def seconds() -> dict[str, float]:
        used = {name: sum(process.cpu_times()[:2]) for name, process in others.items()}
        return {"coordinator": time.process_time()} | used

    before = seconds()
    feed(pool, response, pages)
    for name, after in seconds().items():
        print(f"  {name:12} {(after - before[name]) / pages * 1000:5.2f} ms of CPU a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=32)
    args = parser.parse_args()
    topic, response = prepare_topic(FEVERS), typical_response()
    with closing(WorkerPool(topic, 1)) as local:
        result = pickle.dumps(feed(local, response, 1))
        print(f"A page of {len(response.body):,} bytes, with a result of {len(result):,}.")
        print("Local workers")
        measure(local, response, LOCAL_PAGES)
    with tempfile.TemporaryDirectory() as scratch, closing(Cluster(Path(scratch))) as cluster:
        file = Path(scratch, "result")
        file.write_bytes(result)
        worker = cluster.add_worker("only", args.threads, preload=REPLAYING.format(file=str(file)))
        cluster.wait_for("only")
        for per_task in (1, 4):
            with closing(ClusterPool(cluster.address, Batching(topic, per_task))) as pool:
                (helper,) = set(psutil.Process().children()) - set(cluster.processes)
                feed(pool, response, 200)
                print(f"A cluster of {pool.size} threads, with up to {per_task} to a task")
                processes = {"relay": helper, "scheduler": cluster.scheduler, "Dask worker": worker}
                measure(pool, response, args.pages, **processes)


if __name__ == "__main__":
    from benchmarks import cluster_cost  # by a name that the relay can import

    cluster_cost.main()
