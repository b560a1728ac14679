"""What to draw: the concepts that go together, and the links between pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from semcrawl.api.browsing import Coverage, ListedPage, Snapshot
from semcrawl.storage.readers.results import ResultList
from semcrawl.storage.readers.urls import UrlReader

MAX_CONCEPTS = 45
MAX_PAGES = 40
MAX_STEPPING_STONES = 10  # of those pages
MAX_COMPANIONS = 2  # edges to the concepts that each shares most pages with


class Edge(NamedTuple):
    source: int | str  # a page's id, or a concept's IRI
    target: int | str
    is_arrow: bool  # leads to a broader concept, or is the way that the crawler came


class ConceptPicture(NamedTuple):
    pages: dict[str, int]  # how many name each concept, the most first
    branches: dict[str, str]  # the IRI of each concept's
    edges: list[Edge]


class LinkPicture(NamedTuple):
    pages: list[ListedPage]
    incoming: Counter[int]  # links from the other pages, drawn or not
    branches: dict[int, str]  # the IRI of each page's, if it has a subject
    edges: list[Edge]


def concept_picture(covered: Coverage, focus: str) -> ConceptPicture:
    """Of the pages under the concept `focus`, or of all if that is ROOT."""
    tree, pages = covered.tree, covered.pages_under(focus) if focus else list(covered.covered)
    counts = Counter(
        iri for page in pages for iri in covered.mentioned[page] if tree.roles[iri] == "topic"
    )
    shown = dict(sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:MAX_CONCEPTS])
    edges = {frozenset(pair): Edge(*pair, False) for pair in _companions(covered, pages, shown)}
    for iri in shown:
        for parent in [above for above in tree.path_to(iri)[:-1] if above in shown][-1:]:
            edges[frozenset((iri, parent))] = Edge(iri, parent, True)
    return ConceptPicture(shown, _branches(covered, list(shown)), list(edges.values()))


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
    subjects = {
        page.id: page.about[0][0]
        for page in shown
        if page.relevant and page.about and page.about[0][0] in covered.tree.labels
    }
    branches = _branches(covered, list(subjects.values()))
    return LinkPicture(shown, incoming, {p: branches[iri] for p, iri in subjects.items()}, edges)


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
