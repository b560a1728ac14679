"""Writes what the SPARQL Protocol says beside a query, its dataset and base, into the query."""

import re
from collections.abc import Sequence

from pyoxigraph import NamedNode

from semcrawl.errors import QueryError
from semcrawl.graph.query.sparql import COMMENT, OPAQUE

_OPAQUE = re.compile(f"{COMMENT} | {OPAQUE}", re.VERBOSE | re.DOTALL)
_START, _END = r"(?<![\w?$:.-])", r"(?![\w:.-])"
_FROM = re.compile(rf"{_START}FROM{_END}\s*(?:NAMED{_END}\s*)?(?:<_*>|[\w.-]*:[\w.:%-]*)", re.I)
_LANDMARK = re.compile(
    rf"[(){{}}]|{_START}(?:CONSTRUCT|WHERE|GROUP|HAVING|ORDER|LIMIT|OFFSET|VALUES){_END}", re.I
)


def with_base(text: str, base: str) -> str:
    """Only where it is needed, as it moves the columns that an error names on the first line."""
    is_needed = any(re.fullmatch(r"<[^:]*>", found[0]) for found in _OPAQUE.finditer(text))
    return f"BASE <{base}> {text}" if is_needed else text


def with_dataset(text: str, default: Sequence[str], named: Sequence[str]) -> str:
    """The protocol's graphs replace the query's own (SPARQL 1.1 Protocol, section 2.1.4)."""
    if not default and not named:
        return text
    clauses = [f"FROM {_iri(graph)}" for graph in default]
    clauses += [f"FROM NAMED {_iri(graph)}" for graph in named]
    masked = _OPAQUE.sub(_blanked, text)
    place = _place_of_dataset(masked)
    head = text[:place]
    for own in _FROM.finditer(masked, 0, place):
        head = head[: own.start()] + re.sub(".", " ", own[0]) + head[own.end() :]
    ends_comment = "\n" if place == len(text) else " "
    return f"{head}{ends_comment}{' '.join(clauses)} {text[place:]}"


def _iri(graph: str) -> NamedNode:
    try:
        return NamedNode(graph)
    except ValueError:
        raise QueryError(f'The graph name "{graph[:200]}" is not an absolute IRI.') from None


def _blanked(found: re.Match[str]) -> str:
    """Text of the same length, in which no keyword or bracket can be seen."""
    if found[0].startswith("<"):
        return f"<{'_' * (len(found[0]) - 2)}>"
    return (" " if found[0].startswith("#") else "_") * len(found[0])


def _place_of_dataset(masked: str) -> int:
    depth, template_at = 0, -1
    for mark in _LANDMARK.finditer(masked):
        if mark[0].upper() == "CONSTRUCT":
            template_at = len(masked) - len(masked[mark.end() :].lstrip())
        elif mark[0] in ")}":
            depth -= 1
        elif mark[0] == "(" or (mark[0] == "{" and (depth or mark.start() == template_at)):
            depth += 1
        elif not depth:
            return mark.start()
    return len(masked)
