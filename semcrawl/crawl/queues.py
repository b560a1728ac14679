"""A queue of URL ids for each host, in SQLite, and the choice of the host to ask next."""

import math
import sqlite3
import time
from collections.abc import Iterable, Iterator

import numpy as np

from semcrawl.crawl.politeness import Politeness

FIRST = 1e5  # the priority of seeds and redirects' targets, which no strategy changes
REVISIT = 1e6


class HostQueues:
    """An id stays in the table until its outcome is committed; `taken` hides it meanwhile."""

    def __init__(self, db: sqlite3.Connection, politeness: Politeness) -> None:
        self._db, self._politeness = db, politeness
        self._ids: dict[str, int] = dict(db.execute("SELECT name, id FROM host"))
        self._names = {host_id: name for name, host_id in self._ids.items()}
        size = 2 * max(self._names, default=0) + 16
        self._best = np.full(size, -np.inf)
        self._bonus = np.zeros(size)
        self._asleep_until = np.zeros(size)
        self._is_prompt = np.zeros(size, bool)
        self._stale: set[int] = set(self._names)
        self.taken: set[int] = set()
        self.size: int = db.execute("SELECT count(*) FROM queue").fetchone()[0]

    def host_id(self, name: str) -> int:
        if name not in self._ids:
            host_id = self._db.execute("INSERT INTO host (name) VALUES (?)", (name,)).lastrowid or 0
            self._ids[name], self._names[host_id] = host_id, name
            if host_id >= len(self._best):
                self._best = np.pad(self._best, (0, host_id), constant_values=-np.inf)
                self._bonus = np.pad(self._bonus, (0, host_id))
                self._asleep_until = np.pad(self._asleep_until, (0, host_id))
                self._is_prompt = np.pad(self._is_prompt, (0, host_id))
        return self._ids[name]

    def push(self, rows: Iterable[tuple[int, int, float]]) -> None:
        """Rows of URL id, host id and priority. One queued already takes the new priority."""
        rows = list(rows)
        self.size += self._db.executemany(
            "INSERT OR IGNORE INTO queue VALUES (?, ?, ?)", rows
        ).rowcount
        self._db.executemany(
            f"UPDATE queue SET priority = ?3 WHERE id = ?1 AND host = ?2 AND priority != ?3 "
            f"AND (priority < {FIRST} OR priority < ?3)",
            rows,
        )
        self._stale.update(host for _, host, _ in rows)

    def remove(self, url_id: int, host: str) -> None:
        self.size -= self._db.execute("DELETE FROM queue WHERE id = ?", (url_id,)).rowcount
        self.put_back(url_id, host)

    def take(self, url_id: int, host: str) -> None:
        self.taken.add(url_id)
        self._stale.add(self._ids[host])

    def put_back(self, url_id: int, host: str) -> None:
        self.taken.discard(url_id)
        self._stale.add(self._ids[host])

    def wake(self, host: str) -> None:
        self._asleep_until[self._ids[host]] = 0

    def set_bonus(self, host: str, bonus: float) -> None:
        self._bonus[self._ids[host]] = bonus

    def choose(self, patience: float, least: float = -math.inf) -> tuple[int, float] | None:
        """The id and priority of the best URL whose host is ready, unless waiting is better."""
        self._refresh()
        now = time.monotonic()
        scores = np.where(self._best > least, self._best + self._bonus, -np.inf)
        while True:
            is_asleep = self._asleep_until > now
            host = int(np.where(is_asleep, -np.inf, scores).argmax())
            if is_asleep[host] or scores[host] == -np.inf:
                return None
            if wait := self._politeness.wait_for(self._names[host]):
                self._asleep_until[host] = now + wait
                self._is_prompt[host] = self._politeness.is_prompt(self._names[host])
                continue
            worth_waiting = is_asleep & self._is_prompt & (self._best < FIRST)
            if (scores[worth_waiting] > scores[host] + patience).any():
                return None
            return self._top(host)

    def next_waking(self) -> float:
        """Seconds until a host that has URLs is worth another look."""
        now = time.monotonic()
        times = self._asleep_until[(self._best > -np.inf) & (self._asleep_until > now)]
        return float(times.min()) - now if len(times) else math.inf

    def waiting_hosts(self, least: float = -math.inf) -> Iterator[str]:
        self._refresh()
        return (self._names[host] for host in np.flatnonzero(self._best > least).tolist())

    def _refresh(self) -> None:
        for host in self._stale:
            top = self._top(host)
            self._best[host] = top[1] if top else -np.inf
        self._stale.clear()

    def _top(self, host: int) -> tuple[int, float] | None:
        rows = self._db.execute(
            "SELECT id, priority FROM queue WHERE host = ? ORDER BY priority DESC, id", (host,)
        )
        top = next((row for row in rows if row[0] not in self.taken), None)
        rows.close()
        return top
