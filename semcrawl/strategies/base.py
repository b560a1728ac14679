"""What a strategy is: a link scorer and a tunnelling rule. Pages are judged by the topic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from semcrawl.strategies.evidence import Lead


class LinkScorer:
    """Ranks the frontier. The crawl fetches the ready lead with the greatest priority."""

    # The crawl waits for a host's usual delay sooner than take a lead that is this much worse.
    patience = math.inf
    # Whether priorities go stale, so that the frontier must be ranked again from time to time.
    learns = False

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        raise NotImplementedError

    def host_priority(self, host: str) -> float:
        """Added to the priority of all the host's leads; asked again after each of its pages."""
        return 0.0

    def observe(self, lead: Lead, score: float) -> None:
        """The lead was fetched and judged. Errors, walls and duplicates are never observed."""

    def correct(self, lead: Lead, is_relevant: bool) -> None:
        """The user has marked the page, which counts for more than any score."""

    def recall(self, url: str, via: int | None, score: float) -> None:
        """On a resume: a page of an earlier run, in order. `restore` has been called."""

    def state(self) -> dict[str, Any]:
        """What was learned, as JSON data."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take up `state`, or ignore it if it is of another version."""


@dataclass(frozen=True)
class Strategy:
    scorer: LinkScorer
    longest_tunnel: float = math.inf  # irrelevant pages in a row whose links are still followed
