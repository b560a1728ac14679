import random
import sqlite3
from contextlib import closing, contextmanager

import pytest

from semcrawl.api.browsing import ROOT, CoverageKeeper, Snapshot
from semcrawl.api.pictures import Edge, branches, concept_picture, link_picture
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, SITE, change_something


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

        def ends(page_id, incoming):
            links = now.links(page_id, incoming=incoming, start=0, size=9)
            assert links.total == len(links.shown)
            return [each.page.title if each.page else each.reason for each in links.shown]

        hub, page = moved
        assert (ends(hub, False), ends(page, False)) == (["Page", "redirect-loop"], [])
        assert (ends(page, True), ends(hub, True)) == (["Hub"], [])
        assert now.page_at(SITE + "oldest").url == SITE + "page-copy"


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


def test_a_concept_that_no_page_names_is_in_its_own_picture(crawl):
    crawl.add("a", "A", "dengue, flu and asthma")
    crawl.add("b", "B", "flu")
    with looking_at(crawl) as now:
        picture = concept_picture(now.coverage, EX + "Infection")
    pages = {iri.removeprefix(EX): count for iri, count in picture.pages.items()}
    assert pages == {"Infection": 2, "Influenza": 2, "Dengue": 1, "Asthma": 1}
    assert {(edge.source.removeprefix(EX), edge.is_arrow) for edge in picture.edges} == {
        ("Influenza", True),
        ("Dengue", True),
        ("Asthma", False),
    }
    assert {edge.target for edge in picture.edges} == {EX + "Infection"}


def test_the_colours_branches_are_the_ontology_s_largest(crawl):
    kinds = [(f"{EX}W{n}", f"w{n}", "topic", [EX + ("Gout", "Asthma")[n % 2]]) for n in range(60)]
    small = [(f"{EX}S{n:02}", f"s{n}", "topic", [EX + "Disease"]) for n in range(12)]
    crawl.set_topic(ONTOLOGY, CONCEPTS + kinds + small, "wide")
    with looking_at(crawl) as now:
        found = branches(now.coverage.tree)
    assert (found[EX + "W0"], found[EX + "W1"]) == (EX + "Gout", EX + "Asthma")
    assert found[EX + "Dengue"] == EX + "Infection"
    assert len(set(found.values())) == 10 and EX + "S11" not in found


def test_the_version_changes_with_the_crawl_and_only_then(crawl):
    def version():
        with looking_at(crawl) as now:
            return now.version

    seen = [version()]
    assert version() == seen[0]
    for change in (
        lambda: crawl.add("a", "A", "dengue"),
        lambda: crawl.retire("a"),
        lambda: crawl.set_topic(ONTOLOGY, CONCEPTS[:-1], "edited"),
    ):
        change()
        assert version() not in seen
        seen.append(version())
