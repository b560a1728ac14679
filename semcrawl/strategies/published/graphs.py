"""PageRank and HITS over the links that a crawl has seen, as pairs of URL ids."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Edge = tuple[int, int]

DAMPING = 0.85
_HITS_ROUNDS = 30


class Hits(NamedTuple):
    hubs: dict[int, float]
    authorities: dict[int, float]


def pagerank(
    edges: Iterable[Edge], personal: Mapping[int, float] | None = None
) -> dict[int, float]:
    """Ranks that sum to 1. The surfer jumps to pages by their weight in `personal`, if any has."""
    import networkx

    graph = _graph(edges)
    jumps = {node: weight for node, weight in (personal or {}).items() if weight and node in graph}
    # networkx multiplies the tolerance by the number of nodes, and would stop a large graph early.
    tolerance = 1e-4 / max(1, len(graph))
    return dict(networkx.pagerank(graph, DAMPING, jumps or None, max_iter=200, tol=tolerance))


def hits(edges: Iterable[Edge]) -> Hits:
    """Hub and authority scores, each summing to 1."""
    import networkx
    import numpy as np

    graph = _graph(edges)
    if not graph:
        return Hits({}, {})
    # networkx.hits asks ARPACK, whose answer is random when two communities tie. A resumed crawl
    # must rank as before, so this is Kleinberg's own iteration.
    links = networkx.to_scipy_sparse_array(graph, weight=None, dtype=float)
    hubs = np.ones(len(graph))
    for _ in range(_HITS_ROUNDS):
        authorities = links.T @ hubs
        authorities /= authorities.sum()
        hubs = links @ authorities
        hubs /= hubs.sum()
    return Hits(*(dict(zip(graph, part.tolist(), strict=True)) for part in (hubs, authorities)))


def _graph(edges: Iterable[Edge]) -> Any:
    import networkx

    return networkx.DiGraph((source, target) for source, target in edges if source != target)
