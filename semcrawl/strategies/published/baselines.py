"""The crawlers that the papers compare themselves with."""

from collections.abc import Iterable, Sequence

from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.combination import LinkRanker, combine
from semcrawl.strategies.evidence import Lead
from semcrawl.strategies.judges import CosineJudge


def breadth_first() -> Strategy:
    """Level by level from the seeds, in the order found."""
    return Strategy(_BreadthFirst())


class _BreadthFirst(LinkScorer):
    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return [-lead.depth - lead.id / 1e10 for lead in leads]


def best_first(n: int = 1) -> Strategy:
    """The links of the page most like the keywords, `n` at a time."""
    return combine(CosineJudge(), _BestFirst(n))


class _BestFirst(LinkRanker):
    def __init__(self, size: int) -> None:
        self._size, self.takes_batches = size, size > 1

    def batch(self, best: Lead) -> Iterable[int]:
        return self.memory.graph.best_queued(self._size)
