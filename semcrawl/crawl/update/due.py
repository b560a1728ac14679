"""Which relevant pages are due for a revisit, by how often each has been seen to change."""

from collections.abc import Sequence
from datetime import datetime

from semcrawl.storage.readers.history import PageTimes

_HOUR, _DAY = 3600, 86400

MAX_INTERVAL = 30 * _DAY
MAX_FIRST_INTERVAL = 6 * _DAY  # so that a weekly update gets to it
MAX_SMALL_HARVEST = 50  # pages, which cost so little to ask for that their dates aren't trusted


def due_pages(harvest: Sequence[PageTimes], now: float) -> list[int]:
    """The ids, the most overdue first. One that can't be had goes to the back at each try."""
    trusts_dates = len(harvest) > MAX_SMALL_HARVEST
    due = [
        ((now - page.tried_at) / (wait + _HOUR), page.id)
        for page in harvest
        if now - page.fetched_at >= (wait := interval(page, trusts_dates))
    ]
    return [url_id for _, url_id in sorted(due, reverse=True)]


def interval(page: PageTimes, trusts_dates: bool) -> float:
    """Half the mean time between its changes, and less just after one, as more tend to follow."""
    if watched := page.fetched_at - page.first_seen:
        unchanged = page.fetched_at - page.changed_at
        return min(MAX_INTERVAL, watched / (page.changes + 1) / 2, unchanged / 2)
    # Nothing is known yet. A cache then guesses a tenth of the age (RFC 9111, section 4.2.2).
    return min(MAX_FIRST_INTERVAL, _stated_age(page) / 10) if trusts_dates else 0.0


def _stated_age(page: PageTimes) -> float:
    try:
        published = datetime.fromisoformat(f"{page.published}-01-01"[:10])
    except ValueError:
        return 0.0
    return max(0.0, (datetime.fromtimestamp(page.fetched_at) - published).total_seconds())
