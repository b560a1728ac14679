"""A correction is saved first, and then applied by whoever can write to the crawl.

That is this process, or else the crawl that is running.
"""

import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from semcrawl.corrections import (
    AnyCorrection,
    Mark,
    only,
)
from semcrawl.crawl.corrections import is_up_to_date
from semcrawl.crawl.status import harvest_news
from semcrawl.curate.correct.listing import Correction, Describer, all_corrections
from semcrawl.errors import BusyError, CrawlError, SemcrawlError
from semcrawl.storage.corrections import Dated, save_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.threads import ThreadPool

MAX_WAIT_SECONDS = 30  # for a running crawl to apply a correction

_SECONDS_BETWEEN_TRIES = 0.25
_SECONDS_OF_NEWS = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corrected:
    """What was corrected, and what that did to the harvest."""

    made: tuple[Correction, ...]
    undone: tuple[Correction, ...]
    joined: tuple[str, ...]  # URLs
    left: tuple[str, ...]
    is_pending: bool  # saved, but the crawl that is running has yet to apply it
    summary: str  # in a sentence


class Amendment(NamedTuple):
    """Corrections that have been checked, and not yet saved."""

    made: Sequence[AnyCorrection] | Dated = ()
    undone: Sequence[AnyCorrection] = ()

    @property
    def has_marks(self) -> bool:
        return bool(only(Mark, (*self.made, *self.undone)))


def save(folder: CrawlFolder, amendment: Amendment) -> None:
    """For the next writer to apply."""
    save_corrections(folder, *amendment)


def correct(folder: CrawlFolder, amendment: Amendment) -> Corrected:
    before, held = _state(folder), all_corrections(folder)
    save(folder, amendment)
    saved = all_corrections(folder)
    undone = Describer(folder).listed({it: held[it] for it in amendment.undone if it in held})
    effect = _apply(folder, before, has_marks=amendment.has_marks)
    made = Describer(folder).listed({it: saved[it] for it in amendment.made if it in saved})
    return Corrected(tuple(made), tuple(undone), *effect)


class Corrector:
    """Applies corrections in the background, so that a web page can go on to the next."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder, self._threads, self._lock = folder, ThreadPool(1), threading.Lock()
        self._work: Future[None] | None = None
        self._is_queued = self._has_marks = False
        self._news, self._news_at = "", 0.0

    def submit(self, amendment: Amendment) -> None:
        """Those that come while one is applied are applied together."""
        with self._lock:
            before = None if self._is_queued else _state(self._folder)
            save(self._folder, amendment)
            self._has_marks |= amendment.has_marks
            if before:
                self._is_queued, self._work = True, self._threads.submit(self._apply, before)

    def wait(self, seconds: float) -> bool:
        """Whether all is done."""
        return not (self._work and wait([self._work], seconds).not_done)

    def news(self) -> str:
        """What the last amendments did, for a few seconds after."""
        return self._news if time.monotonic() - self._news_at < _SECONDS_OF_NEWS else ""

    def _apply(self, before: "_CrawlState") -> None:
        with self._lock:
            has_marks, self._is_queued, self._has_marks = self._has_marks, False, False
        try:
            self._news = _apply(self._folder, before, has_marks=has_marks).summary
        except Exception as error:  # the page says what failed
            if not isinstance(error, SemcrawlError | OSError):
                log.exception("Applying a correction failed: %r", error)
            self._news = str(error) or repr(error)
        self._news_at = time.monotonic()


class _Effect(NamedTuple):
    joined: tuple[str, ...]
    left: tuple[str, ...]
    is_pending: bool
    summary: str


class _CrawlState(NamedTuple):
    verdicts: dict[str, bool]
    marks: int
    corrections: object
    corrected_pages: int | None


def _apply(folder: CrawlFolder, before: _CrawlState, *, has_marks: bool) -> _Effect:
    """Pages that a running crawl fetches meanwhile are not counted as having joined."""
    try:
        if not _catch_up(folder):
            return _Effect((), (), True, "Saved. The running crawl will apply it when it can.")
    except SemcrawlError as error:
        raise CrawlError(f"Your correction is saved, but can't be applied yet. {error}") from error
    now = _state(folder)
    moved = sorted(url for url, it in now.verdicts.items() if before.verdicts.get(url, it) != it)
    joined = tuple(url for url in moved if now.verdicts[url])
    left = tuple(url for url in moved if not now.verdicts[url])
    pages = now.corrected_pages if now.corrections != before.corrections else None
    news = harvest_news(len(joined), len(left), marks=now.marks, pages=pages)
    return _Effect(joined, left, False, news if has_marks or pages is not None else "Saved.")


def _catch_up(folder: CrawlFolder) -> bool:
    """False if another process holds the folder, and hasn't applied the corrections in time."""
    give_up = time.monotonic() + MAX_WAIT_SECONDS
    while not is_up_to_date(folder):
        from semcrawl.crawl.session import open_session

        with suppress(BusyError), open_session(folder, {}, will_fetch=False):
            return True
        if time.monotonic() > give_up:
            return False
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return True


def _state(folder: CrawlFolder) -> _CrawlState:
    with folder.reading() as db:
        verdicts = {it.url: bool(it.relevant and not it.reason) for it in PageReader(db).in_order()}
        meta, marks = MetaReader(db), len(VerdictReader(db).marks())
        return _CrawlState(verdicts, marks, meta.get("corrections"), meta.get("corrected"))
