"""When pages were first seen and last changed, their earlier versions, and the crawl's runs."""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from semcrawl.records import Mention
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.readers.corrections import AppliedCorrections


class PageTimes(NamedTuple):
    id: int
    first_seen: float
    changed_at: float  # when its present text was first seen
    fetched_at: float
    tried_at: float  # later than `fetched_at` if a revisit has failed
    changes: int
    published: str


class StoredVersion(NamedTuple):
    since: float
    until: float  # when a revisit found it replaced or gone
    relevant: bool  # whether it was in the harvest
    language: str
    text: str  # the title, a line break, and the main text
    mentions: list[Mention]


_TIMES = """SELECT id, coalesce(first_seen, fetched_at), coalesce(changed_at, fetched_at),
                   fetched_at, max(coalesce(tried_at, 0), fetched_at),
                   (SELECT count(*) FROM version WHERE version.page = page.id), published
            FROM page LEFT JOIN history USING (id)"""
_VERSIONS = f"SELECT {', '.join(StoredVersion._fields)} FROM version WHERE page = ?"
CHANGED_SINCE = """SELECT id FROM main.page LEFT JOIN history USING (id)
                    WHERE coalesce(changed_at, fetched_at) >= ?"""


class HistoryReader:
    def __init__(self, db: Database) -> None:
        self._db, self._corrections = db, AppliedCorrections(db)

    def times(self, url_id: int) -> PageTimes | None:
        """None unless the URL is a page."""
        row = self._db.row(f"{_TIMES} WHERE id = ?", url_id)
        return PageTimes._make(row) if row else None

    def harvest(self) -> list[PageTimes]:
        """The relevant results."""
        query = f"{_TIMES} JOIN url USING (id) WHERE relevant AND reason IS NULL"
        return list(map(PageTimes._make, self._db.rows(query)))

    def changed_since(self, moment: float) -> set[int]:
        """The ids of the pages that were first seen, or seen changed, at that time or later."""
        return set(self._db.column(CHANGED_SINCE, moment))

    def fetched_since(self, moment: float) -> list[int]:
        return self._db.column("SELECT id FROM page WHERE fetched_at >= ?", moment)

    def replaced_since(self, moment: float) -> list[int]:
        """The ids of the URLs of which a version has been replaced or has gone."""
        query = "SELECT DISTINCT page FROM version WHERE until >= ? ORDER BY page"
        return self._db.column(query, moment)

    def versions(self, url_id: int) -> list[StoredVersion]:
        """The earlier ones, the oldest first."""
        return list(map(self._version, self._db.rows(f"{_VERSIONS} ORDER BY until", url_id)))

    def first_version_after(self, url_id: int, moment: float) -> StoredVersion | None:
        """The one that the page had at that time, or else its first, if that has been replaced."""
        row = self._db.row(f"{_VERSIONS} AND until >= ? ORDER BY until LIMIT 1", url_id, moment)
        return self._version(row) if row else None

    def gone_at(self, url_id: int) -> float | None:
        """None unless the URL was a page, and has vanished."""
        query = "SELECT changed_at FROM history WHERE id = ? AND is_gone"
        moment: float | None = self._db.value(query, url_id)
        return moment

    def concepts_dropped_before(self, moment: float) -> set[str]:
        """Those that relevant versions affirmed which had been replaced by then."""
        query = """SELECT DISTINCT json_extract(value, '$[2]') FROM version, json_each(mentions)
                   WHERE until < ? AND relevant AND NOT json_extract(value, '$[5]')"""
        return set(self._db.column(query, moment))

    def affirmed(self) -> Iterator[tuple[int, set[str]]]:
        """The id of each relevant result, with the concepts that it mentions and doesn't deny."""
        rows = self._db.stream(
            """SELECT id, (SELECT json_group_array(DISTINCT concept) FROM mention
                           WHERE mention.page = page.id AND NOT negated)
               FROM page JOIN url USING (id) WHERE relevant AND reason IS NULL"""
        )
        return ((url_id, set(json.loads(concepts))) for url_id, concepts in rows)

    def last_run(self) -> float:
        """When it began. 0 in a folder that has no record of one."""
        return self._db.value("SELECT max(began) FROM run") or 0.0

    def _version(self, row: Sequence[Any]) -> StoredVersion:
        since, until, relevant, language, text, mentions = row
        try:
            text, mentions = zlib.decompress(text).decode(), json.loads(mentions)
        except (ValueError, zlib.error) as error:
            raise DatabaseError(self._db.path, error) from error
        found = self._corrections.of_earlier_version(text, map(Mention._make, mentions))
        return StoredVersion(since, until, bool(relevant), language, text, found)
