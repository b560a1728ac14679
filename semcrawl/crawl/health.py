"""Which hosts are in trouble, how long each rests, and whether any is worth waiting for."""

import sqlite3
import time
from collections import Counter
from dataclasses import dataclass

from semcrawl.crawl.politeness import Politeness
from semcrawl.records import Reason
from semcrawl.web.transport import FetchError

LONGEST_WAIT = 600  # for a resting host, when the crawl has nothing else to do
MOST_BLOCKS = 5  # in a row
BLOCKED_REST = 1800

_TRIES_OF_A_NEW_HOST = 3
_TRIES_OF_A_KNOWN_HOST = 8  # about two minutes
_LONGEST_PAUSE = 30
_HOSTS_THAT_SHOW_AN_OUTAGE = 3


@dataclass
class Trouble:
    reason: Reason
    detail: str
    failures: int = 0


class HostHealth:
    """A host that can't be reached keeps its URLs queued: the fault may be our own network's."""

    def __init__(self, db: sqlite3.Connection, politeness: Politeness) -> None:
        self._db, self._politeness = db, politeness
        self.troubles: dict[str, Trouble] = {}
        self._answered: set[str] = set()
        self._silent: set[str] = set()  # known hosts that failed since anything last answered
        self._blocks: Counter[str] = Counter()
        self.is_offline = False
        now = time.time()
        db.execute(
            "UPDATE host SET trouble = NULL WHERE trouble IS NOT NULL AND rest_until <= ?", (now,)
        )
        for host, reason, until in db.execute(
            "SELECT name, trouble, rest_until FROM host WHERE rest_until > ?", (now,)
        ):
            politeness.rest(host, until - now)
            self.troubles[host] = Trouble(Reason(reason or Reason.RATE_LIMITED), "")

    def answered(self, host: str) -> None:
        self._answered.add(host)
        self._silent.clear()
        self.is_offline = False
        if host in self.troubles and not self._politeness.is_resting(host):
            del self.troubles[host]
            self._db.execute("UPDATE host SET trouble = NULL WHERE name = ?", (host,))

    def unreachable(self, host: str, error: FetchError) -> None:
        """Pause for longer each time. In an outage, never give up on a host that used to answer."""
        trouble = self._note(host, error.reason, error.detail)
        trouble.failures += 1
        is_known = host in self._answered
        if is_known and error.reason is not Reason.ROBOTS_UNREACHABLE:
            self._silent.add(host)
            self.is_offline |= error.offline or len(self._silent) >= _HOSTS_THAT_SHOW_AN_OUTAGE
        tries = _TRIES_OF_A_KNOWN_HOST if is_known else _TRIES_OF_A_NEW_HOST
        if trouble.failures < tries or (is_known and self.is_offline):
            self._politeness.rest(host, min(_LONGEST_PAUSE, 2 ** min(trouble.failures - 1, 10)))
        else:
            self._politeness.rest(host, 2 * LONGEST_WAIT * (trouble.failures - tries + 1))

    def note_block(self, host: str, is_blocked: bool) -> None:
        self._blocks[host] = self._blocks[host] + 1 if is_blocked else 0
        if self._blocks[host] >= MOST_BLOCKS:
            self.rest(host, BLOCKED_REST, Reason.BLOCKED)

    def rest(self, host: str, seconds: float, reason: Reason) -> None:
        """A rest that the next run keeps too."""
        self._note(host, reason, "")
        self._politeness.rest(host, seconds)
        self._db.execute(
            "UPDATE host SET rest_until = ? WHERE name = ?", (time.time() + seconds, host)
        )

    def is_worth_waiting_for(self, host: str) -> bool:
        return self._politeness.wait_for(host) <= max(LONGEST_WAIT, self._politeness.delay)

    def _note(self, host: str, reason: Reason, detail: str) -> Trouble:
        trouble = self.troubles.setdefault(host, Trouble(reason, detail))
        trouble.reason, trouble.detail = reason, detail
        self._db.execute("UPDATE host SET trouble = ? WHERE name = ?", (reason, host))
        return trouble
