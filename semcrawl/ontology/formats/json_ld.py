"""JSON-LD, through pyoxigraph."""

import json
import re
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from semcrawl.ontology.formats.nesting import MAX_NESTING, OWL_TEXT, check_brackets
from semcrawl.ontology.formats.rdf_syntax import Parsed, all_mended
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import DEFAULT_BASE, STANDARD_PREFIXES, mended_iri

# How a value that a keyword can't take begins.
_WRONG_VALUES = {"@id": r'[^"\s]', "@language": r'[^"n\s]', "@type": r'[^"[\s]', "@value": r"[\[{]"}


def read_json_ld(source: Source) -> Parsed:
    _check_json(source)
    # A strict parser silently drops every statement about an IRI that has a space in it.
    parser = parse(
        source.text, RdfFormat.JSON_LD, base_iri=DEFAULT_BASE, rename_blank_nodes=True, lenient=True
    )
    try:
        stated = [quad.triple for quad in parser if ":" in quad.predicate.value]
    except SyntaxError as error:
        cause = f"invalid JSON-LD: {error.msg[:300].rstrip('.')}."
        raise source.error(error.lineno or _line_of(source, error.msg), cause) from None
    return [Triple(*map(_expanded, each)) for each in all_mended(source, stated)], parser.prefixes


def _check_json(source: Source) -> None:
    check_brackets(source, OWL_TEXT, MAX_NESTING)
    try:
        json.loads(
            source.text,
            parse_int=str,
            object_hook=lambda node: _refuse_remote_context(source, node),
        )
    except json.JSONDecodeError as error:
        cause = f"invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}."
        raise source.error(error.lineno, cause) from None


def _refuse_remote_context(source: Source, node: dict[str, Any]) -> None:
    for key in ("@context", "@import"):
        value = node.get(key)
        for context in value if isinstance(value, list) else [value]:
            if isinstance(context, str):
                raise source.error(
                    source.line_at(max(source.text.find(f'"{key}"'), 0)),
                    f"the JSON-LD context {quoted(context)} is in another document, and those "
                    "are never fetched. Paste the context in, or save the ontology as Turtle.",
                )


def _line_of(source: Source, cause: str) -> int | None:
    """The parser names the keyword or term at fault, but not its place."""
    keywords = re.findall(r"@\w+", cause)
    wrong = [rf'"{key}"\s*:\s*{_WRONG_VALUES[key]}' for key in keywords if key in _WRONG_VALUES]
    named = [re.escape(f'"{term}"') for term in re.findall(r"'([^']+)'", cause) + keywords]
    for pattern in wrong + named:
        places = [found.start() for found in re.finditer(pattern, source.text)]
        if len(places) == 1 or (places and pattern in wrong):
            return source.line_at(places[0])
    return None


def _expanded(term: Any) -> Any:
    """With no context for it, owl:Class is read as a whole IRI."""
    if isinstance(term, NamedNode):
        prefix, _, name = term.value.partition(":")
        if prefix in STANDARD_PREFIXES:
            return mended_iri(STANDARD_PREFIXES[prefix] + name)
    elif isinstance(term, Literal) and term.datatype.value.startswith("xsd:"):
        return Literal(term.value, datatype=_expanded(term.datatype))
    return term
