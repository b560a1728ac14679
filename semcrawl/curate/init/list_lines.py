"""The lines of an indented list, as editors, word processors and spreadsheets save one."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from semcrawl.errors import InputError
from semcrawl.ontology.source import Source, decode
from semcrawl.textio import read_bytes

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
_PROTECTED = re.compile(r'"[^"]*"|“[^”]*”|\([^()]*\)|(?<=\d),(?=\d)|(?<=\b[A-Z]),(?=[A-Z]\b)')

log = logging.getLogger(__name__)


class ListLine(NamedTuple):
    number: int
    indent: int
    level: int  # of its bullet or number; 0 without one
    text: str


def read_list(path: Path) -> Source:
    source = decode(read_bytes(path), str(path))  # as an ontology, it may hold a merge conflict
    if _ONTOLOGY.match(source.text):
        raise InputError(
            f"{path} is not a list of terms. If it is an ontology already, try `semcrawl check`."
        )
    for warning in source.warnings:
        log.warning("%s", warning)
    source.text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR.sub("", source.text)))
    return source


def lines_of(text: str) -> list[ListLine]:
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
        is_comment = rest.startswith(("#", "```")) or re.fullmatch(r'"?sep=."?\s*', rest)
        if any(map(str.isalnum, rest)) and not is_comment:
            lines.append(ListLine(number, indent, level, rest))
    return lines


def _level(marker: str) -> int:
    if marker[0] in "-*+":
        return len(marker)
    if marker[0].isdigit():
        return len(re.findall(r"\d+", marker))
    if marker in _BULLET_LEVELS:
        return _BULLET_LEVELS[marker]
    return 3 if re.fullmatch(r"\(?[ivx]+[.)]", marker) else 2 if marker.islower() else 1


def names_in(text: str) -> list[str]:
    """Commas separate names unless something stronger does, or quotes or brackets hold them."""
    text = text.rstrip(" \t,;:")
    masked = _PROTECTED.sub(lambda found: "x" * len(found[0]), text)
    separator = r"[|;\t=]|:\s" if re.search(r"[|;\t]", masked) else r"[,=]|:\s"
    cuts = [-1, *(found.start() for found in re.finditer(separator, masked)), len(text)]
    pieces = (text[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False))
    names = (" ".join(piece.split()).strip('"“”* ') for piece in pieces)
    return list(dict.fromkeys(name for name in names if any(map(str.isalnum, name))))
