"""What a URL alone says about being no document, or one of an endless series."""

import re
from collections import Counter

from semcrawl.records import Reason
from semcrawl.web.urls import origin_of, target_of

MAX_PATH_SEGMENTS = 24
MAX_PARAMETERS = 30
MAX_SEGMENT_REPEATS = 3
MAX_SHORT_SEGMENT_REPEATS = 6  # alphabetical and numbered folders: /a/a/a/a/, /00/00/00/01/

_NOT_A_DOCUMENT = re.compile(
    r"""\.(?: png | jpe?g | gif | webp | avif | heic | bmp | ico | svgz? | tiff? | psd | eps
            | zip | rar | 7z | tar | tgz | bz2 | xz | zst | jar | whl | (?:tar|ps|dvi)\.(?:gz|z)
            | exe | msi | dmg | iso | apk | deb | rpm
            | mp[34] | m4[av] | wav | flac | aac | og[agv] | opus | wm[av] | avi | mov | mkv
            | webm | mpe?g | flv | swf | m3u8 | css | m?js | wasm | woff2? | [ot]tf | eot
            | doc | xlsx? | ppt | epub | ps | dvi
          )$""",
    re.IGNORECASE | re.VERBOSE,
)
# Pages about a file or a library: /wiki/File:Lung.png, /wiki/Node.js, /tags/vue.js
_PAGE_NAMED_LIKE_A_FILE = re.compile(
    r"(?::|%3A)[^/]*$|/(?:wiki|tags?|tagged|topics?|packages?)/[^/]+\.js$"
)

_MONTH = r"(?:0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_SEPARATOR = r"(?:[-/._]|%2F)"
_DATE = (
    rf"(?:\d{{4}}{_SEPARATOR}(?:{_MONTH}(?:{_SEPARATOR}{_DAY})?|w\d\d?)"
    rf"|(?:{_DAY}{_SEPARATOR})?{_MONTH}{_SEPARATOR}\d{{4}}"
    rf"|{_DAY}{_SEPARATOR}{_DAY}{_SEPARATOR}\d{{4}}"
    r"|(?:19|2\d)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))"
)
_VIEW = r"(?:/(?:index|day|week|month|list|-))?(?:\.[a-z]{3,4})?/?$"
# A date ends the path: one followed by a name or a number belongs to an article.
# Folders of one digit are an index, as in /1/9/8/1984.html, and start no date.
_SERIES_AT_END_OF_PATH = re.compile(
    rf"(?:(?<=/)(?!\d/){_DATE}|(?<=/page[-/_])\d+|(?<=/page)\d+)(?={_VIEW})", re.IGNORECASE
)
_CALENDAR = re.compile(
    r"(?<![a-z])(?:[ck]alend[a-z]+|cal|agenda|day|week|month|year|date)(?![a-z])"
    r"(?=(?:[-_/]-?\d+)+(?:\.[a-z]{3,4})?/?$|\.[a-z]{3,4}$|/?$)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"-?\d+")
_DATE_VALUE = re.compile(rf"{_DATE}(?:(?:T|\+|%20)\d.*)?", re.IGNORECASE)
_COUNTER_NAME = re.compile(
    r"(?:.*(?:[-_.]|%5B|\[))?(?:page|paged|pg|page_?(?:no|nr|num|number|index|size)|offset|skip"
    r"|start|limitstart|limit|from|to|end|year|yr|month|mo|week|day|date|time|timestamp|ts|y|m|d)"
    r"(?:%5D|\])?",
    re.IGNORECASE,
)
_FACET_NAME = re.compile(
    r"(?:sort|order)(?:_?(?:by|dir|order))?|(?:filter|facet|refine).*|(?:f|fq)(?:(?:%5B|\[).*)?"
    r"|(?:min_?|max_?)?price(?:_?min|_?max)?|colou?r|size|brand|cursor|month",
    re.IGNORECASE,
)
_IDENTIFIER_NAME = re.compile(r".*id|p", re.IGNORECASE)


def skip_reason(url: str) -> Reason | None:
    """Why a normalised URL isn't worth requesting, or None if it may be."""
    path, _, query = target_of(url).partition("?")
    if _NOT_A_DOCUMENT.search(path) and not _PAGE_NAMED_LIKE_A_FILE.search(path):
        return Reason.NOT_A_DOCUMENT
    if path.count("/") > MAX_PATH_SEGMENTS or query.count("&") >= MAX_PARAMETERS:
        return Reason.TRAP
    if _repeats(path.split("/")) or (query and _repeats(query.split("&"))):
        return Reason.TRAP
    return None


def _repeats(parts: list[str]) -> bool:
    if len(parts) - len(set(parts)) < MAX_SEGMENT_REPEATS:
        return False
    return any(
        count > (MAX_SEGMENT_REPEATS if len(part) > 3 else MAX_SHORT_SEGMENT_REPEATS)
        for part, count in Counter(parts).items()
    )


def url_family(url: str) -> str | None:
    """A key shared by URLs that differ only in dates, page numbers, sort order or filters.

    None for a URL with none of those.
    """
    path, _, query = target_of(url).partition("?")
    if not query and not _NUMBER.search(path):
        return None
    calendar = _CALENDAR.search(path)
    if calendar:
        pattern = path[: calendar.end()] + _NUMBER.sub("*", path[calendar.end() :])
    else:
        pattern = _SERIES_AT_END_OF_PATH.sub("*", path)
    pairs = query.split("&") if query else []
    fixed = [pair for pair in pairs if not _varies(pair, in_calendar=calendar is not None)]
    if pattern == path and len(fixed) == len(pairs):
        return None
    return f"{origin_of(url)}{pattern}?{'&'.join(sorted(fixed))}"


def _varies(pair: str, *, in_calendar: bool) -> bool:
    name, _, value = pair.partition("=")
    if _FACET_NAME.fullmatch(name):
        return not _names_a_document(name, value)
    if _IDENTIFIER_NAME.fullmatch(name):
        return False
    if _NUMBER.fullmatch(value) and (in_calendar or _COUNTER_NAME.fullmatch(name)):
        return True
    return _DATE_VALUE.fullmatch(value) is not None


def _names_a_document(name: str, value: str) -> bool:
    """A bare `f` is a facet only as `f=field:value`; otherwise it is a forum or a file."""
    return name == "f" and ":" not in value and "%3A" not in value
