"""Who analyses pages: this machine's worker processes, or a cluster's."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from itertools import islice
from pathlib import Path
from typing import Protocol

from semcrawl.errors import AnalysisError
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


def analyse_in_order(
    workers: Workers, responses: Iterable[Response], ahead_per_worker: int
) -> Iterator[tuple[Response, Page | AnalysisError]]:
    """The next responses are taken, and worked on, while the caller deals with one."""
    remaining, pending = iter(responses), deque[tuple[Response, Future[Page]]]()
    while True:
        room = max(0, ahead_per_worker * max(1, workers.size) - len(pending))
        pending.extend((each, workers.submit(each)) for each in islice(remaining, room))
        if not pending:
            return
        if wait([pending[0][1]], 0.2).done:  # on Windows, Ctrl-C can't end an endless wait
            response, analysis = pending.popleft()
            error = analysis.exception()
            yield response, error if isinstance(error, AnalysisError) else analysis.result()
