"""Crawls of sites whose articles hang from paginated listings."""

import json

import pytest

from semcrawl import Crawl
from semcrawl.crawl.frontier.trap_budgets import MAX_MISSES
from semcrawl.storage.readers.listings import ListingReader
from semcrawl.ui.app import create_app
from tests.themes import Blogger, Post, WordPress, each_theme

pytestmark = pytest.mark.slow

SMALL = {"health": [True] * 14 + [False], "travel": [False] * 7 + [True], "cars": [False] * 3}


def test_listings_are_counted_apart_and_the_best_sections_are_shown(crawl, serve):
    site = serve(WordPress().routes(SMALL))
    summary = crawl.start(site)
    status = Crawl(crawl.path).status()
    assert (status.pages, status.relevant, status.listings, status.reasons) == (33, 15, 7, {})
    best, *others = status.top_sections
    assert (best.title, best.url) == ("health", site.url("/category/health/"))
    assert (best.listings, best.fetched, best.relevant) == (3, 15, 14)
    assert [one.title for one in others] == ["The Bugle", "travel"]
    assert "Listings among the pages: 7." in summary
    assert f"14 of 15     health  {best.url}" in summary
    printed = json.loads(crawl.command("status", "--json"))
    assert (printed["listings"], printed["top_sections"][0]["relevant"]) == (7, 14)
    assert not any("/category/" in path for path in crawl.results(site))
    assert "It is a listing" in crawl.command("explain", best.url)
    client = create_app(crawl.folder, 8642).test_client()
    overview = client.get("http://127.0.0.1:8642/").text
    assert "with 7 listings" in overview and "14 relevant of 15 fetched" in overview
    crawl.command("rescore")
    assert Crawl(crawl.path).status() == status


def test_a_series_is_read_in_the_sites_order_wherever_it_was_entered(crawl, serve):
    theme = WordPress()
    site = serve(theme.routes(SMALL))
    urls = [site.url(theme.listing_url("health", page)) for page in range(3)]
    crawl.start(site, "--seed", urls[2])
    with crawl.folder.reading() as db:
        assert [page.url for page in ListingReader(db).series()[0].listings] == urls


def test_a_series_is_followed_for_as_long_as_it_yields(crawl, serve):
    theme = WordPress()
    theme.per_page = 3
    site = serve(theme.routes({"health": [True, False, False] * (MAX_MISSES + 5)}))
    crawl.start(site)
    assert len(crawl.harvest(site)) == MAX_MISSES + 5


def test_an_endless_series_that_yields_nothing_is_given_up(crawl, serve):
    theme = Blogger()
    theme.per_page = 3
    site = serve(theme.routes({"health": [True] * 3, "travel": [False] * 3 * (MAX_MISSES + 9)}))
    assert "no links are left" in crawl.start(site)
    assert Crawl(crawl.path).status().listings == MAX_MISSES + 3
    assert theme.post_url(Post(3, "health", True)) in crawl.harvest(site)


@pytest.mark.parametrize("theme", **each_theme)
def test_the_budget_goes_to_the_section_that_yields(crawl, serve, theme):
    """Neither its name nor its headlines say which that is."""
    others = {name: [False] * 48 for name in ("north", "south", "east")}
    site = serve(theme.routes(others | {"west": [True] * 48}))
    crawl.start(site, "--max-pages", 60)
    assert len(crawl.harvest(site)) >= 38
