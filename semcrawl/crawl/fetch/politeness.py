"""When each host may next be asked. Every request of a crawl passes here, from any thread."""

import logging
import threading
import time
from dataclasses import dataclass, field
from enum import Enum, auto

from semcrawl.records import Reason, Response
from semcrawl.web.transport import FetchError, retry_after
from semcrawl.web.urls import host_of, registrable_domain

MAX_REQUESTS_PER_DOMAIN = 4  # at once; and together they go at most this many times a host's rate
LOOK_AGAIN = 0.05  # seconds; how long a request in flight will take isn't known
# Wikimedia's sites together allow a client whose User-Agent has no contact this many a minute.
MAX_ANONYMOUS_WIKIMEDIA_REQUESTS = 10
MAX_REST = 24 * 3600

_WIKIMEDIA_PROJECTS = (
    "mediawiki wikibooks wikidata wikifunctions wikimedia wikinews wikipedia wikiquote wikisource "
    "wikiversity wikivoyage wiktionary"
)
_WIKIMEDIA = {f"{project}.org" for project in _WIKIMEDIA_PROJECTS.split()}
_MAX_WAIT = 60  # for the turn of a host that a robots.txt or a rendered page leads to
_BUSY_STATUSES = (429, 503)
_SLOW = 1.0
_NEVER = float("-inf")

log = logging.getLogger(__name__)


class Pause(Enum):
    """Why a host may not be asked yet."""

    DELAY = auto()
    CRAWL_DELAY = auto()
    NO_CONTACT = auto()
    REST = auto()


@dataclass(slots=True)
class _Domain:
    requests: int = 0
    ready_at: float = _NEVER
    min_gap: float = 0.0  # from the end of a request to one of its hosts to the next


@dataclass(slots=True)
class _Host:
    domain: _Domain
    is_busy: bool = False
    asked_at: float = 0.0
    free_at: float = _NEVER  # when its last answer ended
    latency: float = 0.0
    crawl_delay: float = 0.0  # the longest that one of its origins asks for
    crawl_delays: dict[str, float] = field(default_factory=dict)
    rest_until: float = _NEVER

    def keep_domain_gap(self) -> None:
        self.domain.ready_at = max(self.domain.ready_at, self.free_at + self.domain.min_gap)


class Politeness:
    """One request at a time to a host, and the delay from the end of one to the next.

    Methods take an origin. All the schemes and ports of a host share its turn.
    """

    def __init__(self, delay: float, *, is_anonymous: bool = False) -> None:
        self.delay, self._is_anonymous = delay, is_anonymous
        self._lock = threading.RLock()
        self._by_origin: dict[str, _Host] = {}
        self._hosts: dict[str, _Host] = {}
        self._domains: dict[str, _Domain] = {}
        self._paused_until: dict[str, float] = {}

    def wait_for(self, origin: str) -> float:
        """Seconds until it is worth asking again; 0 if a request may go now."""
        with self._lock:
            host = self._host(origin)
            next_turn = host.free_at + max(self.delay, host.crawl_delay)
            ready_at = max(next_turn, self._rests_until(origin), host.domain.ready_at)
            most = 1 if host.domain.min_gap else MAX_REQUESTS_PER_DOMAIN
            is_full = host.is_busy or host.domain.requests >= most
            return max(ready_at - time.monotonic(), LOOK_AGAIN if is_full else 0.0)

    def claim(self, origin: str) -> bool:
        """Take the host's turn if it has come. `release` must follow."""
        with self._lock:
            if self.wait_for(origin):
                return False
            host = self._host(origin)
            host.is_busy, host.asked_at = True, time.monotonic()
            host.domain.requests += 1
            host.domain.ready_at = host.asked_at + self.delay / MAX_REQUESTS_PER_DOMAIN
            return True

    def wait_and_claim(self, origin: str, cancelled: threading.Event) -> None:
        """Raises FetchError if the turn is far off."""
        while not self.claim(origin):
            wait = self.wait_for(origin)
            if wait > max(_MAX_WAIT, self.delay) or cancelled.wait(wait):
                detail = f"{host_of(origin)} is resting"
                raise FetchError(Reason.RATE_LIMITED, detail, transient=True)

    def release(self, origin: str, answer: Response | BaseException | None = None) -> None:
        """A host that answers that it is busy rests for as long as it asks."""
        with self._lock:
            if isinstance(answer, Response) and answer.status in _BUSY_STATUSES:
                self.rest(origin, asked_rest(answer))
            host = self._host(origin)
            host.is_busy, host.free_at = False, time.monotonic()
            host.latency = host.free_at - host.asked_at
            host.domain.requests -= 1
            host.keep_domain_gap()

    def is_prompt(self, origin: str) -> bool:
        """Whether the host is only waiting out the usual delay, or a quick answer."""
        with self._lock:
            host = self._host(origin)
            latency = max(host.latency, time.monotonic() - host.asked_at if host.is_busy else 0)
            is_usual = latency < _SLOW and max(host.crawl_delay, host.domain.min_gap) <= self.delay
            return is_usual and not self.is_resting(origin)

    def pause_of(self, origin: str) -> Pause:
        with self._lock:
            host = self._host(origin)
            if self.is_resting(origin):
                return Pause.REST
            if host.domain.min_gap > max(self.delay, host.crawl_delay):
                return Pause.NO_CONTACT
            return Pause.CRAWL_DELAY if host.crawl_delay > self.delay else Pause.DELAY

    def is_resting(self, origin: str) -> bool:
        with self._lock:
            return self._rests_until(origin) > time.monotonic()

    def set_crawl_delay(self, origin: str, seconds: float) -> None:
        with self._lock:
            host = self._host(origin)
            host.crawl_delays[origin] = seconds
            host.crawl_delay = max(host.crawl_delays.values())

    def was_asked(self, origin: str, seconds_ago: float) -> None:
        """By an earlier run."""
        with self._lock:
            host = self._host(origin)
            host.free_at = max(host.free_at, time.monotonic() - max(0, seconds_ago))
            host.keep_domain_gap()

    def rest(self, origin: str, seconds: float) -> None:
        """Leave the whole host alone."""
        with self._lock:
            host = self._host(origin)
            host.rest_until = max(host.rest_until, time.monotonic() + seconds)

    def pause(self, origin: str, seconds: float) -> None:
        """Leave only this scheme and port alone."""
        with self._lock:
            self._paused_until[origin] = time.monotonic() + seconds

    def _rests_until(self, origin: str) -> float:
        return max(self._host(origin).rest_until, self._paused_until.get(origin, _NEVER))

    def _host(self, origin: str) -> _Host:
        if origin not in self._by_origin:
            name = host_of(origin).rstrip(".")
            domain = self._domain(registrable_domain(name))
            self._by_origin[origin] = self._hosts.setdefault(name, _Host(domain))
        return self._by_origin[origin]

    def _domain(self, name: str) -> _Domain:
        if not (self._is_anonymous and name in _WIKIMEDIA):
            return self._domains.setdefault(name, _Domain())
        if "Wikimedia" not in self._domains:
            log.warning(
                "Wikipedia and its sister sites allow %d requests a minute to a crawler with no "
                "contact. To go faster, add --contact with your email address or web page.",
                MAX_ANONYMOUS_WIKIMEDIA_REQUESTS,
            )
            self._domains["Wikimedia"] = _Domain(min_gap=60 / MAX_ANONYMOUS_WIKIMEDIA_REQUESTS)
        return self._domains["Wikimedia"]


def asked_rest(response: Response) -> float:
    return min(MAX_REST, retry_after(response, time.time()) or 0)
