"""One file's bytes to triples, in whichever format its content shows."""

import re
from dataclasses import dataclass

from pyoxigraph import NamedNode, RdfFormat, Triple

from semcrawl.ontology.formats.json_ld import read_json_ld
from semcrawl.ontology.formats.obo import read_obo
from semcrawl.ontology.formats.owl_syntax import read_functional, read_manchester, read_owl_xml
from semcrawl.ontology.formats.rdf_syntax import Parsed, read_rdf, read_turtle
from semcrawl.ontology.formats.xml_text import OWL_XML_ROOT, make_plain
from semcrawl.ontology.source import Source, decode, quoted
from semcrawl.ontology.statements import by_predicate
from semcrawl.ontology.terms import DEFAULT_BASE, IMPORTS, TYPE, is_iri
from semcrawl.ontology.typos import warn_of_misspelt_terms
from semcrawl.vocabulary import OWL

_LEADING_COMMENTS = re.compile(r"(?:\s++|[#!][^\n]*+)*+")
_HTML = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+)?html\b", re.I | re.S)
_XML = re.compile(r"<[?!]|<[A-Za-z_][\w.-]*(?::[\w.-]+)?\s+[\w:.-]+\s*=|<rdf:RDF|<Ontology\b")
_JSON = re.compile(r"\{|\[\s*(?:\{|\]\s*\Z)")
_FUNCTIONAL = re.compile(r"(?:Prefix|Ontology)\s*\(")
_MANCHESTER = re.compile(r"(?:Prefix|Ontology|Class|Individual):(?:\s|<)")
_OBO = re.compile(r"format-version\s*:|\[(?:Term|Typedef|Instance)\]")
_TURTLE_DIRECTIVE = re.compile(r"@|(?i:prefix\s+[\w.-]*:|base\s*<)")
_TURTLE = re.compile(r"<|\[|[\w.-]*:\S")
_SPARQL_PREFIX = re.compile(r"(?:[A-Za-zÀ-ÖØ-öø-˿](?:[\w.-]*[\w-])?)?")


@dataclass(frozen=True)
class OntologyDocument:
    triples: list[Triple]
    prefixes: dict[str, str]
    warnings: list[str]
    iri: str  # empty when the ontology is anonymous or has no header
    version_iris: list[str]
    imports: list[str]


def read_document(data: bytes, name: str) -> OntologyDocument:
    source = decode(data, name)
    triples, prefixes = _read(source)
    found = by_predicate(triples)
    warn_of_misspelt_terms(source, found)
    return OntologyDocument(
        triples=triples,
        prefixes={
            prefix: namespace
            for prefix, namespace in sorted(prefixes.items())
            if _SPARQL_PREFIX.fullmatch(prefix) and prefix != "xml" and is_iri(namespace)
        },
        warnings=source.warnings,
        iri=_ontology_iri(found[TYPE], found[IMPORTS]),
        version_iris=_objects(found[OWL + "versionIRI"]),
        imports=_objects(found[IMPORTS]),
    )


def _objects(triples: list[Triple]) -> list[str]:
    return sorted({getattr(triple.object, "value", "").strip() for triple in triples} - {""})


def _ontology_iri(types: list[Triple], imports: list[Triple]) -> str:
    """Some writers declare what they import as ontologies too."""
    ontology = NamedNode(OWL + "Ontology")
    headers = [triple.subject for triple in types if triple.object == ontology]
    importing = {triple.subject for triple in imports}
    header = min(headers, key=lambda node: node not in importing, default=None)
    return header.value if isinstance(header, NamedNode) and header.value != DEFAULT_BASE else ""


def _read(source: Source) -> Parsed:
    comments = _LEADING_COMMENTS.match(source.text)
    start = comments.end() if comments else 0
    if _HTML.match(source.text, start):
        raise source.error(
            None, 'this is a web page, not an ontology. Download the file itself, often "Raw".'
        )
    if source.text.startswith("version https://git-lfs", start):
        raise source.error(None, 'this is a Git LFS pointer. Run "git lfs pull" to get the file.')
    for opening, reader in (
        (_XML, _read_xml),
        (_JSON, read_json_ld),
        (_FUNCTIONAL, read_functional),
        (_MANCHESTER, read_manchester),
        (_OBO, read_obo),
        (_TURTLE_DIRECTIVE, read_turtle),
    ):
        if opening.match(source.text, start):
            return reader(source)
    for sign, reader in _LATER_SIGNS:
        if sign.search(source.text):
            return reader(source)
    if _TURTLE.match(source.text, start):
        return read_turtle(source)
    opening_line = source.text[start : start + 200].partition("\n")[0]
    raise source.error(
        source.line_at(start),
        f"{quoted(opening_line)} doesn't start an ontology in RDF/XML, OWL/XML, Turtle, "
        "Functional Syntax, Manchester Syntax, OBO or JSON-LD.",
    )


def _read_xml(source: Source) -> Parsed:
    outline = make_plain(source)
    # RDF/XML may have owl:Ontology as its root too, but then with rdf:about.
    if outline.root == OWL_XML_ROOT and not any(
        key.endswith("#about") for key in outline.attributes
    ):
        return read_owl_xml(source, outline)
    return read_rdf(source, RdfFormat.RDF_XML)[0], outline.prefixes


# For a file whose very first word is mistyped.
_LATER_SIGNS = (
    (re.compile(r"^\[Term\]", re.M), read_obo),
    (re.compile(r"^Ontology\(", re.M), read_functional),
    (re.compile(r"^(?:Ontology|Class): ", re.M), read_manchester),
    (re.compile(r"^@prefix ", re.M), read_turtle),
    (re.compile(r"^</(?:rdf:RDF|Ontology)>", re.M), _read_xml),
)
