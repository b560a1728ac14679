"""Runs a saved query's SQL, and writes its rows as the SPARQL engine would."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from json.encoder import encode_basestring as quoted
from typing import Any

from semcrawl.graph.query.limits import MAX_ANSWER_BYTES, too_large, too_slow
from semcrawl.graph.query.saved_sql import sql_for
from semcrawl.graph.saved_tables import SavedTables, has_overlap
from semcrawl.graph.statements import DATE_TYPES, decimal_text
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import XSD

_STEPS_BETWEEN_CHECKS = 100_000
_ROWS_AT_ONCE = 2000


def saved_answer(
    folder: CrawlFolder, sparql: str, concept: str | None, timeout: float
) -> bytes | None:
    """SPARQL results as JSON. None unless it is a saved query that the tables can answer."""
    if not (sql := sql_for(sparql)):
        return None

    def read(_: sqlite3.Connection, index: sqlite3.Connection) -> bytes | None:
        if has_overlap(index):
            return None
        deadline = time.monotonic() + timeout
        index.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CHECKS)
        try:
            return _as_json(index.execute(sql, {"concept": concept}))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            # Ctrl-C is raised in the handler, and sqlite3 swallows it.
            raise too_slow(timeout) if time.monotonic() > deadline else KeyboardInterrupt from None

    return SavedTables.read(folder, read)


def _as_json(cursor: sqlite3.Cursor) -> bytes:
    names = [quoted(column[0]) for column in cursor.description]
    writers = [_TERMS.get(column[0], _string) for column in cursor.description]
    parts, size = [], 0
    while rows := cursor.fetchmany(_ROWS_AT_ONCE):
        columns = map(_members, names, writers, zip(*rows, strict=True))
        bindings = [f"{{{','.join(filter(None, row))}}}" for row in zip(*columns, strict=True)]
        parts.append(",".join(bindings).encode())
        size += len(parts[-1])
        if size > MAX_ANSWER_BYTES:
            raise too_large()
    head = f'{{"head":{{"vars":[{",".join(names)}]}},"results":{{"bindings":['
    return b"".join([head.encode(), b",".join(parts), b"]}}"])


def _members(name: str, write: Callable[[Any], str], values: Sequence[Any]) -> Iterator[str]:
    written = {value: "" if value is None else f"{name}:{write(value)}" for value in set(values)}
    return map(written.__getitem__, values)


def _string(text: str) -> str:
    return f'{{"type":"literal","value":{quoted(text)}}}'


def _iri(iri: str) -> str:
    return f'{{"type":"uri","value":{quoted(iri)}}}'


def _typed(datatype: str, value: object) -> str:
    return f'{{"type":"literal","value":{quoted(str(value))},"datatype":"{XSD}{datatype}"}}'


def _decimal(number: float) -> str:
    return _typed("decimal", decimal_text(number))


def _date(iso: str) -> str:
    return _typed(DATE_TYPES[len(iso)], iso) if len(iso) in DATE_TYPES else _string(iso)


# By a column's name. The others are strings.
_TERMS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("iri", "type"), _iri),
    **dict.fromkeys(("pages", "links", "mentions", "year"), partial(_typed, "integer")),
    **dict.fromkeys(("score", "best", "confidence"), _decimal),
    "published": _date,
}
