"""The SPARQL editor."""

import codecs
import io
from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pyoxigraph import Literal, NamedNode

from semcrawl.api.querying import QueryResult
from semcrawl.api.sparql_service import (
    TEMPORARY_ERRORS,
    media_types,
    prefixes_of,
    saved_queries,
    saved_query_text,
    shortened,
)
from semcrawl.errors import InputError
from semcrawl.ui.context import asked_since, served, snapshot
from semcrawl.vocabulary import XSD

views = Blueprint("editor", __name__)

MAX_ROWS = 500

_DOWNLOADS = {
    "csv": ("text/csv", "csv"),
    "tsv": ("text/tab-separated-values", "tsv"),
    "json": ("application/json", "json"),
    "turtle": ("text/turtle", "ttl"),
}
_FRACTIONS = {XSD + "decimal", XSD + "double", XSD + "float"}
_FIRST_QUERY = "top-pages"


class Cell(NamedTuple):
    text: str
    link: str = ""  # to one of our own views, never out
    is_number: bool = False


@views.get("/query")
def show() -> str:
    name = request.args.get("saved", _FIRST_QUERY)
    if name not in saved_queries():
        abort(404, "There is no saved query of that name.")
    # The script takes an edited query from the address. Another site's link may not start it.
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    waits = is_foreign and "query" in request.args
    return _editor(name, saved_query_text(name), request.args.get("concept", ""), waits=waits)


@views.post("/query")
def run() -> ResponseReturnValue:
    text = request.form.get("query", "").replace("\r\n", "\n")
    name, concept = request.form.get("saved", ""), request.form.get("concept", "").strip()
    snapshot()  # taken first, so that a change while the query runs makes its answer out of date
    try:
        result = served().sparql.answer(text, concept or None, asked_since())
        if format := request.form.get("download"):
            return _download(result, format)
    except (InputError, *TEMPORARY_ERRORS) as error:
        return _editor(name, text, concept, problem=str(error))
    return _editor(name, text, concept, result=result, **_table(result))


def _editor(name: str, text: str, concept: str, **outcome: Any) -> str:
    return render_template(
        "query.html",
        saved=saved_queries(),
        name=name,
        text=text,
        concept=concept,
        since=asked_since(),
        is_graph=media_types.gives_graph(text),
        timeout=served().sparql.timeout,
        **outcome,
    )


def _download(result: QueryResult, format: str) -> ResponseReturnValue:
    data = media_types.written(result, format)
    if format == "csv":
        data = codecs.BOM_UTF8 + data  # without it, Excel guesses another encoding
    if format not in _DOWNLOADS:
        abort(400, f"An answer can be downloaded as {', '.join(_DOWNLOADS)}.")
    media_type, ending = _DOWNLOADS[format]
    return send_file(io.BytesIO(data), media_type, True, f"results.{ending}")


def _table(result: QueryResult) -> dict[str, Any]:
    if result.boolean is not None:
        return {}
    prefixes, found = prefixes_of(served().folder), media_types.solutions(result)
    labels = snapshot().coverage.tree.labels
    rows = [[_cell(term, prefixes, labels) for term in row] for row in islice(found, MAX_ROWS)]
    return {"rows": rows, "total": len(rows) + sum(1 for _ in found)}


def _cell(term: Any, prefixes: Mapping[str, str], concepts: Mapping[str, str]) -> Cell:
    if not isinstance(term, NamedNode | Literal):
        return Cell("" if term is None else str(term))
    text = shortened(term.value, prefixes) if isinstance(term, NamedNode) else term.value
    if term.value in concepts:
        return Cell(text, url_for("concepts.show", iri=term.value))
    page = snapshot().page_at(term.value) if term.value.startswith("http") else None
    if page and not page.reason:
        return Cell(text, url_for("pages.show", page_id=page.id))
    if isinstance(term, Literal) and term.datatype.value in _FRACTIONS:
        return Cell(_rounded(text), is_number=True)
    return Cell(
        text, is_number=isinstance(term, Literal) and term.datatype.value == XSD + "integer"
    )


def _rounded(number: str) -> str:
    try:
        return f"{float(number):.3f}" if abs(float(number)) >= 0.001 else number
    except ValueError:  # a page may claim any text to be a number
        return number
