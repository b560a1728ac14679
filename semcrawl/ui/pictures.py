"""Pictures of the concepts that go together, and of the links between pages."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from flask import Blueprint, abort, render_template, request, url_for

from semcrawl.ui.context import coverage, database
from semcrawl.ui.coverage import ROOT, Coverage
from semcrawl.ui.page_lists import RESULTS, Listed, describe_pages, list_pages

views = Blueprint("pictures", __name__)

MAX_CONCEPTS = 45
MAX_PAGES = 40

_MAX_STEPPING_STONES = 10
_COMPANIONS = 2  # edges to the concepts that each shares most pages with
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


class Edge(NamedTuple):
    source: Any
    target: Any
    kind: str


@views.get("/graph")
def show() -> str:
    covered, focus = coverage(), request.args.get("iri", ROOT)
    if focus not in covered.tree.children:
        abort(404, "The crawl's topic has no such concept.")
    pages = covered.pages_under(focus) if focus else list(covered.covered)
    of = "links" if request.args.get("of") == "links" else "concepts"
    dots, edges = (_links if of == "links" else _concepts)(covered, pages, focus)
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


def _concepts(
    covered: Coverage, pages: Sequence[int], focus: str
) -> tuple[dict[Any, Dot], list[Edge]]:
    tree = covered.tree
    counts = Counter(
        iri for page in pages for iri in covered.mentioned[page] if tree.roles[iri] == "topic"
    )
    shown = sorted(counts, key=lambda iri: (-counts[iri], iri))[:MAX_CONCEPTS]
    groups = _branches(covered, shown)
    dots = {
        iri: Dot(
            tree.labels[iri],
            f"named on {counts[iri]:,} of these pages",
            url_for("concepts.show", iri=iri),
            5 + 13 * math.sqrt(counts[iri] / counts[shown[0]]),
            groups[iri],
        )
        for iri in shown
    }
    edges = {}
    for one, other in _companions(covered, pages, {iri: counts[iri] for iri in shown}):
        edges[frozenset((one, other))] = Edge(one, other, "together")
    for iri in shown:
        for parent in [above for above in tree.path_to(iri)[:-1] if above in dots][-1:]:
            edges[frozenset((iri, parent))] = Edge(iri, parent, "arrow")
    return dots, list(edges.values())


def _companions(
    covered: Coverage, pages: Sequence[int], counts: dict[str, int]
) -> Iterator[tuple[str, str]]:
    shared = Counter(
        pair
        for page in pages
        for pair in combinations(sorted(covered.mentioned[page] & counts.keys()), 2)
    )
    closest = sorted(shared, key=lambda p: (-(shared[p] ** 2) / (counts[p[0]] * counts[p[1]]), p))
    for iri in counts:
        yield from [pair for pair in closest if iri in pair][:_COMPANIONS]


def _links(
    covered: Coverage, pages: Sequence[int], focus: str
) -> tuple[dict[Any, Dot], list[Edge]]:
    """The best pages, and the pages that first led to them."""
    db, among = database(), "IN (SELECT value FROM json_each(?1))"
    condition, values = (f"id {among}", [json.dumps(pages)]) if focus else ("relevant", [])
    best = list_pages(condition, "score DESC", MAX_PAGES - _MAX_STEPPING_STONES, values=values)
    stones = db.execute(
        f"""SELECT via FROM url WHERE id {among} AND via NOT {among}
            AND via IN (SELECT id FROM {RESULTS}) GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?2""",
        (json.dumps([page.id for page in best]), _MAX_STEPPING_STONES),
    )
    shown = best + describe_pages([page for (page,) in stones])
    links = db.execute(
        f"""SELECT DISTINCT source, coalesce(same_as, target) AS final, via = source
            FROM link JOIN url ON id = target
            WHERE source {among} AND final {among} AND final != source""",
        (json.dumps([page.id for page in shown]),),
    ).fetchall()
    incoming = Counter(target for _, target, _ in links)
    # A site's menu links every page to the same few, which would hide the links that tell.
    links = [link for link in links if link[2] or incoming[link[1]] <= max(4, len(shown) / 2)]
    groups = _branches(covered, [page.about[0][0] for page in shown if _has_subject(page, covered)])
    dots = {
        page.id: Dot(
            page.title,
            f"score {page.score:.2f}",
            url_for("pages.show", page_id=page.id),
            6 + 9 * math.sqrt(incoming[page.id] / max(incoming.values(), default=1)),
            groups[page.about[0][0]] if _has_subject(page, covered) else "",
            page.relevant,
        )
        for page in shown
    }
    return dots, [Edge(one, other, "arrow" if first else "together") for one, other, first in links]


def _has_subject(page: Listed, covered: Coverage) -> bool:
    return page.relevant and bool(page.about) and page.about[0][0] in covered.tree.labels


def _branches(covered: Coverage, concepts: Sequence[str]) -> dict[str, str]:
    """Each concept's ancestor on the highest level at which no one branch has nearly all."""
    paths = {iri: covered.tree.path_to(iri) for iri in concepts}
    groups = {iri: path[0] for iri, path in paths.items()}
    for depth in range(1, max(map(len, paths.values()), default=0)):
        ((largest, size),) = Counter(groups.values()).most_common(1)
        if size <= 0.6 * len(groups):
            break
        groups |= {iri: paths[iri][: depth + 1][-1] for iri in groups if groups[iri] == largest}
    return groups


def _shortened(label: str) -> str:
    return (
        label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1].rstrip() + "…"
    )


def _placed(dots: dict[Any, Dot], edges: Sequence[Edge]) -> dict[str, Any]:
    import networkx as nx

    from semcrawl.ui import layout

    graph = nx.Graph()
    graph.add_nodes_from(dots)
    for edge in sorted(edges, key=lambda edge: edge.kind == "arrow"):
        graph.add_edge(edge.source, edge.target, weight=1 if edge.kind == "arrow" else 0.2)
    sizes = {
        key: (
            max(2 * dot.radius, _LETTER_WIDTH * len(_shortened(dot.label))) + 14,
            2 * dot.radius + 38,
        )
        for key, dot in dots.items()
    }
    return {"places": layout.place(graph, sizes), "width": layout.WIDTH, "height": layout.HEIGHT}
