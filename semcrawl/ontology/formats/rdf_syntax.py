"""RDF/XML and Turtle, through pyoxigraph."""

import contextlib
import io
import re
from collections.abc import Iterable
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from semcrawl.errors import OntologyError
from semcrawl.ontology.formats.nesting import (
    MAX_RDF_NESTING,
    TURTLE_TEXT,
    check_brackets,
)
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import DEFAULT_BASE, STANDARD_PREFIXES, is_iri, mended_iri, split_iri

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
        triples = [_mended(triple) for triple in triples]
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
    data = source.text.encode()
    stream = _LineByLine(data)
    with contextlib.suppress(SyntaxError):
        for _ in parse(stream, syntax, base_iri=DEFAULT_BASE, lenient=lenient):
            pass
    end = max(stream.tell() - 1, 0)
    if stray := re.match(r"Unexpected text event: '\s*([^\s']+)", cause):  # seen at the next tag
        end = max(data.rfind(stray[1].encode(), 0, data.rfind(b"<", 0, end)), 0) or end
        cause = f"stray text {quoted(stray[1])} between tags"
    return data.count(b"\n", 0, end) + 1, cause


def all_mended(source: Source, triples: Iterable[Triple]) -> list[Triple]:
    """The triples of a lenient parser, as a strict one accepts them."""
    done = []
    for triple in triples:
        try:
            done.append(_mended(triple))
        except ValueError:
            iris = [term.value for term in triple if isinstance(term, NamedNode)]
            iri = next((iri for iri in iris if not is_iri(iri)), str(triple.object))
            offsets = (source.text.find(part) for part in (iri, split_iri(iri)[1], iri[:12]))
            line = next((source.line_at(offset) for offset in offsets if offset >= 0), None)
            raise source.error(line, f"{quoted(iri)} isn't an IRI.") from None
    return done


def _mended(triple: Triple) -> Triple:
    return Triple(*map(_mended_term, triple))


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
