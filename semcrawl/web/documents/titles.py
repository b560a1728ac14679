"""Tells a page's own title from the name of its site."""

import re
from typing import NamedTuple

from semcrawl.web.documents.layout import Line

MAX_TITLE = 500
_SEPARATOR = re.compile(r" (?:[-–—|·•»«/>~]|::?|--) |: |[|｜]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_TOP_HEADINGS = ("h1", "h2")
_MAX_HEADINGS = 20


class Title(NamedTuple):
    text: str
    site: str  # what was cut off
    line: int | None  # the line that shows it


def find_title(full: str, social: str, site: str, host: str, lines: list[Line]) -> Title:
    """`full` is the <title>; `social` and `site` are og:title and og:site_name."""
    headings = [n for n, line in enumerate(lines) if line.box.tag in _TOP_HEADINGS]
    del headings[_MAX_HEADINGS:]
    first_h1 = next((n for n in headings if _is_own_h1(lines[n])), None)
    full = (full or social or ("" if first_h1 is None else lines[first_h1].text))[:MAX_TITLE]
    site_keys = {_key(site), _key(host.removeprefix("www.")), *map(_key, host.split(".")[:-1])}
    witnesses = {_key(lines[n].text): lines[n] for n in reversed(headings)}
    text, cut = _split(full, _key(social), site_keys - {""}, witnesses)
    for key in _key(text), _key(social):
        showing = [n for n in headings if _key(lines[n].text) == key]
        if showing:
            return Title(text, cut, min(showing, key=lambda n: lines[n].box.tag))
    return Title(text, cut, first_h1)


def same_words(one: str, other: str) -> bool:
    return _key(one) == _key(other)


def _key(text: str) -> str:
    return _NOT_LETTERS.sub("", text[:MAX_TITLE]).casefold()


def _is_own_h1(line: Line) -> bool:
    return line.box.tag == "h1" and not line.link_chars  # a linked one is usually the logo


def _split(full: str, social: str, sites: set[str], headings: dict[str, Line]) -> tuple[str, str]:
    cuts = [
        (full[: gap.start()].strip(), full[gap.end() :].strip(), gap[0])
        for gap in _SEPARATOR.finditer(full)
        if gap.start() > 0 and gap.end() < len(full)
    ]
    if not cuts or _key(full) in headings:
        return full, ""
    for start, end, gap in reversed(cuts):
        key = _key(start)
        if gap != ": " and key not in sites and (key == social or key in headings):
            logo = key in headings and headings[key].link_chars and _key(end) in headings
            if not logo:
                return start, end
    for start, end, _ in cuts:
        key = _key(end)
        if key in sites:
            return start, end
        if key == social or (key in headings and not headings[key].link_chars):
            return end, start
        if _key(start) in sites:
            return end, start
    start, end, gap = cuts[-1]
    return (start, end) if gap.strip() in "|｜" or _key(end) in headings else (full, "")
