"""Answering many people's SPARQL at once, each query within a time limit."""

import threading

from semcrawl.api.querying import QueryResult, run_sparql
from semcrawl.api.since import Since, narrowed
from semcrawl.bundled import bundled_folder
from semcrawl.errors import QueryError
from semcrawl.graph.prefixes import prefixes_of, shortened
from semcrawl.graph.query import dataset, media_types
from semcrawl.graph.query.limits import QueryTimeoutError
from semcrawl.graph.query.saved import MAX_QUERY_BYTES, query_text, saved_queries
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.lock import IndexBusyError

__all__ = [
    "MAX_QUERY_BYTES",
    "TEMPORARY_ERRORS",
    "SparqlService",
    "dataset",
    "media_types",
    "prefixes_of",
    "saved_queries",
    "saved_query_text",
    "shortened",
]

MAX_QUERIES = 4  # at once
MAX_WAIT_SECONDS = 5  # for one of those to end


class TooManyQueriesError(QueryError):
    """No slot came free in time."""


# The request was sound, but there was no time or room for it.
TEMPORARY_ERRORS = (TooManyQueriesError, QueryTimeoutError, IndexBusyError)


class SparqlService:
    def __init__(self, folder: CrawlFolder, timeout: float) -> None:
        self._folder, self.timeout = folder, timeout
        self._slots = threading.Semaphore(MAX_QUERIES)

    def answer(self, text: str, concept: str | None = None, since: Since = None) -> QueryResult:
        if not self._slots.acquire(timeout=MAX_WAIT_SECONDS):
            raise TooManyQueriesError(
                f"{MAX_QUERIES} queries are running already. Try again when one has ended."
            )
        try:
            with narrowed(self._folder, since) as part:
                return run_sparql(part, text, concept=concept, timeout=self.timeout)
        finally:
            self._slots.release()


def saved_query_text(name: str) -> str:
    """Never that of a file at hand with the same name."""
    return query_text(str(bundled_folder("queries") / f"{name}.rq"))
