"""What the parts of a strategy share: the pages read, how they were judged, and their links."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from semcrawl.strategies.terms import Bag, Corpus, bag, centroid, terms, unit
from semcrawl.strategies.view import CrawlContext, Outlink, SeenPage

CLEARLY_RELEVANT = 0.8
CLEARLY_IRRELEVANT = 0.15


class Inlink(NamedTuple):
    page: SeenPage
    link: Outlink


class Memory:
    def __init__(self, crawl: CrawlContext) -> None:
        self.crawl, self.graph = crawl, crawl.graph
        self.briefing = crawl  # the name under which plug-in strategies first knew it
        self.pages: dict[int, SeenPage] = {}  # in the order of fetching
        self.bags: dict[int, Bag] = {}
        self.corpus = Corpus()
        self.inlinks: dict[int, list[Inlink]] = defaultdict(list)  # by target, in order
        self.relevance: dict[int, float] = {}  # by the strategy's own judge
        self.relevant: set[int] = set()
        # To train on: the user's examples or, with none, what the topic scores clearly.
        self.positives: list[SeenPage] = []
        self.negatives: list[SeenPage] = []
        self._keywords: dict[str, float] | None = None

    def add(self, page: SeenPage) -> None:
        is_new = page.id not in self.pages  # else `refresh` has fetched it again
        self.pages[page.id], self.bags[page.id] = page, bag(page.text)
        if not is_new:
            return
        for alias in page.aliases:
            self.inlinks[page.id] += self.inlinks.pop(alias, ())
        for link in page.links:
            self.inlinks[link.target].append(Inlink(page, link))
        if page.is_judged:
            self.corpus.add(self.bags[page.id])
            self._keep_for_training(page)

    def vector(self, page_id: int) -> dict[str, float]:
        """A page's TF-IDF vector, of unit length."""
        return self.corpus.vector(self.bags[page_id])

    def parents(self, url_id: int) -> list[int]:
        return [inlink.page.id for inlink in self.inlinks.get(url_id, ())]

    def edges_to(self, url_ids: Iterable[int]) -> list[tuple[int, int]]:
        return [(parent, url_id) for url_id in url_ids for parent in self.parents(url_id)]

    @cached_property
    def query(self) -> Bag:
        return bag(self.crawl.query)

    @property
    def keywords(self) -> dict[str, float]:
        """The topic as a unit vector: the concepts' labels, the query and the examples."""
        if self._keywords is None:
            pages = self.positives if self.crawl.examples else ()
            examples = centroid(self.vector(page.id) for page in pages)
            self._keywords = centroid([self._labels, unit(self.query), examples])
        return self._keywords

    @cached_property
    def _labels(self) -> dict[str, float]:
        concepts = self.crawl.concepts() if self.crawl.has_ontology else ()
        counts: dict[str, float] = defaultdict(float)
        for concept in concepts:
            words = dict.fromkeys(terms(concept.label))
            for term in words:  # a word that is a whole label says far more than one of many
                counts[term] += 1 / len(words) ** 2
        return unit({term: count**0.5 for term, count in counts.items()})

    def _keep_for_training(self, page: SeenPage) -> None:
        if page.example_of is not None:
            self.positives.append(page)
            self._keywords = None
        elif page.score >= CLEARLY_RELEVANT and not self.crawl.examples:
            self.positives.append(page)
        elif page.score <= CLEARLY_IRRELEVANT:
            self.negatives.append(page)


class Schedule:
    """Says when to train or compute again: each time a count has grown by a share."""

    def __init__(self, first: int = 10, growth: float = 0.25) -> None:
        self._next, self._growth = first, growth

    def is_due(self, count: int) -> bool:
        if count < self._next:
            return False
        self._next = max(count + 1, round(count * (1 + self._growth)))
        return True
