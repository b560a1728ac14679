"""Who analyses pages: this machine's worker processes, or a cluster's."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Protocol

from semcrawl.records import Page, Response
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers.pool import WorkerPool


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many pages can be analysed at once. It may change during a run."""

    def submit(self, response: Response) -> Future[Page]:
        """The future raises AnalysisError if this page failed, and the crawl can go on.

        Any other SemcrawlError says why no page can be analysed.
        """

    def close(self) -> None: ...


# Takes the topic, the number of processes to use if they are local, and the file for tracebacks.
WorkersMaker = Callable[[CompiledTopic, int, Path | None], Workers]


def workers_maker(cluster_address: str | None) -> WorkersMaker:
    """Checks the address now, before the topic is compiled, which takes a while."""
    if cluster_address is None:
        return WorkerPool
    from semcrawl.workers.dask.cluster import ClusterPool, require_dask, scheduler_address

    scheduler = scheduler_address(cluster_address)
    require_dask()
    return lambda topic, _, log: ClusterPool(scheduler, topic, log)
