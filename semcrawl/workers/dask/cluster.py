"""Analysis on a Dask cluster, as the crawl sees it.

    ClusterPool ─► relay.py ─► Dask's scheduler ─► worker.py ─► a WorkerPool on each worker

Dask's client runs in a process of its own, the relay. In the coordinator it would take time from
the one thread that bounds a crawl's speed, log to the terminal, and be slow to stop.
"""

import logging
import pickle
import re
import sys
import threading
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from semcrawl.child import Child, ChildEndedError, ChildError, with_traceback
from semcrawl.errors import AnalysisError, CrawlError, InputError, SemcrawlError
from semcrawl.libraries import require_extra
from semcrawl.records import Page, Response
from semcrawl.workers.dask.relay import start_relay
from semcrawl.workers.log import WorkerLog
from semcrawl.workers.process import TopicSource

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?", re.I)
_DEFAULT_PORT = 8786
_SECURITY_SETTINGS = (
    *("require-encryption", "tls.ca-file", "tls.client.cert", "tls.client.key"),
    *("tls.ciphers", "tls.min-version", "tls.max-version"),
)

log = logging.getLogger(__name__)


def scheduler_address(written: str) -> str:
    """In full, as Dask writes it."""
    parts = _ADDRESS.fullmatch(written.strip())
    if not parts or not 0 < (port := int(parts[3] or _DEFAULT_PORT)) < 1 << 16:
        raise InputError(
            f'"{written}" is not the address of a Dask scheduler. Give the one that '
            f"`dask scheduler` prints, such as tcp://host:{_DEFAULT_PORT} or "
            f"tls://host:{_DEFAULT_PORT}."
        )
    return f"{(parts[1] or 'tcp').lower()}://{parts[2]}:{port}"


def require_dask() -> None:
    require_extra("cluster", "distributed", "A cluster needs Dask")


class ClusterPool:
    """Made only once a worker is ready. `size` is the number of threads of the ready workers."""

    def __init__(self, address: str, topic: TopicSource, log: Path | None = None) -> None:
        self.size = 1  # never 0, or the crawl would fetch nothing and not know
        self._log = WorkerLog(log)
        self._failure: SemcrawlError | None = None
        self._has_begun, self._is_closed = threading.Event(), False
        self._relay = Child(partial(start_relay, address, topic, _dask_settings()), self._explain)
        try:
            threading.Thread(target=self._follow_news, daemon=True).start()
            while not self._has_begun.wait(0.2):  # on Windows, Ctrl-C can't end an endless wait
                pass
            if self._failure:
                raise self._failure
        except BaseException:
            self.close()
            raise

    def submit(self, response: Response) -> Future[Page]:
        def record(done: Future[Page]) -> None:
            if isinstance(error := done.exception(), AnalysisError):
                self._log.add(response.url, error)

        future: Future[Page] = self._relay.submit(pickle.dumps(response))
        future.add_done_callback(record)
        return future

    def close(self) -> None:
        """The scheduler sees the connection end, and frees the workers."""
        self._is_closed = True
        self._relay.close()
        self._log.flush()

    def _follow_news(self) -> None:
        try:
            self._relay.started.result()
            while news := self._relay.submit(None).result():
                if news.message:
                    log.log(news.level, "%s", news.message)
                if news.unfit:
                    self._log.add(*news.unfit)
                self.size = max(1, news.size)
                if news.size:
                    self._has_begun.set()
        except SemcrawlError as error:
            self._failure = error
            if not self._is_closed:
                self._log.add("The relay", error)
            self._relay.close()  # the pages under way fail with `_failure`
            self._has_begun.set()

    def _explain(self, error: ChildError) -> SemcrawlError:
        message = f"The cluster can't be used: {error}"
        if isinstance(error, ChildEndedError):
            message = (
                f"The process that talks to the cluster failed: {error}. Nothing is lost. "
                "Type the same command again to go on."
            )
        return self._failure or with_traceback(CrawlError(message), error)


def _dask_settings() -> dict[str, Any]:
    """What a program has set with `dask.config.set`. The relay reads files and variables itself."""
    dask = sys.modules.get("dask")
    names = [f"distributed.comm.{name}" for name in _SECURITY_SETTINGS]
    return {name: value for name in names if dask and (value := dask.config.get(name, None))}
