"""The search page."""

import re

from flask import Blueprint, render_template, request

from semcrawl.api.searching import search
from semcrawl.ui.context import Paging, asked_since, labelled_folder, snapshot

views = Blueprint("search", __name__)

_EXAMPLES = 8
_IRI = re.compile(r"\w+:/|urn:")


@views.get("/search")
def show() -> str:
    text, sense = request.args.get("q", "").strip(), request.args.get("sense", "")
    crawl = snapshot()
    covered = crawl.coverage
    if not text:
        broadest = covered.broadest() if crawl.has_ontology() else []
        examples = [covered.tree.labels[iri] for iri in broadest[:_EXAMPLES]]
        return render_template("search.html", text="", examples=examples)
    paging, since = Paging.of_request(20), asked_since()
    if is_gone := bool(_IRI.match(sense) and sense not in covered.tree.labels):
        sense = ""
    results = search(
        labelled_folder(), text, sense=sense, limit=paging.size, offset=paging.start, since=since
    )
    return render_template(
        "search.html",
        text=text,
        sense=sense,
        is_gone=is_gone,
        since=since,
        results=results,
        paging=paging,
    )
