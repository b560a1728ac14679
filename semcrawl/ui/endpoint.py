"""/sparql: the query operation of the SPARQL 1.1 Protocol."""

from collections import defaultdict
from urllib.parse import parse_qsl

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MIMEAccept

from semcrawl.api.sparql_service import dataset, media_types
from semcrawl.ui.context import served

views = Blueprint("endpoint", __name__)

_FORM, _QUERY = "application/x-www-form-urlencoded", "application/sparql-query"
_READ_ONLY = "This endpoint is read-only, so updates are refused."


@views.route("/sparql", methods=["GET", "POST"])
@views.route("/sparql/", methods=["GET", "POST"])
def query() -> ResponseReturnValue:
    try:
        given = _parameters()
    except UnicodeError:
        abort(400, "A query must be sent in UTF-8.")
    if not given and request.method == "GET" and "text/html" in request.accept_mimetypes.values():
        return redirect(url_for("editor.show"))
    if given["update"]:
        abort(403, _READ_ONLY)
    if len(given["query"]) != 1:
        abort(400, "Send exactly one query, as the parameter `query`.")
    text = given["query"][0].lstrip("\ufeff")
    is_graph = media_types.gives_graph(text)
    offered = list(media_types.GRAPH_TYPES if is_graph else media_types.TABLE_TYPES)
    # Clients add a charset to the types that they ask for, which would then match none.
    asked = [(name.partition(";")[0].strip(), q) for name, q in request.accept_mimetypes]
    media_type = MIMEAccept(asked).best_match(offered) if asked else offered[0]
    if not media_type:
        abort(406, f"This query's answer can be had as: {', '.join(offered)}.")
    text = dataset.with_dataset(text, given["default-graph-uri"], given["named-graph-uri"])
    result = served().sparql.answer(dataset.with_base(text, request.base_url))
    data = (media_types.as_graph if is_graph else media_types.as_table)(result, media_type)
    return Response(data, mimetype=media_type, headers={"Vary": "Accept"})


def _parameters() -> dict[str, list[str]]:
    """Read strictly: Flask would mend bytes that aren't UTF-8, and so change the query."""
    pairs = _decoded(request.query_string)
    if request.method == "POST":
        if request.mimetype == "application/sparql-update":
            abort(403, _READ_ONLY)
        if request.mimetype not in (_FORM, _QUERY):
            abort(415, f"Send a query as {_FORM} or {_QUERY}.")
        if request.mimetype_params.get("charset", "utf-8").lower() not in ("utf-8", "utf8"):
            abort(415, "A query must be sent in UTF-8.")
        body = request.get_data()
        pairs += _decoded(body) if request.mimetype == _FORM else [("query", body.decode())]
    given = defaultdict(list)
    for name, value in pairs:
        given[name].append(value)
    return given


def _decoded(form: bytes) -> list[tuple[str, str]]:
    return parse_qsl(form.decode(), errors="strict")
