"""OWL/XML, Functional and Manchester syntax, through py-horned-owl."""

import html
import re
from typing import Literal
from urllib.parse import urljoin

from pyoxigraph import RdfFormat, parse

from semcrawl.errors import OntologyError
from semcrawl.ontology.formats.nesting import (
    MAX_NESTING,
    OWL_TEXT,
    check_brackets,
    check_manchester,
)
from semcrawl.ontology.formats.rdf_syntax import Parsed, all_mended
from semcrawl.ontology.formats.xml_text import Outline
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import DEFAULT_BASE, STANDARD_PREFIXES

_Syntax = Literal["owx", "ofn", "omn"]
_NAMES = {"owx": "OWL/XML", "ofn": "OWL Functional Syntax", "omn": "Manchester Syntax"}
_XML_BASE = "http://www.w3.org/XML/1998/namespacebase"
# py-horned-owl writes the anonymous individual _:a as _:_:a.
_DOUBLED_BLANK = re.compile(r"(^|> (?=\S+ \.$))_:_:", re.MULTILINE)
_STRING_OR_SPACED_IRI = re.compile(
    r'("(?:[^"\\]++|\\.)*+")(@[A-Za-z]+_[\w-]+)?|<(https?://[^<>"\n]*+)>|#[^\n]*+', re.DOTALL
)
_XML_PREFIX = r"""[<:]Prefix\s[^>]*name\s*=\s*["']([\w.-]+)"""
_XML_LANGUAGE = re.compile(r"""xml:lang\s*=\s*["']([^"'<]*)["']""")
_XML_IRI = re.compile(r"""(\sIRI\s*=\s*["']|<(?:\w+:)?IRI>\s*)(?![A-Za-z][\w+.-]*:)([^"'<]*)""")


def read_functional(source: Source) -> Parsed:
    check_brackets(source, OWL_TEXT, MAX_NESTING)
    missing = _undeclared(source, r"Prefix\s*\(\s*([\w.-]*):")
    source.text = "".join(f"Prefix({name}:=<{iri}>) " for name, iri in missing) + source.text
    source.text = _STRING_OR_SPACED_IRI.sub(_mended_token, source.text)
    return _read(source, "ofn")


def read_manchester(source: Source) -> Parsed:
    check_manchester(source)
    missing = _undeclared(source, r"Prefix:\s*([\w.-]*):")
    source.text = "".join(f"Prefix: {name}: <{iri}> " for name, iri in missing) + source.text
    source.text = _STRING_OR_SPACED_IRI.sub(_mended_token, source.text)
    return _read(source, "omn")


def read_owl_xml(source: Source, outline: Outline) -> Parsed:
    base = outline.attributes.get(_XML_BASE) or outline.attributes.get("ontologyIRI", DEFAULT_BASE)
    base = html.escape(base, quote=False)
    text = _XML_IRI.sub(lambda found: found[1] + _resolved(base, found[2]), source.text)
    text = _XML_LANGUAGE.sub(_valid_language, text)
    missing = _undeclared(source, _XML_PREFIX)
    declarations = "".join(f'<Prefix name="{name}" IRI="{iri}"/>' for name, iri in missing)
    source.text = re.sub(r"<Ontology\s[^>]*(?<!/)>", rf"\g<0>{declarations}", text, count=1)
    _check_xml_prefixes(source)
    return _read(source, "owx")


def _mended_token(token: re.Match[str]) -> str:
    """Protégé saves IRIs with spaces and tags like en_GB, which py-horned-owl refuses."""
    if token[2]:
        return token[1] + token[2].replace("_", "-")
    return token[0].replace(" ", "%20") if token[3] else token[0]


def _check_xml_prefixes(source: Source) -> None:
    """py-horned-owl would take x:y for a whole IRI."""
    declared = {"", *re.findall(_XML_PREFIX, source.text)}
    for use in re.finditer(r"""[aA]bbreviatedIRI(?:\s*=\s*["']|>)([\w.-]*):[^"'<]*""", source.text):
        if use[1] not in declared:
            cause = f"invalid OWL/XML near {quoted(use[0])}: undefined prefix."
            raise source.error(source.line_at(use.start()), cause)


def _valid_language(attribute: re.Match[str]) -> str:
    tag = attribute[1].strip().replace("_", "-")
    return f'xml:lang="{tag}"' if re.fullmatch(r"[A-Za-z]+(?:-[A-Za-z\d]+)*", tag) else ""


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
    lines = _DOUBLED_BLANK.sub(r"\1_:anonymous", lines)
    quads = parse(lines, RdfFormat.N_TRIPLES, rename_blank_nodes=True, lenient=True)
    try:
        triples = all_mended(source, (quad.triple for quad in quads))
    except SyntaxError as error:
        statement = quoted(lines.split("\n")[(error.lineno or 1) - 1])
        raise source.error(None, f"an axiom gives {statement}, which isn't valid RDF.") from None
    return triples, dict(ontology.prefix_mapping)


def _explained(source: Source, syntax: _Syntax, dump: str) -> OntologyError:
    """py-horned-owl reports errors as Rust's debug output, so take the facts out of it."""
    said = re.search(r'(?:ValidityError\(|message: )"((?:[^"\\]|\\.)*)"', dump)
    cause = (
        said[1].replace('\\"', '"')
        if said
        else "a misspelt word, or a missing bracket, quote or comma"
    )
    position = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)+$", dump)
    if not position:
        return source.error(None, f"invalid {_NAMES[syntax]}: {cause}.")
    offset = len(source.text.encode()[: int(position[1])].decode(errors="ignore"))
    if syntax == "owx":  # the position is the end of the tag
        offset = max(source.text.rfind("<", 0, offset), 0)
    start = max(source.text.rfind("\n", 0, offset) + 1, offset - 40)
    near = source.text[start : offset + 200].partition("\n")[0]
    if not source.text[offset:].strip():
        offset, place, cause = len(source.text.rstrip()), "", "the file ends too early"
    else:
        place = f" near {quoted(near)}"
    return source.error(source.line_at(offset), f"invalid {_NAMES[syntax]}{place}: {cause}.")
