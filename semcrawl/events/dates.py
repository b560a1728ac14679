"""The dates of a sentence, with "last Tuesday" resolved against the day of publication."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[3-9]|20)\d\d\b(?![,.]\d)"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b"
_FEW = r"(?:an?|\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_DATE = re.compile(
    rf"\b(?:(?:{_WEEKDAY},? )?(?P<calendar>(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}(?!,\d\d\d\b)"
    rf"|(?<!^){_MONTH})(?P<of_year>,? (?:of )?{_YEAR})?|{_MONTH},? {_YEAR})"
    r"(?: (?:of )?(?P<relative_year>last|this) year)?"
    rf"|(?P<numeric>{_YEAR}-\d\d-\d\d\b|\d\d?[/.]\d\d?[/.]{_YEAR})"
    rf"|(?<![$£€#.,/])(?P<year>{_YEAR})"
    rf"|(?:(?P<which>[Ll]ast|[Nn]ext) )?(?P<weekday>{_WEEKDAY})"
    rf"|(?i:(?P<relative>yesterday|today|(?:last|this) (?:week|month|year)"
    rf"|{_FEW} (?:day|week|month|year)s? ago))\b)"
)
_PRECISION = {"day": 10, "week": 7, "month": 7, "year": 4}  # as a length of the ISO form
_MONTHS_IN_YEAR = 12


class DateMention(NamedTuple):
    start: int
    end: int
    iso: str  # a year, a month or a day; "" if it can't be told


def find_dates(sentence: str, published: str) -> Iterator[DateMention]:
    """`published` is an ISO date, or "". Only a whole one can resolve a relative date."""
    try:
        base = datetime.fromisoformat(published[:10])
    except ValueError:
        base = None
    for found in _DATE.finditer(sentence):
        yield DateMention(*found.span(), _resolved(found, base))


def _resolved(found: re.Match[str], base: datetime | None) -> str:
    if found["year"]:
        return found["year"]
    if found["numeric"]:
        first, second, _ = map(int, re.split(r"\D", found["numeric"]))
        is_plain = max(first, second) > _MONTHS_IN_YEAR or first == second  # 3/4 may be either
        return _parsed(found["numeric"], None) if is_plain else found["numeric"][-4:]
    words = found["calendar"] or ""
    if words[-4:].isdigit():
        return _parsed(words, None)
    if not base or (found["which"] or "").lower() == "next":
        return ""
    if found["relative_year"]:
        return _parsed(f"{words} {base.year - (found['relative_year'] == 'last')}", None)
    if found["weekday"] and not found["which"]:
        # In a Thursday's news, "on Thursday" is that day, and "on Friday" may be the next.
        day = _parsed(found["weekday"], base + timedelta(days=2))
        return day if day <= base.isoformat() else ""
    return _parsed(words or found["weekday"] or found["relative"], base)


@lru_cache(1 << 14)
def _parsed(words: str, base: datetime | None) -> str:
    """A week is given as its month."""
    from dateparser.date import DateDataParser

    settings = {"PREFER_DATES_FROM": "past", "RELATIVE_BASE": base or datetime(2000, 1, 1)}
    parsed = DateDataParser(["en"], settings=settings).get_date_data(words)
    return parsed.date_obj.isoformat()[: _PRECISION[parsed.period]] if parsed.date_obj else ""
