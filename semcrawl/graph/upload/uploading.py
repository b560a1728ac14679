"""Loads a crawl into a triple store, as named graphs that each load replaces.

A record in the store lists the graphs that are this crawl's. A graph is listed before it is written
and until it is deleted, so a load may be cut off anywhere, and no other graph is ever changed.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from pyoxigraph import NamedNode, RdfFormat, parse

from semcrawl.errors import InputError
from semcrawl.graph.index.loading import read_ontology
from semcrawl.graph.iris import page_iri
from semcrawl.graph.statements import CrawlGraph
from semcrawl.graph.upload.batches import TripleBlock, batches, blocks_of
from semcrawl.graph.upload.store_client import WHICH_ENDPOINT, StoreClient, StoreError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.pages import StoredPage
from semcrawl.vocabulary import DCTERMS

_MAIN, _STRUCTURED_DATA = DCTERMS + "subject", DCTERMS + "hasPart"
_LISTED_AT_ONCE = 200
_BAD_CONTENT = (400, 413, 414, 422, 431)


@dataclass
class Uploaded:
    graph: str
    triples: int = 0  # sent; a store counts one that is sent twice once
    structured_data_graphs: int = 0
    removed: int = 0
    taken: list[str] = field(default_factory=list)  # pages whose graph is someone else's
    refused: dict[str, str] = field(default_factory=dict)  # pages, and what the store said


def upload(
    folder: CrawlFolder, store: StoreClient, watch: Callable[[Uploaded], None] = lambda _: None
) -> Uploaded:
    with folder.reading() as db:
        source = CrawlGraph(folder, db)
        load = _Load(store, source.iri, watch)
        load.take_main_graph()
        try:
            ontology = blocks_of(read_ontology(folder.ontology))
            pages = (
                TripleBlock(text.encode()) for text in source.everything(structured_data=False)
            )
            load.replace(load.done.graph, chain(ontology, pages))
            load.replace_structured_data(source)
        except StoreError as error:
            raise StoreError(
                f"{error} The load is incomplete. It is safe to run the command again."
            ) from None
        return load.done


def _pages_with_structured_data(source: CrawlGraph) -> dict[str, list[StoredPage]]:
    """By their graphs. Two spellings of a URL can have one IRI, and so one graph."""
    pages = defaultdict(list)
    for page in source.pages.results_by_id():
        if source.pages.structured_data(page.id):
            pages[page_iri(page.url)].append(page)
    return pages


class _Record:
    """Which graphs are ours: the main ones that have been chosen, and those of structured data."""

    def __init__(self, store: StoreClient, crawl: str) -> None:
        self._store, self.name, self._spare = store, f"{crawl}/load", f"{crawl}/load-spare"
        self.graphs = self._read(self.name)
        self._spared = self._read(self._spare)

    def add(self, graphs: dict[str, str]) -> None:
        for batch in self._batches(graphs):
            self._store.post(self.name, batch.triples)
        self.graphs |= graphs

    def recover(self) -> None:
        """From a load that was cut off in `remove`."""
        if self._spared:
            self.add(self._spared)
            self._store.delete(self._spare)

    def is_kept(self, graph: str) -> bool:
        return graph in self._read(self.name)

    def lists(self, graph: str) -> bool:
        return graph in self.graphs or graph in self._spared

    def remove(self, graphs: Iterable[str]) -> None:
        """The protocol removes triples only by emptying their graph, so a copy stands in."""
        for graph in graphs:
            del self.graphs[graph]
        for name in (self._spare, self.name):
            for number, batch in enumerate(self._batches(self.graphs)):
                (self._store.post if number else self._store.put)(name, batch.triples)
        self._store.delete(self._spare)

    def _read(self, name: str) -> dict[str, str]:
        with self._store.reading(name) as triples:
            return {
                triple.object.value: triple.predicate.value
                for triple in triples
                if triple.subject == NamedNode(self.name) and isinstance(triple.object, NamedNode)
                if triple.predicate.value in (_MAIN, _STRUCTURED_DATA)
            }

    def _batches(self, graphs: dict[str, str]) -> Iterator[TripleBlock]:
        lines = (f"<{self.name}> <{kind}> <{graph}> .\n" for graph, kind in graphs.items())
        return batches(TripleBlock(line.encode()) for line in lines)


class _Load:
    def __init__(self, store: StoreClient, crawl: str, watch: Callable[[Uploaded], None]) -> None:
        self._store, self._crawl, self._watch = store, crawl, watch
        self.done = Uploaded(store.address.graph or crawl)
        self._require(not self._ignores_graph_names())
        self._record = _Record(store, crawl)

    def take_main_graph(self) -> None:
        graph, record = self.done.graph, self._record
        if graph.startswith(record.name):
            raise InputError(f"The graph <{graph}> is semcrawl's record of the load. Name another.")
        if graph != self._crawl and not record.lists(graph) and self._store.has(graph):
            raise InputError(
                f"The graph <{graph}> holds data that didn't come from this crawl, so it was left "
                "as it is. Name another graph, or delete that one in the store."
            )
        record.recover()
        record.add({graph: _MAIN})
        # Only now can it show in a store that was empty.
        self._require(record.is_kept(graph) and not self._ignores_graph_names())

    def replace(self, graph: str, blocks: Iterable[TripleBlock]) -> None:
        is_first = True
        for batch in batches(blocks):
            if is_first:
                self._store.put(graph, batch.triples)
            else:
                self._store.post(graph, batch.triples, can_repeat=not batch.has_blanks)
            is_first = False
            self.done.triples += batch.triples.count(b"\n")
            self._watch(self.done)
        if is_first:
            self._store.delete(graph)

    def replace_structured_data(self, source: CrawlGraph) -> None:
        pages, listed = _pages_with_structured_data(source), self._record.graphs
        gone = [name for name in listed if listed[name] == _STRUCTURED_DATA and name not in pages]
        for graph in gone:
            self._store.delete(graph)
        if gone:
            self._record.remove(gone)
        self.done.removed = len(gone)
        graphs = list(pages)
        for first in range(0, len(graphs), _LISTED_AT_ONCE):
            ours = list(filter(self._may_write, graphs[first : first + _LISTED_AT_ONCE]))
            self._record.add({graph: _STRUCTURED_DATA for graph in ours if graph not in listed})
            for graph in ours:
                quads = "".join(map(source.structured_data, pages[graph]))
                try:
                    self.replace(graph, blocks_of(parse(quads, RdfFormat.N_QUADS, lenient=True)))
                    self.done.structured_data_graphs += 1
                except StoreError as error:
                    self._leave_out(graph, error)
                    self._store.delete(graph)

    def _may_write(self, graph: str) -> bool:
        kind = self._record.graphs.get(graph)
        try:
            if kind == _STRUCTURED_DATA or not (kind or self._store.has(graph)):
                return True
            self.done.taken.append(graph)
        except StoreError as error:
            self._leave_out(graph, error)
        return False

    def _leave_out(self, graph: str, error: StoreError) -> None:
        """Any page can say what a strict store rejects, and that mustn't block the rest."""
        if error.status not in _BAD_CONTENT:
            raise error
        self.done.refused[graph] = str(error)

    def _ignores_graph_names(self) -> bool:
        """At such a URL, replacing a graph would replace all that the store holds."""
        try:
            return self._store.has(f"{self._crawl}/unused-{uuid.uuid4().hex}")
        except StoreError as error:
            if error.status == 400:
                raise StoreError(f"{error} {WHICH_ENDPOINT}") from None
            raise

    def _require(self, is_graph_store: bool) -> None:
        if not is_graph_store:
            raise StoreError(
                f"{self._store.address.url} doesn't keep graphs by name, so the crawl was not "
                f"loaded. {WHICH_ENDPOINT}"
            )
