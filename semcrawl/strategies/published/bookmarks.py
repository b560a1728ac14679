"""The crawlers that start from a tree of bookmarks and retrain on the best pages they find."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.classifiers.catalogue import Classifier
from semcrawl.strategies.combination import LinkRanker, Tunnel, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.memory import CLEARLY_IRRELEVANT, Schedule
from semcrawl.strategies.published.graphs import hits
from semcrawl.strategies.published.learning import selecting_classifier
from semcrawl.strategies.terms import Bag
from semcrawl.strategies.view import SeenPage

_ROOT = ""
_MIN_NEGATIVES = 3
_MIN_OF_A_CONCEPT = 3  # pages that the ontology has filed; one bookmark is enough
_MAX_CONCEPTS = 10  # with a classifier, of those that have no bookmark
_MAX_ARCHETYPES = 50  # of each kind, for a node
_ARCHETYPE_SHARE = 0.25  # of a node's pages: the rest are too doubtful to learn from
_HUB_BONUS = 0.25


def toro() -> Strategy:
    """An SVM for each folder, asked top-down and retrained (Wasniowski)."""
    return combine(_TreeJudge(features=0), LinkRanker())


def bingo(features: int = 100) -> Strategy:
    """SVMs retrained on archetypes: sure pages and HITS authorities (Sizov)."""
    judge = _AuthorityJudge(features)
    return combine(judge, _ConfidenceRanker(judge), Tunnel(2))


@dataclass
class _TopicNode:
    iri: str
    classifier: Classifier
    takes_pages: bool  # False for a folder whose training pages all lie in its subfolders
    children: list["_TopicNode"] = field(default_factory=list)


class _TreeJudge(ClassifierJudge):
    def __init__(self, features: int) -> None:
        super().__init__("linear-svm")
        self._count, self._retraining = features, Schedule(1, 0.5)
        self._root: _TopicNode | None = None
        self.filed: dict[str, list[int]] = defaultdict(list)  # possible archetypes, by node

    def judge(self, page: SeenPage) -> float:
        self.train_if_due()
        if self._root is None:
            return page.score
        features = self.features(page)
        confidence, iri = _place(self._root, _ask(self._root, features), features)
        # A page can't be both a negative and an archetype, and one that was would start a drift.
        is_unlabelled = page.example_of is None and page.score > CLEARLY_IRRELEVANT
        if confidence >= self.threshold and is_unlabelled:
            self.filed[iri].append(page.id)
        return confidence

    def archetypes(self, pages: Sequence[int]) -> Iterable[int]:
        """Those of a node's pages that are to join its training pages."""
        return nlargest(_quota(pages), pages, key=self.memory.relevance.__getitem__)

    def train_if_due(self) -> None:
        memory, (positives, negatives) = self.memory, self.training_pages()
        is_given = memory.query or memory.crawl.examples
        has_enough = len(positives) + bool(memory.query) >= (1 if is_given else _MIN_OF_A_CONCEPT)
        if not has_enough or len(negatives) < _MIN_NEGATIVES:
            return
        if self._retraining.is_due(len(memory.pages)):
            self.train(memory.positives if memory.crawl.examples else positives, negatives)

    def train(self, positives: Sequence[SeenPage], negatives: Sequence[SeenPage]) -> None:
        homes = {page: iri for iri, pages in self.filed.items() for page in self.archetypes(pages)}
        homes |= {page.id: _home(page) for page in positives}
        paths = {page: self._path(iri) for page, iri in homes.items()}
        kept = self._worth_a_classifier(paths)
        routes = {page: [iri for iri in path if iri in kept] for page, path in paths.items()}
        self._root = self._grow(_ROOT, routes, list(map(self.features, negatives)))
        self.trainings += 1

    def _grow(self, iri: str, routes: dict[int, list[str]], others: list[Bag]) -> _TopicNode:
        """`routes` has each page's way on down from this node."""
        bags = {page: self.features(self.memory.pages[page]) for page in routes}
        query = [self.memory.query] if self.memory.query and iri == _ROOT else []
        wanted = [*query, *bags.values()]
        classifier = selecting_classifier(self.memory.crawl.classifier, self._count)
        classifier.fit([*wanted, *others], [True] * len(wanted) + [False] * len(others))
        node = _TopicNode(iri, classifier, bool(query) or not all(routes.values()))
        for child in dict.fromkeys(route[0] for route in routes.values() if route):
            below = {page: route[1:] for page, route in routes.items() if route[:1] == [child]}
            rivals = [bags[page] for page, route in routes.items() if route and page not in below]
            node.children.append(self._grow(child, below, rivals + others))
        return node

    def _worth_a_classifier(self, paths: dict[int, list[str]]) -> set[str]:
        """A node with just the pages of its parent would decide nothing new."""
        sizes: dict[str, int] = defaultdict(int, {_ROOT: len(paths)})
        for path in paths.values():
            for iri in path:
                sizes[iri] += 1
        own = [iri for iri, size in sizes.items() if size < sizes[self._parents.get(iri, _ROOT)]]
        if self.memory.crawl.examples:
            return set(own)
        large = [iri for iri in own if sizes[iri] >= _MIN_OF_A_CONCEPT]
        return set(nlargest(_MAX_CONCEPTS, large, key=sizes.__getitem__))

    def _path(self, iri: str) -> list[str]:
        path: list[str] = []
        while iri in self._parents and iri not in path:
            path.insert(0, iri)
            iri = self._parents[iri]
        return path

    @cached_property
    def _parents(self) -> dict[str, str]:
        concepts = self.memory.crawl.concepts()
        return {concept.iri: min(concept.parents, default=_ROOT) for concept in concepts}


def _home(page: SeenPage) -> str:
    if page.example_of is not None:
        return page.example_of
    return page.about[0][0] if page.about else _ROOT


def _quota(pages: Sequence[int]) -> int:
    return min(_MAX_ARCHETYPES, round(_ARCHETYPE_SHARE * len(pages)))


def _ask(node: _TopicNode, features: Bag) -> float:
    return node.classifier.probabilities([features])[0]


def _place(node: _TopicNode, confidence: float, features: Bag) -> tuple[float, str]:
    """The most confident node on the way down, which goes through the best child that says yes."""
    if confidence < ClassifierJudge.threshold or not node.children:
        return confidence, node.iri
    answers = [(child, _ask(child, features)) for child in node.children]
    below = _place(*max(answers, key=lambda answer: answer[1]), features)
    return max(below, (confidence, node.iri)) if node.takes_pages else below


class _AuthorityJudge(_TreeJudge):
    def __init__(self, features: int) -> None:
        super().__init__(features)
        self.authorities: dict[int, float] = {}

    def train(self, positives: Sequence[SeenPage], negatives: Sequence[SeenPage]) -> None:
        # Only links to accepted pages count, or a site's menu would be the best authority.
        self.authorities = hits(self.memory.edges_to(sorted(self.memory.relevant))).authorities
        super().train(positives, negatives)

    def archetypes(self, pages: Sequence[int]) -> Iterable[int]:
        cited = [page for page in pages if self.authorities.get(page)]
        best = nlargest(_quota(pages), cited, key=self.authorities.__getitem__)
        return [*super().archetypes(pages), *best]


class _ConfidenceRanker(LinkRanker):
    """The links of confident pages come first, and those of good hubs sooner still."""

    def __init__(self, judge: _AuthorityJudge) -> None:
        self._judge, self._trainings = judge, 0
        self._hubs: dict[int, float] = {}
        self._best_hub = 1.0

    def read(self, page: SeenPage) -> bool:
        known, self._trainings = self._trainings, self._judge.trainings
        is_stale, authorities = self._trainings > known, self._judge.authorities
        for each in self.memory.pages.values() if is_stale else [page]:
            self._hubs[each.id] = sum(authorities.get(link.target, 0.0) for link in each.links)
        if is_stale:
            self._best_hub = max(self._hubs.values()) or 1.0
        return is_stale

    def priority(self, lead: Lead) -> float:
        return max(map(self._worth, self.memory.parents(lead.id)), default=0.0)

    def _worth(self, page: int) -> float:
        return self.memory.relevance[page] + _HUB_BONUS * min(1, self._hubs[page] / self._best_hub)
