"""Running SPARQL on a crawl."""

import math
import os

from semcrawl.errors import CrawlError, QueryError
from semcrawl.graph import DEFAULT_TIMEOUT
from semcrawl.graph.index.store import current_index
from semcrawl.graph.prefixes import prefixes_of
from semcrawl.graph.query.process import DamagedIndexError, query_index
from semcrawl.graph.query.results import QueryResult
from semcrawl.graph.query.saved import query_text
from semcrawl.graph.query.saved_answers import saved_answer
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptLookup

__all__ = ["QueryResult", "run_query", "run_sparql"]


def run_query(
    folder: CrawlFolder, query: str, *, concept: str | None = None, timeout: float = DEFAULT_TIMEOUT
) -> QueryResult:
    """Run SPARQL text, a file, or a saved query. `concept` gives ?concept its value."""
    return run_sparql(folder, query_text(os.fspath(query)), concept=concept, timeout=timeout)


def run_sparql(
    folder: CrawlFolder, text: str, *, concept: str | None = None, timeout: float = DEFAULT_TIMEOUT
) -> QueryResult:
    """As `run_query`, but `text` is never taken for a file's name, so a server can pass it on.

    Safe from several threads and beside a running crawl. `timeout` leaves out indexing, and
    bounds the wait for another process that is indexing.
    """
    if not 0 < timeout < math.inf:
        raise QueryError(f"The time-out must be a number of seconds above 0, not {timeout}.")
    prefixes = prefixes_of(folder)
    iri = None if concept is None else ConceptLookup(CrawlFolder(folder.path)).find(concept)
    if answer := saved_answer(folder, text, iri, timeout):
        return QueryResult(answer, prefixes)
    damaged = None
    for _ in range(2):
        with current_index(folder, damaged=damaged, wait=timeout) as index:
            try:
                return QueryResult(query_index(index, text, prefixes, iri, timeout), prefixes)
            except DamagedIndexError as error:
                damaged, cause = index, str(error)
    raise CrawlError(f"The index in {folder.index} can't be read, even when new: {cause}")
