"""Searching the pages by words and concepts."""

from semcrawl.api.since import Since, moment_of
from semcrawl.search import searching
from semcrawl.search.searching import Results, prepare_index
from semcrawl.storage.folder import CrawlFolder

__all__ = ["Results", "prepare_index", "search"]


def search(
    folder: CrawlFolder,
    text: str,
    *,
    sense: str = "",
    limit: int = 10,
    offset: int = 0,
    since: Since = None,
) -> Results:
    moment = 0.0 if since is None else moment_of(folder, since)
    return searching.search(folder, text, sense=sense, limit=limit, offset=offset, since=moment)
