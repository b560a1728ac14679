"""The harvest as OWL individuals: the part of the graph that is of use in Protégé, in OWL 2 DL."""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from semcrawl.graph.export.owl_files import ANNOTATION, DATA, OBJECT, ImportedOntology
from semcrawl.graph.statements import CrawlGraph, P
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import OA, OWL, RDF, RDFS, SC, SCHEMA, XSD

_TYPE, _LABEL = NamedNode(RDF + "type"), NamedNode(RDFS + "label")
_INDIVIDUAL = NamedNode(OWL + "NamedIndividual")
_KEPT = {
    written[1:-1]: kind
    for kind, properties in [
        (OBJECT, [P.about, P.mentions, P.derived_from]),
        (DATA, [P.url, P.score, P.fetched_at, P.published, P.author, P.language]),
        (DATA, [P.identifier, P.year]),
        (ANNOTATION, [P.evidence, P.confidence, P.subject, P.predicate, P.object]),
        (ANNOTATION, [P.mark, P.marked, P.created]),
    ]
    for written in properties
}
# OWL 2 DL reserves RDF's own names for the parts of a statement.
_RENAMED = {RDF + part: SC + part for part in ("subject", "predicate", "object")}
_NOT_IN_OWL = {XSD + name for name in ("date", "gYear", "gYearMonth")}
_DROPPED_CLASSES = (OA, RDF, SC + "Denial", SC + "Event", SC + "Location")


class Harvest:
    """Relevant pages, the entities that they name, and their facts.

    A class that a page mentions is also declared an individual (punning). To say instead that the
    page mentions *some* member would make everything inconsistent if the class is unsatisfiable.
    """

    def __init__(self, folder: CrawlFolder, db: Database) -> None:
        self.ontology, self.graph = ImportedOntology(folder), CrawlGraph(folder, db)
        self.names = self.graph.concepts.labels()
        self.names |= {relation.iri: relation.label for relation in self.graph.relations}
        self.declared: set[tuple[str, str]] = set()

    def quads(self, beside: Path | None) -> Iterator[Quad]:
        header = NamedNode(f"{self.graph.iri}/harvest")
        title = self.graph.topic.title if self.graph.topic else "the ontology"
        yield Quad(header, _TYPE, NamedNode(OWL + "Ontology"))
        yield Quad(header, NamedNode(OWL + "imports"), NamedNode(self.ontology.import_iri(beside)))
        yield Quad(header, _LABEL, Literal(f"Harvest for {title}"))
        for page in self.graph.pages.results(only_relevant=True):
            yield from self._translated(self.graph.page(page))
        for entity in self.graph.entities():
            yield from self._translated(entity)
        for iri, kind in sorted(self.declared):
            yield Quad(NamedNode(iri), _TYPE, NamedNode(kind))

    def _translated(self, piece: str) -> Iterator[Quad]:
        nodes: dict[str, list[Quad]] = {}
        for quad in parse(piece, RdfFormat.N_QUADS, lenient=True):
            nodes.setdefault(_value(quad.subject), []).append(quad)
        for iri, quads in nodes.items():
            node = NamedNode(iri)
            kinds = [_value(quad.object) for quad in quads if quad.predicate == _TYPE]
            kinds = [kind for kind in kinds if not kind.startswith(_DROPPED_CLASSES)]
            if not kinds:  # such as a mention or a sentence
                continue
            self.declared.update((kind, OWL + "Class") for kind in kinds)
            yield Quad(node, _TYPE, _INDIVIDUAL)
            yield from (Quad(node, _TYPE, NamedNode(kind)) for kind in kinds)
            if parts := [_value(q.object) for q in quads if q.predicate.value in _RENAMED]:
                yield Quad(node, _LABEL, Literal(" ".join(self.names.get(p, p) for p in parts)))
            for quad in quads:
                yield from self._property(node, quad.predicate.value, quad.object)

    def _property(self, node: NamedNode, iri: str, value: object) -> Iterator[Quad]:
        assert isinstance(value, NamedNode | Literal)
        if iri == SCHEMA + "name":
            yield Quad(node, _LABEL, value)
        if iri not in _KEPT:
            return
        usual, iri = _KEPT[iri], _RENAMED.get(iri, iri)
        kind = self.ontology.property_type(iri, usual)
        if kind == (OBJECT if isinstance(value, Literal) else DATA):
            return  # the user's ontology has this property, for other values
        if isinstance(value, Literal) and value.datatype.value in _NOT_IN_OWL:
            value = Literal(value.value)
        if kind == OBJECT and value.value in self.names:
            self.declared.add((value.value, _INDIVIDUAL.value))
        self.declared.add((iri, kind))
        yield Quad(node, NamedNode(iri), value)


def _value(term: object) -> str:
    return str(getattr(term, "value", ""))
