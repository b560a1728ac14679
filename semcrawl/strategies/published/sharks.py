"""Shark-search's score for a link (Hersovici and others, 1998)."""

from collections.abc import Iterator

from semcrawl.strategies.combination import BestLinkRanker
from semcrawl.strategies.terms import bag, dot
from semcrawl.strategies.view import Outlink, SeenPage

_DECAY = 0.5  # δ
_ANCHOR_SHARE = 0.8  # β
_CONTEXT_CHARACTERS = 80  # on each side


class SharkRanker(BestLinkRanker):
    def __init__(self, inherit: float = 0.1) -> None:
        """`inherit` is γ."""
        super().__init__()
        self._inherit = inherit
        self._inherited: dict[int, float] = {}

    def link_scores(self, page: SeenPage) -> Iterator[tuple[Outlink, float]]:
        """The links' potentials, from 0 to 1."""
        if page.id in self.memory.relevant:
            inherited = _DECAY * self.memory.relevance[page.id]
        else:
            names = (page.id, *page.aliases)
            inherited = _DECAY * max(self._inherited.get(name, 0.0) for name in names)
        for link in page.links:
            target, own = link.target, self._neighbourhood(page, link)
            self._inherited[target] = max(inherited, self._inherited.get(target, 0.0))
            yield link, self._inherit * inherited + (1 - self._inherit) * own

    def _neighbourhood(self, page: SeenPage, link: Outlink) -> float:
        anchor = self._cosine(link.text)
        context = 1.0 if anchor > 0 else self._cosine(page.around(link, _CONTEXT_CHARACTERS))
        return _ANCHOR_SHARE * anchor + (1 - _ANCHOR_SHARE) * context

    def _cosine(self, text: str) -> float:
        words, keywords = bag(text), self.memory.keywords
        if keywords.keys().isdisjoint(words):
            return 0.0
        return dot(self.memory.corpus.vector(words), keywords)
