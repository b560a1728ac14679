"""Cuts N-Triples into requests. A blank node's label means nothing outside its own request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Quad, Triple

BATCH_BYTES = 1_000_000  # nginx, which stands before many a store, refuses more than 1 MiB


class TripleBlock(NamedTuple):
    triples: bytes
    has_blanks: bool = False  # if so it can't be cut, and sending it twice would double it


def blocks_of(quads: Iterable[Quad]) -> Iterator[TripleBlock]:
    """Triples that blank nodes join, such as an OWL restriction or a list, make one block."""
    leaders: dict[str, str] = {}

    def leader(node: str) -> str:
        while (above := leaders.setdefault(node, node)) != node:
            leaders[node] = leaders[above]
            node = leaders[node]
        return node

    held = []
    for quad in quads:
        triple = quad.triple
        line, nodes = f"{triple} .\n".encode(), list(_blank_nodes(triple))
        if not nodes:
            yield TripleBlock(line)
            continue
        held.append((nodes[0], line))
        for node in nodes[1:]:
            leaders[leader(node)] = leader(nodes[0])
    groups = defaultdict(list)
    for node, line in held:
        groups[leader(node)].append(line)
    for lines in groups.values():
        yield TripleBlock(b"".join(lines), has_blanks=True)


def batches(blocks: Iterable[TripleBlock]) -> Iterator[TripleBlock]:
    """None exceeds BATCH_BYTES, unless one triple or one block with blank nodes does."""
    parts: list[bytes] = []
    size, has_blanks = 0, False
    for block in blocks:
        is_cut = len(block.triples) > BATCH_BYTES and not block.has_blanks
        for part in block.triples.splitlines(keepends=True) if is_cut else [block.triples]:
            if size and size + len(part) > BATCH_BYTES:
                yield TripleBlock(b"".join(parts), has_blanks)
                parts, size, has_blanks = [], 0, False
            parts.append(part)
            size += len(part)
            has_blanks |= block.has_blanks
    if size:
        yield TripleBlock(b"".join(parts), has_blanks)


def _blank_nodes(term: Any) -> Iterator[str]:
    if isinstance(term, BlankNode):
        yield term.value
    elif isinstance(term, Triple):
        yield from _blank_nodes(term.subject)
        yield from _blank_nodes(term.object)
