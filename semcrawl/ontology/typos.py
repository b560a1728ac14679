"""Find misspelt terms such as rdfs:subClasOf, which are valid RDF and so would pass unnoticed."""

import difflib
import re
from functools import cache
from inspect import get_annotations

from pyoxigraph import NamedNode, Triple

from semcrawl import vocabulary
from semcrawl.ontology.source import Source
from semcrawl.ontology.steering import STEERING
from semcrawl.ontology.terms import TYPE, split_iri

_MAX_WARNINGS = 10
# Names so particular that one in another namespace was surely meant to be ours.
_DISTINCTIVE = (vocabulary.SEED_URL, vocabulary.WORDNET_SENSE, vocabulary.CONTEXT_ONLY)
# Most files use no other terms of the standards, and so needn't wait for rdflib's full lists.
_STANDARDS = {
    vocabulary.RDF: "first rest",
    vocabulary.RDFS: "label comment seeAlso subClassOf subPropertyOf domain range",
    vocabulary.OWL: """Ontology imports versionIRI versionInfo deprecated Class NamedIndividual
        ObjectProperty DatatypeProperty AnnotationProperty TransitiveProperty equivalentClass
        disjointWith inverseOf intersectionOf unionOf Restriction onProperty someValuesFrom
        Axiom annotatedSource annotatedProperty annotatedTarget""",
    vocabulary.SKOS: "Concept ConceptScheme prefLabel altLabel broader narrower definition",
}
_USUAL = {namespace + name for namespace, names in _STANDARDS.items() for name in names.split()}


def warn_of_misspelt_terms(source: Source, by_predicate: dict[str, list[Triple]]) -> None:
    kinds = {triple.object for triple in by_predicate.get(TYPE, ())}
    used = {kind.value for kind in kinds if isinstance(kind, NamedNode)}.union(by_predicate)
    iris = sorted(used - {TYPE} - _USUAL)
    mistakes = [(iri, meant) for iri in iris if (meant := _meant(iri))]
    for iri, meant in mistakes[:_MAX_WARNINGS]:
        found = re.search(rf"[:#/]{re.escape(split_iri(iri)[1])}\b", source.text)
        source.warn(
            source.line_at(found.start()) if found else None,
            f"<{iri}> isn't a known term, and is ignored. Did you mean <{meant}>?",
        )


def _meant(iri: str) -> str | None:
    namespace, name = split_iri(iri)
    if namespace.partition(":")[2].startswith(vocabulary.VOCABULARY.partition(":")[2]):
        namespace, known = vocabulary.SC, [split_iri(term)[1] for term in STEERING]
    elif vocabulary.SC + name in _DISTINCTIVE:
        return vocabulary.SC + name
    else:
        known = _standard_terms()[namespace] if namespace in _STANDARDS else []
    by_lower_case = {term.lower(): term for term in known}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.8)
    if not close or iri in [namespace + term for term in known]:
        return None
    return namespace + by_lower_case[close[0]]


@cache
def _standard_terms() -> dict[str, list[str]]:
    from rdflib.namespace import OWL, RDF, RDFS, SKOS

    return {str(terms): list(get_annotations(terms)) for terms in (OWL, RDF, RDFS, SKOS)}
