"""Rankers that score each link by a model, and learn it from where earlier links have led."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.memory import Inlink, Schedule
from semcrawl.strategies.terms import Vector, terms, url_terms
from semcrawl.strategies.view import SeenPage

Words = tuple[str, ...]

_CONTEXT = 100  # characters on each side
_MAX_PAGES = 1000
_MAX_LINKS_TO_A_PAGE = 4
_FEWEST_OF_A_CLASS = 3
_TIE_BREAK = 0.02


class Clues(NamedTuple):
    """What is known of a link before it is followed. Each word stands once."""

    parent: SeenPage
    url: str
    relevance: float  # the parent's
    anchor: Words
    url_words: Words
    context: Words


class Lesson(NamedTuple):
    clues: Clues
    target: int
    is_relevant: bool
    weight: float  # the links to one page share a weight of 1


def distinct(words: Sequence[str]) -> Words:
    return tuple(dict.fromkeys(words))


def match(words: Words, keywords: Vector) -> float:
    """The cosine of some words and a unit vector."""
    return sum(keywords.get(word, 0.0) for word in words) / (len(words) ** 0.5 or 1)


class LinkScores(LinkRanker):
    """A lead is worth its best link. Ties go by parent and anchor, as all do before training."""

    def __init__(self) -> None:
        self._clues: dict[tuple[int, str], Clues] = {}
        self._best: dict[int, tuple[int, float]] = {}  # by lead: links scored, and the best score
        self._is_trained = False

    def update(self, page: SeenPage) -> bool:
        """True if there is a new model."""
        raise NotImplementedError

    def predict(self, links: Sequence[Clues]) -> Sequence[float]:
        raise NotImplementedError

    def read(self, page: SeenPage) -> bool:
        is_stale = page.example_of is not None  # which has changed the keywords
        if self.update(page):
            self._is_trained = is_stale = True
        if is_stale:
            self._best.clear()
        return is_stale

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        unscored = [
            (lead.id, self.clues_of(inlink))
            for lead in leads
            for inlink in self.memory.inlinks.get(lead.id, ())[self._state(lead.id)[0] :]
        ]
        links = [clues for _, clues in unscored]
        scores = [self._guess(clues) for clues in links]
        if links and self._is_trained:
            pairs = zip(self.predict(links), scores, strict=True)
            scores = [learned + _TIE_BREAK * guess for learned, guess in pairs]
        for (lead_id, _), score in zip(unscored, scores, strict=True):
            count, best = self._state(lead_id)
            self._best[lead_id] = count + 1, max(best, score)
        return [self._state(lead.id)[1] for lead in leads]

    def _state(self, lead_id: int) -> tuple[int, float]:
        return self._best.get(lead_id, (0, 0.0))

    def _guess(self, clues: Clues) -> float:
        return clues.relevance / 2 + match(clues.anchor, self.memory.keywords)

    def clues_of(self, inlink: Inlink) -> Clues:
        page, link = inlink
        if (key := (page.id, link.url)) not in self._clues:
            parts = terms(link.text), url_terms(link.url), terms(page.around(link, _CONTEXT))
            relevance = self.memory.relevance[page.id]
            self._clues[key] = Clues(page, link.url, relevance, *map(distinct, parts))
        return self._clues[key]


class LinkLearner(LinkScores):
    def __init__(self) -> None:
        super().__init__()
        self._schedule = Schedule(1, 0.3)

    def train(self, lessons: Sequence[Lesson]) -> None:
        """Both classes occur."""
        raise NotImplementedError

    def update(self, page: SeenPage) -> bool:
        if self._schedule.is_due(len(self.memory.pages)) and (lessons := self._lessons()):
            self.train(lessons)
            return True
        return False

    def _lessons(self) -> list[Lesson]:
        """Of the latest pages; none until both classes have a few."""
        memory = self.memory
        inlinks = {
            page.id: memory.inlinks[page.id][:_MAX_LINKS_TO_A_PAGE]
            for page in islice(reversed(memory.pages.values()), _MAX_PAGES)
            if page.is_judged and memory.inlinks.get(page.id)
        }
        relevant = len(memory.relevant & inlinks.keys())
        if min(relevant, len(inlinks) - relevant) < _FEWEST_OF_A_CLASS:
            return []
        return [
            Lesson(self.clues_of(inlink), target, target in memory.relevant, 1 / len(links))
            for target, links in inlinks.items()
            for inlink in links
        ]
