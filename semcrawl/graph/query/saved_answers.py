"""Answers a saved query by its SQL twin, and writes the rows as the SPARQL engine would.

Oxigraph takes some 20 times as long as SQLite for a look-up, and a branch of a large crawl needs
hundreds of thousands.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from json.encoder import encode_basestring as quoted
from typing import Any

from semcrawl.graph.index.tables import GraphTables
from semcrawl.graph.query.limits import MAX_ANSWER_BYTES, too_large, too_slow
from semcrawl.graph.query.saved import sql_for
from semcrawl.graph.statements import DATE_TYPES, decimal_text, number_type
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import XSD

_ROWS_AT_ONCE = 2000


def saved_answer(
    folder: CrawlFolder, sparql: str, concept: str | None, timeout: float
) -> bytes | None:
    """SPARQL results as JSON. None unless it is a saved query that the tables can answer."""
    if not (sql := sql_for(sparql)):
        return None

    def read(tables: GraphTables) -> bytes | None:
        if tables.has_overlap():
            return None
        try:
            with tables.select(sql, concept, timeout) as (columns, rows):
                return _as_json(columns, rows)
        except TimeoutError:
            raise too_slow(timeout) from None

    return GraphTables.read(folder, read, wait=timeout)


def _as_json(columns: list[str], rows: Iterator[Any]) -> bytes:
    names = list(map(quoted, columns))
    writers = [_TERMS.get(column, _string) for column in columns]
    parts, size = [], 0
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        members = map(_members, names, writers, zip(*batch, strict=True))
        bindings = [f"{{{','.join(filter(None, row))}}}" for row in zip(*members, strict=True)]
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
    **dict.fromkeys(("pages", "links", "mentions", "year", "denials"), partial(_typed, "integer")),
    **dict.fromkeys(("score", "best", "confidence", "latitude", "longitude"), _decimal),
    "number": lambda number: _typed(number_type(number), decimal_text(number)),
    "published": _date,
}
