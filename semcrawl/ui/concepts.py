"""The ontology's tree, a branch at a time, and the pages of a concept."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from semcrawl.api.browsing import ROOT, Coverage
from semcrawl.ui.context import Paging, snapshot

views = Blueprint("concepts", __name__)

NO_SUCH_CONCEPT = "The crawl's topic has no such concept. An edit may have removed it."

_SHOWN_SIBLINGS = 100
_OFFERED = 10
_DEEPEST_OPENED = 40
_MAX_OPENED = 200  # branches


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


class Unfolding:
    """The parts of the tree that are shown. In the address, `more` comes once for each click."""

    def __init__(self, covered: Coverage, path: list[str]) -> None:
        self._covered, self._path = covered, dict(pairwise([ROOT, *path]))
        self._opened = set(request.args.getlist("open") or path)
        self._more, self._room = Counter(request.args.getlist("more")), _MAX_OPENED

    def level(self, parent: str, start: int = 0, above: tuple[str, ...] = ()) -> Level:
        siblings = self._covered.children(parent)
        shown = siblings[start : start + _SHOWN_SIBLINGS * (1 + self._more[parent])]
        end = start + len(shown)
        if parent in self._path and self._path[parent] not in shown:
            shown.append(self._path[parent])
        items = [self.item(iri, above) for iri in shown]
        return Level(parent, items, end, max(0, len(siblings) - end))

    def item(self, iri: str, above: tuple[str, ...] = ()) -> TreeItem:
        tree, opened = self._covered.tree, None
        if iri in self._opened and iri not in above and self._room and len(above) < _DEEPEST_OPENED:
            self._room -= 1
            opened = self.level(iri, above=(*above, iri))
        pages, has_children = self._covered.counts[iri], bool(tree.children[iri])
        return TreeItem(iri, tree.labels[iri], tree.roles[iri], pages, has_children, opened)


@views.get("/concepts")
def show() -> ResponseReturnValue:
    crawl, iri, wanted = snapshot(), request.args.get("iri"), request.args.get("name", "").strip()
    covered, paging, as_subject = crawl.coverage, Paging.of_request(20), "subject" in request.args
    if is_gone := bool(iri and iri not in covered.tree.labels):
        iri = None
    if wanted:
        matches, tree = crawl.find_concepts(wanted), Unfolding(covered, [])
        items = list(map(tree.item, matches[:_SHOWN_SIBLINGS]))
        level, unlisted = Level(ROOT, items, 0, 0), len(matches) - len(items)
    else:
        path = covered.tree.path_to(iri) if iri else covered.children(ROOT)[:1]
        level, unlisted = Unfolding(covered, path).level(ROOT), 0
    return render_template(
        "concepts.html",
        covered=covered,
        level=level,
        wanted=wanted,
        unlisted=unlisted,
        iri=iri,
        problem=is_gone and NO_SUCH_CONCEPT,
        as_subject=as_subject,
        details=iri and crawl.concept(iri, paging.start, paging.size, as_subject=as_subject),
        paging=paging,
    ), 404 if is_gone else 200


@views.get("/concepts/children")
def children() -> str:
    covered, iri = snapshot().coverage, request.args.get("iri", ROOT)
    if iri not in covered.tree.children:
        abort(404, NO_SUCH_CONCEPT)
    level = Unfolding(covered, []).level(iri, Paging.of_request(_SHOWN_SIBLINGS).start)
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
