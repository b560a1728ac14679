"""An OWL file that imports the user's ontology and adds to it, for Protégé."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import pyoxigraph
from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef

from semcrawl.corrections import AcceptedTerm, only
from semcrawl.graph.export.owl_files import ANNOTATION, ImportedOntology
from semcrawl.graph.export.rdf_xml import xml_text
from semcrawl.graph.safe_text import escape_xml_controls, printable
from semcrawl.ontology.additions import TermAxioms, term_iri
from semcrawl.storage.corrections import read_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.vocabulary import OA, OBO_IN_OWL, RESOURCE, SC


class OwlDocument:
    def __init__(self, folder: CrawlFolder, name: str, beside: Path | None) -> None:
        """`name` says what it holds. `beside` is the folder that it goes in, if that is known."""
        with folder.reading() as db:
            crawl_id, topic = MetaReader(db).crawl_id(), MetaReader(db).topic()
        self._folder, self._ontology, self._graph = folder, ImportedOntology(folder), Graph()
        self.axioms = TermAxioms(self._ontology.statements)
        for prefix, namespace in (("sc", SC), ("oboInOwl", OBO_IN_OWL), ("oa", OA)):
            self._graph.bind(prefix, namespace)
        self.header = URIRef(f"{RESOURCE}{name}/{quote(str(crawl_id), safe='')}")
        title = f"{name.capitalize()} for {topic.title if topic else 'the ontology'}"
        self.add(self.header, RDF.type, OWL.Ontology)
        self.add(self.header, OWL.imports, URIRef(self._ontology.import_iri(beside)))
        self.add(self.header, RDFS.label, english(title))

    def add(self, subject: URIRef | BNode, predicate: str, value: URIRef | Literal) -> None:
        """With the declaration that OWL 2 DL asks for."""
        self._graph.add((subject, URIRef(predicate), value))
        if not str(predicate).startswith((str(RDF), str(RDFS), str(OWL))):
            kind = self._ontology.property_type(str(predicate), ANNOTATION)
            self._graph.add((URIRef(predicate), RDF.type, URIRef(kind)))

    def add_term(self, term: AcceptedTerm) -> None:
        for subject, predicate, value in self.axioms.of(term):
            is_text = isinstance(value, pyoxigraph.Literal)
            node = tagged(value.value, term.language) if is_text else URIRef(value.value)
            self.add(URIRef(subject.value), predicate.value, node)

    def add_accepted_parents(self, concepts: Iterable[str]) -> None:
        """Those of the concepts, and above them, that the user's own file doesn't have."""
        accepted = only(AcceptedTerm, read_corrections(self._folder))
        terms = {term_iri(term.words): term for term in accepted if term.relation != "synonym"}
        for iri in concepts:
            while term := terms.pop(iri, None):
                self.add_term(term)
                iri = term.concept

    def write(self, stream: BinaryIO) -> None:
        """As RDF/XML."""
        stream.write(escape_xml_controls(self._graph.serialize(format="xml")).encode())


def english(text: str) -> Literal:
    return tagged(text, "en")


def tagged(text: str, language: str) -> Literal:
    return Literal(xml_text(printable(text)), lang=language)
