import random
import sqlite3
from contextlib import closing, contextmanager

import pytest

from semcrawl.api.browsing import ROOT, CoverageKeeper, Snapshot
from semcrawl.api.pictures import Edge, link_picture
from tests.graph.crawls import EX, SITE, change_something


@contextmanager
def looking_at(crawl, keeper=None):
    with crawl.folder.reading() as db:
        yield Snapshot(crawl.folder, db, keeper or CoverageKeeper())


def came_by(crawl, path, via):
    with closing(sqlite3.connect(crawl.folder.database)) as db, db:
        db.execute("UPDATE url SET via = ? WHERE url = ?", (via, SITE + path))


@pytest.fixture
def moved(crawl):
    """A hub links to a page through two redirects and a duplicate, and into a circle."""
    crawl.add("page", "Page", "dengue", links=["old"])
    crawl.add("page-copy", "Page", "dengue")
    crawl.add("hub", "Hub", "cars", score=0.1, links=["oldest", "round"])
    for path, target in {
        "oldest": "old",
        "old": "page-copy",
        "round": "about",
        "about": "round",
    }.items():
        crawl.redirect(path, target)
    with looking_at(crawl) as now:
        ids = {path: now.urls.find(SITE + path).id for path in ("hub", "oldest", "old", "page")}
    for path, via in {"oldest": "hub", "old": "oldest", "page": "old"}.items():
        came_by(crawl, path, ids[via])
    return ids["hub"], ids["page"]


def test_the_picture_follows_links_through_every_redirect(crawl, moved):
    with looking_at(crawl) as now:
        picture = link_picture(now, ROOT)
    assert [page.title for page in picture.pages] == ["Page", "Hub"]
    assert picture.edges == [Edge(*moved, is_arrow=True)]


def test_so_do_a_pages_lists_of_links(crawl, moved):
    with looking_at(crawl) as now:
        hub, page = map(now.page, moved)
    assert [each.title for each in hub.links_to] == ["Page"] and page.links_to == []
    assert [each.title for each in page.linked_from] == ["Hub"] and hub.linked_from == []


def test_pages_about_a_concept_come_before_better_ones_that_mention_it(crawl):
    crawl.add("a", "Mentions", "asthma and dengue", score=0.9)
    crawl.add("b", "About", "dengue", score=0.6)
    with looking_at(crawl) as now:
        found = now.concept(EX + "Dengue", 0, 10)
    assert [page.title for page in found.pages] == ["About", "Mentions"]
    assert found.synonyms == ["breakbone fever"]


def test_counts_that_follow_the_crawl_equal_fresh_ones(crawl):
    keeper, chance = CoverageKeeper(), random.Random(1)
    for _ in range(40):
        change_something(crawl, chance, list("abcdef"))
        with looking_at(crawl, keeper) as kept, looking_at(crawl) as fresh:
            assert kept.coverage.covered == fresh.coverage.covered
            assert kept.coverage.counts == fresh.coverage.counts


def test_counts_forget_a_history_that_a_restored_backup_replaced(crawl):
    keeper = CoverageKeeper()
    with (
        closing(sqlite3.connect(crawl.folder.database)) as db,
        closing(sqlite3.connect(":memory:")) as backup,
    ):
        db.backup(backup)
        crawl.add("a", "A", "dengue")
        with looking_at(crawl, keeper) as now:
            assert now.coverage.counts[EX + "Dengue"] == 1
        backup.backup(db)
    crawl.add("b", "B", "asthma")
    with looking_at(crawl, keeper) as now:
        assert +now.coverage.counts == {EX + "Asthma": 1, EX + "Disease": 1}
