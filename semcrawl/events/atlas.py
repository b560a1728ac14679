"""The gazetteer joined with an ontology's own places."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from semcrawl.events.gazetteer import Namesake, load_gazetteer
from semcrawl.events.model import Location, PlaceLevel

_KINDS_OF_PLACE = (
    r"(?:place|location|localit(?:y|ie)|countr(?:y|ie)|nation|cit(?:y|ie)|capital|town|village"
    r"|settlement|continent|territor(?:y|ie)|municipalit(?:y|ie)|geograph\w+(?: \w+)?)s?"
)
_KINDS_OF_AREA = r"(?:region|area|state|province|prefecture|district|count(?:y|ie)|site|zone)s?"
_NAME = re.compile(
    r"(?:the )?(?:(?:north|south|east|west)+(?:ern)? |central )?(.+?)"
    rf"(?: (?:city|D\.?C\.?|{_KINDS_OF_AREA}))?",
    re.IGNORECASE,
)
_COMPASS = re.compile(r"(?:(?:north|south|east|west)[ -]?)+(?:ern)?|central|cent(?:re|er)", re.I)
_MAX_LABEL_WORDS = 6
# In powers of ten of population.
_LEADS = {PlaceLevel.REGION: 3, PlaceLevel.COUNTRY: 0.5, PlaceLevel.PROVINCE: -1.2}
_ALIAS, _NAMED_TOO, _UNKNOWN_SIZE = -0.5, 1.5, 30_000


class Situation(NamedTuple):
    """Where a place lies."""

    country: Location | None
    region: str  # a name, or ""
    concepts: tuple[str, ...]  # the ontology's places that it is or lies in


class Atlas:
    def __init__(self, labels: Mapping[str, str], edges: Iterable[tuple[str, str]]) -> None:
        """Of the concepts, by IRI; and each IRI with that of each of its parents."""
        self._gazetteer, self._labels = load_gazetteer(), labels
        self._parents: dict[str, list[str]] = defaultdict(list)
        children: dict[str, list[str]] = defaultdict(list)
        for child, parent in sorted(edges):
            self._parents[child].append(parent)
            children[parent].append(child)
        self.of_concept: dict[str, Location] = {}
        self._concepts: dict[str, list[str]] = defaultdict(list)  # by a location's key
        self.place_classes: set[str] = set()
        self.keys = self._keys  # which changes until all the places are known
        self._find_places(children)
        self.keys = cache(self._keys)
        self.situation, self.is_broader = (
            cache(self._situation),
            lru_cache(1 << 16)(self._is_broader),
        )

    def choose(self, name: str, context: Container[str] = (), within: str = "") -> Location | None:
        """The likeliest of this name, given the keys of places around it or of one it is in."""
        bare = _NAME.fullmatch(name)
        if not bare or _COMPASS.fullmatch(name):
            return None
        namesakes = self._gazetteer.named(name) or self._gazetteer.named(bare[1])
        inside = [
            each for each in namesakes if not within or within in self.keys(each.location)[1:]
        ]
        best = max(inside, key=lambda each: self._prominence(each, context), default=None)
        return best and self._as_ontology_names(best.location)

    def _is_broader(self, concept: str, other: str) -> bool:
        """Of any two concepts, places or not."""
        above = list(self._parents.get(other, ()))
        for each in above:
            above += [parent for parent in self._parents.get(each, ()) if parent not in above]
        return concept in above

    def _keys(self, location: Location) -> list[str]:
        """Of it and of all that it lies in."""
        return [each.key for each in self._lineage(location)]

    def _prominence(self, namesake: Namesake, context: Container[str]) -> float:
        location = namesake.location
        keys = [key for key in self.keys(location) if not key.startswith(PlaceLevel.REGION)]
        return (
            math.log10(location.population or _UNKNOWN_SIZE)
            + _LEADS.get(location.level, 0)
            + _ALIAS * namesake.is_alias
            + _NAMED_TOO * (sum(key in context for key in keys) + (location.key in self._concepts))
        )

    def _as_ontology_names(self, location: Location) -> Location:
        concepts = self._concepts.get(location.key)
        return self.of_concept[concepts[0]] if concepts else location

    def _lineage(self, location: Location) -> list[Location]:
        """By the gazetteer, and then by the ontology."""
        found = {location.key: location}
        for each in (waiting := [location]):
            above = [self._gazetteer.by_key(each.parent)] if each.parent else []
            for concept in self._concepts.get(each.key, ()):
                above += self._places_above(concept)
            for parent in above:
                if parent.key not in found:
                    found[parent.key] = self._as_ontology_names(parent)
                    waiting.append(found[parent.key])
        return list(found.values())

    def _situation(self, location: Location) -> Situation:
        """A region that the ontology has comes before the gazetteer's."""
        lineage = self._lineage(location)
        country = next((each for each in lineage if each.level is PlaceLevel.COUNTRY), None)
        wider = self._lineage(country)[1:] if country else lineage
        regions = [each for each in wider if country or each.level is PlaceLevel.REGION]
        own = [each for each in regions if country and each.key in self._concepts]
        concepts = sorted(iri for each in lineage for iri in self._concepts.get(each.key, ()))
        region = next((each.name for each in (*own, *regions)), "")
        return Situation(country, region, tuple(concepts))

    def _find_places(self, children: Mapping[str, list[str]]) -> None:
        """From the top down: a proper name under a place or a class of places, or a known one."""
        waiting = [(iri, False) for iri in sorted(self._labels) if iri not in self._parents]
        seen = set()
        for iri, is_under_place in waiting:
            if (iri, is_under_place) in seen:
                continue
            seen.add((iri, is_under_place))
            label, below = self._labels.get(iri, ""), children.get(iri, [])
            is_known = self._is_known(iri)
            is_class = not is_known and bool(below) and _is_place_class(label)
            if is_class:
                self.place_classes.add(iri)
            elif (
                iri not in self.of_concept
                and label[:1].isupper()
                and (is_under_place or (is_known and iri not in self._parents))
            ):
                self._add_place(iri, label)
            holds_places = is_class or iri in self.of_concept
            holds_places |= sum(map(self._is_known, below)) > max(1, len(below) / 2)
            waiting += [(child, holds_places) for child in below]

    def _is_known(self, iri: str) -> bool:
        label = self._labels.get(iri, "")
        is_name = label[:1].isupper() and label.count(" ") < _MAX_LABEL_WORDS
        namesakes = self._gazetteer.named(label) if is_name else ()
        return any(
            not each.is_alias or each.location.level != PlaceLevel.CITY for each in namesakes
        )

    def _add_place(self, iri: str, label: str) -> None:
        above = [each for each in self._places_above(iri) if each.level is not PlaceLevel.OTHER]
        known = self.choose(label, within=above[0].key if above else "")
        if not known and above and above[0].level is not PlaceLevel.COUNTRY:
            known = self.choose(
                label, self.keys(above[0])
            )  # its borders may not be the gazetteer's
        own = f"concept/{blake2b(iri.encode(), digest_size=8).hexdigest()}"
        place = known._replace(name=label) if known else Location(own, label, PlaceLevel.OTHER, "")
        self._concepts[place.key].append(iri)
        self.of_concept[iri] = self.of_concept.get(self._concepts[place.key][0], place)

    def _places_above(self, concept: str) -> list[Location]:
        parents = self._parents.get(concept, ())
        return [self.of_concept[parent] for parent in parents if parent in self.of_concept]


def _is_place_class(label: str) -> bool:
    """True of "African country" and "region"; false of "Lofa County" and "body region"."""
    words = label.split()
    is_area = bool(re.fullmatch(_KINDS_OF_AREA, words[-1], re.I)) if words else False
    return (
        len(words) == 1
        if is_area
        else bool(re.fullmatch(rf"(?:.* )?{_KINDS_OF_PLACE}", label, re.I))
    )
