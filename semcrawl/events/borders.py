"""The outlines of the world's countries, for a map."""

from functools import cache
from typing import Any

from semcrawl.events.gazetteer import load_gazetteer

Ring = list[tuple[float, float]]  # longitudes and latitudes

_MIN_TOWNS_FOR_OUTLINE = 20


@cache
def borders() -> dict[str, list[Ring]]:
    """By the key of each country's location, in the order in which to draw them.

    countryinfo lacks a few. Each of those is the hull of its towns, and lies under its neighbours.
    """
    from countryinfo import all_countries
    from scipy.spatial import ConvexHull

    exact, rough = {}, {}
    for country in (each.info() for each in all_countries()):
        key, shapes = f"country/{country['ISO']['alpha2']}", dict(country.get("geoJSON") or {})
        if rings := [
            ring for each in shapes.get("features", ()) for ring in _rings(each["geometry"])
        ]:
            exact[key] = rings
        elif len(towns := load_gazetteer().points_in(key)) >= _MIN_TOWNS_FOR_OUTLINE:
            rough[key] = [[towns[corner] for corner in ConvexHull(towns).vertices]]
    return {key: rings for key, rings in rough.items() if key not in exact} | exact


def _rings(geometry: dict[str, Any]) -> list[Ring]:
    parts = geometry["coordinates"]
    return [ring for part in ([parts] if geometry["type"] == "Polygon" else parts) for ring in part]
