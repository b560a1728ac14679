"""Lists and totals of a crawl's results: the pages that were judged and repeat no other."""

import heapq
import json
from collections.abc import Iterable
from enum import StrEnum
from operator import itemgetter
from typing import NamedTuple

from semcrawl.storage.database import Database
from semcrawl.storage.readers.documents import IS_LOCAL


class ResultList(StrEnum):
    RELEVANT = "relevant"
    OTHER = "other"
    UNSURE = "unsure"


class ConceptCount(NamedTuple):
    iri: str
    label: str
    pages: int


_RESULTS = "page JOIN url USING (id) WHERE reason IS NULL"
_GIVEN = "(SELECT value FROM json_each(?))"
_BEST_FIRST = "score DESC"
_CONDITIONS_AND_ORDERS = {
    ResultList.RELEVANT: ("relevant", _BEST_FIRST),
    ResultList.OTHER: ("NOT relevant", _BEST_FIRST),
    ResultList.UNSURE: ("score BETWEEN 0.3 AND 0.7", "abs(score - 0.5)"),
}


class ResultReader:
    """A list holds the pages' ids, the best first unless it says otherwise."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self, name: ResultList) -> int:
        condition, _ = _CONDITIONS_AND_ORDERS[name]
        count: int = self._db.value(f"SELECT count(*) FROM {_RESULTS} AND {condition}")
        return count

    def listed(self, name: ResultList, limit: int, offset: int = 0) -> list[int]:
        """The unsure ones come closest call first."""
        return self._ids(*_CONDITIONS_AND_ORDERS[name], limit=limit, offset=offset)

    def latest_relevant(self, limit: int) -> list[int]:
        return self._ids("relevant", "position DESC", limit=limit)

    def with_ids(self, url_ids: Iterable[int], limit: int = -1) -> list[int]:
        return self._ids(f"id IN {_GIVEN}", _BEST_FIRST, json.dumps(list(url_ids)), limit=limit)

    def with_urls(self, urls: Iterable[str]) -> list[int]:
        return self._ids(f"url IN {_GIVEN}", _BEST_FIRST, json.dumps(list(urls)))

    def linking_to(self, targets: Iterable[int]) -> list[int]:
        """The pages, results or not, that link to any of exactly these URLs."""
        query = f"SELECT DISTINCT source FROM link WHERE target IN {_GIVEN}"
        return self._db.column(query, json.dumps(list(targets)))

    def ranked(self, url_ids: Iterable[int], limit: int, offset: int) -> list[int]:
        """Any URLs: the results, then the other pages, then those that gave none."""
        return self._db.column(
            f"""SELECT id FROM url LEFT JOIN page USING (id) WHERE id IN {_GIVEN}
                ORDER BY score IS NULL, reason IS NOT NULL, {_BEST_FIRST}, id LIMIT ? OFFSET ?""",
            *(json.dumps(list(url_ids)), limit, offset),
        )

    def verdicts(self) -> list[bool]:
        """Whether each fetch gave a relevant result, in order. Failures count, as in harvest."""
        pages = self._db.rows(
            f"""SELECT fetched_at, relevant AND reason IS NULL FROM page JOIN url USING (id)
                WHERE counted OR reason IS NULL OR {IS_LOCAL} ORDER BY position"""
        )
        # One that got no answer has no time of its own, and follows the page that led to it.
        failures = self._db.rows(
            """SELECT coalesce(response.fetched_at, source.fetched_at, 0), 0 FROM url
                   LEFT JOIN response USING (id) LEFT JOIN page AS source ON source.id = via
               WHERE counted AND url.id NOT IN (SELECT id FROM page) ORDER BY 1"""
        )
        return [bool(verdict) for _, verdict in heapq.merge(pages, failures, key=itemgetter(0))]

    def last_fetched_at(self) -> float | None:
        fetched_at: float | None = self._db.value("SELECT max(fetched_at) FROM page")
        return fetched_at

    def top_subjects(self, limit: int) -> list[ConceptCount]:
        """The concepts that most relevant results are about."""
        rows = self._db.rows(
            f"""SELECT iri, label, count(*) FROM about JOIN concept ON iri = concept
                WHERE page IN (SELECT id FROM {_RESULTS} AND relevant)
                GROUP BY iri ORDER BY 3 DESC, sum(share) DESC LIMIT ?""",
            limit,
        )
        return list(map(ConceptCount._make, rows))

    def scores(self, url_ids: Iterable[int]) -> dict[int, float]:
        query = f"SELECT id, score FROM {_RESULTS} AND id IN {_GIVEN}"
        return dict(self._db.rows(query, json.dumps(list(url_ids))))

    def mentioned(self, url_ids: Iterable[int]) -> dict[int, set[str]]:
        """The IRIs of the concepts that each of these results affirms or is about, if any.

        A page that is like the user's examples is about their folder, which it needn't name.
        """
        concepts: dict[int, set[str]] = {}
        for page, iri in self._db.stream(
            f"""WITH kept AS (SELECT id FROM {_RESULTS} AND relevant AND id IN {_GIVEN})
                SELECT page, concept FROM kept CROSS JOIN mention ON page = id WHERE NOT negated
                UNION ALL SELECT page, concept FROM kept CROSS JOIN about ON page = id""",
            json.dumps(list(url_ids)),
        ):
            concepts.setdefault(page, set()).add(iri)
        return concepts

    def _ids(
        self, condition: str, order: str, *values: object, limit: int = -1, offset: int = 0
    ) -> list[int]:
        query = f"SELECT id FROM {_RESULTS} AND {condition} ORDER BY {order}, id LIMIT ? OFFSET ?"
        return self._db.column(query, *values, limit, offset)
