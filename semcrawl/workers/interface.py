"""Who analyses pages: this machine's worker processes, or a cluster's."""

from collections.abc import Callable
from typing import Protocol

from semcrawl.records import Response
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.workers.pool import Result


class Analysts(Protocol):
    @property
    def size(self) -> int:
        """How many pages can be analysed at once. It may change during a run."""

    def submit(self, response: Response, deliver: Callable[[Result], None]) -> None:
        """`deliver` is called once, from any thread."""

    def close(self) -> None: ...


# Takes the topic, and the number of processes to use if they are local.
AnalystsMaker = Callable[[CompiledTopic, int], Analysts]


def cluster_analysts(address: str | None) -> AnalystsMaker | None:
    """None means this machine's own processes."""
    if address is None:
        return None
    from semcrawl.workers.dask.cluster import ClusterPool, require_dask, scheduler_address

    scheduler = scheduler_address(address)  # before the topic is compiled, which takes a while
    require_dask()
    return lambda topic, _: ClusterPool(scheduler, topic)
