"""Works out the suggestions in the background, as that can take minutes."""

import logging
import sqlite3
import threading
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.errors import SemcrawlError
from semcrawl.storage.folder import CrawlFolder

if TYPE_CHECKING:
    from semcrawl.curate.suggest.suggestions import Suggestion, Suggestions

_WORTH_WAITING = 0.5  # seconds

log = logging.getLogger(__name__)


class Advice(NamedTuple):
    revision: int  # of the crawl, when the work began
    found: "Suggestions | None"
    problem: str = ""


class Adviser:
    def __init__(self, folder: CrawlFolder) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._advice: Advice | None = None
        # All that were ever shown, so that ticks in an older tab still mean what they meant.
        self.shown: dict[str, Suggestion] = {}

    def advice(self, revision: int, *, afresh: bool = False) -> Advice | None:
        """None while the work goes on."""
        with self._lock:
            if self._worker is None or (afresh and not self._worker.is_alive()):
                self._advice = None
                self._worker = threading.Thread(target=self._work, args=(revision,), daemon=True)
                self._worker.start()
        self._worker.join(_WORTH_WAITING)
        return self._advice

    def _work(self, revision: int) -> None:
        try:
            from semcrawl.curate.suggest.suggestions import suggest

            found = suggest(self._folder)
        except Exception as error:  # else the page would wait for ever
            if not isinstance(error, SemcrawlError | sqlite3.Error | OSError):
                log.exception("The suggestions failed: %r", error)
            self._advice = Advice(revision, None, str(error) or repr(error))
        else:
            self.shown |= {item.id: item for item in found.items}
            self._advice = Advice(revision, found)
