"""Rankers that weigh a lead's words against the pages that vouch for it by their links."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker, PageJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.published.graphs import DAMPING, hits, pagerank
from semcrawl.strategies.published.sharks import SharkRanker
from semcrawl.strategies.terms import Phrase, centroid, dot, terms
from semcrawl.strategies.view import SeenPage

_MIN_SIMILARITY = 0.1  # Jamali's, so that links alone count for something
_MAX_NAME_LENGTH = 4  # words
_GIVEN_WEIGHT = 0.7  # of a name in the ontology, before any page has used it
_IMAGINED_PAGES = 2
_SUPPORT, _CONFIDENCE = 3, 0.75  # a new name: in this many relevant pages, this share of its pages
_CONTENT_SHARE = 0.6


class HawkJudge(PageJudge):
    """The share of a page's words that are keywords, each counted by its weight."""

    threshold = 0.01

    def judge(self, page: SeenPage) -> float:
        words, keywords = self.memory.bags[page.id], self.memory.keywords
        return dot(words, keywords) / max(keywords.values(), default=1) / max(1, words.total())


class HawkRanker(SharkRanker):
    """Links that Shark-search accepts go first, by PageRank. The rest wait, by Shark's score."""

    def __init__(self, least: float) -> None:
        super().__init__()
        self._least, self._schedule = least, Schedule(2)
        self._shares: dict[int, float] = {}  # by page: its PageRank over its links
        self._least_rank = 1.0

    def read(self, page: SeenPage) -> bool:
        super().read(page)
        pages = self.memory.pages
        if not self._schedule.is_due(len(pages)):  # until then, one step from its parents' ranks
            self._shares[page.id] = self._rank(page.id) / max(1, len(page.links))
            return False
        ranks = pagerank(self.memory.edges_to(self.memory.inlinks))
        self._least_rank = min(ranks.values(), default=1.0)
        self._shares = {p.id: ranks.get(p.id, 0.0) / max(1, len(p.links)) for p in pages.values()}
        return True

    def priority(self, lead: Lead) -> float:
        potential = super().priority(lead)
        if potential < self._least or not potential:
            return potential
        return 2 - self._least_rank / self._rank(lead.id)

    def _rank(self, url_id: int) -> float:
        inlinks = self.memory.inlinks.get(url_id, ())
        return self._least_rank + DAMPING * sum(self._shares.get(p.id, 0.0) for p, _ in inlinks)


class SeedSetJudge(PageJudge):
    """The cosine of a page and the domain: the topic's keywords and the seed set's words."""

    threshold = 0.1

    def __init__(self, seeds: set[int]) -> None:
        self._seeds, self._schedule = seeds, Schedule(1)
        self._domain: dict[str, float] = {}

    def judge(self, page: SeenPage) -> float:
        memory = self.memory
        if self._schedule.is_due(len(self._seeds)):
            # A seed that is off the topic, such as a home page, must not define the domain.
            good = [seed for seed in sorted(self._seeds) if memory.pages[seed].score >= 0.5]
            self._domain = centroid(memory.vector(seed) for seed in good)
        vector = memory.vector(page.id)
        return (dot(vector, self._domain) + dot(vector, memory.keywords)) / 2


class SeedSetRanker(LinkRanker):
    """Fetched pages are candidates. The best joins the seed set, and all its links are fetched."""

    takes_batches = True

    def __init__(self, seeds: set[int]) -> None:
        self._seeds, self._schedule = seeds, Schedule(1, 0.1)
        self._ties: Counter[int] = Counter()  # by page: its links to and from the seed set

    def read(self, page: SeenPage) -> bool:
        parents = self.memory.parents(page.id)
        linked = [*parents, *(link.target for link in page.links)]
        self._ties[page.id] = sum(other in self._seeds for other in linked)
        if page.via is None:
            self._admit(page.id)
        elif parents and self._seeds.isdisjoint(parents):  # fetched as its best parent's link
            self._admit(max(parents, key=self._rank))
        else:
            return False
        return self._schedule.is_due(len(self._seeds))

    def priority(self, lead: Lead) -> float:
        parents = self.memory.parents(lead.id)
        if not self._seeds.isdisjoint(parents):
            return 1.0
        rank = max(map(self._rank, parents), default=0.0)
        return rank / (1 + rank)

    def batch(self, best: Lead) -> Iterable[int]:
        parents = self.memory.parents(best.id)
        if not parents or not self._seeds.isdisjoint(parents):
            return ()
        return [link.target for link in self.memory.pages[max(parents, key=self._rank)].links]

    def _admit(self, page_id: int) -> None:
        self._seeds.add(page_id)
        self._ties.update(self.memory.parents(page_id))
        self._ties.update(link.target for link in self.memory.pages[page_id].links)

    def _rank(self, page_id: int) -> float:
        return self._ties[page_id] * (_MIN_SIMILARITY + self.memory.relevance[page_id])


class OntologyLinkRanker(LinkRanker):
    """The weight of the concept that a link names, and its authority among relevant pages."""

    def __init__(self, evolves: bool) -> None:
        self._evolves, self._schedule = evolves, Schedule(3)
        self._uses: Counter[Phrase] = Counter()  # pages with a link or a title that has the phrase
        self._relevant_uses: Counter[Phrase] = Counter()
        self._phrases: dict[int, set[Phrase]] = {}  # by target, of its anchors
        self._hubs: dict[int, float] = {}
        self._usual_hub = self._best_authority = 1.0

    @cached_property
    def _names(self) -> set[Phrase]:
        labels = (concept.label for concept in self.memory.crawl.concepts())
        return {tuple(terms(label)) for label in labels} | {(term,) for term in self.memory.query}

    def read(self, page: SeenPage) -> bool:
        used = {tuple(terms(page.title))}
        for link in page.links:
            words = terms(link.text)
            phrases = {tuple(words), *(run for run in _runs(words) if run in self._names)} - {()}
            self._phrases.setdefault(link.target, set()).update(phrases)
            if link.start >= 0:
                used |= phrases
        if self._evolves and page.is_judged:
            self._uses.update(used)
            self._relevant_uses.update(used if page.id in self.memory.relevant else ())
        if is_due := self._schedule.is_due(len(self.memory.pages)):
            self._find_hubs()
        else:
            self._hubs[page.id] = self._usual_hub * (page.id in self.memory.relevant)
        return is_due

    def priority(self, lead: Lead) -> float:
        content = max(map(self._weight, self._phrases.get(lead.id, ())), default=0.0)
        authority = min(1.0, self._authority(lead.id) / self._best_authority)
        return _CONTENT_SHARE * content + (1 - _CONTENT_SHARE) * authority

    def _weight(self, phrase: Phrase) -> float:
        uses, relevant = self._uses[phrase], self._relevant_uses[phrase]
        if phrase in self._names:
            return (relevant + _IMAGINED_PAGES * _GIVEN_WEIGHT) / (uses + _IMAGINED_PAGES)
        is_learned = relevant >= _SUPPORT and relevant >= _CONFIDENCE * uses
        return relevant / (uses + _IMAGINED_PAGES) if is_learned else 0.0

    def _authority(self, url_id: int) -> float:
        inlinks = self.memory.inlinks.get(url_id, ())
        return sum(self._hubs.get(page.id, 0.0) for page, link in inlinks if link.start >= 0)

    def _find_hubs(self) -> None:
        """Menus are left out: they are the same on every page, and would be all that HITS finds."""
        pages = [page for page in self.memory.pages.values() if page.id in self.memory.relevant]
        edges = [(page.id, link.target) for page in pages for link in page.links if link.start >= 0]
        hubs = hits(edges).hubs
        self._hubs = {page.id: hubs.get(page.id, 0.0) for page in pages}
        self._usual_hub = 1 / max(1, len(pages))
        leads = {target for _, target in edges} - self.memory.pages.keys()
        self._best_authority = max(self._usual_hub, *map(self._authority, leads), 0.0)


def _runs(words: list[str]) -> Iterator[Phrase]:
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _MAX_NAME_LENGTH) + 1):
            yield tuple(words[start:end])
