"""Pictures of the concepts that go together, and of the links between pages."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api.browsing import ROOT
from semcrawl.api.pictures import Edge, branches, concept_picture, link_picture
from semcrawl.ui.concepts import NO_SUCH_CONCEPT
from semcrawl.ui.context import snapshot
from semcrawl.ui.labels import short_labels
from semcrawl.wording import counted

views = Blueprint("pictures", __name__)

_LETTER_WIDTH = 7.2


class Dot(NamedTuple):
    label: str
    note: str
    link: str
    radius: float
    concept: str  # whose branch gives it its colour
    is_relevant: bool = True


@views.get("/graph")
def show() -> ResponseReturnValue:
    covered, focus = snapshot().coverage, request.args.get("iri", ROOT)
    is_gone = focus not in covered.tree.children
    focus = ROOT if is_gone else focus
    of = request.args.get("of", "concepts" if len(covered.tree.labels) > 1 else "links")
    of = "links" if of == "links" else "concepts"
    dots, edges, total = (_links if of == "links" else _concepts)(focus)
    branch_of, captions = (
        branches(covered.tree),
        short_labels({k: d.label for k, d in dots.items()}),
    )
    colours = {top: number for number, top in enumerate(sorted(set(branch_of.values())), 1)}
    groups = {key: branch_of.get(dot.concept) for key, dot in dots.items()}
    return render_template(
        "graph.html",
        of=of,
        focus=focus,
        problem=is_gone and NO_SUCH_CONCEPT,
        labels=covered.tree.labels,
        dots=dots,
        edges=edges,
        total=total,
        groups=groups,
        colours=colours,
        captions=captions,
        **_placed(dots, captions, edges, focus if focus in dots else None),
    ), 404 if is_gone else 200


def _concepts(focus: str) -> tuple[dict[Any, Dot], list[Edge], int]:
    covered = snapshot().coverage
    picture = concept_picture(covered, focus)
    dots = {
        iri: Dot(
            covered.tree.labels[iri],
            f"on {pages:,} of these pages; opens {counted(covered.counts[iri], 'page')}",
            url_for("concepts.show", iri=iri),
            5 + 13 * math.sqrt(pages / max(picture.pages.values())),
            iri,
        )
        for iri, pages in picture.pages.items()
    }
    return dots, picture.edges, picture.total


def _links(focus: str) -> tuple[dict[Any, Dot], list[Edge], int]:
    picture = link_picture(snapshot(), focus)
    uses = Counter(page.title for page in picture.pages)
    dots = {
        page.id: Dot(
            page.title if uses[page.title] == 1 else f"{page.title} {page.url.partition('//')[2]}",
            f"score {page.score:.2f}",
            url_for("pages.show", page_id=page.id),
            6 + 9 * math.sqrt(picture.incoming[page.id] / max([1, *picture.incoming.values()])),
            page.about[0][0] if page.relevant and page.about else "",
            page.relevant,
        )
        for page in picture.pages
    }
    return dots, picture.edges, picture.total


def _placed(
    dots: dict[Any, Dot], captions: dict[Any, str], edges: Sequence[Edge], centre: str | None
) -> dict[str, Any]:
    import networkx as nx

    from semcrawl.ui import layout

    graph = nx.Graph()
    graph.add_nodes_from(dots)
    for edge in sorted(edges, key=lambda edge: edge.is_arrow):
        graph.add_edge(edge.source, edge.target, weight=1 if edge.is_arrow else 0.2)
    sizes = {
        key: (
            max(2 * dot.radius, _LETTER_WIDTH * len(captions[key])) + 14,
            2 * dot.radius + 38,
        )
        for key, dot in dots.items()
    }
    return {
        "places": layout.place(graph, sizes, centre),
        "width": layout.WIDTH,
        "height": layout.HEIGHT,
    }
