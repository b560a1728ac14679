"""Page judges that several strategies share."""

from collections.abc import Sequence
from functools import cached_property

from semcrawl.strategies.classifiers.catalogue import Classifier, make_classifier
from semcrawl.strategies.combination import PageJudge
from semcrawl.strategies.memory import Schedule
from semcrawl.strategies.terms import Bag, dot
from semcrawl.strategies.view import SeenPage

_MIN_OF_A_CLASS = 3
_MAX_OF_A_CLASS = 100


class CosineJudge(PageJudge):
    """The cosine of a page's TF-IDF vector and the topic's keywords."""

    threshold = 0.05

    def judge(self, page: SeenPage) -> float:
        return dot(self.memory.vector(page.id), self.memory.keywords)


class ClassifierJudge(PageJudge):
    """Trains on the memory's positives and negatives. Until it has enough, the topic judges."""

    takes_classifier = True

    def __init__(self, usual: str) -> None:
        """`usual` names the classifier of the paper, which --classifier replaces."""
        self._usual = usual
        self._schedule = Schedule(2 * _MIN_OF_A_CLASS, 0.5)
        self._features: dict[int, Bag] = {}
        self.trainings = 0

    @cached_property
    def classifier(self) -> Classifier:
        return make_classifier(self.memory.crawl.classifier or self._usual)

    def judge(self, page: SeenPage) -> float:
        self.train_if_due()
        if not self.trainings:
            return page.score
        return self.classifier.probabilities([self.features(page)])[0]

    def training_pages(self) -> tuple[Sequence[SeenPage], Sequence[SeenPage]]:
        return self.memory.positives[:_MAX_OF_A_CLASS], self.memory.negatives[:_MAX_OF_A_CLASS]

    def features(self, page: SeenPage) -> Bag:
        if page.id not in self._features:
            concepts = [concept for concept, _ in page.about]
            words = self.memory.bags[page.id]
            self._features[page.id] = self.classifier.features(words, page.text, concepts)
        return self._features[page.id]

    def train_if_due(self) -> None:
        positives, negatives = self.training_pages()
        query = [self.memory.query] if self.memory.query else []
        fewest = 1 if query or self.memory.crawl.examples else _MIN_OF_A_CLASS
        if len(positives) + len(query) < fewest or len(negatives) < _MIN_OF_A_CLASS:
            return
        if self._schedule.is_due(len(positives) + len(negatives)):
            wanted = [*query, *map(self.features, positives)]
            labels = [True] * len(wanted) + [False] * len(negatives)
            self.classifier.fit([*wanted, *map(self.features, negatives)], labels)
            self.trainings += 1
