"""A crawl's events by place and by time, as a map and a timeline show them."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from semcrawl.errors import InputError
from semcrawl.graph.index.tables import GraphTables
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptLookup
from semcrawl.storage.indexes.events import EventFilter, EventReader, ListedEvent, PlaceCount

__all__ = ["EventFilter", "PlaceCount", "country_borders", "survey_events"]

MAX_YEARS = 80  # in a timeline that shows the empty ones too

_PERIOD = re.compile(r"(?:[12]\d{3}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?)?")


class AreaCount(NamedTuple):
    area: str  # as `EventFilter` takes it
    name: str
    events: int
    parts: list["AreaCount"]


class EventSurvey(NamedTuple):
    total: int
    places: list[PlaceCount]
    regions: list[AreaCount]  # with their countries, and those with their places
    timeline: dict[str, int]  # by year; or within the chosen period, by month or day
    listed: list[ListedEvent]


def survey_events(folder: CrawlFolder, chosen: EventFilter, start: int, count: int) -> EventSurvey:
    """The concept may be given by any of its names."""
    if not _PERIOD.fullmatch(chosen.period):
        raise InputError(
            "A period is a year, a month or a day, such as 2014, 2014-03 or 2014-03-27."
        )
    chosen = chosen._replace(
        concept=ConceptLookup(folder).find(chosen.concept) if chosen.concept else None
    )

    def read(tables: GraphTables) -> EventSurvey:
        events = EventReader(tables, chosen)
        places = events.by_place()
        month = chosen.period[:7]  # a day is shown among its month's
        dates = EventReader(tables, chosen._replace(period=month)).by_date()
        total, regions = (
            sum(each.events for each in places),
            _rolled_up(places, ("region", "country")),
        )
        return EventSurvey(
            total, places, regions, _timeline(dates, month), events.listed(start, count)
        )

    return GraphTables.read(folder, read)


def country_borders() -> dict[str, list[list[tuple[float, float]]]]:
    """Each country's outlines as longitudes and latitudes, by its key."""
    from semcrawl.events.borders import borders

    return borders()


def _rolled_up(places: Iterable[PlaceCount], levels: tuple[str, ...]) -> list[AreaCount]:
    groups: dict[str, list[PlaceCount]] = defaultdict(list)
    areas = []
    for place in places:
        if name := levels and getattr(place, levels[0]):
            groups[name].append(place)
        else:
            areas.append(AreaCount(place.key, place.place, place.events, []))
    for name, members in groups.items():
        parts = _rolled_up((each for each in members if each.place != name), levels[1:])
        areas.append(AreaCount(name, name, sum(each.events for each in members), parts))
    return sorted(areas, key=lambda area: (-area.events, area.name))


def _timeline(dates: dict[str, int], period: str) -> dict[str, int]:
    """A date that is vaguer than the bars is in none of them."""
    if not period:
        years = sorted({int(date[:4]) for date in dates})
        is_short = years and years[-1] - years[0] < MAX_YEARS
        bars = list(map(str, range(years[0], years[-1] + 1) if is_short else years))
    else:
        year, *month = map(int, period.split("-"))
        last = calendar.monthrange(year, *month)[1] if month else 12
        bars = [f"{period}-{n:02}" for n in range(1, last + 1)]
    counts: Counter[str] = Counter()
    for date, events in dates.items():
        counts[date[: len(bars[0])]] += events
    return {bar: counts[bar] for bar in bars}
