"""RDF/XML, Turtle and JSON-LD, through pyoxigraph."""

import contextlib
import io
import json
import re
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from semcrawl.errors import OntologyError
from semcrawl.ontology.nesting import (
    MAX_NESTING,
    MAX_RDF_NESTING,
    OWL_TEXT,
    TURTLE_TEXT,
    check_brackets,
)
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import DEFAULT_BASE, STANDARD_PREFIXES, mended_iri

Parsed = tuple[list[Triple], dict[str, str]]  # with the file's prefixes

_POSITION = re.compile(r"^Parser error (?:at|between) line \d+[^:]*: ")


def read_turtle(source: Source) -> Parsed:
    check_brackets(source, TURTLE_TEXT, MAX_RDF_NESTING)
    # A file's own declarations come later, and so win.
    standard = "".join(
        f"@prefix {prefix}: <{namespace}> . "
        for prefix, namespace in STANDARD_PREFIXES.items()
        if f"{prefix}:" in source.text
    )
    source.text = standard + source.text
    return read_rdf(source, RdfFormat.TURTLE)


def read_json_ld(source: Source) -> Parsed:
    check_brackets(source, OWL_TEXT, MAX_NESTING)
    try:
        json.loads(source.text, object_hook=lambda node: _refuse_remote_context(source, node))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise source.error(
            error.lineno, f"invalid JSON at column {error.colno}: {cause}."
        ) from None
    except ValueError:
        raise source.error(None, "invalid JSON: a number is too long.") from None
    return read_rdf(source, RdfFormat.JSON_LD)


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


def read_rdf(source: Source, syntax: RdfFormat) -> Parsed:
    try:
        return _parse(source.text, syntax, lenient=False)
    except SyntaxError as error:
        line, cause = _locate(source, syntax, error, lenient=False)
    if not re.search("IRI|language tag", cause, re.IGNORECASE):
        raise _invalid(source, syntax, line, cause)
    # Protégé saves IRIs with spaces and tags like en_GB, which a strict parser refuses.
    try:
        triples, prefixes = _parse(source.text, syntax, lenient=True)
        triples = [mended(triple) for triple in triples]
    except SyntaxError as error:
        raise _invalid(source, syntax, *_locate(source, syntax, error, lenient=True)) from None
    except ValueError:
        raise _invalid(source, syntax, line, cause) from None
    source.warn(line, f"{cause}. This and any like it were mended; correct them in the file.")
    return triples, prefixes


def _invalid(source: Source, syntax: RdfFormat, line: int | None, cause: str) -> OntologyError:
    return source.error(line, f"invalid {syntax.name}: {cause}.")


def _parse(text: str, syntax: RdfFormat, *, lenient: bool) -> Parsed:
    parser = parse(text, syntax, base_iri=DEFAULT_BASE, rename_blank_nodes=True, lenient=lenient)
    return [quad.triple for quad in parser], parser.prefixes


class _LineByLine(io.BytesIO):
    """Shows how far a parser had got when it failed."""

    def read(self, size: int | None = -1, /) -> bytes:
        return self.readline(size)


def _locate(
    source: Source, syntax: RdfFormat, error: SyntaxError, *, lenient: bool
) -> tuple[int | None, str]:
    cause = _POSITION.sub("", error.msg)[:300].rstrip(".")
    if error.lineno:
        return error.lineno, cause
    if syntax == RdfFormat.JSON_LD:  # read whole before it is interpreted
        return _line_of_culprit(source, cause), cause
    data = source.text.encode()
    stream = _LineByLine(data)
    with contextlib.suppress(SyntaxError):
        for _ in parse(stream, syntax, base_iri=DEFAULT_BASE, lenient=lenient):
            pass
    return data.count(b"\n", 0, max(stream.tell() - 1, 0)) + 1, cause


def _line_of_culprit(source: Source, cause: str) -> int | None:
    for culprit in re.findall(r"'([^']+)'", cause):
        if (offset := source.text.find(f'"{culprit}"')) >= 0:
            return source.line_at(offset)
    return None


def mended(triple: Triple) -> Triple:
    """The triple as a strict parser accepts it. Raises ValueError when there is no such thing."""
    return Triple(*(_mended_term(term) for term in triple))


def _mended_term(term: Any) -> Any:
    if isinstance(term, NamedNode):
        if re.search('[\n<"]', term.value):
            raise ValueError("an IRI that was never closed")
        return mended_iri(term.value)
    if isinstance(term, Literal) and term.language is not None:
        with contextlib.suppress(ValueError):
            return Literal(term.value, language=term.language.strip().replace("_", "-"))
        return Literal(term.value)
    if isinstance(term, Literal):
        return Literal(term.value, datatype=_mended_term(term.datatype))
    return term
