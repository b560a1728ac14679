"""Requests under the crawl's rules: politeness, robots.txt and the address guard. Thread-safe."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import NamedTuple

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.fetch.process import FetchProcess
from semcrawl.crawl.scope import Scope
from semcrawl.records import Reason, Request, Response
from semcrawl.threads import ThreadPool
from semcrawl.web.robots import MAX_ROBOTS_BYTES, RobotsRules
from semcrawl.web.transport import FetchError, Transport, redirect_target, retry_after
from semcrawl.web.urls import host_of, normalize_url, origin_of

ROBOTS_LIFETIME = 24 * 3600
MAX_REDIRECTS = 10
MAX_REST = 24 * 3600

_MAX_ROBOTS_HELD = 5000  # the rest are read from the store again
_MAX_WAIT = 60  # for the turn of a host that a robots.txt or a rendered page leads to
_ONTOLOGY_TYPES = "application/rdf+xml, text/turtle;q=0.9, */*;q=0.5"
_BUSY_STATUSES = (429, 503)
_NO_ROBOTS_FILE = (Reason.TOO_LARGE, Reason.UNSUPPORTED_TYPE, Reason.NOT_ARCHIVED)

Headers = tuple[tuple[str, str], ...]


class RobotsFile(NamedTuple):
    origin: str
    body: bytes
    fetched_at: float


class Fetcher:
    def __init__(self, transport: Transport, politeness: Politeness, scope: Scope) -> None:
        self.transport, self.politeness, self.scope = transport, politeness, scope
        self.unsaved_robots: deque[RobotsFile] = deque()
        self.downloads: dict[str, bytes] = {}
        self.obeys_crawl_delay = True
        self._rules: OrderedDict[str, tuple[RobotsRules, float]] = OrderedDict()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._threads = ThreadPool()

    def rules(self, origin: str) -> RobotsRules | None:
        """None if robots.txt has to be read first."""
        with self._lock:
            rules, fetched_at = self._rules.get(origin, (None, 0.0))
        return rules if time.time() - fetched_at < ROBOTS_LIFETIME else None

    def remember(self, file: RobotsFile) -> RobotsRules:
        rules = RobotsRules.parse(file.body)
        if self.obeys_crawl_delay:
            self.politeness.set_crawl_delay(file.origin, rules.crawl_delay or 0)
        with self._lock:
            self._rules[file.origin] = rules, file.fetched_at
            if len(self._rules) > _MAX_ROBOTS_HELD:
                self._rules.popitem(last=False)
        return rules

    def forget(self, origin: str) -> None:
        with self._lock:
            self._rules.pop(origin, None)

    def get(self, url: str, headers: Headers = ()) -> Response:
        """One hop. The caller has claimed the host's turn, and this ends it."""
        response = None
        try:
            response = self.transport.get(Request(url, self.scope.allows_private(url), headers))
            return response
        finally:
            self._end_turn(url, response)

    def send(
        self, url: str, headers: Headers, deliver: Callable[[Response | BaseException], None]
    ) -> None:
        """As `get`, without waiting. `deliver` is called from another thread."""

        def answered(answer: Response | BaseException) -> None:
            self._end_turn(url, answer)
            deliver(answer)

        request = Request(url, self.scope.allows_private(url), headers)
        if isinstance(self.transport, FetchProcess):
            future = self.transport.submit(request)
        else:
            future = self._threads.submit(self.transport.get, request)
        future.add_done_callback(lambda done: answered(done.exception() or done.result()))

    def read_robots(self, origin: str) -> RobotsRules:
        """As RFC 9309 says: no file allows everything, and no answer allows nothing.

        The caller has claimed the host's turn.
        """
        body = b""
        try:
            response = self.get(origin + "/robots.txt")
            for _ in range(MAX_REDIRECTS):
                if not (target := _next_hop(response)) or self.scope.is_denied(target):
                    break
                self._wait_for_turn(target)
                response = self.get(target)
            if response.status >= 500 or response.status == 429:
                detail = f"robots.txt answers {response.status}"
                raise FetchError(Reason.ROBOTS_UNREACHABLE, detail, transient=True)
            body = response.body[: MAX_ROBOTS_BYTES + 1] if response.status < 300 else b""
        except FetchError as error:
            if error.reason not in _NO_ROBOTS_FILE:
                raise
        file = RobotsFile(origin, body, time.time())
        self.unsaved_robots.append(file)
        return self.remember(file)

    def get_resource(self, url: str, *, for_page: str) -> Response | None:
        """What a rendered page asks for, through any redirects, or None if a rule forbids it."""
        target = normalize_url(url)
        for _ in range(MAX_REDIRECTS):
            # A page's scripts can read the answer, so a public page gets nothing private.
            if not target or self.scope.is_denied(target):
                return None
            if self.scope.allows_private(target) and not self.scope.allows_private(for_page):
                return None
            if (rules := self.rules(origin_of(target))) is None:
                self._wait_for_turn(target)
                rules = self.read_robots(origin_of(target))
            if not rules.allows(target):
                return None
            self._wait_for_turn(target)
            response = self.get(target)
            if redirect_target(response) is None:
                return response
            target = _next_hop(response)
        return None

    def download(self, url: str) -> bytes:
        """A file that the user asked for by name, such as an ontology's import. Fetched once."""
        if url not in self.downloads:
            self.downloads[url] = self._download(url)
        return self.downloads[url]

    def close(self) -> None:
        self._closed.set()
        self.transport.close()
        self._threads.close()

    def _end_turn(self, url: str, answer: Response | BaseException | None) -> None:
        origin = origin_of(url)
        if isinstance(answer, Response) and answer.status in _BUSY_STATUSES:
            self.politeness.rest(origin, asked_rest(answer))
        self.politeness.release(origin)

    def _download(self, url: str) -> bytes:
        target = normalize_url(url)
        for _ in range(MAX_REDIRECTS):
            if not target:
                break
            self._wait_for_turn(target)
            response = self.get(target, (("Accept", _ONTOLOGY_TYPES),))
            if response.status == 200:
                return response.body
            if redirect_target(response) is None:
                raise FetchError(Reason.HTTP_ERROR, f"status {response.status}")
            target = _next_hop(response)
        raise FetchError(Reason.BAD_REDIRECT, "it leads to no http or https file")

    def _wait_for_turn(self, url: str) -> None:
        origin = origin_of(url)
        while not self.politeness.claim(origin):
            wait = self.politeness.wait_for(origin)
            if wait > max(_MAX_WAIT, self.politeness.delay) or self._closed.wait(wait):
                raise FetchError(Reason.RATE_LIMITED, f"{host_of(url)} is resting", transient=True)


def asked_rest(response: Response) -> float:
    return min(MAX_REST, retry_after(response, time.time()) or 0)


def _next_hop(response: Response) -> str | None:
    location = redirect_target(response)
    return normalize_url(location, response.url) if location else None
