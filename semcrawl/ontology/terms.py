"""IRIs that several readers need, and how to take an IRI apart or mend it."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

from semcrawl.vocabulary import DCTERMS, OBO, OBO_IN_OWL, OWL, RDF, RDFS, RESOURCE, SC, SKOS, XSD

DC = "http://purl.org/dc/elements/1.1/"
FOAF = "http://xmlns.com/foaf/0.1/"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
ISO_THES = "http://purl.org/iso25964/skos-thes#"

TYPE = RDF + "type"
LABEL = RDFS + "label"
SUBCLASS_OF = RDFS + "subClassOf"
EQUIVALENT_CLASS = OWL + "equivalentClass"
IMPORTS = OWL + "imports"

# Not the file's own address, so that a copy elsewhere has the same concepts.
DEFAULT_BASE = RESOURCE + "ontology/"

# A file may use these without declaring them.
STANDARD_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "dc": DC,
    "dcterms": DCTERMS,
    "foaf": FOAF,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "sc": SC,
}

_NOT_IN_AN_IRI = re.compile(r"[\x00-\x20\x7f-\x9f<>\"{}|\\^`\[\]\ufffd]|%(?![0-9A-Fa-f]{2})")


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def mended_iri(text: str) -> NamedNode:
    """Percent-encode what Protégé lets through, such as spaces. May raise ValueError."""
    try:
        return NamedNode(text)
    except ValueError:
        address, mark, fragment = _NOT_IN_AN_IRI.sub(_encoded, text.strip()).partition("#")
        return NamedNode(address + mark + fragment.replace("#", "%23"))


def _encoded(match: re.Match[str]) -> str:
    return quote(match[0], safe="")


def split_iri(iri: str) -> tuple[str, str]:
    """The namespace, and the local name with its percent-escapes decoded."""
    trimmed = iri.rstrip("/#")
    cut = max(trimmed.rfind("#"), trimmed.rfind("/"))
    start = (cut if cut >= 0 else trimmed.rfind(":")) + 1
    return trimmed[:start], unquote(trimmed[start:])
