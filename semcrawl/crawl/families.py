"""Bounds the series of URLs that may never end: calendars, result pages, sitemaps."""

import sqlite3

from semcrawl.strategies.evidence import Lead
from semcrawl.web.traps import url_family
from semcrawl.web.urls import origin_of

MOST_MISSES = 20  # irrelevant or repeated pages of one series
MOST_PAGES = 1000
MOST_LISTINGS = 50  # sitemaps and feeds of one site

_PENALTY = 0.3  # of priority for each page, so the rest of a site goes first


class Families:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._counts = {
            key: (pages, misses) for key, pages, misses in db.execute("SELECT * FROM family")
        }

    def count(self, lead: Lead, is_hit: bool) -> None:
        if key := _key(lead):
            pages, misses = self._counts.get(key, (0, 0))
            self._counts[key] = pages + 1, misses + (not is_hit)
            self._db.execute("REPLACE INTO family VALUES (?, ?, ?)", (key, *self._counts[key]))

    def is_spent(self, lead: Lead) -> bool:
        pages, misses = self._counts.get(_key(lead), (0, 0))
        return (
            pages >= MOST_LISTINGS
            if lead.is_listing
            else misses >= MOST_MISSES or pages >= MOST_PAGES
        )

    def penalty(self, lead: Lead) -> float:
        return _PENALTY * self._counts.get(_key(lead), (0, 0))[0] if self._counts else 0.0


def _key(lead: Lead) -> str | None:
    return f"listings of {origin_of(lead.url)}" if lead.is_listing else url_family(lead.url)
