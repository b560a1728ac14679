"""A strategy made of three parts: a page judge, a link ranker and a tunnelling rule."""

import math
from collections.abc import Iterable, Sequence

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import NEVER, LinkScorer, Strategy
from semcrawl.strategies.memory import Memory
from semcrawl.strategies.view import CrawlContext, Outlink, SeenPage


class PageJudge:
    """Steers the crawl. A page's stored score and verdict are the topic's, whatever this says."""

    memory: Memory
    threshold = 0.5
    takes_classifier = False

    def judge(self, page: SeenPage) -> float:
        """From 0 to 1. Asked once for each page, which is in the memory by then."""
        return page.score


class LinkRanker:
    memory: Memory
    takes_batches = False

    def read(self, page: SeenPage) -> bool:
        """The page has been judged. True if all leads must be ranked again, not only its links."""
        return False

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        """Override this or `priority`. A lead may have no inlinks, as one from a sitemap."""
        return [self.priority(lead) for lead in leads]

    def priority(self, lead: Lead) -> float:
        """Here, the relevance of its best parent."""
        parents = self.memory.parents(lead.id)
        return max((self.memory.relevance[parent] for parent in parents), default=0.0)

    def batch(self, best: Lead) -> Iterable[int]:
        return ()


class BestLinkRanker(LinkRanker):
    """A lead is worth the score of its best link."""

    def __init__(self) -> None:
        self.best: dict[int, float] = {}

    def link_scores(self, page: SeenPage) -> Iterable[tuple[Outlink, float]]:
        raise NotImplementedError

    def read(self, page: SeenPage) -> bool:
        for link, score in self.link_scores(page):
            self.best[link.target] = max(score, self.best.get(link.target, 0.0))
        return False

    def priority(self, lead: Lead) -> float:
        return self.best.get(lead.id, 0.0)


class TunnelRule:
    """Each path carries a credit, and a page's links are followed while it is above 0."""

    full = math.inf  # a seed's

    def onward(self, credit: float, relevance: float, is_relevant: bool) -> float:
        """The credit of a page's links, given the page's own. Here, every link is followed."""
        return credit


class Tunnel(TunnelRule):
    """Follows the links of at most `length` irrelevant pages in a row."""

    def __init__(self, length: int) -> None:
        self.full = length + 1

    def onward(self, credit: float, relevance: float, is_relevant: bool) -> float:
        return self.full if is_relevant else credit - 1


def combine(judge: PageJudge, ranker: LinkRanker, tunnel: TunnelRule | None = None) -> Strategy:
    return Strategy(Combination(judge, ranker, tunnel or TunnelRule()))


class Combination(LinkScorer):
    """It saves no state: on a resume it reads the stored pages again, and so learns the same."""

    reads_pages = True

    def __init__(self, judge: PageJudge, ranker: LinkRanker, tunnel: TunnelRule) -> None:
        self.judge, self.ranker, self.tunnel = judge, ranker, tunnel
        self.takes_batches, self.takes_classifier = ranker.takes_batches, judge.takes_classifier
        self._credits: dict[int, float] = {}

    def begin(self, crawl: CrawlContext) -> None:
        self.memory = self.judge.memory = self.ranker.memory = Memory(crawl)

    def read(self, page: SeenPage) -> bool:
        memory = self.memory
        memory.add(page)
        relevance = self.judge.judge(page) if page.is_judged else 0.0
        if page.example_of is not None:
            relevance = 1.0
        memory.relevance[page.id] = relevance
        if is_relevant := relevance >= self.judge.threshold:
            memory.relevant.add(page.id)
        self._pass_credit(page, relevance, is_relevant)
        return self.ranker.read(page)

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        ranks = zip(leads, self.ranker.priorities(leads) if leads else (), strict=True)
        return [float(rank) if self._credits.get(lead.id, 1) > 0 else NEVER for lead, rank in ranks]

    def batch(self, best: Lead) -> Iterable[int]:
        return [lead for lead in self.ranker.batch(best) if self._credits.get(lead, 1) > 0]

    def _pass_credit(self, page: SeenPage, relevance: float, is_relevant: bool) -> None:
        held = [self._credits[name] for name in (page.id, *page.aliases) if name in self._credits]
        credit = self.tunnel.full
        # The papers start from relevant seeds, so nothing is cut off before the topic is reached.
        if page.via is not None and self.memory.relevant:
            credit = self.tunnel.onward(max(held, default=credit), relevance, is_relevant)
        for link in page.links:
            self._credits[link.target] = max(credit, self._credits.get(link.target, credit))
