"""A queue of URL ids for each origin, in SQLite, and the choice of the one to ask next."""

import math
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from semcrawl.crawl.politeness import LOOK_AGAIN, Politeness
from semcrawl.web.urls import host_of

FIRST = 1e5  # the priority of seeds and redirects' targets, which no strategy changes
REVISIT = 1e6

Row = tuple[int, int, float]  # the URL's id, the host's id and the priority


class HostQueues:
    """An id stays in the table until its outcome is committed; `taken` hides it meanwhile."""

    def __init__(self, db: sqlite3.Connection, politeness: Politeness) -> None:
        self._db, self._politeness = db, politeness
        self._ids: dict[str, int] = {}
        self._origins: dict[int, str] = {}
        self._namesakes: dict[str, list[int]] = defaultdict(list)  # a host's origins
        self._best = np.full(1, -np.inf)
        self._bonus = np.zeros(1)
        self._asleep_until = np.zeros(1)
        self._is_prompt = np.zeros(1, bool)
        self._tops: dict[int, int] = {}
        self._asking: set[int] = set()
        for origin, host in db.execute("SELECT origin, id FROM host"):
            self._register(origin, host)
        self._stale = set(self._origins)
        self.taken: set[int] = set()
        self.size: int = db.execute("SELECT count(*) FROM queue").fetchone()[0]

    def host_id(self, origin: str) -> int:
        if origin not in self._ids:
            added = self._db.execute(
                "INSERT INTO host (origin, name) VALUES (?, ?)", (origin, host_of(origin))
            )
            self._register(origin, added.lastrowid or 0)
        return self._ids[origin]

    def push(self, rows: Iterable[Row]) -> None:
        """One that is queued already takes the new priority."""
        rows = list(rows)
        added = self._db.executemany("INSERT OR IGNORE INTO queue VALUES (?, ?, ?)", rows).rowcount
        self.size += added
        self._stale.update(row[1] for row in rows)
        if added < len(rows):
            self.rerank(rows)

    def rerank(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        self._db.executemany(
            f"UPDATE queue SET priority = ?3 WHERE id = ?1 AND host = ?2 AND priority != ?3 "
            f"AND (priority < {FIRST} OR priority < ?3)",
            rows,
        )
        self._stale.update(row[1] for row in rows)

    def remove(self, url_id: int, origin: str) -> None:
        self.size -= self._db.execute("DELETE FROM queue WHERE id = ?", (url_id,)).rowcount
        self.put_back(url_id, origin)

    def take(self, url_id: int, origin: str) -> None:
        """The origin then sleeps until `wake`, so that one answer is heeded before the next."""
        self.taken.add(url_id)
        self._stale.add(self._ids[origin])
        self._asking.add(self._ids[origin])

    def put_back(self, url_id: int, origin: str) -> None:
        self.taken.discard(url_id)
        self._stale.add(self._ids[origin])

    def wake(self, origin: str) -> None:
        self._asking.discard(self._ids[origin])
        for host in self._namesakes[host_of(origin)]:
            self._asleep_until[host] = 0

    def set_bonus(self, name: str, bonus: float) -> None:
        """For all the origins of the host of this name."""
        for host in self._namesakes[name]:
            self._bonus[host] = bonus

    def host_names(self) -> list[str]:
        return list(self._namesakes)

    def choose(self, patience: float, least: float = -math.inf) -> tuple[int, float] | None:
        """The id and priority of the best URL whose host is ready, unless waiting is better."""
        if len(self._asking) == len(self._origins):  # most of the time, in a crawl of one site
            return None
        self._refresh()
        now = time.monotonic()
        scores = np.where(self._best > least, self._best + self._bonus, -np.inf)
        awake = np.where(self._asleep_until > now, -np.inf, scores)
        while awake[host := int(awake.argmax())] > -math.inf:
            origin = self._origins[host]
            if wait := (LOOK_AGAIN if host in self._asking else self._politeness.wait_for(origin)):
                self._asleep_until[host], awake[host] = now + wait, -math.inf
                self._is_prompt[host] = self._politeness.is_prompt(origin)
                continue
            is_better = scores > scores[host] + patience
            if is_better.any() and (is_better & self._is_prompt & (self._best < FIRST)).any():
                return None
            return self._tops[host], float(self._best[host])
        return None

    def next_waking(self) -> float:
        """Seconds until a sleeping host is worth another look."""
        now = time.monotonic()
        return float(self._asleep_until.min(initial=math.inf, where=self._asleep_until > now)) - now

    def waiting_origins(self, least: float = -math.inf) -> Iterator[str]:
        self._refresh()
        return (self._origins[host] for host in np.flatnonzero(self._best > least).tolist())

    def _register(self, origin: str, host: int) -> None:
        self._ids[origin], self._origins[host] = host, origin
        self._namesakes[host_of(origin)].append(host)
        if host >= len(self._best):
            self._best = np.pad(self._best, (0, host), constant_values=-np.inf)
            self._bonus = np.pad(self._bonus, (0, host))
            self._asleep_until = np.pad(self._asleep_until, (0, host))
            self._is_prompt = np.pad(self._is_prompt, (0, host))

    def _refresh(self) -> None:
        taken = ", ".join(map(str, self.taken)) if self._stale else ""
        for host in self._stale:
            top = self._db.execute(
                "SELECT id, priority FROM queue WHERE host = ? "
                "AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY priority DESC, id LIMIT 1",
                (host, f"[{taken}]"),
            ).fetchone()
            self._tops[host], self._best[host] = top or (0, -math.inf)
        self._stale.clear()
