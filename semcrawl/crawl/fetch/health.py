"""Which hosts are in trouble, how long each rests, and whether any is worth waiting for."""

import time
from collections import Counter
from dataclasses import dataclass

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.records import Reason
from semcrawl.storage.writer.hosts import HostTable
from semcrawl.web.transport import FetchError

MAX_WAIT = 600  # for a resting host, when the crawl has nothing else to do
MAX_BLOCKS = 8  # URLs in a row
BLOCKED_REST = 1800

_TRIES_OF_A_NEW_HOST = 3
_TRIES_OF_A_KNOWN_HOST = 8  # about a minute and a half
_TRIES_IN_AN_OUTAGE = 125  # about an hour
_MAX_PAUSE = 30
_HOSTS_THAT_SHOW_AN_OUTAGE = 3


@dataclass
class Trouble:
    reason: Reason
    detail: str
    failures: int = 0


class HostHealth:
    """A host that can't be reached keeps its URLs queued: the fault may be our own network's.

    Hosts are named by origin here, since one whose https is broken may still answer http.
    """

    def __init__(self, hosts: HostTable, politeness: Politeness) -> None:
        self._hosts, self._politeness = hosts, politeness
        self.troubles: dict[str, Trouble] = {}
        self.unusable: dict[str, FetchError] = {}  # for this run: private, or not to be trusted
        self._answered: set[str] = set()
        self._silent: set[str] = set()  # known hosts that failed since anything last answered
        self._blocks: Counter[str] = Counter()
        self._is_offline = False

    def resume(self) -> None:
        """Keep the rests that hosts asked of an earlier run, and give the others a fresh start."""
        now = time.time()
        self._hosts.forget_troubles(now)
        for origin, reason, until in self._hosts.rests(now):
            self._politeness.rest(origin, until - now)
            self.troubles[origin] = Trouble(Reason(reason or Reason.RATE_LIMITED), "")

    def answered(self, origin: str) -> None:
        self._answered.add(origin)
        self._silent.clear()
        self._is_offline = False
        if origin in self.troubles and not self._politeness.is_resting(origin):
            del self.troubles[origin]
            self._hosts.set_trouble(origin, None)

    def unreachable(self, origin: str, error: FetchError) -> None:
        """Pause for longer each time, and in the end for so long that the crawl won't wait."""
        trouble = self._note(origin, error.reason, error.detail)
        trouble.failures += 1
        is_known = origin in self._answered
        if is_known and error.reason is not Reason.ROBOTS_UNREACHABLE:
            self._silent.add(origin)
            self._is_offline |= error.offline or len(self._silent) >= _HOSTS_THAT_SHOW_AN_OUTAGE
        if error.reason is Reason.DNS and self._answered:  # names that resolved no longer do
            self._is_offline |= is_known or error.offline
        tries = _TRIES_OF_A_KNOWN_HOST if is_known else _TRIES_OF_A_NEW_HOST
        if trouble.failures < (_TRIES_IN_AN_OUTAGE if self._is_offline else tries):
            self._politeness.pause(origin, min(_MAX_PAUSE, 2 ** (trouble.failures - 1)))
        else:
            self._politeness.pause(origin, 2 * MAX_WAIT)

    def note_block(self, origin: str, is_blocked: bool) -> None:
        self._blocks[origin] = self._blocks[origin] + 1 if is_blocked else 0
        if self._blocks[origin] >= MAX_BLOCKS:
            self.rest(origin, BLOCKED_REST, Reason.BLOCKED)

    def rest(self, origin: str, seconds: float, reason: Reason) -> None:
        """A rest that the next run keeps too."""
        self._politeness.rest(origin, seconds)
        if self._hosts.extend_rest(origin, time.time() + seconds):
            self._note(origin, reason, "")

    def is_worth_waiting_for(self, origin: str) -> bool:
        if self._politeness.wait_for(origin) <= max(MAX_WAIT, self._politeness.delay):
            return True
        if origin not in self.troubles:  # a long Crawl-delay, or a rest asked on another port
            self._note(origin, Reason.RATE_LIMITED, "it asks for a long pause")
        return False

    def _note(self, origin: str, reason: Reason, detail: str) -> Trouble:
        trouble = self.troubles.setdefault(origin, Trouble(reason, detail))
        trouble.reason, trouble.detail = reason, detail
        self._hosts.set_trouble(origin, reason)
        return trouble
