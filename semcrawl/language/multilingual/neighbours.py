"""The nearest rows of a table of unit vectors."""

from collections.abc import Iterator

import numpy as np

from semcrawl.language.embeddings import Vectors

_SCALE = 256
_WITHIN = 0.2 * _SCALE**2  # of the nearest; rows further off are never given
_BATCH = 64


class VectorIndex:
    """A first look along a few axes, in whole numbers, so that no answer depends on its batch."""

    def __init__(self, table: Vectors, axes: Vectors) -> None:
        self._table, self._axes = table, axes
        self._rough = np.ascontiguousarray(np.rint(_SCALE * (table @ axes)).T)

    def nearest(self, vectors: Vectors, most: int) -> Iterator[tuple[list[int], Vectors]]:
        """For each vector: up to so many rows, the nearest first, and their cosines."""
        for first in range(0, len(vectors), _BATCH):
            batch = vectors[first : first + _BATCH]
            rough = np.rint([_SCALE * (vector @ self._axes) for vector in batch]) @ self._rough
            for vector, products in zip(batch, rough, strict=True):
                rows = np.flatnonzero(products >= products.max() - _WITHIN)
                if len(rows) > 3 * most:
                    rows = rows[np.argpartition(products[rows], -3 * most)[-3 * most :]]
                cosines = self._table[rows] @ vector
                order = np.argsort(-cosines, kind="stable")[:most]
                yield rows[order].tolist(), cosines[order]
