"""What the crawl asks of a strategy. `combination` builds one from the three usual parts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from semcrawl.records import Reason
from semcrawl.storage.lead import Lead, Outcome
from semcrawl.strategies.view import CrawlContext, SeenPage

# The priority of a lead that is not to be fetched, unless another link to it changes that.
NEVER = -1e9


class LinkScorer:
    """Ranks the frontier. The crawl fetches the ready lead with the greatest priority.

    When all leads are to be ranked again, a long queue is done in parts, between requests.
    """

    # The crawl waits for a host's usual delay sooner than take a lead that is this much worse.
    patience = math.inf
    # Whether the crawl may stop waiting once that has proved vain. Priorities must be log-odds.
    lets_overtake = False
    # Whether priorities go stale, so that the frontier must be ranked again from time to time.
    learns = False
    # Whether one page may change much of the order: few are then in flight, and more is ranked.
    is_cautious = False
    # Whether `read` and `reread` are called, which costs the crawl some time for each page.
    reads_pages = False
    # Whether `batch` is called.
    takes_batches = False
    # Whether it trains a page classifier that --classifier can replace.
    takes_classifier = False

    def begin(self, crawl: CrawlContext) -> None:
        """Called once, before anything else."""

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        """NEVER, or less than 10,000 in size. Some leads come from no page: a sitemap's, say."""
        raise NotImplementedError

    def host_priority(self, host: str) -> float:
        """Added to the priority of all the host's leads; asked again after each of its pages."""
        return 0.0

    def observe(self, lead: Lead, score: float) -> None:
        """The lead was fetched and judged. Errors, walls and duplicates are never observed."""

    def take(self, outcome: Outcome) -> None:
        """Anything that used the budget. Unless this is overridden, a listing is a page too."""
        if outcome.reason in (None, Reason.LISTING):
            self.observe(outcome.lead, outcome.score)

    def retake(self, outcome: Outcome) -> None:
        """The same on a resume, for `recall`."""
        if outcome.reason in (None, Reason.LISTING):
            self.recall(outcome.lead.url, outcome.lead.via, outcome.score)

    def relearn(self, outcomes: Iterable[Outcome], count: int) -> None:
        """Some pages have been judged again. These are all the outcomes as they now stand."""

    def take_outdated(self) -> Iterable[int]:
        """The ids of pages whose links may have gained, and are to be ranked again now."""
        return ()

    def read(self, page: SeenPage) -> bool:
        """A page was fetched. Its links are then ranked again, and on True all leads are."""
        return False

    def reread(self, pages: Iterable[SeenPage]) -> None:
        """On a resume: the pages of earlier runs, in order. All leads are then ranked again."""
        for page in pages:
            self.read(page)

    def batch(self, best: Lead) -> Iterable[int]:
        """`best` is next. The leads with these ids follow it, whatever is found meanwhile."""
        return ()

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
