"""OWL/XML, Functional and Manchester syntax, through py-horned-owl."""

import re
from typing import Literal
from urllib.parse import urljoin
from xml.sax.saxutils import escape

from pyoxigraph import RdfFormat, parse

from semcrawl.errors import OntologyError
from semcrawl.ontology.nesting import MAX_NESTING, OWL_TEXT, check_brackets
from semcrawl.ontology.rdf_syntax import Parsed, mended
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import DEFAULT_BASE, STANDARD_PREFIXES
from semcrawl.ontology.xml_text import Outline

_Syntax = Literal["owx", "ofn", "omn"]
_NAMES = {"owx": "OWL/XML", "ofn": "OWL Functional Syntax", "omn": "Manchester Syntax"}
_XML_BASE = "http://www.w3.org/XML/1998/namespacebase"
_XML_IRI = re.compile(r"""(\sIRI\s*=\s*["']|<(?:\w+:)?IRI>\s*)(?![A-Za-z][\w+.-]*:)([^"'<]*)""")


def read_functional(source: Source) -> Parsed:
    check_brackets(source, OWL_TEXT, MAX_NESTING)
    missing = _undeclared(source, r"Prefix\s*\(\s*([\w.-]*):")
    source.text = "".join(f"Prefix({name}:=<{iri}>) " for name, iri in missing) + source.text
    return _read(source, "ofn")


def read_manchester(source: Source) -> Parsed:
    check_brackets(source, OWL_TEXT, MAX_NESTING)
    missing = _undeclared(source, r"Prefix:\s*([\w.-]*):")
    source.text = "".join(f"Prefix: {name}: <{iri}> " for name, iri in missing) + source.text
    return _read(source, "omn")


def read_owl_xml(source: Source, outline: Outline) -> Parsed:
    base = outline.attributes.get(_XML_BASE) or outline.attributes.get("ontologyIRI", DEFAULT_BASE)
    base = escape(base)
    text = _XML_IRI.sub(lambda found: found[1] + _resolved(base, found[2]), source.text)
    missing = _undeclared(source, r"""<Prefix\s[^>]*name\s*=\s*["']([\w.-]+)""")
    declarations = "".join(f'<Prefix name="{name}" IRI="{iri}"/>' for name, iri in missing)
    source.text = re.sub(r"<Ontology\s[^>]*(?<!/)>", rf"\g<0>{declarations}", text, count=1)
    return _read(source, "owx")


def _resolved(base: str, reference: str) -> str:
    if reference.startswith("#"):
        return base.partition("#")[0] + reference
    return base + reference if base.endswith(("#", "/")) else urljoin(base, reference)


def _undeclared(source: Source, declaration: str) -> list[tuple[str, str]]:
    declared = set(re.findall(declaration, source.text))
    return [
        (prefix, namespace)
        for prefix, namespace in STANDARD_PREFIXES.items()
        if prefix not in declared and f"{prefix}:" in source.text
    ]


def _read(source: Source, syntax: _Syntax) -> Parsed:
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(source.text, syntax)
        lines = ontology.save_to_string("nt")  # type: ignore[arg-type]
    except ValueError as error:
        raise _explained(source, syntax, str(error)) from None
    quads = parse(lines, RdfFormat.N_TRIPLES, rename_blank_nodes=True, lenient=True)
    return [mended(quad.triple) for quad in quads], dict(ontology.prefix_mapping)


def _explained(source: Source, syntax: _Syntax, dump: str) -> OntologyError:
    """py-horned-owl reports errors as Rust's debug output, so take the facts out of it."""
    said = re.search(r'(?:ValidityError\(|message: )"((?:[^"\\]|\\.)*)"', dump)
    cause = said[1].replace('\\"', '"') if said else "not expected here"
    position = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)+$", dump)
    if not position:
        return source.error(None, f"invalid {_NAMES[syntax]}: {cause}.")
    offset = len(source.text.encode()[: int(position[1])].decode(errors="ignore"))
    if syntax == "owx":  # the position is the end of the tag
        offset = max(source.text.rfind("<", 0, offset), 0)
    near = source.text[offset : offset + 200].partition("\n")[0]
    if not source.text[offset:].strip():
        offset, place, cause = len(source.text.rstrip()), "", "the file ends too early"
    else:
        place = f" at {quoted(near)}"
    return source.error(source.line_at(offset), f"invalid {_NAMES[syntax]}{place}: {cause}.")
