"""JSON-LD to N-Triples that are the same on every run."""

import json
import re
from collections import defaultdict
from hashlib import blake2b
from itertools import count, islice
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

Statement = tuple[str, str, str]  # terms as N-Triples writes them

MAX_STRUCTURED_DATA_LENGTH = 2_000_000
_MAX_IN_ONE_SOURCE = 50_000
_MAX_ROUNDS = 40
_OLD_SCHEMA = re.compile(r"^<https?://(?:www\.)?schema\.org(?:/+|(?=[A-Za-z]+>))")
# What an RDFa processor derives from ARIA roles, and notes of its own.
_NOISE = ("<http://www.w3.org/1999/xhtml/vocab#", "<http://www.w3.org/ns/rdfa#")
_sources = count()


def read_json_ld(data: Any, base: str) -> list[Statement]:
    """The statements of all graphs in `data`, or none if it is invalid."""
    source, statements, length = next(_sources), [], 0
    try:
        quads = parse(json.dumps(data), RdfFormat.JSON_LD, base_iri=base or None)
        for quad in islice(quads, _MAX_IN_ONE_SOURCE):
            subject, predicate, value = (_written(term, source) for term in quad.triple)
            if not predicate.startswith(_NOISE):
                statements.append((subject, predicate, value))
                length += len(subject) + len(predicate) + len(value)
            if length > MAX_STRUCTURED_DATA_LENGTH:
                break
    except (SyntaxError, ValueError):
        return []
    return statements


def _written(term: object, source: int) -> str:
    if isinstance(term, BlankNode):
        return f"_:{source}.{term.value}"  # two scripts may use one label for different things
    if isinstance(term, NamedNode):
        return _OLD_SCHEMA.sub("<https://schema.org/", str(term))
    if isinstance(term, Literal) and "schema.org" in term.datatype.value:
        return str(term).removesuffix(str(term.datatype)) + _written(term.datatype, source)
    return str(term)


def to_ntriples(statements: list[Statement], url: str) -> str:
    labels = _labels(set(statements), url)
    lines = {f"{labels.get(s, s)} {p} {labels.get(o, o)} .\n" for s, p, o in statements}
    text = "".join(sorted(lines))
    return text[: text.rfind("\n", 0, MAX_STRUCTURED_DATA_LENGTH) + 1]


def _labels(statements: set[Statement], url: str) -> dict[str, str]:
    """Names each blank node by a hash of the page's URL and all that is said around the node.

    Parsers label at random, and canonical labelling can take exponential time. Here nodes that
    nothing tells apart become one.
    """
    edges = defaultdict(list)
    for subject, predicate, value in statements:
        if subject.startswith("_:"):
            edges[subject].append((">" + predicate, value))
        if value.startswith("_:"):
            edges[value].append(("<" + predicate, subject))
    labels, distinct = dict.fromkeys(edges, url), 0
    for _ in range(_MAX_ROUNDS):
        labels = {
            node: _hash(labels[node], sorted(edge + labels.get(end, end) for edge, end in around))
            for node, around in edges.items()
        }
        distinct, before = len(set(labels.values())), distinct
        if distinct in (before, len(labels)):
            break
    return labels


def _hash(label: str, surroundings: list[str]) -> str:
    return "_:c" + blake2b("\n".join([label, *surroundings]).encode(), digest_size=12).hexdigest()
