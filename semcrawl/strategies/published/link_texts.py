"""Rankers that compare the words in and around a link with the topic's keywords."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from statistics import fmean

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import NEVER
from semcrawl.strategies.combination import BestLinkRanker, PageJudge
from semcrawl.strategies.published.places import places_of
from semcrawl.strategies.terms import Bag, bag, dot, terms, unit, url_terms
from semcrawl.strategies.view import Outlink, SeenPage

_TABLE_PAGES = 10  # stand in for a search engine's first results
_ELEMENT_WEIGHTS = {"anchor": 0.5, "block": 0.2, "headings": 0.2, "title": 0.1}


class TableJudge(PageJudge):
    """The cosine of a page, in which a title's words count twice, and a table of keywords."""

    threshold = 0.15

    def __init__(self, size: int) -> None:
        self._size = size
        self.table: dict[str, float] = {}  # a unit vector
        self.edition = 0  # the number of pages that the table was made from

    def judge(self, page: SeenPage) -> float:
        memory = self.memory
        sources = memory.positives if memory.crawl.examples else memory.positives[:_TABLE_PAGES]
        if len(sources) != self.edition and page.example_of is None:  # examples come in one run
            self._compile([memory.bags[source.id] for source in sources])
            self._judge_again()
        return self._relevance(page)

    @property
    def keywords(self) -> dict[str, float]:
        """The topic's own, until a page is found to make the table from."""
        return self.table or self.memory.keywords

    def similarity(self, words: Bag) -> float:
        return dot(unit(words), self.keywords)

    def _compile(self, bags: list[Bag]) -> None:
        counts: Bag = Counter()
        pages: Bag = Counter()
        for words in (self.memory.query, *bags):
            counts.update(words)
            pages.update(words.keys())
        weights = Counter({term: count * pages[term] for term, count in counts.items()})
        self.table = unit(dict(weights.most_common(self._size)))
        self.edition = len(bags)

    def _judge_again(self) -> None:
        memory = self.memory
        for page in map(memory.pages.__getitem__, memory.relevance):
            if page.is_judged and page.example_of is None:
                memory.relevance[page.id] = self._relevance(page)
        memory.relevant = {p for p, score in memory.relevance.items() if score >= self.threshold}

    def _relevance(self, page: SeenPage) -> float:
        return self.similarity(self.memory.bags[page.id] + bag(page.title))


class TableRanker(BestLinkRanker):
    """Scores all links again when the judge has a new table."""

    def __init__(self, judge: TableJudge) -> None:
        super().__init__()
        self.judge, self._edition = judge, 0

    def read(self, page: SeenPage) -> bool:
        if self._edition == self.judge.edition:
            return super().read(page)
        self._edition, self.best = self.judge.edition, {}
        for earlier in self.memory.pages.values():
            super().read(earlier)
        return True


class WeightTableRanker(TableRanker):
    """Pal's link score: URL + anchor + number of relevant parents + the parents' relevance."""

    def link_scores(self, page: SeenPage) -> Iterator[tuple[Outlink, float]]:
        similarity = self.judge.similarity
        for link in page.links:
            yield link, similarity(Counter(url_terms(link.url))) + similarity(bag(link.text))

    def priority(self, lead: Lead) -> float:
        memory = self.memory
        parents = sum((p in memory.relevant) + memory.relevance[p] for p in memory.parents(lead.id))
        score = super().priority(lead) + parents
        return score / (1 + score)  # the same order, on the scale of the crawl's own penalties


class DivisionRanker(TableRanker):
    """Hati's link score: the share of the keywords in its division + parents' mean relevance."""

    def __init__(self, judge: TableJudge, least: float) -> None:
        super().__init__(judge)
        self._least = least

    def link_scores(self, page: SeenPage) -> Iterator[tuple[Outlink, float]]:
        share = cache(self._share)
        return ((link, share(place.division)) for link, place in places_of(page, self.memory.graph))

    def priority(self, lead: Lead) -> float:
        if not (parents := self.memory.parents(lead.id)):
            return 0.0
        relevance = fmean(self.memory.relevance[parent] for parent in parents)
        score = super().priority(lead) + relevance
        # The paper starts from relevant seeds, so nothing is discarded before the topic is reached.
        return NEVER if score < self._least and self.judge.table else score

    def _share(self, text: str) -> float:
        if table := self.judge.table:
            return len(table.keys() & terms(text)) / len(table)
        # No division holds a telling share of an ontology's thousands of words.
        return self.judge.similarity(bag(text))


class AdaptiveRanker(DivisionRanker):
    """In place of the division: the anchor, the target's description, and the cohesive text."""

    def link_scores(self, page: SeenPage) -> Iterator[tuple[Outlink, float]]:
        similarity = cache(lambda text: self.judge.similarity(bag(text)))
        for link, place in places_of(page, self.memory.graph):
            # The paper asks a search engine to describe the target.
            description = self.judge.similarity(Counter(url_terms(link.url) + terms(link.title)))
            yield link, similarity(link.text) + description + similarity(place.block)


class StructureRanker(BestLinkRanker):
    """The cosines of the keywords and the elements that a link stands in or under."""

    def link_scores(self, page: SeenPage) -> Iterator[tuple[Outlink, float]]:
        corpus, keywords = self.memory.corpus, self.memory.keywords
        similarity = cache(lambda text: dot(corpus.vector(bag(text)), keywords))
        for link, place in places_of(page, self.memory.graph):
            texts = f"{link.text} {link.title}", place.block, place.headings, page.title
            parts = zip(_ELEMENT_WEIGHTS.values(), texts, strict=True)
            yield link, sum(weight * similarity(text) for weight, text in parts)
