"""Navigational Rank (Feng and others, 2010): how well a page leads to relevant pages."""

from typing import Any

import numpy as np

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.view import SeenPage

_OWN_SHARE = 0.2  # d: the part of a page's rank that doesn't come from its neighbours
_ROUNDS = 30


class NavigationalRanker(LinkRanker):
    def __init__(self, warm_up: int) -> None:
        """The first `warm_up` pages are fetched breadth-first."""
        self._schedule = Schedule(warm_up, 0.1)
        self._shares: dict[int, float] | None = None  # by page: its second rank over its links

    def read(self, page: SeenPage) -> bool:
        if self._schedule.is_due(len(self.memory.pages)):
            self._rank_pages()
            return True
        if self._shares is not None:  # until the next round, as if none of its links led anywhere
            first = _OWN_SHARE * self.memory.relevance[page.id]
            second = _OWN_SHARE * first + (1 - _OWN_SHARE) * self._from_parents(page.id)
            self._shares[page.id] = second / max(1, len(page.links))
        return False

    def priority(self, lead: Lead) -> float:
        if self._shares is None:
            return -lead.depth - lead.id / 1e10
        return self._from_parents(lead.id)

    def _from_parents(self, url_id: int) -> float:
        shares, inlinks = self._shares or {}, self.memory.inlinks.get(url_id, ())
        return sum(shares.get(inlink.page.id, 0.0) for inlink in inlinks) / max(1, len(inlinks))

    def _rank_pages(self) -> None:
        from scipy.sparse import coo_array

        pages = self.memory.pages
        row = {page_id: number for number, page_id in enumerate(pages)}
        pairs = [(row[parent], row[child]) for parent, child in self.memory.edges_to(pages)]
        ends = np.array(pairs, int).reshape(-1, 2).T
        links = coo_array((np.ones(len(pairs)), tuple(ends)), (len(row), len(row))).tocsr()
        children, parents = np.maximum(1, links.sum(axis=1)), np.maximum(1, links.sum(axis=0))
        all_links = np.array([max(1, len(page.links)) for page in pages.values()])
        relevance = np.array([self.memory.relevance[page_id] for page_id in pages])

        first = _propagate(relevance, links, parents, children)
        second = _propagate(first, links.T, all_links, parents)
        self._shares = dict(zip(pages, (second / all_links).tolist(), strict=True))


def _propagate(own: Any, links: Any, givers: Any, takers: Any) -> Any:
    """Each page splits its rank `givers` ways, and takes the mean of `takers` such parts."""
    ranks = own
    for _ in range(_ROUNDS):
        ranks = _OWN_SHARE * own + (1 - _OWN_SHARE) * (links @ (ranks / givers)) / takers
    return ranks
