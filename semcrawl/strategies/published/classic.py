"""Chakrabarti's focused crawler, and its successor with an apprentice."""

from collections.abc import Iterable

from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.classifiers.catalogue import make_classifier
from semcrawl.strategies.combination import LinkRanker, Tunnel, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.memory import Inlink, Schedule
from semcrawl.strategies.published.graphs import hits
from semcrawl.strategies.published.leaves import Leaves
from semcrawl.strategies.view import SeenPage

_CLASSIFIER = "multinomial-nb"
_HUB_SHARE = 0.1  # of the pages read
_FIRST_TRAINING = 20
_MIN_OF_A_CLASS = 3
_MAX_LINKS_TO_A_PAGE = 3  # else the links of a menu would be most of the training set


def chakrabarti(hard: bool = False, distiller: bool = True) -> Strategy:
    """Chakrabarti's crawler: a Bayes classifier, and a distiller that finds hubs."""
    ranker = _Distiller() if distiller else LinkRanker()
    return combine(ClassifierJudge(_CLASSIFIER), ranker, Tunnel(0) if hard else None)


class _Distiller(LinkRanker):
    """A link has its parent's relevance, and more if the parent is one of the best hubs."""

    def __init__(self) -> None:
        self._schedule = Schedule()
        self._hubs: dict[int, float] = {}

    def read(self, page: SeenPage) -> bool:
        memory = self.memory
        if not self._schedule.is_due(len(memory.pages)):
            return False
        # Only relevant pages may be authorities, or a site's menu would win.
        hubs = hits(memory.edges_to(sorted(memory.relevant))).hubs
        best = sorted(hubs, key=lambda hub: -hubs[hub])[: round(_HUB_SHARE * len(memory.pages))]
        self._hubs = {hub: hubs[hub] / hubs[best[0]] for hub in best}
        return True

    def priority(self, lead: Lead) -> float:
        parents, relevance = self.memory.parents(lead.id), self.memory.relevance
        return max((relevance[one] + self._hubs.get(one, 0.0) for one in parents), default=0.0)


def accelerated() -> Strategy:
    """Chakrabarti's apprentice, which learns from the words around each link."""
    return combine(ClassifierJudge(_CLASSIFIER), _Apprentice())


class _Apprentice(LinkRanker):
    """The judge is its critic. Until it has had enough training, a link has its parent's score."""

    def __init__(self) -> None:
        self._model = make_classifier(_CLASSIFIER)
        self._is_trained = False
        self._schedule = Schedule(_FIRST_TRAINING, 0.5)
        self._leaves: dict[int, Leaves] = {}
        self._training: list[dict[str, float]] = []
        self._verdicts: list[bool] = []
        self._pages_trained = 0
        self._chances: dict[int, float] = {}

    def read(self, page: SeenPage) -> bool:
        memory = self.memory
        self._leaves[page.id] = Leaves(page)
        inlinks = memory.inlinks.get(page.id, [])
        if page.is_judged and inlinks:
            self._pages_trained += 1
            for inlink in self._best(inlinks):
                self._training.append(self._features(inlink))
                self._verdicts.append(page.id in memory.relevant)
        fewest = min(self._verdicts.count(True), self._verdicts.count(False))
        if fewest >= _MIN_OF_A_CLASS and self._schedule.is_due(self._pages_trained):
            self._model.fit(self._training, self._verdicts)
            self._is_trained, self._chances = True, {}
            waiting = (
                many for target, many in memory.inlinks.items() if target not in memory.pages
            )
            self._rate([inlink for many in waiting for inlink in self._best(many)])
            return True
        if self._is_trained:
            self._rate([Inlink(page, one) for one in page.links if one.target not in memory.pages])
        return False

    def priority(self, lead: Lead) -> float:
        return self._chances.get(lead.id, 0.0) if self._is_trained else super().priority(lead)

    def _best(self, inlinks: Iterable[Inlink]) -> list[Inlink]:
        relevance = self.memory.relevance
        return sorted(inlinks, key=lambda one: -relevance[one.page.id])[:_MAX_LINKS_TO_A_PAGE]

    def _features(self, inlink: Inlink) -> dict[str, float]:
        """The paper's pairs of a term and its offset, and the critic's verdict on the source."""
        near = self._leaves[inlink.page.id].near(inlink.link)
        features = {f"{term} {offset}": 1 / (1 + abs(offset)) for term, offset in near}
        features[f"source:{inlink.page.id in self.memory.relevant}"] = 1
        return features

    def _rate(self, inlinks: list[Inlink]) -> None:
        chances = self._model.probabilities([self._features(inlink) for inlink in inlinks])
        for (_, link), chance in zip(inlinks, chances, strict=True):
            self._chances[link.target] = max(chance, self._chances.get(link.target, 0.0))
