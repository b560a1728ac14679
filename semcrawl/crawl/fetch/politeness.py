"""When each host may next be asked. Every request of a crawl passes here, from any thread."""

import threading
import time
from dataclasses import dataclass, field

from semcrawl.web.urls import host_of, registrable_domain

MAX_REQUESTS_PER_DOMAIN = 4  # at once; and together they go at most this many times a host's rate
LOOK_AGAIN = 0.05  # seconds; how long a request in flight will take isn't known

_SLOW = 1.0
_NEVER = float("-inf")


@dataclass(slots=True)
class _Domain:
    requests: int = 0
    ready_at: float = _NEVER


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


class Politeness:
    """One request at a time to a host, and the delay from the end of one to the next.

    Methods take an origin. All the schemes and ports of a host share its turn.
    """

    def __init__(self, delay: float) -> None:
        self.delay = delay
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
            is_full = host.is_busy or host.domain.requests >= MAX_REQUESTS_PER_DOMAIN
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

    def release(self, origin: str) -> None:
        with self._lock:
            host = self._host(origin)
            host.is_busy, host.free_at = False, time.monotonic()
            host.latency = host.free_at - host.asked_at
            host.domain.requests -= 1

    def is_prompt(self, origin: str) -> bool:
        """Whether the host is only waiting out the usual delay, or a quick answer."""
        with self._lock:
            host = self._host(origin)
            latency = max(host.latency, time.monotonic() - host.asked_at if host.is_busy else 0)
            is_usual = latency < _SLOW and host.crawl_delay <= self.delay
            return is_usual and not self.is_resting(origin)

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
            domain = self._domains.setdefault(registrable_domain(name), _Domain())
            self._by_origin[origin] = self._hosts.setdefault(name, _Host(domain))
        return self._by_origin[origin]
