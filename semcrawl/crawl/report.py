"""How a crawl stands, as plain records. Showing them is the command line's job."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from semcrawl.crawl.schema import State


class Stop(StrEnum):
    """Why a run ended."""

    BUDGET = "budget"
    TIME_LIMIT = "time-limit"
    NO_LINKS = "no-links"
    HOSTS_UNAVAILABLE = "hosts-unavailable"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Status:
    """A crawl's totals, over all its runs."""

    pages: int  # of the budget that are used up: errors count, redirects and retries don't
    relevant: int
    queued: int
    top_concepts: tuple[tuple[str, int], ...]  # label, and relevant pages about it
    reasons: dict[str, int] = field(default_factory=dict)  # URLs that gave no result
    hosts_in_trouble: dict[str, str] = field(default_factory=dict)  # host, and its reason
    stopped: Stop | None = None  # None unless a run has just ended

    @property
    def harvest(self) -> float:
        """The share of the pages that are relevant."""
        return self.relevant / self.pages if self.pages else 0.0


_TOP_CONCEPTS = 8
_RELEVANT = "page JOIN url USING (id) WHERE relevant AND reason IS NULL"


def read_status(db: sqlite3.Connection) -> Status:
    """This scans the URLs, so a running crawl uses a Tally."""
    tally = Tally(db)
    reasons = Counter(
        dict(
            db.execute(
                "SELECT reason, count(*) FROM url WHERE reason IS NOT NULL GROUP BY 1"
            ).fetchall()
        )
    )
    waiting = db.execute(
        "SELECT name, trouble, (SELECT count(*) FROM queue WHERE host = host.id) FROM host "
        "WHERE trouble IS NOT NULL ORDER BY 3 DESC, name"
    ).fetchall()
    for _, trouble, count in waiting:
        reasons[trouble] += count
    return Status(
        db.execute("SELECT count(*) FROM url WHERE counted").fetchone()[0],
        tally.relevant,
        db.execute("SELECT count(*) FROM queue").fetchone()[0],
        tally.top_concepts(),
        dict((+reasons).most_common()),
        {host: trouble for host, trouble, _ in waiting},
    )


def first_failures(db: sqlite3.Connection, most: int = 5) -> list[tuple[str, str, str]]:
    """URL, reason and detail of the earliest URLs that gave no result: the seeds."""
    return db.execute(
        "SELECT url, reason, coalesce(detail, '') FROM url WHERE reason IS NOT NULL "
        "AND (depth = 0 OR state != ?) ORDER BY id LIMIT ?",
        (State.SKIPPED, most),
    ).fetchall()


class Tally:
    """Counts relevant pages and their concepts, catching up from the log of changes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._concepts: Counter[str] = Counter()
        self._pages: dict[int, list[str]] = {}
        self._revision = 0
        self.catch_up()

    @property
    def relevant(self) -> int:
        return len(self._pages)

    def catch_up(self) -> None:
        changed = "SELECT url FROM change WHERE revision > ?"
        for (page,) in self._db.execute(changed, (self._revision,)):
            self._concepts.subtract(self._pages.pop(page, ()))
        for page, label in self._db.execute(
            f"SELECT id, label FROM (SELECT id FROM {_RELEVANT} AND id IN ({changed})) "
            "LEFT JOIN about ON about.page = id LEFT JOIN concept ON iri = about.concept",
            (self._revision,),
        ):
            self._pages.setdefault(page, []).append(label)
            self._concepts[label] += 1
        self._revision = self._db.execute(
            "SELECT coalesce(max(revision), 0) FROM change"
        ).fetchone()[0]

    def top_concepts(self) -> tuple[tuple[str, int], ...]:
        leading = self._concepts.most_common(_TOP_CONCEPTS)
        return tuple((label, pages) for label, pages in leading if label and pages)
