"""The crawlers that the papers compare themselves with."""

from collections.abc import Iterable, Sequence

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.choices import Count, Share
from semcrawl.strategies.combination import BestLinkRanker, LinkRanker, PageJudge, Tunnel, combine
from semcrawl.strategies.judges import CosineJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.published.graphs import DAMPING
from semcrawl.strategies.published.graphs import pagerank as ranks_of
from semcrawl.strategies.published.sharks import SharkRanker
from semcrawl.strategies.published.spiders import Spiders
from semcrawl.strategies.view import Outlink, SeenPage

_GREATEST_PRIORITY = 9000
_WIDENING = 1.5  # Fish-search's α


def breadth_first() -> Strategy:
    """Level by level from the seeds, in the order found."""
    return Strategy(_BreadthFirst())


class _BreadthFirst(LinkScorer):
    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return [-lead.depth - lead.id / 1e10 for lead in leads]


def depth_first() -> Strategy:
    """The first new link of the latest page, going back only at a dead end."""
    return Strategy(_DepthFirst())


class _DepthFirst(LinkScorer):
    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return [min(lead.depth, _GREATEST_PRIORITY) - lead.id / 1e10 for lead in leads]


def best_first(n: Count = 1, priority: bool = False) -> Strategy:
    """The links of the page most like the keywords, `n` at a time."""
    return combine(_FocusWords() if priority else CosineJudge(), _BestFirst(n))


class _FocusWords(PageJudge):
    """The priority-based crawler's score: how much of the page is focus words."""

    def judge(self, page: SeenPage) -> float:
        words, keywords = self.memory.bags[page.id], self.memory.keywords
        found = sum(count * keywords.get(term, 0.0) for term, count in words.items())
        return found / max(1, words.total())


class _BestFirst(LinkRanker):
    def __init__(self, size: int) -> None:
        self._size, self.takes_batches = min(size, 2**31), size > 1

    def batch(self, best: Lead) -> Iterable[int]:
        return self.memory.graph.best_queued(self._size)


def backlink() -> Strategy:
    """The URL that the most fetched pages link to."""
    return Strategy(_Backlinks())


class _Backlinks(LinkScorer):
    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        return [min(lead.evidence.parents, _GREATEST_PRIORITY) for lead in leads]


def pagerank(personalised: bool = False) -> Strategy:
    """The URL with the greatest PageRank in the graph crawled so far."""
    return combine(CosineJudge() if personalised else PageJudge(), _PageRanks(personalised))


class _PageRanks(LinkRanker):
    """Between two computations, a new page hands its rank on to its links, one step only."""

    def __init__(self, is_personalised: bool) -> None:
        self._is_personalised = is_personalised
        self._schedule = Schedule(1)
        self._ranks: dict[int, float] = {}
        self._jumping = 1.0  # the share of the surfer's moves, with those from unfetched URLs

    def read(self, page: SeenPage) -> bool:
        if self._schedule.is_due(len(self.memory.pages)):
            self._compute()
            return True
        rank = sum(self._ranks.pop(name, 0.0) for name in (page.id, *page.aliases))
        if self._is_personalised and (relevance := self.memory.relevance[page.id]):
            rank += self._jumping * relevance / sum(self.memory.relevance.values())
        self._ranks[page.id] = rank
        base = 0.0 if self._is_personalised else self._jumping / len(self._ranks)
        for link in page.links:
            share = DAMPING * rank / len(page.links)
            self._ranks[link.target] = self._ranks.get(link.target, base) + share
        return False

    def priority(self, lead: Lead) -> float:
        return self._ranks.get(lead.id, 0.0)

    def _compute(self) -> None:
        memory = self.memory
        edges = memory.edges_to(memory.inlinks)
        self._ranks = ranks_of(edges, memory.relevance if self._is_personalised else None)
        linking = (self._ranks.get(page.id, 0.0) for page in memory.pages.values() if page.links)
        self._jumping = 1 - DAMPING * sum(linking)


def fish(width: Count = 10, depth: int = 3) -> Strategy:
    """De Bra's Fish-search: a page's first links, by a yes-or-no verdict on it."""
    return combine(CosineJudge(), _Fish(width), Tunnel(depth))


class _Fish(BestLinkRanker):
    def __init__(self, width: int) -> None:
        super().__init__()
        self._width = width

    def link_scores(self, page: SeenPage) -> Iterable[tuple[Outlink, float]]:
        is_relevant = page.id in self.memory.relevant
        potential, width = (1, int(_WIDENING * self._width)) if is_relevant else (0.5, self._width)
        children = [link for link in page.links if link.target not in self.memory.pages]
        children.sort(key=lambda link: link.start < 0)  # else a menu would fill the whole width
        return [(link, potential) for link in children[:width]]


def shark(inherit: Share = 0.1, depth: int = 3) -> Strategy:
    """Shark-search: anchor text, its context, and relevance inherited with decay."""
    return combine(CosineJudge(), SharkRanker(inherit), Tunnel(depth))


def infospiders() -> Strategy:
    """Menczer's agents, whose neural nets learn links; they breed and die."""
    return combine(CosineJudge(), Spiders())
