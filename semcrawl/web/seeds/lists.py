"""Seed URLs as people type them, and lists of them as editors and spreadsheets save them."""

import csv
import io
import ipaddress
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from semcrawl.errors import InputError
from semcrawl.textio import read_text, visible
from semcrawl.web.seeds.bookmarks import Bookmark, read_bookmarks
from semcrawl.web.urls import MAX_URL_LENGTH, file_url, host_of, normalize_url

_WRAPPERS = ("<>", '""', "''", "“”", "‘’")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_BARE_HOST = re.compile(
    r"(?:localhost|\[[0-9a-f:.]+\]|\d+(?:\.\d+){3}|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?"
    r"|[^\W\d][\w-]*(?=:\d))(?::\d+)?(?:[/?#].*)?",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[^/]*\.(?:txt|csv|tsv|xlsx?|html?|owl|ttl|rdf|pdf|json)", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_:.-]+")
_URL_HEADING = re.compile(
    r"(?:(?:seed|start|page|web|site|source)[ _-]?)?"
    r"(?:ur[li]|link|seed|address|site|website|homepage|domain)(?:e?s)?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r'^\s*"?#.*|\s+#(?:\s[^,;\t]*|[^,;\t]*)$')
HTML_START = re.compile(r"\s*<(?:!doctype\s|!--|(?:html|meta|title|dl)[\s>])", re.IGNORECASE)
_JSON = re.compile(r'\s*\{\s*"|mozLz4')
_SEPARATORS = "\t;,"
_Row = tuple[int, list[str]]  # the line number and the cells


def parse_seed(text: str) -> str:
    """The normalised URL. No scheme means https, or http for localhost and IP addresses."""
    seed = _unwrapped(text)
    shown = repr(re.sub(r"(?<=//)[^/]*@", "", seed)[:100])
    if scheme := _SCHEME.match(seed):
        if scheme[1].lower() not in ("http", "https"):
            raise InputError(f"{shown} is not a web address: only http and https can be crawled.")
    elif _BARE_HOST.fullmatch(seed.removeprefix("//")) and not _FILE_NAME.fullmatch(seed):
        seed = _with_scheme(seed.removeprefix("//"))
    else:
        raise InputError(f"{shown} is not a URL. Write it like https://example.org/page.")
    if re.search(r"[\s,;|]https?://", seed.partition("?")[0]) or re.search(r"\shttps?://", seed):
        raise InputError(f"{shown} holds several URLs. Give them one at a time.")
    if len(seed) > MAX_URL_LENGTH:
        raise InputError(f"{shown} is longer than {MAX_URL_LENGTH:,} characters.")
    url = normalize_url(seed)
    if url is None or not _HOST.fullmatch(host_of(url)):
        raise InputError(f"{shown} is not a valid URL: check its host name and port.")
    if host_of(url) in ("http", "https"):
        raise InputError(f"{shown} has its scheme twice.")
    return url


def page_address(text: str) -> str:
    """As `parse_seed`, but a document that the user added may be named by its path or URL."""
    typed = _unwrapped(text)
    if typed.startswith("file://"):
        return quote(unquote_to_bytes(typed), safe="/:") if " " in typed else typed
    is_path = typed.startswith(("/", "./", "../", "~")) and not typed.startswith("//")
    if is_path or os.path.isfile(typed):
        return file_url(Path(typed))
    return parse_seed(text)


def _unwrapped(text: str) -> str:
    text = visible(text).strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _WRAPPERS else text


def _with_scheme(seed: str) -> str:
    host = host_of(normalize_url(f"http://{seed}") or "http://")
    try:
        ipaddress.ip_address(host)
    except ValueError:
        is_local = "." not in host or host.endswith(".localhost")
        return f"http://{seed}" if is_local else f"https://{seed}"
    return f"http://{seed}"


def read_seed_file(path: Path) -> list[str]:
    """The distinct seeds of a list, a table with a URL column, or a browser's bookmarks."""
    return list(dict.fromkeys(bookmark.url for bookmark in read_url_file(path)))


def read_url_file(path: Path) -> list[Bookmark]:
    """As `read_seed_file`, with the folders of bookmarks. One URL may be in several."""
    return parse_url_list(read_text(path), str(path))


def parse_url_list(text: str, name: str) -> list[Bookmark]:
    """`name` is what an error calls the list."""
    text = visible(text)
    if _JSON.match(text):
        raise InputError(f"{name} is JSON. In the browser, export the bookmarks as HTML.")
    try:
        found = (
            _bookmarks(text) if HTML_START.match(text) else map(Bookmark, _seeds(split_rows(text)))
        )
        bookmarks = list(dict.fromkeys(found))
    except InputError as error:
        raise InputError(f"{name}, {error}") from None
    if not bookmarks:
        advice = "" if HTML_START.match(text) else " Write one on each line."
        raise InputError(f"{name} holds no URLs.{advice}")
    return bookmarks


def _bookmarks(html: str) -> Iterator[Bookmark]:
    """Bookmarklets and the browser's own pages are left out."""
    for address, folders in read_bookmarks(html):
        if "://" in address and _is_seed(address):
            yield Bookmark(parse_seed(address), folders)


def _seeds(rows: list[_Row]) -> Iterator[str]:
    heading, column = url_column(rows)
    for number, cells in rows[heading:]:
        cell = cells[column] if column < len(cells) else ""
        try:
            yield parse_seed(cell or " ".join(cells))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None


def split_rows(text: str) -> list[_Row]:
    lines = [_COMMENT.sub("", line.rstrip("\n")) for line in io.StringIO(text, newline=None)]
    if lines and re.fullmatch(r'"?sep=."?', lines[0].strip()):  # Excel's hint
        lines[0] = ""
    separator = _separator([line.strip(" ") for line in lines if line.strip()][:50])
    if separator is None:
        return [(number, [line.strip()]) for number, line in enumerate(lines, 1) if line.strip()]
    return list(_table_rows(lines, separator))


def _table_rows(lines: list[str], separator: str) -> Iterator[_Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            if reader.line_num == len(lines) and row and row[-1].endswith("\n"):
                raise csv.Error("it runs to the end of the file")
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {number}: a quotation mark is never closed.") from None


def _separator(lines: list[str]) -> str | None:
    """None for a plain list, where commas and semicolons are part of the URLs."""
    for separator in _SEPARATORS:
        split = [line.split(separator) for line in lines if separator in line and "://" not in line]
        if any(_is_heading(cell) for cells in split for cell in cells):
            return separator
    for separator in _SEPARATORS:
        with_separator = [line for line in lines if separator in line]
        if len(with_separator) * 2 > len(lines) and any(
            _has_columns(line, separator) for line in with_separator
        ):
            return separator
    return None


def _has_columns(line: str, separator: str) -> bool:
    first, _, rest = line.partition(separator)
    if separator == "\t" or not rest.strip(separator) or " " in rest or first.endswith('"'):
        return True
    return first.endswith(("/", ".html")) or not _is_seed(first) or not _is_seed(line)


def url_column(rows: list[_Row]) -> tuple[int, int]:
    """How many rows come before the data, and which column holds the URLs."""
    first = next((i for i, (_, cells) in enumerate(rows) if any(map(_is_seed, cells))), None)
    if first is None:
        return (1 if rows and any(map(_is_heading, rows[0][1])) else 0), 0
    sample = [cells for _, cells in rows[first : first + 50]]
    scores = [
        sum(
            _is_seed(cells[column]) * (1 + ("://" in cells[column]))
            for cells in sample
            if column < len(cells)
        )
        for column in range(min(100, max(map(len, sample))))
    ]
    for index, (_, cells) in enumerate(rows[:first]):
        named = [i for i, cell in enumerate(cells[: len(scores)]) if _is_heading(cell)]
        if named and scores[best := max(named, key=scores.__getitem__)]:
            return index + 1, best
    for number, cells in rows[first:]:
        if sum("://" in cell and _is_seed(cell) for cell in cells) > 1:
            raise InputError(
                f'line {number}: several URLs. Give one to a line, or head a column "url".'
            )
    # A table's header is its first row of several cells. In a plain list, that may be a typo.
    wide = (i for i, (_, cells) in enumerate(rows[:first], 1) if sum(map(bool, cells)) > 1)
    return next(wide, 0), scores.index(max(scores))


def _is_heading(cell: str) -> bool:
    return _URL_HEADING.fullmatch(_unwrapped(cell)) is not None


def _is_seed(cell: str) -> bool:
    try:
        parse_seed(cell)
    except InputError:
        return False
    return True
