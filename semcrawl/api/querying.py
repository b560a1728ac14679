"""Asking a crawl a question in SPARQL, or by a saved query's name."""

from semcrawl.api.since import Since, narrowed
from semcrawl.graph.export.destination import destination, format_for
from semcrawl.graph.query.results import QueryResult
from semcrawl.graph.query.running import run_query, run_sparql
from semcrawl.graph.query.saved import listing
from semcrawl.graph.query.table import format_table
from semcrawl.storage.folder import CrawlFolder

__all__ = ["QueryResult", "format_table", "listing", "run_query", "run_sparql", "write_answer"]

_ENDINGS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".srj": "json",
    ".ttl": "turtle",
    ".txt": "table",
}


def write_answer(
    folder: CrawlFolder,
    query: str,
    output: str | None,
    *,
    format: str | None,
    concept: str | None,
    timeout: float,
    since: Since = None,
) -> QueryResult:
    """To a file, whose name may give the format, or else to standard output."""
    format = format or format_for(output, _ENDINGS)
    with narrowed(folder, since) as part, destination(output, folder) as stream:
        result = run_query(part, query, concept=concept, timeout=timeout)
        result.write(stream, format)
    return result
