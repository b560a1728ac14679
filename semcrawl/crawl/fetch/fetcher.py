"""Requests under the crawl's rules: politeness, robots.txt and the address guard. Thread-safe."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.fetch.process import FetchProcess
from semcrawl.crawl.scope import Scope
from semcrawl.records import Reason, Request, Response
from semcrawl.storage.lead import Lead
from semcrawl.storage.readers.responses import RobotsFile
from semcrawl.storage.writer.hosts import HostTable
from semcrawl.threads import ThreadPool
from semcrawl.web.robots import MAX_ROBOTS_BYTES, RobotsRules
from semcrawl.web.transport import FetchError, Transport, redirect_target, retry_after
from semcrawl.web.urls import host_of, normalize_url, origin_of

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer

ROBOTS_LIFETIME = 24 * 3600
MAX_REDIRECTS = 10
MAX_REST = 24 * 3600

_MAX_ROBOTS_HELD = 5000  # the rest are read from the store again
_MAX_WAIT = 60  # for the turn of a host that a robots.txt or a rendered page leads to
_ONTOLOGY_TYPES = "application/rdf+xml, text/turtle;q=0.9, */*;q=0.5"
_VALIDATORS = (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
_BUSY_STATUSES = (429, 503)
_NO_ROBOTS_FILE = (Reason.TOO_LARGE, Reason.UNSUPPORTED_TYPE, Reason.NOT_ARCHIVED)

Headers = tuple[tuple[str, str], ...]


class Fetcher:
    def __init__(
        self,
        transport: Transport,
        politeness: Politeness,
        scope: Scope,
        *,
        obeys_crawl_delay: bool = True,
    ) -> None:
        self.transport, self.politeness, self.scope = transport, politeness, scope
        self._unsaved_robots: deque[RobotsFile] = deque()
        self.downloads: dict[str, bytes] = {}
        self._obeys_crawl_delay = obeys_crawl_delay
        self._rules: OrderedDict[str, tuple[RobotsRules, float]] = OrderedDict()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._threads = ThreadPool()

    def fetch(self, url: str) -> Future[Response]:
        """One hop. Here and below, the caller has claimed the host's turn, and this ends it."""
        if not isinstance(self.transport, FetchProcess):
            return self._threads.submit(self.get, url)
        answer = self.transport.submit(Request(url, self.scope.allows_private(url)))
        answer.add_done_callback(
            lambda _: self._end_turn(url, answer.exception() or answer.result())
        )
        return answer

    def fetch_again(self, lead: Lead, held: Response) -> Future[list[Response]]:
        """A conditional request, and those for any redirects that the crawl may follow."""
        return self._threads.submit(self._get_again, lead, held)

    def fetch_robots(self, origin: str) -> Future[RobotsRules]:
        return self._threads.submit(self.read_robots, origin)

    def render(self, renderer: "Renderer", response: Response) -> Future[Response]:
        """Needs no turn. What the page's scripts ask for waits for one."""
        get = partial(self.get_resource, for_page=response.url)
        return self._threads.submit(renderer.render, response, get)

    def sitemaps(self, url: str) -> list[str]:
        """Those that the robots.txt of this URL's origin names."""
        rules = self.rules(origin_of(url))
        found = (normalize_url(sitemap, url) for sitemap in (rules.sitemaps if rules else ()))
        return list(filter(None, found))

    def save_robots(self, hosts: HostTable) -> None:
        """Those read since the last time. Only the writer's thread may call this."""
        while self._unsaved_robots:
            hosts.save_robots(self._unsaved_robots.popleft())

    def rules(self, origin: str) -> RobotsRules | None:
        """None if robots.txt has to be read first."""
        with self._lock:
            rules, fetched_at = self._rules.get(origin, (None, 0.0))
        return rules if time.time() - fetched_at < ROBOTS_LIFETIME else None

    def remember(self, file: RobotsFile) -> RobotsRules:
        rules = RobotsRules.parse(file.body)
        if self._obeys_crawl_delay:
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
        self._unsaved_robots.append(file)
        return self.remember(file)

    def get_resource(self, url: str, *, for_page: str) -> Response | None:
        """What a rendered page asks for, through any redirects, or None if a rule forbids it."""

        def is_allowed(target: str) -> bool:
            """A page's scripts can read the answer, so a public page gets nothing private."""
            is_leak = self.scope.allows_private(target) and not self.scope.allows_private(for_page)
            return not is_leak and not self.scope.is_denied(target)

        hops = list(self._follow(normalize_url(url), is_allowed))
        return hops[-1] if hops and redirect_target(hops[-1]) is None else None

    def download(self, url: str) -> bytes:
        """A file that the user asked for by name, such as an ontology's import. Fetched once."""
        if url not in self.downloads:
            self.downloads[url] = self._download(url)
        return self.downloads[url]

    def close(self) -> None:
        self._closed.set()
        self.transport.close()
        self._threads.close()

    def _get_again(self, lead: Lead, held: Response) -> list[Response]:
        def is_allowed(url: str) -> bool:
            return not self.scope.refusal(lead._replace(url=url, depth=0, distance=0))

        conditions = tuple((ask, held.header(got)) for ask, got in _VALIDATORS if held.header(got))
        first = self.get(lead.url, conditions)
        return [first, *self._follow(_next_hop(first), is_allowed)]

    def _follow(self, url: str | None, is_allowed: Callable[[str], bool]) -> Iterator[Response]:
        """The answer to each hop, for as long as robots.txt allows the next one too."""
        for _ in range(MAX_REDIRECTS):
            if not url or not is_allowed(url):
                return
            if (rules := self.rules(origin_of(url))) is None:
                self._wait_for_turn(url)
                rules = self.read_robots(origin_of(url))
            if not rules.allows(url):
                return
            self._wait_for_turn(url)
            yield (response := self.get(url))
            url = _next_hop(response)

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
