"""The URL table, whose rows the frontier reads and writes as leads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.lead import Lead, LinkEvidence, Outcome
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State

_LEAD = "url.id, url, depth, distance, via, attempts, hops, is_listing, evidence, vector"
_LEADS = "url LEFT JOIN url_vector ON url_vector.id = url.id"
_LISTED = f"json_each(?) CROSS JOIN {_LEADS}"  # IN would build a table first
_BLANK = LinkEvidence()
_NO_EVIDENCE = _BLANK.pack()
_QUEUED, _SKIPPED = int(State.QUEUED), int(State.SKIPPED)
_UNREACHED = 1000  # a distance that any link shortens


class KnownUrl(NamedTuple):
    """A URL that the crawl has met. Most links to one need no lead, so that is made on demand."""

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


class UrlTable:
    """sqlite3 looks for an adapter for all but a plain int, float, str or bytearray, which takes
    as long as inserting a short row. So what is written for every link is given as those."""

    def __init__(self, db: Database) -> None:
        self._db, self._reader = db, UrlReader(db)
        self.last_id: int = db.value("SELECT coalesce(max(id), 0) FROM url")
        self.spent: int = db.value("SELECT count(*) FROM url WHERE counted")  # of the budget

    def by_id(self, url_id: int) -> KnownUrl:
        return self._where("url.id = ?", url_id)[0]

    def by_ids(self, ids: Iterable[int]) -> list[KnownUrl]:
        return self._select(f"{_LISTED} WHERE url.id = value", json.dumps(list(ids)))

    def by_url(self, urls: Iterable[str]) -> dict[str, KnownUrl]:
        found = self._select(f"{_LISTED} WHERE url = value", json.dumps(list(urls)))
        return {known.row[1]: known for known in found}

    def redirect_chain(self, url_id: int) -> list[KnownUrl]:
        """The URL and those that it redirects to, in order."""
        chain = self._reader.chain(self._reader.by_id(url_id), duplicates=False)
        return self.by_ids(record.id for record in chain)

    def linked_from(self, sources: Iterable[int]) -> list[KnownUrl]:
        return self._where(
            "url.id IN (SELECT target FROM link WHERE source IN (SELECT value FROM json_each(?)))",
            json.dumps(list(sources)),
        )

    def found_in(self, source: int, after: int = 0) -> list[KnownUrl]:
        """The URLs that this one was the first to lead to, with ids above `after`."""
        return self._where("via = ? AND url.id > ?", source, after)

    def in_state(self, state: State) -> list[KnownUrl]:
        return self._where("state = ?", state)

    def with_reason(self, state: State, reasons: Iterable[Reason]) -> list[Lead]:
        wanted = "state = ? AND reason IN (SELECT value FROM json_each(?))"
        return [known.lead for known in self._where(wanted, state, json.dumps(list(reasons)))]

    def relevant(self) -> list[Lead]:
        """The relevant pages, with their duplicates."""
        return [one.lead for one in self._where("url.id IN (SELECT id FROM page WHERE relevant)")]

    def outcomes(self) -> Iterator[Outcome]:
        """Of the URLs that have used the budget: failures, then pages in the order of fetching."""
        for row in self._db.stream(
            f"SELECT {_LEAD}, score, reason, new_entries FROM {_LEADS} "
            "LEFT JOIN page ON page.id = url.id LEFT JOIN listing ON listing.id = url.id "
            "WHERE counted AND NOT is_listing ORDER BY position"
        ):
            yield Outcome(_lead(row), row[10] or 0.0, row[11] and Reason(row[11]), row[12] or 0)

    def queued_after(self, url_id: int, most: int) -> list[QueuedLead]:
        """In the order of their ids."""
        rows = self._db.rows(
            f"SELECT {_LEAD}, queue.host, priority FROM queue CROSS JOIN {_LEADS} "
            "WHERE url.id = queue.id AND queue.id > ? ORDER BY queue.id LIMIT ?",
            *(url_id, most),
        )
        return [QueuedLead(_lead(row), row[10], row[11]) for row in rows]

    def new(self, url: str, depth: int, distance: int, via: int | None) -> Lead:
        """A lead with the next id, to be given to `insert`."""
        self.last_id += 1
        values = (self.last_id, url, depth, distance, via, 0, 0, False, _BLANK, b"")
        return tuple.__new__(Lead, values)  # half the time of Lead(...), for each of many links

    def insert(self, rows: Iterable[tuple[Lead, int, str, Reason | None]]) -> None:
        """Rows of lead, host id, anchor text, and the reason if it is skipped."""
        self._db.write_each(
            "INSERT INTO url (id, url, depth, distance, via, attempts, hops, is_listing, "
            "evidence, host, anchor, reason, state) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?)",
            [
                (
                    *lead[:7],
                    int(lead.is_feed),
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
        self._db.write_each(
            "UPDATE url SET depth = ?, distance = ?, hops = ?, evidence = ? WHERE id = ?",
            [
                (one.depth, one.distance, one.hops, bytearray(one.evidence.pack()), one.id)
                for one in leads
            ],
        )

    def save_vectors(self, leads: Iterable[Lead]) -> None:
        rows = [(lead.id, bytearray(lead.vector)) for lead in leads if lead.vector]
        self._db.write_each("REPLACE INTO url_vector VALUES (?, ?)", rows)

    def shorten(self, url_id: int, depth: int, distance: int) -> Lead | None:
        """The lead with the lesser depth and distance; None if it had both already."""
        changed = self._db.write(
            "UPDATE url SET depth = min(depth, ?2), distance = min(distance, ?3) "
            "WHERE id = ?1 AND (depth > ?2 OR distance > ?3)",
            *(url_id, depth, distance),
        )
        return self.by_id(url_id).lead if changed else None

    def make_seeds(self, ids: Iterable[int]) -> None:
        self._write_for(ids, "UPDATE url SET via = NULL, depth = 0 WHERE id = ?")

    def settle(
        self,
        lead: Lead,
        state: State,
        reason: Reason | None,
        detail: str | None,
        same_as: int | None,
        counted: bool,
    ) -> None:
        self._db.write(
            "UPDATE url SET state = ?, reason = ?, detail = ?, same_as = ?, is_listing = ? "
            "WHERE id = ?",
            *(state, reason, detail, same_as, lead.is_feed, lead.id),
        )
        self._count([lead.id], counted)

    def reopen(self, ids: Sequence[int]) -> None:
        """Make them queued, which gives back the budget that they used."""
        self._write_for(
            ids,
            f"UPDATE url SET state = {_QUEUED}, reason = NULL, detail = NULL, same_as = NULL, "
            "attempts = 0 WHERE id = ?",
        )
        self._count(ids, False)

    def add_tries(self, url_id: int, attempts: int, hops: int) -> None:
        self._db.write(
            "UPDATE url SET attempts = max(0, attempts + ?), hops = hops + ? WHERE id = ?",
            *(attempts, hops, url_id),
        )

    def forget_tries(self, ids: Iterable[int]) -> None:
        self._write_for(ids, "UPDATE url SET attempts = 0, hops = 0 WHERE id = ?")

    def forget_evidence(self) -> None:
        """All that depends on the topic: evidence, embeddings, and the lengths of tunnels."""
        self._db.write("DELETE FROM url_vector")
        self._db.write(
            "UPDATE url SET evidence = NULL, "
            "distance = CASE WHEN is_listing THEN distance ELSE min(depth, 1) * ? END",
            _UNREACHED,
        )

    def _count(self, ids: Iterable[int], counted: bool) -> None:
        update = f"UPDATE url SET counted = {counted} WHERE id = ? AND counted != {counted}"
        self.spent += self._write_for(ids, update) * (1 if counted else -1)

    def _write_for(self, ids: Iterable[int], update: str) -> int:
        return self._db.write_each(update, [(url_id,) for url_id in ids])

    def _where(self, condition: str, *values: object) -> list[KnownUrl]:
        return self._select(f"{_LEADS} WHERE {condition}", *values)

    def _select(self, source: str, *values: object) -> list[KnownUrl]:
        rows = self._db.rows(f"SELECT {_LEAD}, state, reason, same_as FROM {source}", *values)
        return [
            tuple.__new__(KnownUrl, (row, row[0], row[2], row[3], row[10], row[11], row[12]))
            for row in rows
        ]


def _lead(row: Sequence[Any]) -> Lead:
    packed = row[8] or b""
    if len(packed) != len(_NO_EVIDENCE):  # from another version: fields are only ever appended
        packed = (packed + _NO_EVIDENCE[len(packed) :])[: len(_NO_EVIDENCE)]
    return tuple.__new__(Lead, (*row[:8], LinkEvidence.unpack(packed), row[9] or b""))
