"""Makes a run's requests in another process, and so on another core.

Requests are a third of the coordinator's work, and their threads hold up the one that decides.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from semcrawl.child import Child, ChildEndedError, ChildError
from semcrawl.errors import CrawlError
from semcrawl.records import Request, Response
from semcrawl.threads import ThreadPool
from semcrawl.web.transport import Transport


class FetchProcess:
    """A Transport that hands its requests to one which `make` makes in the other process."""

    def __init__(self, make: Callable[[], Transport]) -> None:
        self._child = Child(partial(_start, make), _explain)
        try:
            self._child.started.result()
        except BaseException:
            self.close()
            raise

    def get(self, request: Request) -> Response:
        return self.submit(request).result()

    def submit(self, request: Request) -> Future[Response]:
        """As `get`, but no thread waits."""
        return self._child.submit(request)

    def close(self) -> None:
        self._child.close()


def _start(make: Callable[[], Transport]) -> Callable[[Request], Future[Response]]:
    return partial(ThreadPool().submit, make().get)


def _explain(error: ChildError) -> CrawlError:
    if isinstance(error, ChildEndedError):
        return CrawlError(
            "The process that makes requests has ended. Run the same command again to go on."
        )
    return CrawlError(f"A request could not be made: {error}")
