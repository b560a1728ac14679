"""Writes suggestions as an OWL file that imports the user's ontology."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef

from semcrawl.graph.export.owl_files import ANNOTATION, ImportedOntology
from semcrawl.graph.export.rdf_xml import xml_text
from semcrawl.graph.iris import page_iri
from semcrawl.graph.safe_text import printable
from semcrawl.ontology.entities import find_entities
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.vocabulary import CONFIDENCE, EVIDENCE, OBO_IN_OWL, RESOURCE, SC

if TYPE_CHECKING:
    from semcrawl.curate.suggest.suggestions import Suggestion

_RANK = URIRef(SC + "rank")
_UNCOVERED = URIRef(SC + "uncovered")
_OBO_SYNONYM = URIRef(OBO_IN_OWL + "hasExactSynonym")


def write_proposal(
    folder: CrawlFolder,
    items: Sequence["Suggestion"],
    stream: BinaryIO,
    uncovered: Iterable[tuple[str, str]] = (),
    *,
    beside: Path | None = None,
) -> None:
    """RDF/XML. `beside` is the folder that the file goes in, where that is known."""
    with folder.reading() as db:
        crawl_id, topic = MetaReader(db).crawl_id(), MetaReader(db).topic()
    header = URIRef(f"{RESOURCE}suggestions/{quote(str(crawl_id), safe='')}")
    title = topic.title if topic else "the ontology"
    proposal = _Proposal(ImportedOntology(folder))
    proposal.add(header, RDF.type, OWL.Ontology)
    proposal.add(header, OWL.imports, URIRef(proposal.ontology.import_iri(beside)))
    proposal.add(header, RDFS.label, _text(f"Suggestions for {title}"))
    for iri, _ in uncovered:
        proposal.add(header, _UNCOVERED, URIRef(iri))
    for rank, item in enumerate(items, 1):
        node = proposal.synonym(item) if item.kind == "synonym" else proposal.term(item)
        proposal.add(node, _RANK, Literal(rank))
        proposal.add(node, URIRef(CONFIDENCE), Literal(f"{item.score:.3f}", datatype=XSD.decimal))
        for citation in item.evidence:
            proposal.add(node, URIRef(EVIDENCE), _text(f"{citation.sentence} ({citation.url})"))
            proposal.add(node, RDFS.seeAlso, URIRef(page_iri(citation.url)))
    proposal.graph.serialize(stream, format="xml", encoding="utf-8")


class _Proposal:
    def __init__(self, ontology: ImportedOntology) -> None:
        self.ontology = ontology
        self.entities = find_entities(ontology.statements)
        self.graph = Graph()
        self.graph.bind("sc", SC)
        self.graph.bind("oboInOwl", OBO_IN_OWL)

    def add(self, subject: URIRef | BNode, predicate: URIRef, value: URIRef | Literal) -> None:
        """With the declaration that OWL 2 DL asks for."""
        self.graph.add((subject, predicate, value))
        if not str(predicate).startswith((str(RDF), str(RDFS), str(OWL))):
            kind = self.ontology.property_type(str(predicate), ANNOTATION)
            self.graph.add((predicate, RDF.type, URIRef(kind)))

    def term(self, item: "Suggestion") -> URIRef:
        name = re.sub(r"\W+", "_", item.text)
        node, parent = URIRef(f"{RESOURCE}term/{quote(name)}"), URIRef(item.concept)
        if item.concept in self.entities.skos_concepts - self.entities.classes:
            self._narrower(node, parent)
            self.add(node, SKOS.prefLabel, _text(item.text))
        elif item.kind == "individual":
            self.add(node, RDF.type, OWL.NamedIndividual)
            self.add(node, RDF.type, parent)
        else:
            self.add(node, RDF.type, OWL.Class)
            self.add(node, RDFS.subClassOf, parent)
        self.add(node, RDFS.label, _text(item.text))
        return node

    def synonym(self, item: "Suggestion") -> BNode:
        """The axiom's node: the evidence is about the synonym, not the concept."""
        is_obo = bool(self.ontology.statements.subjects(str(_OBO_SYNONYM)))
        predicate = _OBO_SYNONYM if is_obo else SKOS.altLabel
        axiom, concept, text = BNode(f"s{item.id}"), URIRef(item.concept), _text(item.text)
        self.add(concept, predicate, text)
        self.add(axiom, RDF.type, OWL.Axiom)
        self.add(axiom, OWL.annotatedSource, concept)
        self.add(axiom, OWL.annotatedProperty, predicate)
        self.add(axiom, OWL.annotatedTarget, text)
        return axiom

    def _narrower(self, node: URIRef, parent: URIRef) -> None:
        self.add(SKOS.Concept, RDF.type, OWL.Class)
        self.add(node, RDF.type, OWL.NamedIndividual)
        self.add(node, RDF.type, SKOS.Concept)
        self.add(node, SKOS.broader, parent)
        self.add(parent, SKOS.narrower, node)
        for membership in (SKOS.inScheme, SKOS.topConceptOf):
            for scheme in self.ontology.statements.links(str(parent), str(membership)):
                if not scheme.startswith("_:"):
                    self.add(node, SKOS.inScheme, URIRef(scheme))


def _text(text: str) -> Literal:
    return Literal(xml_text(printable(text)), lang="en")
