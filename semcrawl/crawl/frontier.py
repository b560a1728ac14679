"""Every URL that the crawl knows, what became of it, and which to fetch next."""

import json
import math
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from semcrawl.crawl.families import Families
from semcrawl.crawl.queues import FIRST, HostQueues
from semcrawl.crawl.schema import State
from semcrawl.crawl.scope import Scope
from semcrawl.records import Link, Reason
from semcrawl.strategies.base import LinkScorer
from semcrawl.strategies.evidence import Evidence, Lead, Parent
from semcrawl.web.urls import host_of

_LEAD = "url.id, url, depth, distance, via, attempts, hops, is_listing, evidence, vector"
_LEADS = "url LEFT JOIN url_vector ON url_vector.id = url.id"
_REVIVABLE = (Reason.TOO_DEEP, Reason.TUNNEL_TOO_LONG)
_MOST_RANKED_AT_ONCE = 3000
_WORTH_REWRITING = 0.03
_STALE = 0.3  # a fall in priority after which another lead may be the best


class Frontier:
    def __init__(
        self, db: sqlite3.Connection, queues: HostQueues, scope: Scope, scorer: LinkScorer
    ) -> None:
        self.db, self.queues, self.scope, self.scorer = db, queues, scope, scorer
        self.families = Families(db)
        self.unreplayed: set[int] = set()  # while rescoring: pages whose turn is yet to come
        self._ranked_up_to = 0
        self._ranking_credit = 0.0

    def add_seed(self, url: str) -> None:
        known = self.db.execute("SELECT id, state FROM url WHERE url = ?", (url,)).fetchone()
        if not known:
            self.enqueue([self._insert(_unlinked(url, 0, 0, None))], FIRST)
        elif known[1] in (State.QUEUED, State.SKIPPED):
            self.db.execute(
                "UPDATE url SET depth = 0, distance = 0, via = NULL WHERE id = ?", known[:1]
            )
            self.requeue([self.lead(known[0])], FIRST)

    def add_listing(self, url: str, source: Lead) -> None:
        if not self.db.execute("SELECT 1 FROM url WHERE url = ?", (url,)).fetchone():
            listing = _unlinked(url, source.depth, 0, source.id)._replace(is_listing=True)
            self._admit([self._insert(listing)])

    def add_links(
        self, source: Lead, parent: Parent, links: Sequence[Link], distance: int
    ) -> list[int]:
        """Note what a page says of its links' targets, and return the targets' ids."""
        rows = self.db.execute(
            f"SELECT {_LEAD}, state, reason FROM {_LEADS} "
            "WHERE url IN (SELECT value FROM json_each(?))",
            (json.dumps([link.url for link in links]),),
        )
        known = {row[1]: row for row in rows}
        targets: list[int] = []
        new: list[Lead] = []
        changed: list[tuple[Lead, int]] = []
        for link in {link.url: link for link in links}.values():
            row = known.get(link.url)
            if row is None:
                lead = _unlinked(link.url, source.depth + 1, distance, source.id)
                evidence = lead.evidence.plus(link, parent)
                new.append(
                    self._insert(lead._replace(evidence=evidence, vector=link.vector), link.text)
                )
                targets.append(new[-1].id)
                continue
            targets.append(row[0])
            if row[-2] == State.QUEUED or row[-1] in _REVIVABLE or row[0] in self.unreplayed:
                lead = _lead(row)
                lead = lead._replace(
                    depth=min(lead.depth, source.depth + 1),
                    distance=min(lead.distance, distance),
                    evidence=lead.evidence.plus(link, parent),
                )
                changed.append((lead, row[-2]))
        self._save(lead for lead, _ in changed)
        self.enqueue([lead for lead, state in changed if state == State.QUEUED])
        skipped = [lead for lead, state in changed if state == State.SKIPPED]
        self.requeue([lead for lead in skipped if not self.scope.refusal(lead)])
        self._admit(new)
        return targets

    def add_redirect(self, source: Lead, url: str, priority: float) -> None:
        """The target takes the source's place, unless it is dealt with already."""
        row = self.db.execute(
            f"SELECT {_LEAD}, state, reason FROM {_LEADS} WHERE url = ?", (url,)
        ).fetchone()
        heir = source._replace(
            url=url,
            via=source.id if source.via is None else source.via,
            attempts=0,
            hops=source.hops + 1,
        )
        target = heir._replace(id=row[0]) if row else self._insert(heir)
        self.settle(source, State.REDIRECTED, same_as=target.id if target.id != source.id else None)
        if row is None:
            self.enqueue([target], priority)
        elif (
            row[-2] == State.QUEUED
            or row[-1] in _REVIVABLE
            or self._leads_back(target.id, source.id)
        ):
            own = _lead(row)
            target = own._replace(
                depth=min(own.depth, source.depth),
                distance=min(own.distance, source.distance),
                hops=heir.hops,
            )
            self._save([target])
            self.requeue([target], priority)

    def next_lead(self, least: float = -math.inf) -> tuple[Lead, float] | None:
        """The best lead whose host is ready, and its priority. It stays queued until taken."""
        while chosen := self.queues.choose(self.scorer.patience, least):
            lead, priority = self.lead(chosen[0]), chosen[1]
            if priority >= FIRST or self._priorities([lead])[0] > priority - _STALE:
                return lead, priority
            self.enqueue([lead])
        return None

    def lead(self, url_id: int) -> Lead:
        return _lead(
            self.db.execute(f"SELECT {_LEAD} FROM {_LEADS} WHERE url.id = ?", (url_id,)).fetchone()
        )

    def leads(self, condition: str, *values: object) -> list[Lead]:
        return list(
            map(_lead, self.db.execute(f"SELECT {_LEAD} FROM {_LEADS} WHERE {condition}", values))
        )

    def settle(
        self,
        lead: Lead,
        state: State,
        reason: Reason | None = None,
        detail: str | None = None,
        *,
        counted: bool = False,
        same_as: int | None = None,
    ) -> None:
        self.db.execute(
            "UPDATE url SET state = ?, reason = ?, detail = ?, counted = ?, same_as = ? "
            "WHERE id = ?",
            (state, reason, detail, counted, same_as, lead.id),
        )
        self.queues.remove(lead.id, host_of(lead.url))

    def retry(self, lead: Lead) -> None:
        self.db.execute("UPDATE url SET attempts = attempts + 1 WHERE id = ?", (lead.id,))
        self.queues.put_back(lead.id, host_of(lead.url))

    def requeue(self, leads: Sequence[Lead], priority: float | None = None) -> None:
        self.db.executemany(
            "UPDATE url SET state = ?, reason = NULL, detail = NULL, counted = 0, same_as = NULL, "
            "attempts = 0 WHERE id = ?",
            ((State.QUEUED, lead.id) for lead in leads),
        )
        self.enqueue(leads, priority)

    def enqueue(self, leads: Sequence[Lead], priority: float | None = None) -> None:
        if leads:
            priorities = self._priorities(leads) if priority is None else [priority] * len(leads)
            self.queues.push(
                (lead.id, self.queues.host_id(host_of(lead.url)), rank)
                for lead, rank in zip(leads, priorities, strict=True)
            )

    def keep_ranked(self, pages: int) -> None:
        """Call after each page learned from. A young model changes fast, so earns more ranking."""
        self._ranking_credit += max(20, 30_000 / (pages + 100))
        if self.scorer.learns and self._ranking_credit >= min(
            self.queues.size, _MOST_RANKED_AT_ONCE
        ):
            self._ranking_credit = 0
            self.rank_part()

    def rank_part(self) -> bool:
        """Rank the next part of the queue again. True when that was the last part."""
        rows = self.db.execute(
            f"SELECT {_LEAD}, queue.host, priority FROM queue CROSS JOIN {_LEADS} "
            f"WHERE url.id = queue.id AND queue.id > ? "
            f"ORDER BY queue.id LIMIT {_MOST_RANKED_AT_ONCE}",
            (self._ranked_up_to,),
        ).fetchall()
        self._ranked_up_to = rows[-1][0] if len(rows) == _MOST_RANKED_AT_ONCE else 0
        priorities = self._priorities(list(map(_lead, rows))) if rows else []
        self.queues.push(
            (row[0], row[-2], priority)
            for row, priority in zip(rows, priorities, strict=True)
            if abs(priority - row[-1]) > _WORTH_REWRITING
        )
        return not self._ranked_up_to

    def _priorities(self, leads: Sequence[Lead]) -> list[float]:
        ranks = zip(leads, self.scorer.priorities(leads), strict=True)
        return [rank - lead.attempts - self.families.penalty(lead) for lead, rank in ranks]

    def _admit(self, leads: Iterable[Lead]) -> None:
        admitted = []
        for lead in leads:
            if reason := self.scope.refusal(lead):
                self.db.execute(
                    "UPDATE url SET state = ?, reason = ? WHERE id = ?",
                    (State.SKIPPED, reason, lead.id),
                )
            else:
                admitted.append(lead)
        self.enqueue(admitted)

    def _insert(self, lead: Lead, anchor: str = "") -> Lead:
        url_id = self.db.execute(
            "INSERT INTO url (url, host, state, depth, distance, via, hops, is_listing, evidence, "
            "anchor) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(lead.url, self.queues.host_id(host_of(lead.url)), State.QUEUED, lead.depth),
                *(
                    lead.distance,
                    lead.via,
                    lead.hops,
                    lead.is_listing,
                    lead.evidence.pack(),
                    anchor,
                ),
            ),
        ).lastrowid
        if lead.vector:
            self.db.execute("INSERT INTO url_vector VALUES (?, ?)", (url_id, lead.vector))
        return lead._replace(id=url_id or 0)

    def _save(self, leads: Iterable[Lead]) -> None:
        self.db.executemany(
            "UPDATE url SET depth = ?, distance = ?, hops = ?, evidence = ? WHERE id = ?",
            ((one.depth, one.distance, one.hops, one.evidence.pack(), one.id) for one in leads),
        )

    def _leads_back(self, target: int, source: int) -> bool:
        """A site may send us round to set a cookie, so a circle is followed until hops run out."""
        return bool(
            self.db.execute(
                """WITH RECURSIVE chain (id) AS (
                       VALUES (?) UNION
                       SELECT same_as FROM url JOIN chain USING (id) WHERE state = ?
                   ) SELECT 1 FROM chain WHERE id = ?""",
                (target, State.REDIRECTED, source),
            ).fetchone()
        )


def _unlinked(url: str, depth: int, distance: int, via: int | None) -> Lead:
    return Lead(0, url, depth, distance, via, 0, 0, False, Evidence(), b"")


def _lead(row: Sequence[Any]) -> Lead:
    return Lead._make((*row[:8], Evidence.unpack(row[8]), row[9] or b""))
