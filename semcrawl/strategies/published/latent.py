"""Hypertext Content Latent Analysis (Almpanidis and others, 2007).

One matrix has a column for each URL, fetched or not, and a row for each term and for each
fetched page's links. Its truncated SVD puts a lead, which has only in-links, near the words of
the pages that are linked from where it is.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.view import SeenPage

_FIRST_ANALYSIS = 4  # pages
_PAGES_FOR_A_DIMENSION = 2  # at full rank, no lead would have anything in common with any word


class LatentRanker(LinkRanker):
    def __init__(self, dimensions: int) -> None:
        self._dimensions, self._schedule = dimensions, Schedule(_FIRST_ANALYSIS)
        self._rows: dict[Hashable, int] = {}  # terms, and the ids of pages
        self._basis: Any = None
        self._link_points: dict[int, Any] = {}  # by page: what a link from it adds to a column

    def read(self, page: SeenPage) -> bool:
        if self._schedule.is_due(len(self.memory.pages)):
            self._analyse()
            return True
        if self._basis is not None:  # it has no row until the next analysis: fold it in
            point = _unit(self._point(self._column(page))) * self._usual_length
            self._link_points[page.id] = point * _link_weight(page)
        return False

    def priority(self, lead: Lead) -> float:
        if self._basis is None:
            return super().priority(lead)
        points = [self._link_points[p.id] for p, _ in self.memory.inlinks.get(lead.id, ())]
        if not points:
            return 0.0
        point = sum(points[1:], points[0])
        return float(point @ self._query) / (float(point @ point) ** 0.5 + 1e-12)

    def _analyse(self) -> None:
        from scipy.sparse import coo_array
        from sklearn.utils.extmath import randomized_svd

        memory = self.memory
        columns = [self._column(page) for page in memory.pages.values()]
        columns += [self._inlinks(url) for url in memory.inlinks if url not in memory.pages]
        rows: dict[Hashable, int] = {}
        cells = [
            (rows.setdefault(name, len(rows)), number, weight)
            for number, column in enumerate(columns)
            for name, weight in column.items()
        ]
        row, column, weights = zip(*cells, strict=True)
        matrix = coo_array((weights, (row, column)), (len(rows), len(columns)), np.float32).tocsr()
        size = max(1, min(self._dimensions, len(memory.pages) // _PAGES_FOR_A_DIMENSION))
        self._rows, self._basis = rows, randomized_svd(matrix, size, n_iter=3, random_state=0)[0]
        self._query = _unit(self._point(memory.keywords))
        own = self._basis[[rows[page_id] for page_id in memory.pages]]
        self._usual_length = float(np.linalg.norm(own, axis=1).mean())
        self._link_points = {
            page.id: point * _link_weight(page)
            for page, point in zip(memory.pages.values(), own, strict=True)
        }

    def _column(self, page: SeenPage) -> dict[Any, float]:
        """A page also stands in its own row, which ties its words to its links."""
        words = self.memory.vector(page.id)
        return {**words, **self._inlinks(page.id), page.id: 1.0}

    def _inlinks(self, url_id: int) -> dict[Any, float]:
        return {p.id: _link_weight(p) for p, _ in self.memory.inlinks.get(url_id, ())}

    def _point(self, column: Mapping[Any, float]) -> Any:
        known = [name for name in column if name in self._rows]
        weights = np.array([column[name] for name in known], np.float32)
        return weights @ self._basis[[self._rows[name] for name in known]]


def _link_weight(page: SeenPage) -> float:
    """Together, a page's links weigh as much as its words."""
    return float(max(1, len(page.links)) ** -0.5)


def _unit(point: Any) -> Any:
    return point / (np.linalg.norm(point) + 1e-12)
