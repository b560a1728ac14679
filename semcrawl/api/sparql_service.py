"""Answering many people's SPARQL at once, each query within a time limit."""

import threading
import time

from semcrawl.api.querying import QueryResult, run_sparql
from semcrawl.bundled import bundled_folder
from semcrawl.errors import QueryError
from semcrawl.graph.prefixes import prefixes_of, shortened
from semcrawl.graph.query import dataset, media_types
from semcrawl.graph.query.saved import MAX_QUERY_BYTES, query_text, saved_queries
from semcrawl.storage.folder import CrawlFolder

__all__ = [
    "MAX_QUERY_BYTES",
    "SparqlService",
    "TryLaterError",
    "dataset",
    "media_types",
    "prefixes_of",
    "saved_queries",
    "saved_query_text",
    "shortened",
]

MAX_QUERIES = 4  # at once
MAX_WAIT_SECONDS = 5  # for one of those to end


class TryLaterError(QueryError):
    """The query is sound, but there was no time or room for it."""


class SparqlService:
    def __init__(self, folder: CrawlFolder, timeout: float) -> None:
        self._folder, self.timeout = folder, timeout
        self._slots = threading.Semaphore(MAX_QUERIES)

    def answer(self, text: str, concept: str | None = None) -> QueryResult:
        if not self._slots.acquire(timeout=MAX_WAIT_SECONDS):
            raise TryLaterError(
                f"{MAX_QUERIES} queries are running already. Try again when one has ended."
            )
        began = time.monotonic()
        try:
            return run_sparql(self._folder, text, concept=concept, timeout=self.timeout)
        except QueryError as error:
            if time.monotonic() - began >= self.timeout and "stopped" in str(error):
                raise TryLaterError(str(error)) from None
            raise
        finally:
            self._slots.release()


def saved_query_text(name: str) -> str:
    """Never that of a file at hand with the same name."""
    return query_text(str(bundled_folder("queries") / f"{name}.rq"))
