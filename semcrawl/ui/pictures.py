"""Pictures of the concepts that go together, and of the links between pages."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request, url_for

from semcrawl.api.browsing import ROOT
from semcrawl.api.pictures import Edge, concept_picture, link_picture
from semcrawl.ui.context import snapshot

views = Blueprint("pictures", __name__)

_COLOURS = 6
_MAX_LABEL_LENGTH = 24
_LETTER_WIDTH = 7.2


class Dot(NamedTuple):
    label: str
    note: str
    link: str
    radius: float
    group: str  # the IRI of its branch, or "" for none
    is_relevant: bool = True


@views.get("/graph")
def show() -> str:
    covered, focus = snapshot().coverage, request.args.get("iri", ROOT)
    if focus not in covered.tree.children:
        abort(404, "The crawl's topic has no such concept.")
    of = "links" if request.args.get("of") == "links" else "concepts"
    dots, edges = (_links if of == "links" else _concepts)(focus)
    groups = [group for group, _ in Counter(dot.group for dot in dots.values()).most_common()]
    colours = {group: n for n, group in enumerate(list(filter(None, groups))[:_COLOURS], 1)}
    return render_template(
        "graph.html",
        of=of,
        focus=focus,
        labels=covered.tree.labels,
        dots=dots,
        edges=edges,
        colours=colours,
        shortened=_shortened,
        **_placed(dots, edges),
    )


def _concepts(focus: str) -> tuple[dict[Any, Dot], list[Edge]]:
    covered = snapshot().coverage
    picture = concept_picture(covered, focus)
    dots = {
        iri: Dot(
            covered.tree.labels[iri],
            f"named on {pages:,} of these pages",
            url_for("concepts.show", iri=iri),
            5 + 13 * math.sqrt(pages / max(picture.pages.values())),
            picture.branches[iri],
        )
        for iri, pages in picture.pages.items()
    }
    return dots, picture.edges


def _links(focus: str) -> tuple[dict[Any, Dot], list[Edge]]:
    picture = link_picture(snapshot(), focus)
    dots = {
        page.id: Dot(
            page.title,
            f"score {page.score:.2f}",
            url_for("pages.show", page_id=page.id),
            6 + 9 * math.sqrt(picture.incoming[page.id] / max([1, *picture.incoming.values()])),
            picture.branches.get(page.id, ""),
            page.relevant,
        )
        for page in picture.pages
    }
    return dots, picture.edges


def _shortened(label: str) -> str:
    return (
        label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1].rstrip() + "…"
    )


def _placed(dots: dict[Any, Dot], edges: Sequence[Edge]) -> dict[str, Any]:
    import networkx as nx

    from semcrawl.ui import layout

    graph = nx.Graph()
    graph.add_nodes_from(dots)
    for edge in sorted(edges, key=lambda edge: edge.is_arrow):
        graph.add_edge(edge.source, edge.target, weight=1 if edge.is_arrow else 0.2)
    sizes = {
        key: (
            max(2 * dot.radius, _LETTER_WIDTH * len(_shortened(dot.label))) + 14,
            2 * dot.radius + 38,
        )
        for key, dot in dots.items()
    }
    return {"places": layout.place(graph, sizes), "width": layout.WIDTH, "height": layout.HEIGHT}
