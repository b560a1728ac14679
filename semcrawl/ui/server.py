"""Serves the web page on loopback."""

import errno
import logging
import os
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from semcrawl.api.crawling import CrawlFolder
from semcrawl.errors import InputError
from semcrawl.threads import ThreadPool
from semcrawl.ui.access import Secret
from semcrawl.ui.app import create_app
from semcrawl.ui.documents import MAX_UPLOAD

_HOST = "127.0.0.1"
_THREADS = 16


@contextmanager
def serving(
    folder: CrawlFolder,
    port: int,
    timeout: float,
    allowed_origins: Iterable[str] = (),
    secret: Secret | None = None,
) -> Iterator[str]:
    """Yields the page's URL. `timeout` limits each SPARQL query."""
    folder.stored_settings()  # which refuses a folder that is neither a crawl nor empty
    logging.getLogger("waitress").setLevel(logging.ERROR)  # else it remarks on every busy moment
    channels: dict[int, Any] = {}
    with _listen(port) as listener:
        server: Any = create_server(
            create_app(folder, timeout, allowed_origins, secret),
            map=channels,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=MAX_UPLOAD,  # the app allows other requests less
            ident="semcrawl",
        )
        stopping, threads = threading.Event(), ThreadPool()
        loop = threads.submit(_pump, channels, stopping)
        threads.close()
        try:
            yield f"http://{_HOST}:{listener.getsockname()[1]}/"
        finally:
            server.task_dispatcher.shutdown(timeout=0.5)
            stopping.set()
            server.pull_trigger()
            loop.result()
            wasyncore.close_all(channels)


def is_taken(port: int) -> bool:
    try:
        _listen(port).close()
    except InputError:
        return True
    return False


def _pump(channels: dict[int, Any], stopping: threading.Event) -> None:
    """Waitress's own loop can be ended only by a signal, and then waits for every query."""
    while not stopping.is_set():
        wasyncore.loop(timeout=1, map=channels, count=1)


def _listen(port: int) -> socket.socket:
    """Not left to waitress, whose socket options let it share a taken port on Windows."""
    if not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        is_used = error.errno == errno.EADDRINUSE
        cause = "is in use" if is_used else f"can't be used ({os.strerror(error.errno or 0)})"
        raise InputError(f"Port {port} {cause}. Choose another with --port N.") from None
