"""Reads and writes the rows of the `url` table as leads."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from semcrawl.storage.lead import Lead, LinkEvidence
from semcrawl.storage.schema import State

_LEAD = "url.id, url, depth, distance, via, attempts, hops, is_listing, evidence, vector"
_LEADS = "url LEFT JOIN url_vector ON url_vector.id = url.id"
_LISTED = f"json_each(?) CROSS JOIN {_LEADS}"  # IN would build a table first
_BLANK = LinkEvidence()
_NO_EVIDENCE = _BLANK.pack()
_QUEUED, _SKIPPED = int(State.QUEUED), int(State.SKIPPED)


class Known(NamedTuple):
    """A URL that the crawl has met, and what has become of it."""

    row: Sequence[Any]
    id: int
    depth: int
    distance: int
    state: int
    reason: str | None
    same_as: int | None

    @property
    def lead(self) -> Lead:
        return _lead(self.row)

    @property
    def has_vector(self) -> bool:
        return bool(self.row[9])


class QueuedLead(NamedTuple):
    lead: Lead
    host: int
    priority: float


class LeadTable:
    """sqlite3 looks for an adapter for all but a plain int, float, str or bytearray, which takes
    as long as inserting a short row. So what is written for every link is given as those."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._last_id: int = db.execute("SELECT coalesce(max(id), 0) FROM url").fetchone()[0]

    def new(self, url: str, depth: int, distance: int, via: int | None) -> Lead:
        """A lead with the next id, to be given to `insert`."""
        self._last_id += 1
        values = (self._last_id, url, depth, distance, via, 0, 0, False, _BLANK, b"")
        return tuple.__new__(Lead, values)  # half the time of Lead(...), for each of many links

    def insert(self, rows: Iterable[tuple[Lead, int, str, str | None]]) -> None:
        """Rows of lead, host id, anchor text, and the reason if it is skipped."""
        self._db.executemany(
            "INSERT INTO url (id, url, depth, distance, via, attempts, hops, is_listing, "
            "evidence, host, anchor, reason, state) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?)",
            [
                (
                    *lead[:7],
                    int(lead.is_listing),
                    bytearray(lead.evidence.pack()),
                    host,
                    anchor,
                    why or "",
                    _SKIPPED if why else _QUEUED,
                )
                for lead, host, anchor, why in rows
            ],
        )

    def save(self, leads: Iterable[Lead]) -> None:
        self._db.executemany(
            "UPDATE url SET depth = ?, distance = ?, hops = ?, evidence = ? WHERE id = ?",
            [
                (one.depth, one.distance, one.hops, bytearray(one.evidence.pack()), one.id)
                for one in leads
            ],
        )

    def shorten(self, url_id: int, depth: int, distance: int) -> Lead | None:
        """The lead with the lesser depth and distance; None if it had both already."""
        changed = self._db.execute(
            "UPDATE url SET depth = min(depth, ?2), distance = min(distance, ?3) "
            "WHERE id = ?1 AND (depth > ?2 OR distance > ?3)",
            (url_id, depth, distance),
        )
        return self.known("url.id = ?", url_id)[0].lead if changed.rowcount else None

    def save_vectors(self, leads: Iterable[Lead]) -> None:
        rows = [(lead.id, bytearray(lead.vector)) for lead in leads if lead.vector]
        self._db.executemany("REPLACE INTO url_vector VALUES (?, ?)", rows)

    def known(self, condition: str, *values: object) -> list[Known]:
        return self._known(f"{_LEADS} WHERE {condition}", values)

    def by_url(self, urls: Iterable[str]) -> dict[str, Known]:
        found = self._known(f"{_LISTED} WHERE url = value", [json.dumps(list(urls))])
        return {known.row[1]: known for known in found}

    def by_id(self, ids: list[int]) -> list[Lead]:
        return [known.lead for known in self._known(f"{_LISTED} WHERE url.id = value", [str(ids)])]

    def _known(self, source: str, values: Sequence[object]) -> list[Known]:
        query = f"SELECT {_LEAD}, state, reason, same_as FROM {source}"
        return [
            tuple.__new__(Known, (row, row[0], row[2], row[3], row[10], row[11], row[12]))
            for row in self._db.execute(query, values).fetchall()
        ]

    def behind_redirects(self, known: Known) -> list[Known]:
        """The URL and those that it redirects to, in order, up to any that closes a circle."""
        chain = {known.id: known}
        while known.state == State.REDIRECTED and known.same_as and known.same_as not in chain:
            (known,) = self.known("url.id = ?", known.same_as)
            chain[known.id] = known
        return list(chain.values())

    def queued_after(self, url_id: int, most: int) -> list[QueuedLead]:
        """In the order of their ids."""
        rows = self._db.execute(
            f"SELECT {_LEAD}, queue.host, priority FROM queue CROSS JOIN {_LEADS} "
            "WHERE url.id = queue.id AND queue.id > ? ORDER BY queue.id LIMIT ?",
            (url_id, most),
        ).fetchall()
        return [QueuedLead(_lead(row), row[10], row[11]) for row in rows]


def _lead(row: Sequence[Any]) -> Lead:
    packed = row[8] or b""
    if len(packed) != len(_NO_EVIDENCE):  # from another version: fields are only ever appended
        packed = (packed + _NO_EVIDENCE[len(packed) :])[: len(_NO_EVIDENCE)]
    return tuple.__new__(Lead, (*row[:8], LinkEvidence.unpack(packed), row[9] or b""))
