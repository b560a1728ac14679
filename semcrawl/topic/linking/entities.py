"""Gives the people, organisations, places and dates of a page keys that hold across pages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from semcrawl.language import wordnet as wn
from semcrawl.language.entities import NamedSpan
from semcrawl.language.words import PUNCTUATION, plain, token_texts
from semcrawl.records import EntityKind

MAX_NAME_LENGTH = 100

_KINDS = {
    "PERSON": EntityKind.PERSON,
    "ORG": EntityKind.ORGANIZATION,
    "GPE": EntityKind.PLACE,
    "LOC": EntityKind.PLACE,
    "FAC": EntityKind.PLACE,
}
_TRIMMED = re.compile(r"\W*(?:[Tt]he )?(.*?)(?:['’]s| \(.*)?[^\w.]*", re.DOTALL)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?,? (?:of )?)?(?P<year>1\d{{3}}|20\d\d)"
    r"(?:-(?P<iso>[01]\d-[0-3]\d))?\b(?! ?(?:years?|days?|hours?|BCE?)\b)",
    re.IGNORECASE,
)
# What ISO 3166 and WordNet 3.0 both lack.
_COUNTRY_ALIASES = {
    "CD": ["DRC", "DR Congo", "Democratic Republic of Congo"],
    "AE": ["UAE"],
    "SZ": ["Swaziland"],
    "TR": ["Turkey"],
    "CV": ["Cape Verde"],
    "TL": ["East Timor"],
    "BN": ["Brunei"],
    "PS": ["Palestine"],
    "VA": ["Vatican City"],
    "RU": ["Russia"],
}


class Named(NamedTuple):
    start: int
    end: int
    kind: EntityKind
    key: str
    name: str


def country_key(name: str) -> str:
    """The same for "the U.S.A." and "USA"."""
    return "".join([word for word in _plain_words(name) if word not in ("the", "and")])


@lru_cache(1 << 12)
def _plain_words(name: str) -> tuple[str, ...]:
    return tuple(plain(word) for word in token_texts(name) if word not in PUNCTUATION)


def iso_countries() -> Iterator[tuple[str, str]]:
    """Each name that ISO 3166 has for a country, with its code."""
    import pycountry

    for country in pycountry.countries:
        for field in ("name", "official_name", "common_name"):
            if name := getattr(country, field, ""):
                yield name, country.alpha_2


def country_names(wordnet: wn.WordNet) -> dict[str, str]:
    """The ISO code of each spelling of a country: ISO 3166's own, and WordNet's synonyms."""
    codes = {country_key(n): code for code, names in _COUNTRY_ALIASES.items() for n in names}
    for name, code in iso_countries():
        codes.setdefault(country_key(name), code)
    for synset in wn.descendants(wordnet.synsets("country", "n")[1]):
        keys = [country_key(wn.words_of(lemma)) for lemma in synset.lemmas()]
        known = {codes[key] for key in keys if key in codes}
        if len(known) == 1 and "former" not in synset.definition().split()[:4]:
            code = known.pop()
            for key in keys:
                codes.setdefault(key, code)
    return codes


def identify(text: str, spans: Sequence[NamedSpan], countries: Mapping[str, str]) -> list[Named]:
    found: list[Named] = []
    for span in spans:
        if span.label == "DATE":
            found += _dates(text, span)
        elif span.label in _KINDS and (named := _name(text, span, countries)):
            found.append(named)
    return _with_full_names(text, found)


def _name(text: str, span: NamedSpan, countries: Mapping[str, str]) -> Named | None:
    trimmed = _TRIMMED.fullmatch(text, span.start, min(span.end, span.start + MAX_NAME_LENGTH + 1))
    name = " ".join(trimmed[1].split()) if trimmed else ""
    if not trimmed or not 1 < len(name) <= MAX_NAME_LENGTH or not any(map(str.isupper, name)):
        return None
    kind, code = _KINDS[span.label], countries.get(country_key(name))
    if code and kind is not EntityKind.PERSON:
        return Named(*trimmed.span(1), EntityKind.COUNTRY, code, _country_name(code))
    key = "-".join(_plain_words(name))
    return Named(*trimmed.span(1), kind, key, name) if key else None


def _country_name(code: str) -> str:
    import pycountry

    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", None) or getattr(country, "name", code))


def _dates(text: str, span: NamedSpan) -> Iterator[Named]:
    """Only dates with a year: "last week" means another time on each page."""
    for found in _DATE.finditer(text, span.start, span.end):
        key, day = found["year"], found[1] or found[3]
        if found["iso"]:
            key += f"-{found['iso']}"
        elif found["month"]:
            key += f"-{_MONTHS.index(found['month'].lower()) + 1:02}"
            key += f"-{int(day):02}" if day else ""
        try:
            date.fromisoformat(f"{key}-01-01"[:10])
        except ValueError:
            key = found["year"]
        yield Named(*found.span(), EntityKind.DATE, key, key)


def _with_full_names(text: str, found: list[Named]) -> list[Named]:
    """ "Curie" is the page's "Marie Curie", and "WHO" its "World Health Organization (WHO)"."""
    full: dict[str, dict[str, Named]] = {}
    for named in found:
        if named.kind is EntityKind.PERSON and " " in named.name:
            full.setdefault(named.name.rpartition(" ")[2], {})[named.key] = named
        elif named.kind is EntityKind.ORGANIZATION and " " in named.name:
            initials = "".join(word[0] for word in named.name.split() if word[0].isupper())
            defined = re.match(r" \(([A-Z]{2,8})\)", text[named.end : named.end + 12])
            full.setdefault(defined[1] if defined else initials, {})[named.key] = named
    return [
        next(iter(full[named.name].values()))._replace(start=named.start, end=named.end)
        if len(full.get(named.name, ())) == 1 and named.kind is not EntityKind.COUNTRY
        else named
        for named in found
    ]
