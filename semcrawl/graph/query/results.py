"""The answer to a query, as Python values or in a file format."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import Any, BinaryIO, TextIO, cast

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    RdfFormat,
    parse,
    parse_query_results,
    serialize,
)

from semcrawl.errors import QueryError
from semcrawl.graph import RESULT_FORMATS
from semcrawl.graph.prefixes import shortened
from semcrawl.graph.query.table import format_table
from semcrawl.graph.safe_text import escape_controls, printable, write_csv
from semcrawl.vocabulary import XSD

Value = str | int | float | bool | datetime | date | None

_READERS: dict[str, Callable[[str], Value]] = {
    XSD + "integer": int,
    XSD + "decimal": float,
    XSD + "double": float,
    XSD + "float": float,
    XSD + "boolean": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    XSD + "dateTime": datetime.fromisoformat,
    XSD + "date": date.fromisoformat,
}
_TRIPLE = ("subject", "predicate", "object")
_TSV_FORMULA = re.compile(r'(?<=[\t\n]")[=+\-@]')


class QueryResult:
    """Iterate over it for the rows: dicts from a variable's name to its value, or None.

    CONSTRUCT and DESCRIBE give rows of subject, predicate and object. ASK gives no rows.
    """

    variables: tuple[str, ...]
    boolean: bool | None  # the answer to ASK

    def __init__(self, answer: bytes, prefixes: Mapping[str, str]) -> None:
        self._answer, self._prefixes = answer, prefixes
        self._is_graph = not answer.startswith(b"{")
        self.variables, self.boolean = _TRIPLE, None
        if not self._is_graph:
            solutions = self._solutions()
            if isinstance(solutions, QueryBoolean):
                self.variables, self.boolean = (), bool(solutions)
            else:
                self.variables = tuple(variable.value for variable in solutions.variables)

    def __iter__(self) -> Iterator[dict[str, Value]]:
        return (dict(zip(self.variables, map(_value, row), strict=True)) for row in self._rows())

    def __bool__(self) -> bool:
        """The answer to ASK; for other queries, whether there is a row."""
        return bool(self.boolean) or any(True for _ in self._rows())

    def __repr__(self) -> str:
        return f"<QueryResult {self.boolean if self.boolean is not None else self.variables}>"

    def write(self, stream: BinaryIO | TextIO, format: str | None = None) -> None:
        """Write as table, csv, tsv, json or turtle. The default is table, or turtle for a graph."""
        format = format or ("turtle" if self._is_graph else "table")
        if format not in RESULT_FORMATS:
            raise QueryError(f'"{format}" is not one of the formats {", ".join(RESULT_FORMATS)}.')
        if isinstance(stream, io.TextIOBase):
            data = io.BytesIO()
            self.write(data, format)
            stream.write(data.getvalue().decode().replace("\r\n", "\n"))
            return
        stream = cast(BinaryIO, stream)
        if self.boolean is not None and format in ("table", "csv", "tsv"):
            stream.write(b"true\n" if self.boolean else b"false\n")
        elif format == "csv":
            write_csv([self.variables, *([_text(t) for t in row] for row in self._rows())], stream)
        elif format == "table":
            shown = cache(self._shown)
            rows = [tuple(map(shown, row)) for row in self._rows()]
            stream.write(format_table(self.variables, rows, fit=stream.isatty()).encode())
        else:
            text = {"tsv": self._tsv, "json": self._json, "turtle": self._turtle}[format]()
            stream.write(escape_controls(text).encode())

    def _solutions(self) -> Any:
        return parse_query_results(self._answer, QueryResultsFormat.JSON)

    def _rows(self) -> Iterator[Sequence[Any]]:
        if self._is_graph:
            return (tuple(quad.triple) for quad in parse(self._answer, RdfFormat.N_TRIPLES))
        return iter(()) if self.boolean is not None else map(tuple, self._solutions())

    def _shown(self, term: Any) -> str:
        if isinstance(term, NamedNode):
            return printable(shortened(term.value, self._prefixes))
        if isinstance(value := _value(term), float) and abs(value) >= 0.001:
            return f"{value:.3f}"
        return printable(_text(term))

    def _tsv(self) -> str:
        if self._is_graph:
            lines = [[f"?{name}" for name in _TRIPLE], *self._rows()]
            text = "".join("\t".join(map(str, line)) + "\n" for line in lines)
        else:
            text = self._solutions().serialize(format=QueryResultsFormat.TSV).decode()
        # An escape is the same letter to an RDF reader, and no formula to a spreadsheet.
        return _TSV_FORMULA.sub(lambda found: f"\\u{ord(found[0]):04X}", text)

    def _json(self) -> str:
        answer = self._answer
        if self._is_graph:
            rows = parse_query_results(self._tsv(), QueryResultsFormat.TSV)
            answer = rows.serialize(format=QueryResultsFormat.JSON) or b""
        return answer.decode() + "\n"

    def _turtle(self) -> str:
        if not self._is_graph:
            raise QueryError(
                "Only CONSTRUCT and DESCRIBE give a graph that can be written as Turtle. "
                "Choose table, csv, tsv or json for this query."
            )
        triples = sorted(set(self._answer.splitlines(keepends=True)))  # a subject's stay together
        used = {name: iri for name, iri in self._prefixes.items() if iri.encode() in self._answer}
        quads = parse(b"".join(triples), RdfFormat.N_TRIPLES)
        return (serialize(quads, format=RdfFormat.TURTLE, prefixes=used) or b"").decode()


def _text(term: Any) -> str:
    if term is None:
        return ""
    return term.value if isinstance(term, NamedNode | Literal) else str(term)


def _value(term: Any) -> Value:
    if isinstance(term, Literal) and (reader := _READERS.get(term.datatype.value)):
        with suppress(ValueError, KeyError):  # a page may claim any text to be a number
            return reader(term.value)
    return None if term is None else _text(term)
