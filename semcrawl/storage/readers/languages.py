"""The languages of a crawl's pages."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.documents import IS_LOCAL

_PAGES = "FROM page CROSS JOIN url USING (id)"  # in this order, since most URLs have no page
_ANY = "IN (SELECT value FROM json_each(?))"


class LanguageCounts(NamedTuple):
    """Pages by language, the commonest first. An unknown language is an empty string."""

    read: dict[str, int]  # the results
    passed_over: dict[str, int]


class LanguageReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def counts(self) -> LanguageCounts:
        counts = LanguageCounts({}, {})
        for language, reason, pages in self._db.rows(
            f"SELECT language, reason, count(*) {_PAGES} WHERE reason IS NULL OR reason = ? "
            "GROUP BY 1, 2 ORDER BY 3 DESC, 1",
            Reason.OTHER_LANGUAGE,
        ):
            (counts.passed_over if reason else counts.read)[language] = pages
        return counts

    def of_seeds(self) -> list[str]:
        """And of the examples and the user's own documents. A wall's language tells nothing."""
        return self._db.column(
            f"SELECT DISTINCT language {_PAGES} WHERE (depth = 0 OR {IS_LOCAL}) "
            "AND (reason IS NULL OR reason IN (?, ?, ?))",
            *(Reason.OTHER_LANGUAGE, Reason.LISTING, Reason.DUPLICATE),
        )

    def of_words(self, words: str) -> str:
        """The language in which most results have them, or else that of most results."""
        if len(read := self.counts().read) > 1:
            found: str | None = self._db.value(
                f"SELECT language {_PAGES} JOIN content USING (id) WHERE reason IS NULL "
                "AND instr(lower(text), lower(?)) GROUP BY 1 ORDER BY count(*) DESC, 1",
                words,
            )
            if found:
                return found
        return next(iter(read), "")

    def pages_in(self, read: Sequence[str], passed_over: Sequence[str]) -> list[int]:
        """The results in some languages, and the pages that were passed over in others."""
        if not (read or passed_over):
            return []
        return self._db.column(
            f"SELECT id {_PAGES} WHERE (reason IS NULL AND language {_ANY}) "
            f"OR (reason = ? AND language {_ANY}) ORDER BY position",
            *(json.dumps(read), Reason.OTHER_LANGUAGE, json.dumps(passed_over)),
        )
