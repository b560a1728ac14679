"""Finding a query's text: given as it is, in a file, or saved under a name."""

import difflib
import os
import re
from functools import cache
from pathlib import Path

from semcrawl.bundled import bundled_folder
from semcrawl.errors import InputError, QueryError
from semcrawl.graph.query.sparql import tokens
from semcrawl.graph.safe_text import printable
from semcrawl.textio import read_text

MAX_QUERY_BYTES = 10_000_000

_MAX_SAVED_LENGTH = 10_000  # characters
_MAX_INSTALL_SECONDS = 5.0  # between writing one file of a pair and the other
_SIGN_OF_SPARQL = re.compile(r"[{}<?*\n]|^\s*[A-Za-z]+\s+(?!.*\.(?:rq|sparql|txt)$)\S")


def saved_queries() -> dict[str, str]:
    """The name and description of each query that comes with semcrawl."""
    return {
        name: _read(path).partition("\n")[0].lstrip("# ") for name, path in _saved_files().items()
    }


def listing() -> str:
    queries = saved_queries()
    width = max(map(len, queries), default=0)
    return "\n".join(f"  {name:{width}}  {about}" for name, about in queries.items())


def query_text(query: str) -> str:
    """A file at hand comes before a saved query of the same name."""
    if os.path.exists(query) and not os.path.isdir(query):
        return _read(Path(query))
    saved = _saved_files()
    name = query.removeprefix("queries/").removesuffix(".rq")
    if name in saved:
        return _read(saved[name])
    if _SIGN_OF_SPARQL.search(query):
        return _tidied(query)
    close = "".join(
        f' Did you mean "{each}"?' for each in difflib.get_close_matches(name, saved, 1)
    )
    raise QueryError(
        f'"{printable(query[:200])}" is not a file, a saved query or SPARQL.{close} '
        f"The saved queries are:\n{listing()}"
    )


def sql_for(sparql: str) -> str | None:
    """NAME.sql, if the text is that of NAME.rq but for comments and spacing."""
    return _sql_twins().get(_words(sparql)) if len(sparql) < _MAX_SAVED_LENGTH else None


@cache
def _sql_twins() -> dict[tuple[str, ...], str]:
    """A saved query that was edited in place is newer than its twin, and runs as written."""
    twins = {}
    for path in _saved_files().values():
        twin = path.with_suffix(".sql")
        if twin.exists() and path.stat().st_mtime < twin.stat().st_mtime + _MAX_INSTALL_SECONDS:
            twins[_words(_read(path))] = _read(twin)
    return twins


def _words(sparql: str) -> tuple[str, ...]:
    return tuple(token[0] for token in tokens(sparql))


def _saved_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder("queries").glob("*.rq"))}


def _read(path: Path) -> str:
    try:
        text = _tidied(read_text(path, MAX_QUERY_BYTES))
    except InputError as error:
        raise QueryError(str(error)) from None
    if not text.strip():
        raise QueryError(f"{path} is empty.")
    return text


def _tidied(text: str) -> str:
    text = text.encode(errors="replace").decode()  # a shell can pass bytes that aren't text
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
