"""The suggestions for the ontology, to tick and download."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api import correcting
from semcrawl.ui.context import corrected, served, snapshot

views = Blueprint("suggestions", __name__)

_MAX_UNCOVERED = 60


@views.get("/suggestions")
def show() -> str:
    advice, tree = served().adviser.advice(), snapshot().coverage.tree
    uncovered = advice.found.uncovered if advice and advice.found else []
    broadest = sorted(uncovered, key=lambda concept: -len(tree.children.get(concept[0], ())))
    items = served().adviser.undecided(advice.found) if advice and advice.found else []
    return render_template(
        "suggestions.html", advice=advice, items=items, broadest=broadest[:_MAX_UNCOVERED]
    )


@views.post("/suggestions")
def renew() -> ResponseReturnValue:
    served().adviser.advice(afresh=True)
    return redirect(url_for(".show"), 303)


@views.post("/suggestions/accept")
def accept() -> ResponseReturnValue:
    terms: list[tuple[str, str, correcting.TermRelation | None]] = []
    for item in map(served().adviser.shown.__getitem__, _ticked()):
        concept, relation = request.form.get(f"concept-{item.id}", "").strip(), item.kind
        is_synonym = request.form.get(f"as-{item.id}", relation) == "synonym"
        if is_synonym != (relation == "synonym"):
            relation = "synonym" if is_synonym else "subclass"
        terms.append((item.text, concept or item.concept, relation))
    return corrected(correcting.placing(served().folder, terms))


@views.post("/suggestions/reject")
def reject() -> ResponseReturnValue:
    return corrected(correcting.declining(served().adviser.shown[each].text for each in _ticked()))


@views.post("/suggestions.owl")
def download() -> ResponseReturnValue:
    stream = io.BytesIO()
    served().adviser.write_chosen(_ticked(), stream)
    stream.seek(0)
    return send_file(stream, "application/rdf+xml", True, "suggestions.owl")


def _ticked() -> list[str]:
    ticked = dict.fromkeys(request.form.getlist("id"))
    if not ticked:
        abort(400, "Tick at least one suggestion.")
    if not ticked.keys() <= served().adviser.shown.keys():
        abort(409, "These suggestions are out of date. Open Suggestions again, and tick them anew.")
    return list(ticked)
