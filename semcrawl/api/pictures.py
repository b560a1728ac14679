"""What to draw: the concepts that go together, and the links between pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from semcrawl.api.browsing import ROOT, Coverage, ListedPage, Snapshot
from semcrawl.storage.indexes.coverage import Tree
from semcrawl.storage.readers.results import ResultList
from semcrawl.storage.readers.urls import UrlReader

MAX_CONCEPTS = 45
MAX_NEIGHBOURS = 15  # in the picture of one concept: those that aren't under it
MAX_PAGES = 40
MAX_STEPPING_STONES = 10  # of those pages
MAX_COMPANIONS = 2  # edges to the concepts that each shares most pages with
MAX_BRANCHES = 10  # that can be told apart by colour


class Edge(NamedTuple):
    source: int | str  # a page's id, or a concept's IRI
    target: int | str
    is_arrow: bool  # leads to a broader concept, or is the way that the crawler came


class ConceptPicture(NamedTuple):
    pages: dict[str, int]  # how many name each concept, the most first
    edges: list[Edge]
    total: int  # of the concepts, drawn or not


class LinkPicture(NamedTuple):
    pages: list[ListedPage]
    incoming: Counter[int]  # links from the other pages, drawn or not
    edges: list[Edge]
    total: int  # of the relevant pages, drawn or not


def concept_picture(covered: Coverage, focus: str) -> ConceptPicture:
    """Of the pages under the concept `focus`, which is always drawn, or of all if that is ROOT."""
    tree, pages = covered.tree, covered.pages_under(focus) if focus else list(covered.covered)
    counts = Counter(
        iri for page in pages for iri in covered.mentioned[page] if tree.roles[iri] == "topic"
    )
    ranked = sorted(counts.keys() - {focus}, key=lambda iri: (-counts[iri], iri))
    beside = []
    if focus and pages:
        counts[focus] = len(pages)
        under = {iri for iri in ranked if focus in tree.with_ancestors(frozenset([iri]))}
        beside = [iri for iri in ranked if iri not in under][:MAX_NEIGHBOURS]
        ranked = [focus, *beside, *(iri for iri in ranked if iri in under)]
    shown = {iri: counts[iri] for iri in ranked[:MAX_CONCEPTS]}
    pairs = [(iri, focus) for iri in beside] if focus else _companions(covered, pages, shown)
    edges = {frozenset(pair): Edge(*pair, False) for pair in pairs}
    for iri in shown:
        # With several parents, the way up may pass the focus by.
        above = [focus] * (iri not in (focus, *beside)) + tree.path_to(iri)[:-1]
        for parent in [each for each in above if each in shown][-1:]:
            edges[frozenset((iri, parent))] = Edge(iri, parent, True)
    return ConceptPicture(shown, list(edges.values()), len(counts))


def link_picture(crawl: Snapshot, focus: str) -> LinkPicture:
    """The best pages, and the pages that first led to them."""
    covered, room = crawl.coverage, MAX_PAGES - MAX_STEPPING_STONES
    if focus:
        best = crawl.results.with_ids(covered.pages_under(focus), room)
    else:
        best = crawl.results.listed(ResultList.RELEVANT, room)
    led = Counter(via for page in best if (via := _via(crawl.urls, page)) and via not in best)
    stones = sorted(crawl.results.with_ids(led), key=lambda page: (-led[page], page))
    shown = crawl.describe(best + stones[:MAX_STEPPING_STONES])
    links = _links_among(crawl.urls, [page.id for page in shown])
    incoming = Counter(target for _, target in links)
    edges = [
        Edge(source, target, is_first)
        for (source, target), is_first in links.items()
        # A site's menu links every page to the same few, which would hide the links that tell.
        if is_first or incoming[target] <= max(4, len(shown) / 2)
    ]
    total = covered.counts[focus] if focus else crawl.results.count(ResultList.RELEVANT)
    return LinkPicture(shown, incoming, edges, total)


def _via(urls: UrlReader, page: int) -> int | None:
    """The page whose link first led here, through any redirects."""
    aliases, via = {alias.id: alias for alias in urls.aliases(page)}, urls.by_id(page).via
    while via in aliases:
        via = aliases.pop(via).via
    return via


def _links_among(urls: UrlReader, pages: Sequence[int]) -> dict[tuple[int, int], bool]:
    """By source and target, whether the crawler came by that link."""
    links: dict[tuple[int, int], bool] = {}
    for source in sorted(pages):
        for link in urls.linked_from(source):
            if (target := urls.final(link).id) in pages and target != source:
                links[source, target] = links.get((source, target)) or link.via == source
    return links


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
        yield from [pair for pair in closest if iri in pair][:MAX_COMPANIONS]


@lru_cache(maxsize=4)
def branches(tree: Tree) -> dict[str, str]:
    """For colouring: the branch of each concept that is in one of the topic's largest.

    They depend on the ontology alone, so they are the same in every picture, as the crawl grows.
    """
    order, parents = [ROOT], {}
    for parent in order:
        for iri in sorted(tree.children[parent]):
            if iri not in parents and tree.roles[iri] == "topic":
                parents[iri] = parent
                order.append(iri)
    sizes = Counter(order)
    for iri in reversed(parents):
        sizes[parents[iri]] += sizes[iri]
    tops = [ROOT]
    while (largest := max(tops, key=sizes.__getitem__)) == ROOT or sizes[largest] > len(order) / 2:
        if not (parts := [iri for iri in tree.children[largest] if parents.get(iri) == largest]):
            break
        tops = [*(top for top in tops if top != largest), *parts]
    found = {top: top for top in sorted(tops, key=lambda iri: (-sizes[iri], iri))[:MAX_BRANCHES]}
    for iri, parent in parents.items():
        if parent in found:
            found[iri] = found[parent]
    return found
