"""Searching the pages by words and concepts."""

from dataclasses import dataclass

from semcrawl.api.since import Since, moment_of
from semcrawl.search import searching
from semcrawl.search.searching import Results, prepare_index
from semcrawl.storage.folder import CrawlFolder

__all__ = ["Results", "SearchHit", "hits_of", "prepare_index", "search"]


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


@dataclass(frozen=True)
class SearchHit:
    """A page that was found, as programs get it."""

    url: str
    title: str
    score: float  # the page's own, for the topic
    relevant: bool
    concepts: tuple[str, ...]  # labels of the concepts by which it was found
    snippet: str


def hits_of(results: Results) -> list[SearchHit]:
    return [
        SearchHit(hit.url, hit.title, hit.score, hit.relevant, hit.concepts, "".join(hit.snippet))
        for hit in results.hits
    ]
