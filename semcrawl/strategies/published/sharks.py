"""Shark-search's score for a link (Hersovici and others, 1998)."""

from collections.abc import Callable

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.terms import bag, dot
from semcrawl.strategies.view import Outlink, SeenPage

_DECAY = 0.5  # δ
_ANCHOR_SHARE = 0.8  # β
_CONTEXT_CHARACTERS = 80  # on each side


class SharkRanker(LinkRanker):
    """Ranks by `potentials`. Another ranker may hold one, give it its memory and call `read`."""

    def __init__(
        self, inherit: float = 0.1, similarity: Callable[[str], float] | None = None
    ) -> None:
        """`inherit` is γ. `similarity` rates a text from 0 to 1, in place of the cosine."""
        self._inherit, self._similarity = inherit, similarity or self._cosine
        self._inherited: dict[int, float] = {}
        self.potentials: dict[int, float] = {}  # by target: that of its best link, from 0 to 1

    def read(self, page: SeenPage) -> bool:
        if page.id in self.memory.relevant:
            inherited = _DECAY * self.memory.relevance[page.id]
        else:
            names = (page.id, *page.aliases)
            inherited = _DECAY * max(self._inherited.get(name, 0.0) for name in names)
        for link in page.links:
            target, own = link.target, self._neighbourhood(page, link)
            potential = self._inherit * inherited + (1 - self._inherit) * own
            self._inherited[target] = max(inherited, self._inherited.get(target, 0.0))
            self.potentials[target] = max(potential, self.potentials.get(target, 0.0))
        return False

    def priority(self, lead: Lead) -> float:
        return self.potentials.get(lead.id, 0.0)

    def _neighbourhood(self, page: SeenPage, link: Outlink) -> float:
        anchor = self._similarity(link.text)
        context = 1.0 if anchor > 0 else self._similarity(page.around(link, _CONTEXT_CHARACTERS))
        return _ANCHOR_SHARE * anchor + (1 - _ANCHOR_SHARE) * context

    def _cosine(self, text: str) -> float:
        words, keywords = bag(text), self.memory.keywords
        if keywords.keys().isdisjoint(words):
            return 0.0
        return dot(self.memory.corpus.vector(words), keywords)
