"""Bounds the series of URLs that may never end: calendars, result pages, sitemaps.

A series of listings has no fixed length: it is counted afresh whenever it yields a relevant page.
"""

from functools import lru_cache

from semcrawl.storage.lead import Lead
from semcrawl.storage.writer.hosts import HostTable, SeriesCount
from semcrawl.web.traps import url_family
from semcrawl.web.urls import host_of, origin_of, registrable_domain

MAX_MISSES = 20  # irrelevant or repeated pages of one series
MAX_PAGES = 1000
MAX_FEEDS = 50  # sitemaps and feeds of one registrable domain

_PENALTY = 0.3  # of priority for each page, so the rest of a site goes first
_FEEDS = "listings of "  # crawl folders hold this
_family = lru_cache(50_000)(url_family)  # asked again at every ranking


class TrapBudgets:
    def __init__(self, hosts: HostTable) -> None:
        self._hosts, self._counts = hosts, hosts.series_counts()
        self._origins = {origin_of(key) for key in self._counts}  # that have a series

    def count(self, lead: Lead, is_hit: bool) -> None:
        if key := _key(lead):
            pages, misses = self._counts.get(key, (0, 0))
            self._counts[key] = SeriesCount(pages + 1, misses + (not is_hit))
            self._origins.add(origin_of(key))
            self._hosts.save_series_count(key, self._counts[key])

    def renew(self, first: Lead) -> None:
        """The series of listings that began with this one has led to a relevant page."""
        for key in (_key(first), _series_key(first.url, first.id)):
            if key and any(self._counts.get(key, ())):
                self._counts[key] = SeriesCount()
                self._hosts.save_series_count(key, self._counts[key])

    def forget_pages(self) -> None:
        """Before they are counted again. Sitemaps and feeds keep their counts."""
        self._counts = {key: n for key, n in self._counts.items() if key.startswith(_FEEDS)}
        self._hosts.forget_series(except_prefix=_FEEDS)

    def is_spent(self, lead: Lead) -> bool:
        pages, misses = self._count_of(lead)
        return pages >= MAX_FEEDS if lead.is_feed else misses >= MAX_MISSES or pages >= MAX_PAGES

    def penalty(self, lead: Lead) -> float:
        return _PENALTY * self._count_of(lead)[0] if self._counts else 0.0

    def _count_of(self, lead: Lead) -> tuple[int, int]:
        could_be_counted = lead.is_feed or origin_of(lead.url) in self._origins
        return self._counts.get(_key(lead) or "", (0, 0)) if could_be_counted else (0, 0)


def _key(lead: Lead) -> str | None:
    if lead.is_feed:  # by domain, as they cost no budget and subdomains can be endless
        return _FEEDS + registrable_domain(host_of(lead.url))
    series = lead.evidence.continues
    return _series_key(lead.url, series) if series else _family(lead.url)


def _series_key(url: str, series: int) -> str:
    return f"{origin_of(url)}/ series {series}"
