"""Requests under the crawl's rules: politeness, robots.txt and the address guard. Thread-safe."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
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
from semcrawl.web.transport import FetchError, Transport, follow, next_hop, redirect_target
from semcrawl.web.urls import normalize_url, origin_of
from semcrawl.web.usage import TDM_PATH, TdmFile, usage_terms

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer

ROBOTS_LIFETIME = 24 * 3600

_MAX_ROBOTS_HELD = 5000  # the rest are read from the store again
_TDM_RETRY = 600  # seconds after which a tdmrep.json that gave an error is asked for again
_ONTOLOGY_TYPES = "application/rdf+xml, text/turtle;q=0.9, */*;q=0.5"
_VALIDATORS = (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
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
        self._unsaved_tdm_files: deque[RobotsFile] = deque()
        self._tdm_files: OrderedDict[str, tuple[TdmFile, float]] = OrderedDict()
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
            lambda _: self.politeness.release(origin_of(url), answer.exception() or answer.result())
        )
        return answer

    def fetch_again(self, lead: Lead, held: Response) -> Future[list[Response]]:
        """A conditional request, and those for any redirects that the crawl may follow."""
        return self._threads.submit(self._get_again, lead, held)

    def fetch_robots(self, origin: str) -> Future[object]:
        """robots.txt, or once that is known, tdmrep.json. Each takes a turn of its own."""
        read = self._read_tdm_file if self.rules(origin) else self.read_robots
        return self._threads.submit(read, origin)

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
        while self._unsaved_tdm_files:
            hosts.save_tdm_file(self._unsaved_tdm_files.popleft())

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

    def tdm_file(self, origin: str) -> TdmFile | None:
        """None if it has to be read first. Where robots.txt forbids that, it declares nothing."""
        with self._lock:
            file, good_until = self._tdm_files.get(origin, (None, 0.0))
        if time.time() < good_until:
            return file
        rules = self.rules(origin)
        return TdmFile() if rules and not rules.allows(origin + TDM_PATH) else None

    def remember_tdm_file(self, file: RobotsFile, lifetime: float = ROBOTS_LIFETIME) -> None:
        entry = TdmFile(file.body), file.fetched_at + lifetime
        with self._lock:
            self._tdm_files[file.origin] = entry
            if len(self._tdm_files) > _MAX_ROBOTS_HELD:
                self._tdm_files.popitem(last=False)

    def usage_terms(self, response: Response) -> tuple[str, ...]:
        origin = origin_of(response.url)
        rules, file = self.rules(origin) or RobotsRules(), self.tdm_file(origin) or TdmFile()
        return usage_terms(response, rules, file)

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
            self.politeness.release(origin_of(url), response)

    def read_robots(self, origin: str) -> RobotsRules:
        """As RFC 9309 says: no file allows everything, and no answer allows nothing.

        The caller has claimed the host's turn.
        """

        def get(url: str) -> Response | None:
            return None if self.scope.is_denied(url) else self._get_in_turn(url)

        body = b""
        try:
            first = self.get(origin + "/robots.txt")
            response = [first, *follow(next_hop(first), get)][-1]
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

        hops = self._follow(normalize_url(url), is_allowed)
        return hops[-1] if hops and redirect_target(hops[-1]) is None else None

    def download(self, url: str) -> bytes:
        """A file that the user asked for by name, such as an ontology's import. Fetched once."""
        if url not in self.downloads:
            self.downloads[url] = self._download(url)
        return self.downloads[url]

    def wait_for_turn(self, url: str) -> None:
        self.politeness.wait_and_claim(origin_of(url), self._closed)

    def close(self) -> None:
        self._closed.set()
        self.transport.close()
        self._threads.close()

    def _read_tdm_file(self, origin: str) -> None:
        """By the protocol, a site that fails to give the file doesn't have one."""

        def is_allowed(url: str) -> bool:
            """Many sites send every unknown path to their home page."""
            return ("tdm" in url.lower() or ".json" in url) and not self.scope.is_denied(url)

        try:
            first = self.get(origin + TDM_PATH)
            *_, last = first, *self._follow(next_hop(first), is_allowed)
            is_final = last.status < 500 and last.status != 429
            is_file = last.status == 200 and not last.body.lstrip().startswith(b"<")
            body = last.body if is_file else b""
        except FetchError as error:
            if error.offline:
                raise
            is_final, body = not error.transient, b""
        file = RobotsFile(origin, body[:MAX_ROBOTS_BYTES], time.time())
        self.remember_tdm_file(file, ROBOTS_LIFETIME if is_final else _TDM_RETRY)
        if is_final:
            self._unsaved_tdm_files.append(file)

    def _get_again(self, lead: Lead, held: Response) -> list[Response]:
        def is_allowed(url: str) -> bool:
            return not self.scope.refusal(lead._replace(url=url, depth=0, distance=0))

        conditions = tuple((ask, held.header(got)) for ask, got in _VALIDATORS if held.header(got))
        first = self.get(lead.url, conditions)
        return [first, *self._follow(next_hop(first), is_allowed)]

    def _follow(self, url: str | None, is_allowed: Callable[[str], bool]) -> list[Response]:
        """The answer to each hop, for as long as robots.txt allows the next one too."""

        def get(url: str) -> Response | None:
            if not is_allowed(url):
                return None
            if (rules := self.rules(origin_of(url))) is None:
                self.wait_for_turn(url)
                rules = self.read_robots(origin_of(url))
            return self._get_in_turn(url) if rules.allows(url) else None

        return follow(url, get)

    def _download(self, url: str) -> bytes:
        get = partial(self._get_in_turn, headers=(("Accept", _ONTOLOGY_TYPES),))
        hops = follow(normalize_url(url), get)
        if not hops or redirect_target(hops[-1]) is not None:
            raise FetchError(Reason.BAD_REDIRECT, "it leads to no http or https file")
        if hops[-1].status != 200:
            raise FetchError(Reason.HTTP_ERROR, f"status {hops[-1].status}")
        return hops[-1].body

    def _get_in_turn(self, url: str, headers: Headers = ()) -> Response:
        self.wait_for_turn(url)
        return self.get(url, headers)
