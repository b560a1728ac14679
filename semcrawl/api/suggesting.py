"""Finding terms that the ontology lacks, for a file or in the background."""

import logging
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from semcrawl.api.browsing import Snapshot
from semcrawl.errors import SemcrawlError
from semcrawl.graph.export.destination import destination, folder_of
from semcrawl.storage.folder import CrawlFolder
from semcrawl.threads import ThreadPool

if TYPE_CHECKING:  # WordNet and spaCy would delay the web page's start
    from semcrawl.curate.suggest.suggestions import Suggestion, Suggestions

__all__ = ["Adviser", "Suggestion", "Suggestions", "suggest"]

_WORTH_WAITING = 0.5  # seconds

log = logging.getLogger(__name__)


def suggest(folder: CrawlFolder, limit: int = 100, output: str | None = None) -> "Suggestions":
    """With an `output`, a file or "-", they are written to it as OWL too."""
    from semcrawl.curate.suggest import proposal, suggestions

    folder.require_crawl()
    if output is None:
        return suggestions.suggest(folder, limit)
    with destination(output, folder) as stream:
        found, beside = suggestions.suggest(folder, limit), folder_of(output)
        proposal.write_proposal(folder, found.items, stream, found.uncovered, beside=beside)
    return found


class Advice(NamedTuple):
    found: "Suggestions | None"
    problem: str = ""
    is_stale: bool = False  # the crawl has changed since the work began


class Adviser:
    """Works out the suggestions in the background, as that can take minutes."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder, self._threads = folder, ThreadPool(1)
        self._lock = threading.Lock()
        self._work: Future[Advice] | None = None
        self._began_at = ""
        # All that were ever shown, so that ticks in an older tab still mean what they meant.
        self.shown: dict[str, Suggestion] = {}

    def advice(self, crawl: Snapshot, *, afresh: bool = False) -> Advice | None:
        """None while the work goes on."""
        now = crawl.version
        with self._lock:
            if self._work is None or (afresh and self._work.done()):
                self._work, self._began_at = self._threads.submit(self._find), now
            work, is_stale = self._work, self._began_at != now
        wait([work], _WORTH_WAITING)
        return work.result()._replace(is_stale=is_stale) if work.done() else None

    def still_open(self, items: Iterable["Suggestion"], crawl: Snapshot) -> list["Suggestion"]:
        """Less those that were decided since, and those that an edited ontology has overtaken."""
        from semcrawl.curate.suggest.suggestions import decided_terms

        labels = crawl.coverage.tree.labels
        taken = set(map(str.casefold, [*decided_terms(self._folder), *labels.values()]))
        return [
            replace(item, concept_label=labels[item.concept])
            for item in items
            if item.concept in labels and item.text.casefold() not in taken
        ]

    def write_chosen(self, items: list["Suggestion"], stream: BinaryIO) -> None:
        """As OWL."""
        from semcrawl.curate.suggest.proposal import write_proposal

        write_proposal(self._folder, items, stream)

    def _find(self) -> Advice:
        try:
            found = suggest(self._folder)
        except Exception as error:  # the page says what failed, and offers to look again
            if not isinstance(error, SemcrawlError | OSError):
                log.exception("The suggestions failed: %r", error)
            return Advice(None, str(error) or repr(error))
        self.shown |= {item.id: item for item in found.items}
        return Advice(found)
