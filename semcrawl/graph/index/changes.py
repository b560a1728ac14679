"""Bringing an Oxigraph store up to date with the database's log of changes."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Store

from semcrawl.graph.index.loading import add_statements
from semcrawl.graph.iris import entity_iri, page_iri
from semcrawl.graph.statements import ENTITY_CLASSES, WEB_PAGE, CrawlGraph, P
from semcrawl.storage.readers.pages import StoredPage
from semcrawl.storage.readers.urls import UrlRecord
from semcrawl.vocabulary import RESOURCE, SC, SCHEMA

_NODE = {written: NamedNode(written[1:-1]) for written in vars(P).values()}
_OF_OTHERS = (P.broader, P.role, P.identifier, P.created, P.marked)  # concepts and marks
_OF_PAGES = {node for written, node in _NODE.items() if written not in _OF_OTHERS}
_READ_BY_QUERIES = {node for node in _NODE.values() if node.value.startswith((SC, SCHEMA))}
_ENTITY_TYPES = {NamedNode(each[1:-1]) for kinds in ENTITY_CLASSES.values() for each in kinds}
_WEB_PAGE = NamedNode(WEB_PAGE[1:-1])


def could_be_removed(quad: Quad) -> bool:
    """Whether catching up might take this statement of the ontology for one of the crawl's.

    A concept may be a country, or have the IRI of a page that is crawled.
    """
    if quad.predicate == _NODE[P.type]:
        return quad.object == _WEB_PAGE or quad.object in _ENTITY_TYPES
    return quad.predicate in _OF_PAGES or quad.predicate == _NODE[P.identifier]


def is_in_crawls_terms(quad: Quad) -> bool:
    """Whether a saved query might read this statement of the ontology as one of the crawl's."""
    if quad.predicate == _NODE[P.type]:
        return could_be_removed(quad)
    return quad.predicate in _READ_BY_QUERIES


class CatchUp:
    """Removes all that the changed URLs touch, and then says it again as a rebuild would."""

    def __init__(self, store: Store, graph: CrawlGraph) -> None:
        self.store, self.graph = store, graph
        self.things: set[str] = set()  # the keys or concept IRIs of entities to describe again
        self.forgotten: set[str] = set()

    def replace(self, url_ids: Iterable[int]) -> None:
        changed = list(map(self.graph.urls.by_id, url_ids))
        rewritten = self._with_namesakes(each.url for each in changed)
        relinked = self._with_namesakes(self._relinked(changed)) - rewritten
        nodes = {_page_node(url) for url in rewritten}
        for node in nodes:
            self._remove_page(node)
        for url in relinked:
            self._remove(_page_node(url), P.links_to)
            self._remove(_page_node(url), P.other_url)
        pages = self._results(rewritten)
        for page in pages:
            for entity in self.graph.pages.entities(page.id):
                self._forget_entity(entity_iri(entity.kind, entity.key, entity.concept))
        add_statements(self.store, self._additions(pages, self._results(relinked), nodes))

    def _additions(
        self, pages: list[StoredPage], relinked: list[StoredPage], cleared: set[NamedNode]
    ) -> Iterator[str]:
        for page in pages:
            yield self.graph.page(page)
            yield self.graph.structured_data(page)
        yield from map(self.graph.connections, relinked)
        for node in cleared:
            yield self.graph.concept(node.value)
        if self.things:
            yield from self.graph.entities(self.things)

    def _relinked(self, changed: list[UrlRecord]) -> set[str]:
        """The pages that gain or lose another URL, and those that link to such a URL."""
        urls = self.graph.urls
        pages: set[str] = set()
        for suspect in {alias for each in changed for alias in (each, *urls.aliases(each.id))}:
            final = urls.final(suspect)
            now = {final.url} if final.is_result and final != suspect else set()
            holders = self._subjects(P.other_url, Literal(suspect.url))
            before = {held for node in holders for held in self._urls_of(node)}
            if now != before:
                pages.update(now, before, (each.url for each in urls.linking_to([suspect.id])))
        return pages

    def _with_namesakes(self, urls: Iterable[str]) -> set[str]:
        """Two URLs that differ only in percent-encoding can share a node."""
        return {each for url in urls for each in (url, *self._urls_of(_page_node(url)))}

    def _results(self, urls: set[str]) -> list[StoredPage]:
        pages = map(self.graph.pages.find, sorted(urls))
        return [page for page in pages if page and page.reason is None]

    def _remove_page(self, page: NamedNode) -> None:
        if not any(quad.object == _WEB_PAGE for quad in self._quads(page, P.type)):
            return
        for thing in self._objects(page, P.mentions):
            self._forget_entity(thing.value)
        for node in self._subjects(P.derived_from, page) + self._subjects(P.source, page):
            if node.value.startswith(RESOURCE):
                for selector in self._objects(node, P.selector):
                    self._remove(selector)
                locations = self._objects(node, P.location)
                self._remove(node)
                for location in locations:
                    if not any(self.store.quads_for_pattern(None, _NODE[P.location], location)):
                        self._remove(location)
        for quad in self._quads(page):
            is_type = quad.predicate == _NODE[P.type]
            if quad.object == _WEB_PAGE if is_type else quad.predicate in _OF_PAGES:
                self.store.remove(quad)
        if self.store.contains_named_graph(page):
            self.store.remove_graph(page)

    def _forget_entity(self, iri: str) -> None:
        if iri in self.forgotten:
            return
        self.forgotten.add(iri)
        node = NamedNode(iri)
        if iri.startswith(RESOURCE):
            self.things.add(unquote(iri.rpartition("/")[2]))
            self._remove(node)
            return
        self.things.add(iri)
        self._remove(node, P.identifier)
        for quad in self._quads(node, P.type):
            if quad.object in _ENTITY_TYPES:
                self.store.remove(quad)

    def _urls_of(self, page: NamedNode) -> list[str]:
        values = (quad.object for quad in self._quads(page, P.url))
        return [value.value for value in values if isinstance(value, Literal)]

    def _objects(self, subject: NamedNode, predicate: str) -> list[NamedNode]:
        values = (quad.object for quad in self._quads(subject, predicate))
        return [value for value in values if isinstance(value, NamedNode)]

    def _subjects(self, predicate: str, value: NamedNode | Literal) -> list[NamedNode]:
        quads = self.store.quads_for_pattern(None, _NODE[predicate], value, DefaultGraph())
        return [quad.subject for quad in quads if isinstance(quad.subject, NamedNode)]

    def _quads(self, subject: NamedNode, predicate: str = "") -> list[Quad]:
        return list(
            self.store.quads_for_pattern(subject, _NODE.get(predicate), None, DefaultGraph())
        )

    def _remove(self, subject: NamedNode, predicate: str = "") -> None:
        for quad in self._quads(subject, predicate):
            self.store.remove(quad)


def _page_node(url: str) -> NamedNode:
    return NamedNode(page_iri(url))
