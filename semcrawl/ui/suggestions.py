"""The suggestions for the ontology, to tick and download."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from semcrawl.ui.context import served, snapshot

views = Blueprint("suggestions", __name__)

_MAX_UNCOVERED = 60


@views.get("/suggestions")
def show() -> str:
    advice, tree = served().adviser.advice(), snapshot().coverage.tree
    uncovered = advice.found.uncovered if advice and advice.found else []
    broadest = sorted(uncovered, key=lambda concept: -len(tree.children.get(concept[0], ())))
    return render_template("suggestions.html", advice=advice, broadest=broadest[:_MAX_UNCOVERED])


@views.post("/suggestions")
def renew() -> ResponseReturnValue:
    served().adviser.advice(afresh=True)
    return redirect(url_for(".show"), 303)


@views.post("/suggestions.owl")
def download() -> ResponseReturnValue:
    ticked, adviser = dict.fromkeys(request.form.getlist("id")), served().adviser
    if not ticked:
        abort(400, "Tick at least one suggestion to download.")
    if not ticked.keys() <= adviser.shown.keys():
        abort(409, "These suggestions are out of date. Open Suggestions again, and tick them anew.")
    stream = io.BytesIO()
    adviser.write_chosen(ticked, stream)
    stream.seek(0)
    return send_file(stream, "application/rdf+xml", True, "suggestions.owl")
