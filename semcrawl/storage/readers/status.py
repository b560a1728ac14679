"""A crawl's totals, and what has gone wrong in it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.documents import IS_LOCAL
from semcrawl.storage.schema import State


class TroubledHost(NamedTuple):
    origin: str
    reason: str
    waiting: int  # URLs


class FailedUrl(NamedTuple):
    url: str
    reason: str
    detail: str | None


class StatusReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def spent(self) -> int:
        """Pages of the budget."""
        count: int = self._db.value("SELECT count(*) FROM url WHERE counted")
        return count

    def queued(self) -> int:
        count: int = self._db.value("SELECT count(*) FROM queue")
        return count

    def reasons(self) -> dict[str, int]:
        """The number of URLs that gave no result for each reason. This scans them all."""
        query = "SELECT reason, count(*) FROM url WHERE reason IS NOT NULL GROUP BY 1"
        return dict(self._db.rows(query))

    def troubled_hosts(self) -> list[TroubledHost]:
        """Those with the most URLs waiting first."""
        rows = self._db.rows(
            "SELECT origin, trouble, (SELECT count(*) FROM queue WHERE host = host.id) FROM host "
            "WHERE trouble IS NOT NULL ORDER BY 3 DESC, origin"
        )
        return list(map(TroubledHost._make, rows))

    def trouble_of(self, host: int) -> str | None:
        reason: str | None = self._db.value("SELECT trouble FROM host WHERE id = ?", host)
        return reason

    def counted_urls(self) -> list[int]:
        """The ids of those that used a page of the budget."""
        return self._db.column("SELECT id FROM url WHERE counted")

    def main_concepts(self, url_ids: Iterable[int]) -> dict[int, list[str]]:
        """Those of the URLs that are relevant results, each with the labels of what it is about."""
        labels: dict[int, list[str]] = {}
        for url_id, label in self._db.rows(
            """SELECT page.id, label FROM json_each(?) CROSS JOIN page ON page.id = value
                   CROSS JOIN url ON url.id = page.id LEFT JOIN about ON about.page = page.id
                   LEFT JOIN concept ON iri = about.concept
               WHERE relevant AND reason IS NULL""",
            json.dumps(list(url_ids)),
        ):
            labels.setdefault(url_id, []).extend([label] if label else [])
        return labels

    def has_page(self) -> bool:
        """A wall or a "not found" notice is none, and nor is a document that the user added."""
        query = f"""SELECT 1 FROM page JOIN url USING (id)
                    WHERE coalesce(reason, '') NOT IN (?, ?, ?) AND NOT {IS_LOCAL}"""
        walls = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL, Reason.SOFT_NOT_FOUND)
        return self._db.row(query, *walls) is not None

    def first_failures(self, count: int) -> list[FailedUrl]:
        """Of seeds, and of the other URLs that were requested."""
        rows = self._db.rows(
            "SELECT url, reason, detail FROM url WHERE reason IS NOT NULL "
            "AND (depth = 0 OR state != ?) ORDER BY id LIMIT ?",
            *(State.SKIPPED, count),
        )
        return list(map(FailedUrl._make, rows))
