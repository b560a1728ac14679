"""The suggestions for the ontology, to tick and download."""

import io
from typing import TYPE_CHECKING

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api import correcting
from semcrawl.ui.context import corrected, served, snapshot

if TYPE_CHECKING:
    from semcrawl.api.suggesting import Suggestion

views = Blueprint("suggestions", __name__)

_MAX_UNCOVERED = 60


@views.get("/suggestions")
def show() -> str:
    advice, tree = served().adviser.advice(snapshot()), snapshot().coverage.tree
    found = advice.found if advice else None
    uncovered = [
        (iri, tree.labels[iri])
        for iri, _ in (found.uncovered if found else ())
        if iri in tree.labels and not snapshot().coverage.counts[iri]
    ]
    uncovered.sort(key=lambda concept: -len(tree.children[concept[0]]))
    return render_template(
        "suggestions.html",
        advice=advice,
        items=served().adviser.still_open(found.items if found else (), snapshot()),
        uncovered=uncovered,
        broadest=uncovered[:_MAX_UNCOVERED],
    )


@views.post("/suggestions")
def renew() -> ResponseReturnValue:
    served().adviser.advice(snapshot(), afresh=True)
    return redirect(url_for(".show"), 303)


@views.post("/suggestions/accept")
def accept() -> ResponseReturnValue:
    terms: list[tuple[str, str, correcting.TermRelation | None]] = []
    for item in _ticked():
        concept, relation = request.form.get(f"concept-{item.id}", "").strip(), item.kind
        is_synonym = request.form.get(f"as-{item.id}", relation) == "synonym"
        if is_synonym != (relation == "synonym"):
            relation = "synonym" if is_synonym else "subclass"
        terms.append((item.text, concept or item.concept, relation))
    return corrected(correcting.placing(served().folder, terms))


@views.post("/suggestions/reject")
def reject() -> ResponseReturnValue:
    return corrected(correcting.declining(each.text for each in _ticked()))


@views.post("/suggestions.owl")
def download() -> ResponseReturnValue:
    stream = io.BytesIO()
    served().adviser.write_chosen(_ticked(), stream)
    stream.seek(0)
    return send_file(stream, "application/rdf+xml", True, "suggestions.owl")


def _ticked() -> list["Suggestion"]:
    ticked, adviser = dict.fromkeys(request.form.getlist("id")), served().adviser
    if not ticked:
        abort(400, "Tick at least one suggestion.")
    items = adviser.still_open(filter(None, map(adviser.shown.get, ticked)), snapshot())
    if len(items) < len(ticked):
        abort(409, "Some of these suggestions are out of date. Open Suggestions again.")
    return items
