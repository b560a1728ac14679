"""An event, and its place."""

from enum import StrEnum
from typing import NamedTuple


class PlaceLevel(StrEnum):
    REGION = "region"
    COUNTRY = "country"
    PROVINCE = "province"
    CITY = "city"
    OTHER = "other"  # only the ontology has it


class Location(NamedTuple):
    key: str  # "country/GN", "province/US-TX", or "city/" and a GeoNames id
    name: str
    level: PlaceLevel
    parent: str  # a key, or ""
    latitude: float | None = None
    longitude: float | None = None
    population: int = 0


class Event(NamedTuple):
    start: int  # of its sentence
    end: int
    concept: str
    location: Location
    date: str  # ISO 8601, or ""
    number: float | None
    unit: str
