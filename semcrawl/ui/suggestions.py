"""The suggestions for the ontology, to tick and download."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from semcrawl.ui.context import coverage, database, served

views = Blueprint("suggestions", __name__)

_MAX_UNCOVERED = 60


@views.get("/suggestions")
def show() -> str:
    advice = served().adviser.advice(_revision())
    is_stale = advice is not None and advice.revision != _revision()
    uncovered, tree = advice.found.uncovered if advice and advice.found else [], coverage().tree
    broadest = sorted(uncovered, key=lambda concept: -len(tree.children.get(concept[0], ())))
    return render_template(
        "suggestions.html", advice=advice, is_stale=is_stale, broadest=broadest[:_MAX_UNCOVERED]
    )


@views.post("/suggestions")
def renew() -> ResponseReturnValue:
    served().adviser.advice(_revision(), afresh=True)
    return redirect(url_for(".show"), 303)


@views.post("/suggestions.owl")
def download() -> ResponseReturnValue:
    from semcrawl.curate.suggest.proposal import write_proposal

    ticked, shown = dict.fromkeys(request.form.getlist("id")), served().adviser.shown
    if not ticked:
        abort(400, "Tick at least one suggestion to download.")
    if not ticked.keys() <= shown.keys():
        abort(409, "These suggestions are out of date. Open Suggestions again, and tick them anew.")
    stream = io.BytesIO()
    write_proposal(served().folder, [shown[name] for name in ticked], stream)
    stream.seek(0)
    return send_file(stream, "application/rdf+xml", True, "suggestions.owl")


def _revision() -> int:
    return int(database().execute("SELECT coalesce(max(revision), 0) FROM change").fetchone()[0])
