"""How the pages around a URL turned out: Suebchua's neighbourhood and history features."""

import math
from collections import defaultdict
from dataclasses import dataclass

from semcrawl.web.urls import host_of

_USUAL_SCORE = 0.4
_IMAGINED_PAGES = 3  # at the usual score, so that one page doesn't decide for its neighbours
_MEMORY = 0.8  # of a host's history, from one of its pages to the next


@dataclass(slots=True)
class ScoreTally:
    pages: int = 0
    surplus: float = 0.0  # over the usual score, summed
    mean: float = 0.0  # of the surplus
    recent: float = 0.0

    def add(self, score: float) -> None:
        self.pages += 1
        self.surplus += score - _USUAL_SCORE
        self.mean = self.surplus / (self.pages + _IMAGINED_PAGES)
        self.recent = _MEMORY * self.recent + (1 - _MEMORY) * (score - _USUAL_SCORE)


_NOTHING = ScoreTally()


class Neighbourhood:
    def __init__(self) -> None:
        self._hosts: dict[str, ScoreTally] = defaultdict(ScoreTally)
        self._directories: dict[str, ScoreTally] = defaultdict(ScoreTally)
        self._children: dict[int | None, ScoreTally] = defaultdict(ScoreTally)

    def add(self, url: str, via: int | None, score: float) -> None:
        self._hosts[host_of(url)].add(score)
        self._directories[_directory(url)].add(score)
        self._children[via].add(score)

    def directory(self, url: str) -> float:
        return self._directories.get(_directory(url), _NOTHING).mean

    def siblings(self, via: int | None) -> float:
        """How the other links of the same page turned out."""
        return self._children.get(via, _NOTHING).mean

    def host(self, host: str) -> ScoreTally:
        return self._hosts.get(host, _NOTHING)

    def crowding(self, host: str) -> float:
        return math.log1p(self.host(host).pages / 10)


def _directory(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0]
