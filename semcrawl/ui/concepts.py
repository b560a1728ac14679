"""The ontology's tree, a branch at a time, and the pages of a concept."""

import json
from collections import Counter
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request

from semcrawl.search.index import describe_concept
from semcrawl.search.terms import branch
from semcrawl.ui.context import Paging, coverage, database, served
from semcrawl.ui.coverage import ROOT, Coverage
from semcrawl.ui.page_lists import RESULTS, describe_pages

views = Blueprint("concepts", __name__)

_SHOWN_SIBLINGS = 100
_DEEPEST_OPENED = 40


class Node(NamedTuple):
    iri: str
    label: str
    role: str
    pages: int
    has_children: bool
    opened: "Level | None"


class Level(NamedTuple):
    parent: str
    nodes: list[Node]
    next_start: int
    left: int  # siblings that aren't shown yet


@views.get("/concepts")
def show() -> str:
    covered, iri, wanted = coverage(), request.args.get("iri"), request.args.get("name", "").strip()
    details = _details(covered, _known(covered, iri)) if iri else {}
    if wanted:
        labels = covered.tree.labels.items()
        matches = [each for each, label in labels if wanted.casefold() in label.casefold()]
        matches.sort(key=covered.order)
        nodes = [_node(covered, each, []) for each in matches[:_SHOWN_SIBLINGS]]
        level, unlisted = Level(ROOT, nodes, 0, 0), len(matches) - len(nodes)
    else:
        path = covered.tree.path_to(iri) if iri else covered.children(ROOT)[:1]
        level, unlisted = _level(covered, ROOT, 0, path[:_DEEPEST_OPENED]), 0
    return render_template(
        "concepts.html", covered=covered, level=level, wanted=wanted, unlisted=unlisted, **details
    )


@views.get("/concepts/children")
def children() -> str:
    covered, iri = coverage(), request.args.get("iri", ROOT)
    start = Paging.of_request(_SHOWN_SIBLINGS).start
    level = _level(covered, iri and _known(covered, iri), start, [])
    return render_template("branch.html", level=level)


def _known(covered: Coverage, iri: str) -> str:
    if iri not in covered.tree.labels:
        abort(404, "The crawl's topic has no such concept.")
    return iri


def _level(covered: Coverage, parent: str, start: int, path: list[str]) -> Level:
    siblings = covered.children(parent)
    shown = siblings[start : start + _SHOWN_SIBLINGS]
    end = start + len(shown)
    if path and path[0] not in shown:
        shown.append(path[0])
    nodes = [_node(covered, iri, path) for iri in shown]
    return Level(parent, nodes, end, max(0, len(siblings) - end))


def _node(covered: Coverage, iri: str, path: list[str]) -> Node:
    tree = covered.tree
    opened = _level(covered, iri, 0, path[1:]) if path[:1] == [iri] else None
    has_children = bool(tree.children[iri])
    return Node(iri, tree.labels[iri], tree.roles[iri], covered.counts[iri], has_children, opened)


def _details(covered: Coverage, iri: str) -> dict[str, Any]:
    """Pages that are mainly about the concept come before those that only mention it."""
    db, paging = database(), Paging.of_request(20)
    pages, below = covered.pages_under(iri), branch(database(), [iri])
    shares: Counter[int] = Counter()
    for page, concept, share in db.execute("SELECT page, concept, share FROM about"):
        shares[page] += share if concept in below else 0
    query = f"SELECT id, score FROM {RESULTS} AND id IN (SELECT value FROM json_each(?))"
    scores = dict(db.execute(query, (json.dumps(pages),)).fetchall())
    pages.sort(key=lambda page: (-shares[page] * scores[page], -scores[page], page))
    definition, names = describe_concept(served().folder, iri)
    return {
        "iri": iri,
        "definition": definition,
        "synonyms": [name for name in names if name != covered.tree.labels[iri]],
        "pages": describe_pages(pages[paging.start : paging.start + paging.size]),
        "paging": paging,
    }
