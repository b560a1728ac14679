"""Which of the things that an ontology names are concepts."""

from dataclasses import dataclass

from semcrawl.ontology.statements import Statements, is_named
from semcrawl.ontology.terms import DC, EQUIVALENT_CLASS, FOAF, ISO_THES, SKOS_XL, SUBCLASS_OF, TYPE
from semcrawl.vocabulary import (
    DCTERMS,
    OBO,
    OBO_IN_OWL,
    OWL,
    PROV,
    RDF,
    RDFS,
    SC,
    SCHEMA,
    SKOS,
    XSD,
)

# Languages for writing ontologies, as opposed to things to write about.
_MACHINERY = (
    *(RDF, RDFS, OWL, XSD, SKOS, SKOS_XL, OBO_IN_OWL, SC, DC, DCTERMS),
    "http://purl.org/dc/dcam/",
    ISO_THES,
    "http://purl.org/vocommons/voaf#",
    "http://rdfs.org/ns/void#",
    "http://www.w3.org/2003/11/swrl",
    "http://swrl.stanford.edu/",
    "http://protege.stanford.edu/plugins/",
    "http://www.w3.org/ns/shacl#",
)
_CONCEPT_KINDS = {
    *(OWL + name for name in ("Class", "DeprecatedClass", "NamedIndividual", "Thing")),
    *(RDFS + "Class", RDFS + "Resource", SKOS + "Concept"),
}
_CREDITS = (
    *(
        namespace + name
        for namespace in (DC, DCTERMS, SCHEMA, "http://schema.org/")
        for name in ("creator", "contributor", "publisher", "license", "rightsHolder", "author")
    ),
    *(FOAF + "maker", PROV + "wasAttributedTo", OBO_IN_OWL + "created_by"),
    *("http://purl.org/pav/" + name for name in ("createdBy", "authoredBy", "contributedBy")),
    *(OBO_IN_OWL + "inSubset", OBO_IN_OWL + "hasSynonymType"),
    *(OBO + name for name in ("IAO_0000114", "IAO_0000117", "IAO_0000231")),
)
# "Data about an ontology part", and below it curation status, obsolescence reason, denotator type.
_CURATION = {OBO + name for name in ("IAO_0000102", "IAO_0000078", "IAO_0000225", "IAO_0000409")}
_AGENT_VOCABULARIES = (FOAF, PROV, SCHEMA, "http://schema.org/", "http://www.w3.org/2006/vcard/")


@dataclass(frozen=True)
class Entities:
    classes: set[str]
    skos_concepts: set[str]
    individuals: set[str]  # those that are neither of the above
    deprecated: set[str]
    metadata: set[str]  # properties, headers, schemes, authors and the like
    class_count: int

    def may_be_concept(self, node: str) -> bool:
        return is_named(node) and not _is_machinery(node) and node not in self.metadata


def find_entities(statements: Statements) -> Entities:
    declared = statements.instances(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")
    classes = declared | {node for pair in statements.pairs(SUBCLASS_OF) for node in pair}
    skos_concepts = statements.instances(SKOS + "Concept")
    metadata = _machinery_instances(statements) - classes - skos_concepts
    for definition in (EQUIVALENT_CLASS, OWL + "disjointUnionOf"):
        classes |= statements.subjects(definition) - metadata
    typed = statements.subjects(TYPE)
    for sign in ("broader", "narrower"):
        skos_concepts |= statements.subjects(SKOS + sign)
    for sign in ("inScheme", "topConceptOf", "prefLabel"):
        skos_concepts |= statements.subjects(SKOS + sign) - typed
    individuals = typed - classes - skos_concepts - metadata
    credited = _credited(statements, individuals)
    metadata |= credited | _CURATION | _classes_of_only(statements, credited)

    def concepts(nodes: set[str]) -> set[str]:
        return {node for node in nodes - metadata if is_named(node) and not _is_machinery(node)}

    return Entities(
        classes=concepts(classes),
        skos_concepts=concepts(skos_concepts),
        individuals=concepts(individuals),
        deprecated=_deprecated(statements),
        metadata=metadata,
        class_count=sum(is_named(node) and not node.startswith(OWL) for node in declared),
    )


def _is_machinery(node: str) -> bool:
    return node.startswith(_MACHINERY)


def _machinery_instances(statements: Statements) -> set[str]:
    return {
        node
        for node, kind in statements.pairs(TYPE)
        if _is_machinery(kind) and kind not in _CONCEPT_KINDS
    } | {scheme for _, scheme in statements.pairs(SKOS + "inScheme", SKOS + "topConceptOf")}


def _credited(statements: Statements, individuals: set[str]) -> set[str]:
    """Authors, licences and curation states. The author of an individual, a book say, stays."""
    credited = {value for node, value in statements.pairs(*_CREDITS) if node not in individuals}
    credited |= statements.instances(*_CURATION)
    credited |= {node for node in individuals if "://orcid.org/" in node}
    affiliations = (SCHEMA + "affiliation", "http://schema.org/affiliation")
    credited |= {value for node, value in statements.pairs(*affiliations) if node in credited}
    return credited & individuals


def _classes_of_only(statements: Statements, credited: set[str]) -> set[str]:
    """Protégé declares foaf:Person as soon as an author is one."""
    kinds = {kind for node in credited for kind in statements.links(node, TYPE)}
    in_the_tree = {node for pair in statements.pairs(SUBCLASS_OF) for node in pair}
    return {
        kind
        for kind in kinds - in_the_tree
        if kind.startswith(_AGENT_VOCABULARIES) and statements.instances(kind) <= credited
    }


def _deprecated(statements: Statements) -> set[str]:
    flagged = {
        node
        for node in statements.subjects(OWL + "deprecated")
        for value in statements.values(node, OWL + "deprecated")
        if value.lower() in ("true", "1", "yes")
    }
    filed_away = {
        node
        for node, parent in statements.pairs(SUBCLASS_OF)
        if parent == OBO_IN_OWL + "ObsoleteClass"
    }
    return flagged | filed_away | statements.instances(OWL + "DeprecatedClass")
