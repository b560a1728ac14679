"""Reads an indented list of terms, as editors, word processors and spreadsheets save one."""

import logging
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from semcrawl.errors import InputError
from semcrawl.ontology.source import Source, decode, quoted
from semcrawl.textio import read_bytes

MAX_TERMS = 100_000

_ONTOLOGY = re.compile(r"\s*(<[?!a-zA-Z]|@prefix|@base|Prefix[(:]|Ontology[(:]|format-version:|\{)")
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Empty spreadsheet cells indent as tabs do.
_INDENT = re.compile(r'(?:\s|(?:"")?[,;])*')
_MARKER = re.compile(
    r"([-*+]+|[–—·§]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|\(?(?:[a-z]|[ivx]+)\)|(?:[a-z]|[ivx]+)\.)\s+"
    r"|([o\dA-Z]\.?|[IVX]+\.)\t\s*|([•◦▪■‣●○\uf0b7\uf0a7]|[-*](?=[^\W\d]{2}))\s*"
)
# A word processor's bullets tell their level even when the indentation is lost.
_BULLET_LEVELS = {"o": 2, "◦": 2, "○": 2, "▪": 3, "■": 3, "§": 3, "\uf0a7": 3}
_HEADING = re.compile(r"(#+) +")
_SENSE = re.compile(r"[\[(]?([^\s\[(,;|=\"]+(?:%\d:\d\d:\d\d::|\.n\.\d+))[\])]?")
_PROTECTED = re.compile(r'"[^"]*"|“[^”]*”|\([^()]*\)|(?<=\d),(?=\d)|(?<=\b[A-Z]),(?=[A-Z]\b)')

log = logging.getLogger(__name__)


@dataclass
class Entry:
    """A concept of a starter ontology."""

    label: str
    synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)  # their keys in the Outline
    senses: list[str] = field(default_factory=list)
    definition: str = ""
    is_individual: bool = False
    line: int = 0
    seeds: list[str] = field(default_factory=list)


Outline = dict[str, Entry]


class _OutlineLine(NamedTuple):
    number: int
    indent: int
    level: int  # of its bullet or number; 0 without one
    text: str


def read_outline(path: Path) -> Outline:
    """A term that is listed twice is one concept, with two parents."""
    source = _read(path)
    outline: Outline = {}
    above: list[tuple[_OutlineLine, str]] = []
    for line in _lines(source.text):
        entry = _entry(line, source)
        key = entry.label if entry.label[1:2].isupper() else entry.label.casefold()
        _close_branches(above, line, source)
        if key in outline and key in _lineage(outline, [parent for _, parent in above[-1:]]):
            raise source.error(line.number, f"{quoted(entry.label)} is listed under itself.")
        held = outline.setdefault(key, entry)
        held.synonyms = list(dict.fromkeys(held.synonyms + entry.synonyms))
        held.senses = list(dict.fromkeys(held.senses + entry.senses))
        if above and above[-1][1] not in held.parents:
            held.parents.append(above[-1][1])
        above.append((line, key))
        if len(outline) > MAX_TERMS:
            raise source.error(line.number, f"more than {MAX_TERMS:,} terms, which is the limit.")
    if not outline:
        raise InputError(f"{path} holds no terms. Write one on each line.")
    return outline


def _read(path: Path) -> Source:
    source = decode(read_bytes(path), str(path))  # as an ontology, it may hold a merge conflict
    if _ONTOLOGY.match(source.text):
        raise InputError(
            f"{path} is not a list of terms. If it is an ontology already, try `semcrawl check`."
        )
    for warning in source.warnings:
        log.warning("%s", warning)
    source.text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR.sub("", source.text)))
    return source


def _lines(text: str) -> list[_OutlineLine]:
    has_headings = bool(re.search(r"^## +\S", text, re.MULTILINE))  # else "#" starts a comment
    tab = min(map(len, re.findall(r"^ {2,}(?=\S)", text, re.MULTILINE)), default=4)
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        rest = _INDENT.sub("", line, count=1)
        margin = re.sub(r'(?:"")?[,;]', "\t", line[: len(line) - len(rest)])
        indent, level = len(margin.expandtabs(tab)), 0
        if has_headings and (heading := _HEADING.match(rest)):
            indent, level, rest = -1, len(heading[1]), rest[heading.end() :]
        elif marker := _MARKER.match(rest):
            level, rest = _level(marker[marker.lastindex or 0]), rest[marker.end() :]
        is_comment = rest.startswith("#") or re.fullmatch(r'"?sep=."?\s*', rest)
        if any(map(str.isalnum, rest)) and not is_comment:
            lines.append(_OutlineLine(number, indent, level, rest))
    return lines


def _level(marker: str) -> int:
    if marker[0] in "-*+":
        return len(marker)
    if marker[0].isdigit():
        return len(re.findall(r"\d+", marker))
    if marker in _BULLET_LEVELS:
        return _BULLET_LEVELS[marker]
    return 3 if re.fullmatch(r"\(?[ivx]+[.)]", marker) else 2 if marker.islower() else 1


def _close_branches(
    above: list[tuple[_OutlineLine, str]], line: _OutlineLine, source: Source
) -> None:
    """Leave in `above` only the line's ancestors."""
    closed = None
    while above and (above[-1][0].indent, above[-1][0].level) >= (line.indent, line.level):
        closed = above.pop()[0]
    if closed and above and 0 <= above[-1][0].indent < line.indent < closed.indent:
        raise source.error(
            line.number,
            f"{quoted(line.text)} is indented less than line {closed.number} but more than line "
            f"{above[-1][0].number}. Line it up with one of them.",
        )


def _lineage(outline: Outline, keys: list[str]) -> set[str]:
    found = set(keys)
    while keys:
        keys = [parent for key in keys for parent in outline[key].parents if parent not in found]
        found.update(keys)
    return found


def _entry(line: _OutlineLine, source: Source) -> Entry:
    senses = _SENSE.findall(line.text) if re.search(r"%|\.n\.", line.text) else []
    names = _names(_SENSE.sub("", line.text) if senses else line.text)
    names = names or [re.split(r"%|\.n\.", sense)[0].replace("_", " ") for sense in senses[:1]]
    if not names:
        raise source.error(line.number, "there is no term on this line.")
    return Entry(names[0], names[1:], senses=senses, line=line.number)


def _names(text: str) -> list[str]:
    """Commas separate names unless something stronger does, or quotes or brackets hold them."""
    text = text.rstrip(" \t,;:")
    masked = _PROTECTED.sub(lambda found: "x" * len(found[0]), text)
    separator = r"[|;\t=]|:\s" if re.search(r"[|;\t]", masked) else r"[,=]|:\s"
    cuts = [-1, *(found.start() for found in re.finditer(separator, masked)), len(text)]
    pieces = (text[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False))
    names = (" ".join(piece.split()).strip('"“”* ') for piece in pieces)
    return list(dict.fromkeys(name for name in names if any(map(str.isalnum, name))))
