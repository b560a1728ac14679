"""`--since`: the time that a user means, and the part of a crawl that is new since then."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta

from semcrawl.errors import InputError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.recent import recent_pages

Since = str | date | timedelta | None

_AGO = re.compile(
    r"(\d{1,9}(?:\.\d+)?) *(min(?:ute)?s?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?"
)
_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DAYS_AGO = {"today": 0, "yesterday": 1}


def moment_of(folder: CrawlFolder, since: str | date | timedelta) -> float:
    """Seconds since the epoch. A date or time that names no zone is local."""
    if isinstance(since, timedelta):
        return max(0.0, time.time() - since.total_seconds())
    text = str(since).strip().lower()
    if text == "last":
        with folder.reading() as db:
            return HistoryReader(db).last_run()
    if ago := _AGO.fullmatch(text):
        return max(0.0, time.time() - float(ago[1]) * _SECONDS[ago[2][0]])
    if text in _DAYS_AGO:
        text = str(date.today() - timedelta(_DAYS_AGO[text]))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.upper())
        if moment.year < 9999:
            return moment.timestamp() if moment.year > 1970 else 0.0
    raise InputError(
        f'"{str(since)[:100]}" is not a time to look back to. Give a date such as 2026-03-01 or '
        '2026-03-01T14:30, a length of time such as 12h, 7d or 2w, or "last" for the last run.'
    )


@contextmanager
def narrowed(folder: CrawlFolder, since: Since) -> Iterator[CrawlFolder]:
    """For reading only the pages that were first seen, or seen changed, since then."""
    if since is None:
        yield folder
    else:
        with recent_pages(folder, moment_of(folder, since)) as recent:
            yield recent
