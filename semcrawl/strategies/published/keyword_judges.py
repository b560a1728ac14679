"""Judges that compare a page with keywords which they draw from the training pages."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from statistics import fmean

from semcrawl.strategies.combination import PageJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.terms import Vector, centroid, dot, unit
from semcrawl.strategies.view import SeenPage

Pages = Sequence[SeenPage]

_MIN_OF_A_CLASS = 3
_MAX_OF_A_CLASS = 100
_MAX_KEYWORDS = 200
# How far from the negatives' mean cosine to the positives' a page becomes relevant. Less than
# halfway, since the keywords were drawn from those very positives.
_BOUNDARY = 0.3


class KeywordJudge(PageJudge):
    """The keywords are the topic's and the positives'. Until it has pages, the topic judges."""

    def __init__(self) -> None:
        self._schedule = Schedule(2 * _MIN_OF_A_CLASS, 0.5)
        self._drawn: Vector = {}
        self._boundary = 0.0

    @property
    def keywords(self) -> Vector:
        return self._drawn or self.memory.keywords

    def draw(self, positives: Pages, negatives: Pages) -> Vector:
        total = centroid(
            [self.memory.keywords, centroid(self.memory.vector(page.id) for page in positives)]
        )
        return _heaviest(total, _MAX_KEYWORDS)

    def judge(self, page: SeenPage) -> float:
        self._draw_if_due()
        if not self._boundary:
            return page.score
        square = self._cosine(page) ** 2
        return square / (square + self._boundary**2)

    def _draw_if_due(self) -> None:
        memory = self.memory
        sets = memory.positives[:_MAX_OF_A_CLASS], memory.negatives[:_MAX_OF_A_CLASS]
        fewest = 1 if memory.crawl.examples else _MIN_OF_A_CLASS
        has_enough = len(sets[0]) >= fewest and len(sets[1]) >= _MIN_OF_A_CLASS
        if has_enough and self._schedule.is_due(len(memory.pages)):
            self._drawn = self.draw(*sets)
            high, low = (fmean(map(self._cosine, pages)) for pages in sets)
            self._boundary = low + _BOUNDARY * (high - low) if high > low else 0.0

    def _cosine(self, page: SeenPage) -> float:
        return dot(self.memory.vector(page.id), self.keywords)


class AdaptiveKeywordJudge(KeywordJudge):
    """Its keywords also follow the pages that it has lately accepted."""

    def draw(self, positives: Pages, negatives: Pages) -> Vector:
        accepted = [page for page in self.memory.pages.values() if page.id in self.memory.relevant]
        pages = {page.id: page for page in (*positives, *accepted[-_MAX_OF_A_CLASS:])}
        return super().draw(list(pages.values()), negatives)


class ChiSquareJudge(KeywordJudge):
    """Its keywords are the terms whose presence best marks the positives."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count = count

    def draw(self, positives: Pages, negatives: Pages) -> Vector:
        wanted, unwanted = (
            Counter(term for page in pages for term in self.memory.bags[page.id])
            for pages in (positives, negatives)
        )
        total, scores = len(positives) + len(negatives), {}
        for term, count in wanted.items():
            having = count + unwanted[term]
            if (excess := count * len(negatives) - unwanted[term] * len(positives)) > 0:
                scores[term] = excess**2 / (having * (total - having))  # χ² but for a constant
        return _heaviest(scores, self._count)


def _heaviest(weights: Vector, count: int) -> Vector:
    return unit(dict(nlargest(count, weights.items(), key=lambda item: (item[1], item[0]))))
