"""Suebchua's crawler, which predicts and fetches a directory of a site at a time."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from statistics import fmean
from typing import NamedTuple

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import Count
from semcrawl.strategies.combination import Combination, LinkRanker, TunnelRule
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.published.link_training import distinct, match
from semcrawl.strategies.terms import Vector, dot, terms, url_terms
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import host_of, origin_of

_SOURCES, _KEYWORDS, _NEIGHBOURS = " sources", " keywords", " neighbours"
# The thesis trains on an earlier crawl. With none, a predictor learns its departure from this.
_PRIOR = {_SOURCES: 0.4, _KEYWORDS: 0.4, _NEIGHBOURS: 0.5}
_MAX_TRAINING_LINKS = 2000
_MAX_ANCHORS = 5
_FARTHER = 0.25  # what a neighbour counts for, with each directory further up that it shares
_RECENT = 5  # pages of a host
_HISTORY_WEIGHT = 0.3
_WITHIN_SEGMENT = 0.01


def segment(
    twin: bool = True,
    noise_aware: bool = True,
    neighbourhood: bool = True,
    history: bool = True,
    batch: Count = 10,
) -> Strategy:
    """Predicts a directory of a site, and fetches it as a batch (Suebchua)."""
    ranker = _Segments(_Predictors(twin, noise_aware), neighbourhood, batch)
    kind = _WithHistory if history else Combination
    return Strategy(kind(ClassifierJudge("linear-svm"), ranker, TunnelRule()))


class _Pattern(NamedTuple):
    """The links to a page."""

    has_relevant_sources: bool
    anchors: tuple[str, ...]
    features: Vector


class _Predictors:
    """Linear: one for the links of relevant pages, and its twin for those of the others."""

    def __init__(self, is_twin: bool, is_noise_aware: bool) -> None:
        self._is_twin, self._is_noise_aware = is_twin, is_noise_aware
        self._training: dict[bool, deque[tuple[Vector, bool]]] = {
            side: deque(maxlen=_MAX_TRAINING_LINKS) for side in (False, True)
        }
        self._weights: dict[bool, Vector] = {False: _PRIOR, True: _PRIOR}
        self._met: set[tuple[object, ...]] = set()

    def weights(self, pattern: _Pattern) -> Vector:
        return self._weights[self._side(pattern)]

    def add(self, pattern: _Pattern, host: str, is_relevant: bool) -> None:
        # A template repeats a link on page after page, and would drown what other sites teach.
        key = host, pattern.has_relevant_sources, pattern.anchors, is_relevant
        if not (self._is_noise_aware and pattern.anchors and key in self._met):
            self._met.add(key)
            self._training[self._side(pattern)].append((pattern.features, is_relevant))

    def train(self) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import Ridge

        for side, training in self._training.items():
            if training:
                vectorizer = DictVectorizer()
                rows = vectorizer.fit_transform(features for features, _ in training)
                errors = [label - dot(_PRIOR, features) for features, label in training]
                model = Ridge(alpha=2, fit_intercept=False, solver="lsqr").fit(rows, errors)
                learned = dict(zip(vectorizer.feature_names_, model.coef_.tolist(), strict=True))
                priors = {name: learned.get(name, 0) + weight for name, weight in _PRIOR.items()}
                self._weights[side] = learned | priors

    def _side(self, pattern: _Pattern) -> bool:
        return pattern.has_relevant_sources or not self._is_twin


class _Segments(LinkRanker):
    takes_batches = True

    def __init__(self, predictors: _Predictors, has_neighbourhood: bool, size: int) -> None:
        self._predictors, self._has_neighbourhood, self._size = predictors, has_neighbourhood, size
        self._schedule = Schedule(5, 0.2)
        self._pages: Counter[str] = Counter()  # by directory, with those below it
        self._relevant: Counter[str] = Counter()
        self._patterns: dict[int, _Pattern] = {}
        self._waiting: dict[str, dict[int, float]] = defaultdict(dict)  # leads' own predictions
        self._scores: dict[str, float] = {}

    def read(self, page: SeenPage) -> bool:
        self._scores.clear()
        self._waiting[_directory(page.url)].pop(page.id, None)
        for target in (page.id, *(link.target for link in page.links)):
            self._patterns.pop(target, None)
        if page.is_judged:
            self._learn(page)
        is_due = self._schedule.is_due(len(self.memory.pages))
        if is_due:
            self._predictors.train()
        if page.example_of is not None:  # which has changed the keywords
            self._patterns.clear()
        return is_due or page.example_of is not None

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        places = [(_directory(lead.url), self._predict(lead.id)) for lead in leads]
        for lead, (directory, own) in zip(leads, places, strict=True):
            if self._waiting[directory].get(lead.id) != own:
                self._waiting[directory][lead.id] = own
                self._scores.pop(directory, None)
        return [self._score(directory) + _WITHIN_SEGMENT * own for directory, own in places]

    def batch(self, best: Lead) -> Iterable[int]:
        directory = _directory(best.url)
        known, queued = self._waiting[directory], self.memory.graph.queued_under(directory)
        waiting = {lead: known[lead] for lead, _ in queued if lead in known and lead != best.id}
        chosen = nlargest(self._size - 1, waiting, key=lambda lead: (waiting[lead], -lead))
        self._waiting[directory] = {lead: waiting[lead] for lead in waiting if lead not in chosen}
        self._scores.pop(directory, None)
        return chosen

    def _score(self, directory: str) -> float:
        """The mean prediction for the pages that a batch would take."""
        if directory not in self._scores:
            waiting, neighbours = self._waiting[directory], self._neighbours(directory)
            self._scores[directory] = fmean(
                waiting[lead] + neighbours * self._weight_of_neighbours(lead)
                for lead in nlargest(self._size, waiting, key=waiting.__getitem__)
            )
        return self._scores[directory]

    def _weight_of_neighbours(self, lead: int) -> float:
        return self._predictors.weights(self._pattern(lead))[_NEIGHBOURS]

    def _predict(self, lead: int) -> float:
        pattern = self._pattern(lead)
        return dot(pattern.features, self._predictors.weights(pattern))

    def _learn(self, page: SeenPage) -> None:
        is_relevant, directory = page.id in self.memory.relevant, _directory(page.url)
        if self.memory.inlinks.get(page.id):
            pattern = self._pattern(page.id)
            features = {**pattern.features, _NEIGHBOURS: self._neighbours(directory)}
            placed = pattern._replace(features=features)
            self._predictors.add(placed, host_of(page.url), is_relevant)
        for above in _lineage(directory):
            self._pages[above] += 1
            self._relevant[above] += is_relevant

    def _pattern(self, lead: int) -> _Pattern:
        if lead not in self._patterns:
            memory, inlinks = self.memory, self.memory.inlinks.get(lead, [])
            sources = fmean([memory.relevance[page.id] for page, _ in inlinks] or [0])
            anchors = distinct(terms(" ".join(link.text for _, link in inlinks[:_MAX_ANCHORS])))
            words = distinct([*anchors, *(url_terms(inlinks[0].link.url) if inlinks else ())])
            features = dict.fromkeys(words, 1 / (len(words) ** 0.5 or 1))
            keywords = min(1.0, 10 * match(words, memory.keywords))
            features |= {"": 1, _SOURCES: sources, _KEYWORDS: keywords}
            self._patterns[lead] = _Pattern(sources >= 0.5, anchors, features)
        return self._patterns[lead]

    def _neighbours(self, directory: str) -> float:
        """From -0.5 to 0.5: how relevant the pages under this and similar paths have been."""
        if not self._has_neighbourhood:
            return 0.0
        surplus, weights = 0.0, 0.0
        for steps, above in enumerate(_lineage(directory)):
            weight, pages = _FARTHER**steps, self._pages[above]
            surplus += weight * (self._relevant[above] - pages / 2) / (pages + 1)
            weights += weight * (pages + 0.5) / (pages + 1)
        return surplus / weights


class _WithHistory(Combination):
    """A host's priority follows its last few pages at once, with no need to rank its leads."""

    def __init__(self, judge: ClassifierJudge, ranker: LinkRanker, tunnel: TunnelRule) -> None:
        super().__init__(judge, ranker, tunnel)
        self._recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_RECENT))

    def observe(self, lead: Lead, score: float) -> None:
        self.recall(lead.url, lead.via, score)

    def recall(self, url: str, via: int | None, score: float) -> None:
        self._recent[host_of(url)].append(1 if score >= self.judge.threshold else -1)

    def host_priority(self, host: str) -> float:
        return _HISTORY_WEIGHT * sum(self._recent.get(host, ())) / _RECENT


def _directory(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def _lineage(directory: str) -> Iterator[str]:
    """The directory and those above it, up to the site's root."""
    root = len(origin_of(directory))
    while len(directory) > root:
        yield directory
        directory = directory[: directory.rindex("/", 0, -1) + 1]
