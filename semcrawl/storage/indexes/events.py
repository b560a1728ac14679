"""Counts and lists the events in the saved queries' tables."""

from typing import Any, NamedTuple

from semcrawl.storage.indexes.saved_queries import COMMON_TABLES, SavedQueryTables

_CHOSEN = """, chosen AS (
    SELECT * FROM occurred WHERE (:period = '' OR substr(date, 1, length(:period)) = :period)
        AND :area IN ('', key, country, region))
"""


class EventFilter(NamedTuple):
    concept: str | None = None  # an IRI
    area: str = ""  # a location's key, or the name of a country or region
    period: str = ""  # a year, a month or a day


class PlaceCount(NamedTuple):
    key: str
    place: str
    level: str
    country_key: str | None
    country: str | None
    region: str | None
    latitude: float | None
    longitude: float | None
    events: int


class ListedEvent(NamedTuple):
    what: str
    place: str
    date: str | None
    number: float | None
    unit: str | None
    sentence: str
    page: int
    title: str
    published: str | None


class EventReader:
    def __init__(self, tables: SavedQueryTables, chosen: EventFilter) -> None:
        self._index, self._chosen = tables.index, chosen

    def by_place(self) -> list[PlaceCount]:
        """Those with most first."""
        columns = ", ".join(PlaceCount._fields[:-1])
        rows = self._rows(f"SELECT {columns}, count(*) AS n FROM chosen GROUP BY location")
        return sorted(map(PlaceCount._make, rows), key=lambda each: (-each.events, each.place))

    def by_date(self) -> dict[str, int]:
        return dict(
            self._rows("SELECT date, count(*) FROM chosen WHERE date NOTNULL GROUP BY date")
        )

    def listed(self, start: int, count: int) -> list[ListedEvent]:
        """The latest first."""
        rows = self._rows(
            f"""SELECT {", ".join(ListedEvent._fields)} FROM (
                    SELECT * FROM chosen ORDER BY date DESC, place, page, sentence, what, number
                    LIMIT {count:d} OFFSET {start:d}
                ) CROSS JOIN page ON page.id = page"""
        )
        return list(map(ListedEvent._make, rows))

    def _rows(self, query: str) -> list[Any]:
        return self._index.execute(
            COMMON_TABLES + _CHOSEN + query, self._chosen._asdict()
        ).fetchall()
