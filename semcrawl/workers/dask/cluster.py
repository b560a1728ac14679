"""Analysis on a Dask cluster, as the crawl sees it.

    ClusterPool ─pipes─► cluster_relay, cluster_dispatch ─scheduler─► cluster_worker ─► worker

Dask's client runs in a process of its own, the relay. In the coordinator it would take time from
the one thread that bounds a crawl's speed, log to the terminal, and be slow to stop.
"""

import contextlib
import importlib.util
import itertools
import logging
import pickle
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from semcrawl.errors import CrawlError, InputError, SemcrawlError, SetupError
from semcrawl.records import Page, Response
from semcrawl.workers.pool import Result, TopicSource, settle, start_module

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?", re.I)
_DEFAULT_PORT = 8786
_SECURITY_SETTINGS = (
    *("require-encryption", "tls.ca-file", "tls.client.cert", "tls.client.key"),
    *("tls.ciphers", "tls.min-version", "tls.max-version"),
)
_MAX_CLOSE_SECONDS = 0.6  # seconds in which the relay can free the workers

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
    if importlib.util.find_spec("distributed") is None:
        raise SetupError(
            "A cluster needs Dask, which is not installed. Install semcrawl's `cluster` extra, or "
            f'run: "{sys.executable}" -m pip install distributed'
        )


class ClusterPool:
    """Made only once a worker is ready. `size` is the number of threads of the ready workers."""

    def __init__(self, address: str, topic: TopicSource) -> None:
        self.size = 1
        self._numbers = itertools.count()
        self._waiting: dict[int, Callable[[Result], None]] = {}
        self._failure: SemcrawlError | None = None
        self._lock, self._has_news = threading.Lock(), threading.Event()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._outbox.put(pickle.dumps((address, topic, _dask_settings())))
        self._relay = start_module("semcrawl.workers.dask.relay")
        try:
            for task in (self._write, self._read):
                threading.Thread(target=task, daemon=True).start()
            while not self._has_news.wait(0.2):  # on Windows, Ctrl-C can't end an endless wait
                pass
            if self._failure:
                raise self._failure
        except BaseException:
            self.close()
            raise

    def submit(self, response: Response) -> Future[Page]:
        future: Future[Page] = Future()
        deliver = partial(settle, future)
        with self._lock:
            if not (failure := self._failure):
                number = next(self._numbers)
                self._waiting[number] = deliver
                self._outbox.put(pickle.dumps((number, pickle.dumps(response))))
        if failure:
            deliver(failure)
        return future

    def close(self) -> None:
        self._outbox.put(None)
        try:
            self._relay.wait(_MAX_CLOSE_SECONDS)
        except subprocess.TimeoutExpired:
            self._relay.kill()
            self._relay.wait()

    def _write(self) -> None:
        """On a thread, since a pipe holds less than a page."""
        assert self._relay.stdin
        with contextlib.suppress(OSError), self._relay.stdin as pipe:
            while message := self._outbox.get():
                pipe.write(message)
                pipe.flush()

    def _read(self) -> None:
        assert self._relay.stdout
        failure: SemcrawlError
        try:
            with self._relay.stdout as pipe:
                while not isinstance(message := pickle.load(pipe), SemcrawlError):
                    self._take(*message)
            failure = message
        except Exception as error:  # whatever it is, the crawl mustn't wait for ever
            cause = "it ended" if isinstance(error, EOFError) else repr(error)
            failure = CrawlError(
                f"The process that talks to the cluster failed: {cause}. Nothing is lost. "
                "Type the same command again to go on."
            )
        with self._lock:
            self._failure, waiting, self._waiting = failure, self._waiting, {}
        self._has_news.set()
        for deliver in waiting.values():
            deliver(failure)

    def _take(self, kind: str, *values: Any) -> None:
        if kind == "result":
            result = pickle.loads(values[1])
            self._waiting.pop(values[0])(result)
        elif kind == "size":
            self.size = max(1, values[0])  # with none, the crawl would fetch nothing and not know
            self._has_news.set()
        else:
            log.log(values[0], "%s", values[1])


def _dask_settings() -> dict[str, Any]:
    """What a program has set with `dask.config.set`. The relay reads files and variables itself."""
    dask = sys.modules.get("dask")
    names = [f"distributed.comm.{name}" for name in _SECURITY_SETTINGS]
    return {name: value for name in names if dask and (value := dask.config.get(name, None))}
