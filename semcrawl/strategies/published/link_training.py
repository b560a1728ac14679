"""Rankers that score each link by a model, and learn it from where earlier links have led."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from semcrawl.storage.lead import Lead
from semcrawl.strategies.combination import LinkRanker
from semcrawl.strategies.memory import Inlink, Schedule
from semcrawl.strategies.published.keyword_judges import KeywordJudge
from semcrawl.strategies.terms import Vector, terms, url_terms
from semcrawl.strategies.view import SeenPage

Words = tuple[str, ...]

_CONTEXT = 100  # characters on each side
_MAX_PAGES = 1000
_MAX_LINKS_TO_A_PAGE = 4
_MIN_OF_A_CLASS = 3
_TIE_BREAK = 0.02


class LinkFeatures(NamedTuple):
    """What is known of a link before it is followed. Each word stands once."""

    parent: SeenPage
    url: str
    relevance: float  # the parent's
    anchor: Words
    url_words: Words
    context: Words


class TrainingLink(NamedTuple):
    features: LinkFeatures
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
        self._features: dict[tuple[int, str], LinkFeatures] = {}
        self._best: dict[int, tuple[int, float]] = {}  # by lead: links scored, and the best score
        self._is_trained = False

    def update(self, page: SeenPage) -> bool:
        """True if there is a new model."""
        raise NotImplementedError

    def predict(self, links: Sequence[LinkFeatures]) -> Sequence[float]:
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
            (lead.id, self.features_of(inlink))
            for lead in leads
            for inlink in self.memory.inlinks.get(lead.id, ())[self._state(lead.id)[0] :]
        ]
        links = [features for _, features in unscored]
        scores = [self._guess(features) for features in links]
        if links and self._is_trained:
            pairs = zip(self.predict(links), scores, strict=True)
            scores = [learned + _TIE_BREAK * guess for learned, guess in pairs]
        for (lead_id, _), score in zip(unscored, scores, strict=True):
            count, best = self._state(lead_id)
            self._best[lead_id] = count + 1, max(best, score)
        return [self._state(lead.id)[1] for lead in leads]

    def _state(self, lead_id: int) -> tuple[int, float]:
        return self._best.get(lead_id, (0, 0.0))

    def _guess(self, features: LinkFeatures) -> float:
        return features.relevance / 2 + match(features.anchor, self.memory.keywords)

    def features_of(self, inlink: Inlink) -> LinkFeatures:
        page, link = inlink
        if (key := (page.id, link.url)) not in self._features:
            parts = terms(link.text), url_terms(link.url), terms(page.around(link, _CONTEXT))
            relevance = self.memory.relevance[page.id]
            self._features[key] = LinkFeatures(page, link.url, relevance, *map(distinct, parts))
        return self._features[key]


class LinkLearner(LinkScores):
    def __init__(self) -> None:
        super().__init__()
        self._schedule = Schedule(1, 0.3)

    def train(self, training: Sequence[TrainingLink]) -> None:
        """Both classes occur."""
        raise NotImplementedError

    def update(self, page: SeenPage) -> bool:
        if self._schedule.is_due(len(self.memory.pages)) and (training := self._training()):
            self.train(training)
            return True
        return False

    def _training(self) -> list[TrainingLink]:
        """Of the latest pages; none until both classes have a few."""
        memory = self.memory
        inlinks = {
            page.id: memory.inlinks[page.id][:_MAX_LINKS_TO_A_PAGE]
            for page in islice(reversed(memory.pages.values()), _MAX_PAGES)
            if page.is_judged and memory.inlinks.get(page.id)
        }
        relevant = len(memory.relevant & inlinks.keys())
        if min(relevant, len(inlinks) - relevant) < _MIN_OF_A_CLASS:
            return []
        return [
            TrainingLink(
                self.features_of(inlink), target, target in memory.relevant, 1 / len(links)
            )
            for target, links in inlinks.items()
            for inlink in links
        ]


class KeywordLearner(LinkLearner):
    def __init__(self, judge: KeywordJudge) -> None:
        super().__init__()
        self._judge = judge
