"""Writes suggestions as an OWL file that imports the user's ontology."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rdflib import OWL, RDF, RDFS, XSD, BNode, Literal, URIRef

from semcrawl.curate.owl_document import OwlDocument, tagged
from semcrawl.graph.iris import page_iri
from semcrawl.ontology.additions import term_iri
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import CONFIDENCE, EVIDENCE, SC

if TYPE_CHECKING:
    from semcrawl.curate.suggest.suggestions import Suggestion


def write_proposal(
    folder: CrawlFolder,
    items: Sequence["Suggestion"],
    stream: BinaryIO,
    uncovered: Iterable[tuple[str, str]] = (),
    *,
    beside: Path | None = None,
) -> None:
    """`beside` is the folder that the file goes in, where that is known."""
    proposal = OwlDocument(folder, "suggestions", beside)
    proposal.add_accepted_parents(item.concept for item in items)
    for iri, _ in uncovered:
        proposal.add(proposal.header, SC + "uncovered", URIRef(iri))
    for rank, item in enumerate(items, 1):
        proposal.add_term(item.as_term())
        node = _axiom(proposal, item) if item.kind == "synonym" else URIRef(term_iri(item.text))
        proposal.add(node, SC + "rank", Literal(rank))
        proposal.add(node, CONFIDENCE, Literal(f"{item.score:.3f}", datatype=XSD.decimal))
        for citation in item.evidence:
            proposal.add(
                node, EVIDENCE, tagged(f"{citation.sentence} ({citation.url})", item.language)
            )
            proposal.add(node, RDFS.seeAlso, URIRef(page_iri(citation.url)))
    proposal.write(stream)


def _axiom(proposal: OwlDocument, item: "Suggestion") -> BNode:
    """The evidence is about the synonym, not the concept."""
    axiom = BNode(f"s{item.id}")
    proposal.add(axiom, RDF.type, OWL.Axiom)
    proposal.add(axiom, OWL.annotatedSource, URIRef(item.concept))
    proposal.add(
        axiom, OWL.annotatedProperty, URIRef(proposal.axioms.name_property(item.as_term()))
    )
    proposal.add(axiom, OWL.annotatedTarget, tagged(item.text, item.language))
    return axiom
