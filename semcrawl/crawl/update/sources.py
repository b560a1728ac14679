"""Which listings, feeds and sitemaps an update reads.

A site lists an article under its section, its tags and its author, and one of those will do.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from semcrawl.storage.readers.history import PageTimes
from semcrawl.storage.readers.sources import LinkSource
from semcrawl.web.documents.pagination import is_later_page
from semcrawl.web.urls import host_of

MAX_SAMPLE = 100  # of a host's latest relevant pages, by which its sources are judged
MIN_SHARE = 0.1  # of those, that a main source must add
MAX_IN_TURN = 5  # of a host's other listings, in one update


class ChosenSource(NamedTuple):
    source: LinkSource
    is_main: bool  # its finds can't be expected from another


def choose_sources(
    sources: Sequence[LinkSource],
    harvest: Sequence[PageTimes],
    unfinished: Collection[int],
    now: float,
) -> list[ChosenSource]:
    """The most pressing first. Waiting makes each more so, so a small budget goes round them."""
    by_host: dict[str, list[LinkSource]] = defaultdict(list)
    for source in sources:
        if source.is_seed or source.is_feed or not is_later_page(source.url):
            by_host[host_of(source.url)].append(source)
    recency = {page.id: (page.published, page.first_seen) for page in harvest}

    def urgency(source: LinkSource) -> float:
        return (len(source.finds) + 0.2) * (precision(source) + 0.1) * (now - source.tried_at)

    chosen = []
    for of_host in by_host.values():
        finds = {url_id for source in of_host for url_id in source.finds if url_id in recency}
        main = set(_cover(of_host, set(nlargest(MAX_SAMPLE, finds, key=recency.__getitem__))))
        always = {s.id for s in of_host if s.is_seed or s.is_feed or s.id in unfinished} | main
        if finds or always:
            others = nlargest(MAX_IN_TURN, (s for s in of_host if s.id not in always), key=urgency)
            chosen += [
                ChosenSource(source, source.id in main or not main)
                for source in (*(s for s in of_host if s.id in always), *others)
            ]
    return sorted(
        chosen,
        key=lambda one: (one.source.id in unfinished, one.is_main, urgency(one.source)),
        reverse=True,
    )


def precision(source: LinkSource) -> float:
    return len(source.finds) / (source.links + 1)


def _cover(sources: Sequence[LinkSource], pages: set[int]) -> Iterator[int]:
    """The few that lead to most of the pages, and to little else."""
    least = MIN_SHARE * len(pages)
    while sources := [source for source in sources if len(source.finds & pages) > least]:
        best = max(sources, key=lambda source: len(source.finds & pages) * precision(source))
        pages -= best.finds
        yield best.id
