"""Which words of a page name a known place, and which of that name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from semcrawl.events.atlas import Atlas
from semcrawl.events.model import Location, PlaceLevel
from semcrawl.records import Entity, EntityKind, Mention
from semcrawl.topic.linking.entities import country_key

MIN_POPULATION_ALONE = 50_000  # a smaller place counts only on a page that names its country
MIN_POPULATION_BY_ALIAS = 1_000_000

_PLACE_KINDS = (EntityKind.PLACE, EntityKind.COUNTRY)
_LOCATIVE = r"\b(?:[Ii]n|[Aa]cross|[Tt]hroughout|[Nn]ear|reached) (?:the )?"
_NAME = re.compile(r"[A-ZÀ-Þ][\w-]*(?: [A-ZÀ-Þ][\w-]*){0,3}")
_AFTER_LOCATIVE = re.compile(rf"{_LOCATIVE}({_NAME.pattern}(?:(?:,| and|, and) {_NAME.pattern})*)")
_INTRODUCES_PLACE = re.compile(rf"(?:{_LOCATIVE}|\b(?:to|from|of) )$")
_COMPASS = re.compile(r"\b(?:(?:north|south|east|west)+(?:ern)?|central) $")
_CALENDAR = re.compile(r"(?:March|April|May|June|July|August)")  # each is a town too
_REACH = 20  # characters


class PlaceMention(NamedTuple):
    start: int
    end: int
    location: Location


class _ProperName(NamedTuple):
    start: int
    end: int
    words: str
    is_sure: bool  # that it is a place's


@dataclass(frozen=True)
class _OtherPlaces:
    """The keys of a page's places and of what they lie in. A name is no context for itself."""

    around: Counter[str]
    own: Collection[str]

    def __contains__(self, key: object) -> bool:
        return self.around.get(str(key), 0) > (key in self.own)


def find_places(
    atlas: Atlas,
    text: str,
    mentions: Sequence[Mention],
    entities: Sequence[Entity],
    rejected: Collection[str],
) -> list[PlaceMention]:
    """In order. `rejected` holds names, in lower case, that the expert says are no entity."""
    own = {
        each.start: PlaceMention(each.start, each.end, atlas.of_concept[each.concept])
        for each in reversed(mentions)
        if each.concept in atlas.of_concept and not text[each.start : each.end].islower()
    }
    names = sorted(_names(atlas, text, entities, rejected))
    likely = {name.words: atlas.choose(name.words) for name in names if name.is_sure}
    sure = {each.location for each in own.values()}.union(filter(None, likely.values()))
    around = Counter(key for location in sure for key in atlas.keys(location))
    found = dict(own)
    for name, following in zip_longest(names, names[1:]):
        context = _OtherPlaces(
            around, atlas.keys(alone) if (alone := likely.get(name.words)) else ()
        )
        place = None
        if following and text[name.end : following.start] in (", ", " ("):  # "Paris, Texas"
            within = atlas.choose(following.words, context)
            place = within and atlas.choose(name.words, context, within.key)
        if place := place or _unqualified(atlas, text, name, context):
            found.setdefault(name.start, PlaceMention(name.start, name.end, place))
    return sorted(found.values())


def _unqualified(
    atlas: Atlas, text: str, name: _ProperName, context: _OtherPlaces
) -> Location | None:
    place = atlas.choose(name.words, context)
    if not place or place.level in (PlaceLevel.COUNTRY, PlaceLevel.REGION):
        return place
    is_introduced = _INTRODUCES_PLACE.search(text, max(0, name.start - _REACH), name.start)
    is_at_home = any(
        key in context for key in atlas.keys(place) if key.startswith(PlaceLevel.COUNTRY)
    )
    is_own_name = country_key(place.name) in country_key(name.words)
    is_major = place.population >= (
        MIN_POPULATION_ALONE if is_own_name else MIN_POPULATION_BY_ALIAS
    )
    return place if (name.is_sure or is_introduced) and (is_major or is_at_home) else None


def _names(
    atlas: Atlas, text: str, entities: Sequence[Entity], rejected: Collection[str]
) -> Iterator[_ProperName]:
    """spaCy takes many a town for a person or a firm, and misses some."""
    tagged = set()
    for entity in entities:
        tagged.add(entity.start)
        if entity.kind != EntityKind.DATE:
            words = entity.name
            if entity.kind == EntityKind.COUNTRY:  # its name is ISO's, but "Congo" may be either
                as_written = atlas.choose(written := text[entity.start : entity.end])
                words = written if as_written and as_written.level is PlaceLevel.COUNTRY else words
            if compass := _COMPASS.search(text, max(0, entity.start - _REACH), entity.start):
                words = compass[0] + words  # "western Africa" is a region of its own
            yield _ProperName(entity.start, entity.end, words, entity.kind in _PLACE_KINDS)
    for listed in _AFTER_LOCATIVE.finditer(text):
        for found in _NAME.finditer(text, *listed.span(1)):
            is_new = found.start() not in tagged and found[0].casefold() not in rejected
            if is_new and not _CALENDAR.fullmatch(found[0]):
                yield _ProperName(*found.span(), found[0], False)
