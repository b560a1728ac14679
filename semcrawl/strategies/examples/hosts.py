"""What the examples say of their own hosts: where wanted pages are still missing, and where not."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from semcrawl.strategies.examples.link_notes import Note
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import host_of

LONG_LIST = 12

_IMAGINED_PAGES = 2


class ExampleHosts:
    def __init__(self) -> None:
        self._examples: set[int] = set()
        self._shares: Counter[str] = Counter()
        self._host_of: dict[int, str] = {}
        self._citing: set[int] = set()  # the pages that link to an example
        self._shortfalls: dict[str, float] = {}

    def add(self, page: SeenPage) -> None:
        host = self._host_of[page.id] = host_of(page.url)
        if page.example_of is not None and page.id not in self._examples:
            self._examples.add(page.id)
            self._shares[host] += 1
        if any(link.target in self._examples for link in page.links):
            self._citing.add(page.id)

    def take_stock(self, rewards: Mapping[int, float], usual: float) -> None:
        """A host with a fifth of the examples should give about a fifth of the pages found."""
        found: dict[str, float] = defaultdict(float)
        for page, reward in rewards.items():
            if page in self._host_of and page not in self._examples:
                found[self._host_of[page]] += max(0, reward - usual) / (1 - usual)
        each = sum(found.values()) / max(1, len(self._examples))
        self._shortfalls = {
            host: math.log((count * each + _IMAGINED_PAGES) / (found[host] + _IMAGINED_PAGES))
            for host, count in self._shares.items()
        }

    def shortfall(self, url: str, note: Note) -> float:
        """For a link within a host, how far that host is behind its share."""
        host = host_of(url)
        is_within = any(self._host_of[parent] == host for parent in note.parents)
        return max(0, self._shortfalls.get(host, 0)) * is_within

    def omission(self, note: Note) -> float:
        """From 0 to 1. A long list that leaves out its own host's examples is of something else."""
        if note.listed_with < LONG_LIST or self._host_of[note.listed_on] not in self._shares:
            return 0
        if not self._citing.isdisjoint(note.parents):
            return 0
        return min(1, math.log(note.listed_with / 8) / 2)
