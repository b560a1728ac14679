"""How a crawl stands, as plain records. Showing them is the command line's job."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from semcrawl.records import Reason
from semcrawl.storage.schema import State

if TYPE_CHECKING:
    from semcrawl.crawl.fetch.health import Trouble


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
        "SELECT origin, trouble, (SELECT count(*) FROM queue WHERE host = host.id) FROM host "
        "WHERE trouble IS NOT NULL ORDER BY 3 DESC, origin"
    ).fetchall()
    for _, trouble, count in waiting:
        reasons[trouble] += count
    return Status(
        db.execute("SELECT count(*) FROM url WHERE counted").fetchone()[0],
        tally.relevant,
        db.execute("SELECT count(*) FROM queue").fetchone()[0],
        tally.top_concepts(),
        dict((+reasons).most_common()),
        {host_and_port(origin): trouble for origin, trouble, _ in waiting},
    )


def host_and_port(origin: str) -> str:
    return origin.partition("://")[2]


def has_page(db: sqlite3.Connection) -> bool:
    """A wall or a "not found" notice is none."""
    query = "SELECT 1 FROM page JOIN url USING (id) WHERE coalesce(reason, '') NOT IN (?, ?, ?)"
    walls = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL, Reason.SOFT_NOT_FOUND)
    return db.execute(query, walls).fetchone() is not None


def why_no_page(db: sqlite3.Connection, troubles: Mapping[str, "Trouble"]) -> str:
    failures = db.execute(
        "SELECT url, reason, detail FROM url WHERE reason IS NOT NULL "
        "AND (depth = 0 OR state != ?) ORDER BY id LIMIT 5",
        (State.SKIPPED,),
    ).fetchall()
    failures += [(host_and_port(o), t.reason, t.detail) for o, t in list(troubles.items())[:8]]
    reasons = {reason for _, reason, _ in failures}
    advice = "Give other seeds with --seed URL, or try these again with --retry-failed."
    if troubles:
        advice = "Check the network connection and the seeds, then run the same command again."
    elif Reason.PRIVATE_ADDRESS in reasons:
        advice = "To crawl a private address, name it with --seed URL or add --allow-private."
    elif Reason.FILTERED in reasons:
        advice = "Give a seed that the host and URL filters allow, with --seed URL."
    lines = [f"{at}: {why}" + (f" ({detail})" if detail else "") for at, why, detail in failures]
    return "\n  ".join(["No page could be fetched.", *lines]) + f"\n{advice}"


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
        for (page,) in self._db.execute(changed, (self._revision,)) if self._pages else ():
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
