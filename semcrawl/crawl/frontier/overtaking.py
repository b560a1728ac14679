"""When a worse link may go ahead of better ones whose hosts are waiting out the delay.

That costs no harvest if the better ones run out, so that the crawl would come to the worse link
anyway, and if the budget has room for both. docs/development/scale.md explains the rule.
"""

from collections import deque
from collections.abc import Callable

MIN_HOSTS = 100  # that lately gave better links; a narrower crawl always waits
MAX_BETTER_LINKS = 12  # on one host; more may lead to enough others to fill the budget

_LATELY = 1500  # choices
_RUNNING_OUT = 1 / 16  # better links that are left, for each of those hosts
_TURNS_PER_HOST = 6  # choices that may then overtake
_ROOM_PER_LINK = 3  # pages of the budget that are kept for a better link and those it leads to


class Overtaking:
    """Is allowed for a while each time that the better links of many hosts dwindle to a few."""

    def __init__(self) -> None:
        self._chosen: deque[tuple[int, float]] = deque(maxlen=_LATELY)
        self._turns_left = 0

    def note_choice(self, host: int, priority: float) -> None:
        self._chosen.append((host, priority))
        self._turns_left -= 1

    def note_wait(self, bar: float, count_better_links: Callable[[], int]) -> None:
        """A host counts if it lately gave a link above `bar`."""
        hosts = len({host for host, priority in self._chosen if priority > bar})
        if hosts >= MIN_HOSTS and count_better_links() <= _RUNNING_OUT * hosts:
            self._turns_left = _TURNS_PER_HOST * hosts
            self._chosen.clear()

    def is_allowed(self, waiting: int, budget_left: float) -> bool:
        """`waiting` are the hosts and pages that may hold better links."""
        return self._turns_left > 0 and budget_left > _ROOM_PER_LINK * waiting
