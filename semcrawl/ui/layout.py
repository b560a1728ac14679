"""Places the nodes of a small graph so that their labels can be read."""

from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np

WIDTH, HEIGHT = 1160, 620

_ROUNDS = 400
_GRAVITY = 0.15  # keeps unconnected nodes near, which would else squeeze the rest into a corner


def place(
    graph: Any, sizes: Mapping[Any, tuple[float, float]], middle: Hashable | None = None
) -> dict[Hashable, tuple[float, float]]:
    """The centre of a box of each size, in the picture and as far as possible overlapping none.

    The node `middle` is held at the centre of the picture.
    """
    nodes = list(graph)
    if len(nodes) < 2:
        return dict.fromkeys(nodes, (WIDTH / 2, HEIGHT / 2))
    pulled, centre = graph.copy(), object()
    pulled.add_edges_from(((centre, node) for node in nodes), weight=_GRAVITY)
    found = nx.spring_layout(pulled, k=2.5 / len(nodes) ** 0.5, iterations=150, seed=1)
    points = np.array([found[node] for node in nodes])
    is_free = np.array([[node != middle] for node in nodes])
    points -= (points.min(0) + points.max(0)) / 2 if middle is None else found[middle].copy()
    points /= np.maximum(2 * np.abs(points).max(0), 1e-9)
    halves = np.array([sizes[node] for node in nodes]) / 2
    whole = np.array([WIDTH, HEIGHT])
    points = whole / 2 + points * whole * min(0.9, 0.25 + len(nodes) / 25)
    for _ in range(_ROUNDS):
        points = np.clip(points, halves, whole - halves)
        if not (push := _apart(points, halves)).any():
            break
        points += push * is_free
    points = np.clip(points, halves, whole - halves).round(1)
    return {node: (x, y) for node, (x, y) in zip(nodes, points.tolist(), strict=True)}


def _apart(points: Any, halves: Any) -> Any:
    """Each overlapping pair moves apart along the axis on which that takes least."""
    offsets = points[:, None] - points[None]
    overlaps = halves[:, None] + halves[None] - np.abs(offsets)
    collides = (overlaps > 0).all(2) & ~np.eye(len(points), dtype=bool)
    is_shortest = overlaps == overlaps.min(2, keepdims=True)
    order = np.sign(np.subtract.outer(*[np.arange(len(points))] * 2))[..., None]
    directions = np.where(offsets == 0, order, np.sign(offsets))
    return (directions * (overlaps / 2 + 0.5) * is_shortest * collides[..., None]).sum(1)
