"""Events on a map and a timeline. Both are drawn here, so they need no network and no script."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api.events import EventFilter, PlaceCount, country_borders, survey_events
from semcrawl.errors import InputError, OntologyError
from semcrawl.ui.context import Paging, served

views = Blueprint("events", __name__)

MAX_DOTS = 500

_PAGE_SIZE = 50
_WIDTH, _HEIGHT = 800, 400
_WORLD = (-180.0, -60.0, 180.0, 85.0)  # west, south, east and north
_MIN_DEGREES, _MARGIN = 24, 1.25  # across the map
_SHADES, _LABELS = 4, 8
_LETTER_WIDTH, _LINE_HEIGHT = 7, 14


class MapDot(NamedTuple):
    place: PlaceCount
    x: float
    y: float
    radius: float
    is_labelled: bool


class MapFrame:
    """An equirectangular view that holds some points."""

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        longitudes, latitudes = zip(*points or (_WORLD[:2], _WORLD[2:]), strict=True)
        across = max(
            max(longitudes) - min(longitudes), (max(latitudes) - min(latitudes)) * _WIDTH / _HEIGHT
        )
        self.scale = _WIDTH / min(360, max(_MIN_DEGREES, across * _MARGIN))
        self.centre = (max(longitudes) + min(longitudes)) / 2, (max(latitudes) + min(latitudes)) / 2
        if across * _MARGIN >= 360:
            self.centre = 0, (_WORLD[1] + _WORLD[3]) / 2

    def at(self, longitude: float, latitude: float) -> tuple[float, float]:
        x = _WIDTH / 2 + (longitude - self.centre[0]) * self.scale
        return round(x, 1), round(_HEIGHT / 2 - (latitude - self.centre[1]) * self.scale, 1)

    def path(self, rings: list[list[tuple[float, float]]]) -> str:
        """Of those that may be in view."""
        drawn = []
        for points in ([self.at(*point) for point in ring] for ring in rings):
            xs, ys = zip(*points, strict=True)
            if min(xs) < _WIDTH and max(xs) > 0 and min(ys) < _HEIGHT and max(ys) > 0:
                drawn.append(f"M{' '.join(f'{x:g},{y:g}' for x, y in points)}Z")
        return "".join(drawn)


@views.get("/events")
def show() -> ResponseReturnValue:
    asked = {name: request.args.get(name, "").strip() for name in EventFilter._fields}
    paging = Paging.of_request(_PAGE_SIZE)

    def narrowed(**changes: str) -> str:
        given: dict[str, Any] = {name: value for name, value in (asked | changes).items() if value}
        return url_for(".show", **given)

    render = partial(render_template, "events.html", asked=asked, narrowed=narrowed, paging=paging)
    try:
        survey = survey_events(served().folder, EventFilter(**asked), *paging)
    except (InputError, OntologyError) as error:
        return render(problem=str(error)), 400
    return render(survey=survey, **_map(survey.places))


def _map(places: list[PlaceCount]) -> dict[str, Any]:
    located = [
        (each, (each.longitude, each.latitude))
        for each in places
        if each.longitude is not None and each.latitude is not None
    ][:MAX_DOTS]
    frame = MapFrame([point for _, point in located])
    dots: list[MapDot] = []
    for place, point in located:
        x, y = frame.at(*point)
        labelled = [dot for dot in dots if dot.is_labelled]
        has_room = len(labelled) < _LABELS and all(
            abs(dot.y - y) > 2 * _LINE_HEIGHT
            or abs(dot.x - x) > _LETTER_WIDTH * (len(dot.place.place) + len(place.place)) / 2
            for dot in labelled
        )
        radius = 3 + 11 * math.sqrt(place.events / places[0].events)
        dots.append(MapDot(place, x, y, round(radius, 1), has_room))
    names = {each.country_key: each.country for each in places if each.country}
    counts: Counter[str | None] = Counter()
    for place in places:
        counts[place.country_key] += place.events
    most = max((counts[key] for key in names), default=1)
    countries = [
        (path, names.get(key), counts[key], math.ceil(_SHADES * math.sqrt(counts[key] / most)))
        for key, rings in country_borders().items()
        if (path := frame.path(rings))
    ]
    return {"dots": dots, "countries": countries, "width": _WIDTH, "height": _HEIGHT}
