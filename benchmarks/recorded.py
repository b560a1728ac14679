"""A recorded web as a transport: the judge's own answers, with no socket and a fixed port."""

import runpy
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from judges import BENCH

from semcrawl.records import Reason, Request, Response
from semcrawl.web.transport import FetchError

_webbench = runpy.run_path(str(BENCH / "webbench.py"))
_PORT = 8000


class RecordedWeb:
    def __init__(self, pack: Path) -> None:
        self._web = object.__new__(_webbench["Web"])  # its constructor would start a server
        self._web.db, self._web.port = _webbench["open_web"](pack), _PORT
        self._web.log, self._web.times = [], []
        self._hosts = {host for (host,) in self._web.db.execute("SELECT DISTINCT host FROM page")}
        self._charged: dict[str, str] = {}

    def url(self, page: str) -> str:
        host, _, path = page.partition("/")
        return f"http://{host}:{_PORT}/{quote(path)}"

    def get(self, request: Request) -> Response:
        parts = urlsplit(request.url)
        if parts.hostname not in self._hosts or parts.port != _PORT or parts.scheme != "http":
            raise FetchError(Reason.NOT_ARCHIVED)
        self._web.log.clear()
        head, body = self._web._answer(parts.hostname, unquote(parts.path))
        if self._web.log:
            self._charged[request.url] = self._web.log[0]
        status, *lines = head.split("\r\n")
        headers = tuple((line.partition(": ")[0], line.partition(": ")[2]) for line in lines)
        return Response(request.url, int(status.split()[1]), headers, body, time.time())

    def page_at(self, url: str) -> str:
        """As the labels name the page that a URL leads to."""
        parts = urlsplit(url)
        query = "SELECT redirect FROM page WHERE host = ? AND path = ?"
        row = self._web.db.execute(query, (parts.hostname, unquote(parts.path))).fetchone()
        return f"{parts.hostname}{(row and row[0]) or unquote(parts.path)}"

    def charged(self, urls: Iterable[str]) -> list[str]:
        """The requests that the judge counts, as it names them."""
        return [self._charged[url] for url in urls if url in self._charged]

    def close(self) -> None:
        pass
