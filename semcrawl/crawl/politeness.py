"""When each host may next be asked. Every request of a crawl passes here, from any thread."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass

from semcrawl.web.urls import registrable_domain

MOST_REQUESTS_PER_DOMAIN = 4  # at once; and together they go at most this many times a host's rate

_LOOK_AGAIN = 0.05  # seconds; how long a request in flight will take isn't known
_SLOW = 1.0


@dataclass(slots=True)
class _Host:
    is_busy: bool = False
    asked_at: float = 0.0
    free_at: float = float("-inf")  # when its last answer ended
    latency: float = 0.0
    crawl_delay: float = 0.0
    rest_until: float = float("-inf")


@dataclass(slots=True)
class _Domain:
    requests: int = 0
    ready_at: float = float("-inf")


class Politeness:
    """One request at a time to a host, and the delay from the end of one to the next."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._lock = threading.RLock()
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._domains: dict[str, _Domain] = defaultdict(_Domain)

    def wait_for(self, host: str) -> float:
        """Seconds until it is worth asking again; 0 if a request may go now."""
        with self._lock:
            state, domain = self._hosts[host], self._domains[registrable_domain(host)]
            pause = max(self.delay, state.crawl_delay)
            wait = max(state.free_at + pause, state.rest_until, domain.ready_at) - time.monotonic()
            is_full = state.is_busy or domain.requests >= MOST_REQUESTS_PER_DOMAIN
            return max(wait, _LOOK_AGAIN if is_full else 0.0)

    def claim(self, host: str) -> bool:
        """Take the host's turn if it has come. `release` must follow."""
        with self._lock:
            if self.wait_for(host):
                return False
            state, domain = self._hosts[host], self._domains[registrable_domain(host)]
            state.is_busy, state.asked_at = True, time.monotonic()
            domain.requests += 1
            domain.ready_at = state.asked_at + self.delay / MOST_REQUESTS_PER_DOMAIN
            return True

    def release(self, host: str) -> None:
        with self._lock:
            state = self._hosts[host]
            state.is_busy, state.free_at = False, time.monotonic()
            state.latency = state.free_at - state.asked_at
            self._domains[registrable_domain(host)].requests -= 1

    def is_prompt(self, host: str) -> bool:
        """Whether the host is only waiting out the usual delay, or a quick answer."""
        with self._lock:
            state, now = self._hosts[host], time.monotonic()
            latency = max(state.latency, now - state.asked_at if state.is_busy else 0)
            return latency < _SLOW and state.crawl_delay <= self.delay and state.rest_until <= now

    def is_resting(self, host: str) -> bool:
        with self._lock:
            return self._hosts[host].rest_until > time.monotonic()

    def set_crawl_delay(self, host: str, seconds: float) -> None:
        with self._lock:
            self._hosts[host].crawl_delay = max(self._hosts[host].crawl_delay, seconds)

    def rest(self, host: str, seconds: float) -> None:
        with self._lock:
            state = self._hosts[host]
            state.rest_until = max(state.rest_until, time.monotonic() + seconds)
