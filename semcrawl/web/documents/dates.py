"""Days as documents write them. Forms that could be either of two days give nothing."""

import re
import unicodedata
from datetime import date
from email.utils import parsedate

_NUMERIC_DATE = re.compile(r"(?:D:)?(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))")
# How each month begins in English, Spanish, Portuguese, French, Italian, German and Dutch.
_MONTH_STARTS = (
    "jan|ene|gen", "feb|fev", "mar|maa", "apr|abr|avr", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ago|aou", "se[pt]", "o[cku]t|ott", "nov", "de[cz]|dic",
)  # fmt: skip
_MONTH, _DAY = r"(?P<month>[^\W\d_]{3,10})\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th|er|[.º])?"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_ANY_YEAR = re.compile(_YEAR)
_WRITTEN_DATES = [
    re.compile(rf"(?<![\w.]){pattern}")
    for pattern in (
        rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)[-/](?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d?)[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}",
    )
]


def iso_date(raw: str) -> str:
    """The day that a field names."""
    raw = raw.strip()[:100]
    try:
        if match := _NUMERIC_DATE.match(raw):
            day = date(*(int(part) for part in match.groups() if part))
        else:
            day = date(*(parsedate(raw) or parsedate(raw + " 00:00") or (0, 0, 0))[:3])
    except (ValueError, OverflowError):
        return written_date(raw)[0]
    return day.isoformat() if day.year >= 1000 else ""


def written_date(text: str) -> tuple[str, str]:
    """The first day that a short text names, and the text with a bar in its place."""
    if not _ANY_YEAR.search(text):
        return "", text
    matches = (match for pattern in _WRITTEN_DATES for match in pattern.finditer(text))
    for match in sorted(matches, key=re.Match.start):
        try:
            day = date(int(match["year"]), _month(match["month"]), int(match["day"]))
        except ValueError:
            continue
        return day.isoformat(), f"{text[: match.start()]}|{text[match.end() :]}"
    return "", text


def _month(written: str) -> int:
    """0 for none."""
    if written.isdecimal():
        return int(written)
    plain = unicodedata.normalize("NFKD", written.lower()).encode("ascii", "ignore").decode()
    return next((n for n, start in enumerate(_MONTH_STARTS, 1) if re.match(start, plain)), 0)
