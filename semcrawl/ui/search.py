"""The search page."""

from flask import Blueprint, render_template, request

from semcrawl.search.searching import search
from semcrawl.ui.context import Paging, coverage, served

views = Blueprint("search", __name__)

_EXAMPLES = 8


@views.get("/search")
def show() -> str:
    text, sense = request.args.get("q", "").strip(), request.args.get("sense", "")
    if not text:
        covered = coverage()
        broad = [
            iri
            for iri, _ in (+covered.counts).most_common()
            if covered.tree.parents[iri] and covered.tree.roles[iri] == "topic"
        ]
        examples = [covered.tree.labels[iri] for iri in broad[:_EXAMPLES]]
        return render_template("search.html", text="", examples=examples)
    paging = Paging.of_request(20)
    results = search(served().folder, text, sense=sense, limit=paging.size, offset=paging.start)
    return render_template("search.html", text=text, sense=sense, results=results, paging=paging)
