"""The world's regions, countries, provinces and towns, by any of their names."""

import sqlite3
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from semcrawl.events.model import Location, PlaceLevel
from semcrawl.language.data import provide
from semcrawl.topic.linking.entities import country_key

FILE = "places.sqlite"


class Namesake(NamedTuple):
    location: Location
    is_alias: bool


class Gazetteer:
    def __init__(self, file: Path) -> None:
        address = f"{file.absolute().as_uri()}?immutable=1"
        self._db = sqlite3.connect(address, uri=True, check_same_thread=False)
        self.named, self.by_key = lru_cache(1 << 16)(self._named), lru_cache(1 << 16)(self._by_key)

    def _named(self, name: str) -> list[Namesake]:
        query = "SELECT key, is_alias FROM name WHERE words = ? ORDER BY key"
        rows = self._db.execute(query, (country_key(name),)).fetchall()
        return [Namesake(self.by_key(key), is_alias) for key, is_alias in rows]

    def _by_key(self, key: str) -> Location:
        row = self._db.execute("SELECT * FROM location WHERE key = ?", (key,)).fetchone()
        return Location._make(row)._replace(level=PlaceLevel(row[2]))

    def lineage(self, location: Location) -> Iterator[Location]:
        """It and all that it lies in, the smallest first."""
        yield location
        while location.parent:
            yield (location := self.by_key(location.parent))

    def points_in(self, country: str) -> list[tuple[float, float]]:
        """The longitude and latitude of each town that lies directly under this key."""
        query = "SELECT longitude, latitude FROM location WHERE parent = ? AND level = 'city'"
        return self._db.execute(query, (country,)).fetchall()


@cache
def load_gazetteer() -> Gazetteer:
    from semcrawl.events.gazetteer_sources import build_gazetteer

    folder = provide("gazetteer-1", "the gazetteer", build_gazetteer, "free some disk")
    return Gazetteer(folder / FILE)
