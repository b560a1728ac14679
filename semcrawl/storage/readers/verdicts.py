"""What the verdict's second step reads: the results' evidence, and the marks that were applied."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from semcrawl.records import EVIDENCE_VECTOR_SIZE, PageEvidence
from semcrawl.storage.database import Database

_EVIDENCE = ", ".join(f"page_evidence.{field}" for field in PageEvidence._fields[:-1])
_RESULTS = "FROM page JOIN url USING (id) JOIN page_evidence USING (id) WHERE reason IS NULL"


class AppliedMark(NamedTuple):
    relevant: bool
    marked_at: float


class StoredVerdict(NamedTuple):
    id: int
    score: float
    relevant: bool
    evidence: PageEvidence


class VerdictReader:
    """A page that was last analysed in format 1 has no evidence."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> Iterator[StoredVerdict]:
        rows = self._db.stream(f"SELECT id, score, relevant, {_EVIDENCE} {_RESULTS}")
        return (StoredVerdict(row[0], row[1], bool(row[2]), _evidence(row[3:])) for row in rows)

    def sample(self, most: int, also: Iterable[int] = ()) -> dict[int, PageEvidence]:
        """By their texts' hashes, so that neither it nor its order depends on the crawl's order."""
        rows = self._db.stream(
            f"""SELECT id, {_EVIDENCE} {_RESULTS} AND id IN (
                    SELECT value FROM json_each(?)
                    UNION SELECT * FROM (SELECT id {_RESULTS} ORDER BY digest LIMIT ?))
                ORDER BY digest""",
            *(json.dumps(list(also)), most),
        )
        return {row[0]: _evidence(row[1:]) for row in rows}

    def evidence(self, url_id: int) -> PageEvidence | None:
        row = self._db.row(f"SELECT {_EVIDENCE} FROM page_evidence WHERE id = ?", url_id)
        return _evidence(row) if row else None

    def marks(self) -> dict[int, AppliedMark]:
        """By page, the latest first."""
        rows = self._db.rows("SELECT id, relevant, marked_at FROM mark ORDER BY marked_at DESC")
        return {page: AppliedMark(bool(relevant), at) for page, relevant, at in rows}

    def mark(self, url_id: int) -> AppliedMark | None:
        row = self._db.row("SELECT relevant, marked_at FROM mark WHERE id = ?", url_id)
        return AppliedMark(bool(row[0]), row[1]) if row else None


def _evidence(row: Any) -> PageEvidence:
    vector, words = row[-2][:EVIDENCE_VECTOR_SIZE], row[-2][EVIDENCE_VECTOR_SIZE:]
    return PageEvidence._make([*row[:-2], vector, json.loads(row[-1]), words])
