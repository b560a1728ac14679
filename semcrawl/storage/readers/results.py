"""Lists and totals of a crawl's results: the pages that were judged and repeat no other."""

import json
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from semcrawl.storage.database import Database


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

    def linking_to(self, targets: Iterable[int], limit: int) -> list[int]:
        """Those that link to any of exactly these URLs."""
        condition = f"id IN (SELECT source FROM link WHERE target IN {_GIVEN})"
        return self._ids(condition, _BEST_FIRST, json.dumps(list(targets)), limit=limit)

    def verdicts(self) -> list[bool]:
        """Whether each page is a relevant result, in the order of fetching."""
        return self._db.column(
            "SELECT relevant AND reason IS NULL FROM page JOIN url USING (id) ORDER BY position"
        )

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
        """The IRIs of the concepts that each of these results mentions, if it mentions any."""
        concepts: dict[int, set[str]] = {}
        for page, iri in self._db.stream(
            f"""SELECT page, concept FROM url CROSS JOIN mention ON page = id
                WHERE id IN {_GIVEN} AND reason IS NULL""",
            json.dumps(list(url_ids)),
        ):
            concepts.setdefault(page, set()).add(iri)
        return concepts

    def _ids(
        self, condition: str, order: str, *values: object, limit: int = -1, offset: int = 0
    ) -> list[int]:
        query = f"SELECT id FROM {_RESULTS} AND {condition} ORDER BY {order}, id LIMIT ? OFFSET ?"
        return self._db.column(query, *values, limit, offset)
