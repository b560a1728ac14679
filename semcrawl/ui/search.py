"""The search page."""

from flask import Blueprint, render_template, request

from semcrawl.api.searching import search
from semcrawl.ui.context import Paging, asked_since, served, snapshot

views = Blueprint("search", __name__)

_EXAMPLES = 8


@views.get("/search")
def show() -> str:
    text, sense = request.args.get("q", "").strip(), request.args.get("sense", "")
    if not text:
        covered = snapshot().coverage
        examples = [covered.tree.labels[iri] for iri in covered.broadest()[:_EXAMPLES]]
        return render_template("search.html", text="", examples=examples)
    paging, since = Paging.of_request(20), asked_since()
    results = search(
        served().folder, text, sense=sense, limit=paging.size, offset=paging.start, since=since
    )
    return render_template(
        "search.html", text=text, sense=sense, since=since, results=results, paging=paging
    )
