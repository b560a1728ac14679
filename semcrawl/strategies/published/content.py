"""Crawlers that go by the content of the pages fetched."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Annotated

from semcrawl.errors import InputError
from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import Allowed, Count
from semcrawl.strategies.combination import LinkRanker, PageJudge, Tunnel, TunnelRule, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.published.contexts import ConceptContext, Contexts, SenseIndex, UserContext
from semcrawl.strategies.published.labels import Labels, leading
from semcrawl.strategies.terms import Phrase, Vector, bag, dot, terms, unit, url_terms
from semcrawl.strategies.view import SeenPage

_GENRE_TERMS = 15
_CONTENT_TERMS = 20
_URL_SHARE = 0.3
_QUERY_TERMS = 50
_TITLE_WEIGHT = 2  # η
_MAX_STRAYS = 20
_RESULTS_OF_A_QUERY = 10
_Threshold = Annotated[float, Allowed("above 0 and at most 1", lambda value: 0 < value <= 1)]


def genre(words: str = "") -> Strategy:
    """Assis: genre terms, content terms and the URL, each compared on its own."""
    return combine(_GenreJudge(_checked(words, "genre")), LinkRanker(), Tunnel(0))


class _GenreJudge(PageJudge):
    threshold = 0.02

    def __init__(self, words: str) -> None:
        self._genre: Vector = unit(bag(words))
        self._schedule = None if words else Schedule(3, 0.5)

    def judge(self, page: SeenPage) -> float:
        memory = self.memory
        pages = len(memory.positives) + len(memory.negatives)
        if self._schedule and len(memory.positives) > 2 and self._schedule.is_due(pages):
            self._genre = self._usual_words()
        text, url = memory.vector(page.id), unit(Counter(url_terms(page.url)))
        sets = [one for one in (self._genre, memory.keywords) if one]
        in_text = sum(dot(text, one) for one in sets) / max(1, len(sets))
        in_url = max((dot(url, one) for one in sets), default=0.0)
        return (1 - _URL_SHARE) * in_text + _URL_SHARE * in_url

    def _usual_words(self) -> Vector:
        """What wanted pages have in common and others lack, besides their subject."""
        memory, surplus = self.memory, defaultdict[str, float](float)
        for pages, sign in (memory.positives, 1), (memory.negatives, -1):
            for page in pages:
                for term in memory.bags[page.id]:
                    surplus[term] += sign / len(pages)
        content = leading(memory.keywords, _CONTENT_TERMS)
        usual = Counter({term: one for term, one in surplus.items() if term not in content})
        return unit({term: 1 for term, share in usual.most_common(_GENRE_TERMS) if share > 0})


def genetic(decay: _Threshold = 0.25) -> Strategy:
    """Bazarganigilani: kNN on an evolved similarity, with decay along paths."""
    from semcrawl.strategies.published.evolution import EvolvedJudge

    return combine(EvolvedJudge(), _AcceptedFirst(), _Decay(decay))


class _AcceptedFirst(LinkRanker):
    """Breadth first, but the links of relevant pages before the rest."""

    def priority(self, lead: Lead) -> float:
        return not self.memory.relevant.isdisjoint(self.memory.parents(lead.id))


class _Decay(TunnelRule):
    full = 0.5  # a seed's children

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold

    def onward(self, credit: float, relevance: float, is_relevant: bool) -> float:
        if credit >= self._threshold:
            return credit / 2
        return self.full if is_relevant else 0.0


def title_weighted() -> Strategy:
    """Das and Nandy: query words found in a page, those in its title twice."""
    return combine(_TitleJudge(), LinkRanker())


class _TitleJudge(PageJudge):
    def __init__(self) -> None:
        self._keywords: Vector = {}
        self._query: Vector = {}

    def judge(self, page: SeenPage) -> float:
        if self._keywords is not self.memory.keywords:
            self._keywords = self.memory.keywords
            self._query = leading(self._keywords, _QUERY_TERMS)
        title, words = bag(page.title), self.memory.bags[page.id]
        matches = sum(
            weight * ((words[term] > title[term]) + _TITLE_WEIGHT * (term in title))
            for term, weight in self._query.items()
        )
        return matches / ((1 + _TITLE_WEIGHT) * sum(self._query.values())) if matches else 0.0


def relatedness(depth: Count = 2, degree: int = 1) -> Strategy:
    """Tsoi: searches to a depth, then again from the best page and its relatives."""
    strategy = combine(ClassifierJudge("multinomial-nb"), _Rounds(depth, degree))
    strategy.scorer.patience = 1  # a round is not over because one of its hosts is resting
    return strategy


class _Rounds(LinkRanker):
    """The frontier offers a page from outside the round only when the round has no more."""

    def __init__(self, depth: int, degree: int) -> None:
        self._depth, self._degree = depth, degree
        self._hops: dict[int, int] = {}  # from the round's seeds
        self._centres: set[int] = set()
        self._strays = 0
        self._has_begun = False

    def read(self, page: SeenPage) -> bool:
        hops = [self._hops[name] for name in (page.id, *page.aliases) if name in self._hops]
        if page.via is None or hops:
            self._has_begun = True
            return self._spread([page.id], 0 if page.via is None else min(hops))
        # What was already on its way when a round began says nothing about that round.
        self._strays += 1
        if self._has_begun or self._strays > _MAX_STRAYS:
            self._begin_round()
            return True
        return False

    def priority(self, lead: Lead) -> float:
        return 2 * (lead.id in self._hops) + super().priority(lead)

    def _begin_round(self) -> None:
        pages, relevance = self.memory.pages, self.memory.relevance
        fetched = {name for page in pages.values() for name in (page.id, *page.aliases)}
        open_pages = (
            page.id
            for page in pages.values()
            if page.id not in self._centres and any(one.target not in fetched for one in page.links)
        )
        self._hops, self._strays, self._has_begun = {}, 0, False
        if (centre := max(open_pages, key=relevance.__getitem__, default=None)) is not None:
            self._centres.add(centre)
            self._spread(self._relatives(centre), 0)

    def _relatives(self, centre: int) -> list[int]:
        """The fetched pages within the degree of relatedness, by links in either direction."""
        memory, degrees, relatives = self.memory, {centre: 0}, [centre]
        for one in relatives:
            for other in [*memory.parents(one), *(link.target for link in memory.pages[one].links)]:
                if degrees[one] < self._degree and other in memory.pages and other not in degrees:
                    degrees[other] = degrees[one] + 1
                    relatives.append(other)
        return relatives

    def _spread(self, starts: list[int], hops: int) -> bool:
        """True if the round has grown by way of pages fetched earlier."""
        self._hops.update(dict.fromkeys(starts, hops))
        reached = list(starts)
        for one in reached:
            onward = self._hops[one] + 1
            for link in self.memory.pages[one].links if onward <= self._depth else ():
                if onward < self._hops.get(link.target, onward + 1):
                    self._hops[link.target] = onward
                    if link.target in self.memory.pages and onward < self._depth:
                        reached.append(link.target)
        return len(reached) > len(starts)


def ontology_svm() -> Strategy:
    """Luong: each concept is a query for links, and an SVM filters the pages."""
    return combine(ClassifierJudge("linear-svm"), _ConceptQueries(), Tunnel(1))


class _ConceptQueries(LinkRanker):
    """The links seen so far stand in for a search engine's index."""

    def __init__(self) -> None:
        self._results: dict[Phrase, set[int]] = defaultdict(set)
        self._matches: dict[int, float] = {}

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.memory)

    def read(self, page: SeenPage) -> bool:
        for target, url, text, *_ in page.links:
            for words in (terms(text), url_terms(url)) if target not in self.memory.pages else ():
                for query in self._labels.find(words):
                    results = self._results[query]
                    if (
                        target in results
                        or len(results) < _RESULTS_OF_A_QUERY
                        or len(query) == len(words)
                    ):
                        results.add(target)
                        match = len(query) / len(words)
                        self._matches[target] = max(match, self._matches.get(target, 0.0))
        return False

    def priority(self, lead: Lead) -> float:
        return self._matches.get(lead.id, 0.0) + super().priority(lead) / 2


def context(
    user: bool = True, concepts: bool = True, senses: bool = True, words: str = ""
) -> Strategy:
    """The user's context (Kumar), a concept's (Pahal) and word senses (Gupta)."""
    if words and not user:
        raise InputError("context:words describes the user's context, so it needs user=on.")
    parts = {
        UserContext(_checked(words, "context")): user,
        ConceptContext(): concepts,
        SenseIndex(): senses,
    }
    if not any(parts.values()):
        raise InputError("context needs at least one of user, concepts and senses to be on.")
    return combine(Contexts([part for part, is_on in parts.items() if is_on]), LinkRanker())


def _checked(words: str, strategy: str) -> str:
    if words and not terms(words):
        raise InputError(
            f'{strategy}:words has no word to look for in "{words}". Numbers and words such as '
            f'"the" are ignored. Join words with +, as in {strategy}:words=syllabus+exam.'
        )
    return words
