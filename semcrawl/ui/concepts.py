"""The ontology's tree, a branch at a time, and the pages of a concept."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request

from semcrawl.api.browsing import ROOT, Coverage
from semcrawl.ui.context import Paging, snapshot

views = Blueprint("concepts", __name__)

_SHOWN_SIBLINGS = 100
_OFFERED = 10
_DEEPEST_OPENED = 40


class TreeItem(NamedTuple):
    iri: str
    label: str
    role: str
    pages: int
    has_children: bool
    opened: "Level | None"


class Level(NamedTuple):
    parent: str
    items: list[TreeItem]
    next_start: int
    left: int  # siblings that aren't shown yet


@views.get("/concepts")
def show() -> str:
    crawl, iri, wanted = snapshot(), request.args.get("iri"), request.args.get("name", "").strip()
    covered, paging = crawl.coverage, Paging.of_request(20)
    details = crawl.concept(_known(covered, iri), paging.start, paging.size) if iri else None
    if wanted:
        matches = crawl.find_concepts(wanted)
        items = [_item(covered, each, []) for each in matches[:_SHOWN_SIBLINGS]]
        level, unlisted = Level(ROOT, items, 0, 0), len(matches) - len(items)
    else:
        path = covered.tree.path_to(iri) if iri else covered.children(ROOT)[:1]
        level, unlisted = _level(covered, ROOT, 0, path[:_DEEPEST_OPENED]), 0
    return render_template(
        "concepts.html",
        covered=covered,
        level=level,
        wanted=wanted,
        unlisted=unlisted,
        iri=iri,
        details=details,
        paging=paging,
    )


@views.get("/concepts/children")
def children() -> str:
    covered, iri = snapshot().coverage, request.args.get("iri", ROOT)
    start = Paging.of_request(_SHOWN_SIBLINGS).start
    level = _level(covered, iri and _known(covered, iri), start, [])
    return render_template("branch.html", level=level)


@views.get("/concepts/choices")
def choices() -> str:
    """What a box offers while a concept is typed into it."""
    typed, labels = request.args.get("name", "").strip(), snapshot().coverage.tree.labels
    found = snapshot().find_concepts(typed)[:_OFFERED]
    uses = Counter(label.casefold() for label in labels.values())
    offered = [
        (iri if uses[labels[iri].casefold()] > 1 else labels[iri], labels[iri]) for iri in found
    ]
    return render_template("choices.html", choices=offered, typed=typed)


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
    items = [_item(covered, iri, path) for iri in shown]
    return Level(parent, items, end, max(0, len(siblings) - end))


def _item(covered: Coverage, iri: str, path: list[str]) -> TreeItem:
    tree, pages = covered.tree, covered.counts[iri]
    opened = _level(covered, iri, 0, path[1:]) if path[:1] == [iri] else None
    return TreeItem(iri, tree.labels[iri], tree.roles[iri], pages, bool(tree.children[iri]), opened)
