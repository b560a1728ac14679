"""Searches a crawl's pages by their words and by the concepts that they mention."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from semcrawl.errors import SemcrawlError
from semcrawl.search.ranking import Hit, PageRanking
from semcrawl.search.senses import SenseChoice, SenseFilter
from semcrawl.search.terms import read_query
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptIndex
from semcrawl.storage.indexes.search import SearchIndex
from semcrawl.storage.readers.history import HistoryReader


@dataclass(frozen=True)
class Results:
    total: int
    hits: tuple[Hit, ...]
    senses: tuple[SenseChoice, ...]


def search(
    folder: CrawlFolder,
    text: str,
    *,
    sense: str = "",
    limit: int = 10,
    offset: int = 0,
    since: float = 0,
) -> Results:
    """Any text is a query. `sense` is a concept, a WordNet sense or "other"."""
    text, sense = (typed.encode(errors="replace").decode().strip() for typed in (text, sense))

    def read(names: ConceptIndex, index: SearchIndex) -> Results:
        query = read_query(text, partial(names.named, pages=index), index.has)
        ranking, senses = PageRanking(index, query), SenseFilter(index, names, query)
        found = ranking.found
        if since:
            found = found & HistoryReader(index.db).changed_since(since)
        kept = senses.narrow(found, sense) if sense else found
        hits = map(ranking.hit, ranking.best_first(kept)[offset : offset + limit])
        return Results(len(kept), tuple(hits), tuple(senses.choices(found)))

    return ConceptIndex.read(folder, lambda names: SearchIndex.read(folder, partial(read, names)))


def prepare_index(folder: CrawlFolder) -> None:
    """Spare the first search the wait. It is that search's job to report a failure."""
    with suppress(SemcrawlError, OSError):
        search(folder, "")
