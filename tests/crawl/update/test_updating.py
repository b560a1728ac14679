"""`update`, on small sites that publish, edit and withdraw."""

import os
import signal
import time

import pytest

from semcrawl import Crawl
from semcrawl.crawl.update.updater import MIN_REQUESTS, Updater
from tests import themes
from tests.crawl.fetch.test_politeness import gaps
from tests.crawl.pages import html, hub, irrelevant, links, numbered, relevant, sitemap
from tests.crawl.test_revisiting import conditional
from tests.sites import Reply, redirect
from tests.ui import servers

pytestmark = pytest.mark.slow

XML = {"Content-Type": "application/xml"}


def edition(theme, health, ferries=12):
    """The routes of a site with so many articles in its two sections, the newest first."""
    sections = {
        "health": [themes.Post(n, "health", True) for n in range(health, 0, -1)],
        "ferries": [themes.Post(500 + n, "ferries", False) for n in range(ferries, 0, -1)],
    }
    return theme.routes_of(sections)


def new_paths(crawl, site):
    return {page.url.removeprefix(site.origin) for page in Crawl(crawl.path).report().new}


def posts(theme, numbers):
    return {theme.post_url(themes.Post(number, "", True)) for number in numbers}


@pytest.mark.parametrize("theme", [themes.WordPress(), themes.Blogger()])
def test_a_listing_is_read_as_far_as_it_is_new(crawl, serve, theme):
    site = serve(edition(theme, 24))
    crawl.start(site)
    site.routes, site.visits = edition(theme, 24 + 15, 14), []
    assert "New pages: 15." in crawl.command("update")
    assert new_paths(crawl, site) == posts(theme, range(25, 40))
    pages = [theme.listing_url("health", page) in site.paths for page in range(7)]
    assert pages == [True] * 4 + [False] * 3
    assert len(site.paths) == len(set(site.paths))
    assert "New pages: 0." in crawl.command("update") and not Crawl(crawl.path).report()


def test_it_has_its_own_budget_and_leaves_old_links_alone(crawl, serve):
    old = numbered(30)
    site = serve(old | {"/": irrelevant("home", *old)})
    crawl.start(site, "--max-pages", 4)
    fresh = {f"/fresh{number}": relevant(f"fresh {number}") for number in range(8)}
    site.routes |= fresh | {"/": irrelevant("home", *fresh, *old)}
    held, site.visits = crawl.harvest(site), []
    assert "The budget is used up" in crawl.command("update", "--max-requests", 5)
    assert len(site.paths) == 5
    assert "used up" not in crawl.command("update")
    assert crawl.harvest(site) == held | set(fresh) and set(site.paths) <= {"/", *held, *fresh}
    assert crawl.folder.stored_settings().max_pages == 4


def test_feeds_and_sitemaps_are_asked_conditionally(crawl, serve):
    def publish(version, items, listed, *maps):
        feed = "".join(f"<item><link>{site.url(path)}</link></item>" for path in items)
        index = "".join(f"<sitemap><loc>{site.url(path)}</loc></sitemap>" for path in maps)
        for path, body in [
            ("/feed", f"<rss><channel>{feed}</channel></rss>"),
            ("/index.xml", f"<sitemapindex>{index}</sitemapindex>"),
            *((path, sitemap(site.url(page))) for path, page in zip(maps, listed, strict=True)),
        ]:
            fresh = Reply(body, headers=XML | {"ETag": version})
            site.routes[path] = lambda asked, fresh=fresh: (
                Reply(status=304) if asked.headers["If-None-Match"] == version else fresh
            )

    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    site = serve(numbered(5) | {"/": relevant("home", head=head)})
    site.routes["/robots.txt"] = Reply(f"Sitemap: {site.url('/index.xml')}")
    publish('"1"', ["/p0"], ["/p1"], "/old.xml")
    crawl.start(site)
    site.visits.clear()
    crawl.command("update")
    sent = {visit.path: visit.headers.get("If-None-Match") for visit in site.visits}
    assert [sent[path] for path in ("/feed", "/index.xml", "/old.xml")] == ['"1"'] * 3
    publish('"2"', ["/p2", "/p0"], ["/p3", "/p4"], "/old.xml", "/new.xml")
    crawl.command("update")
    assert new_paths(crawl, site) == {"/p2", "/p3", "/p4"} and crawl.spent == 6


def test_a_long_sitemap_that_was_never_read_is_no_news(crawl, serve):
    site = serve(numbered(151) | {"/": relevant("home")})
    site.routes["/robots.txt"] = Reply(f"Sitemap: {site.url('/map.xml')}")
    crawl.start(site, "--max-pages", 1)
    for count, news in [(150, set()), (151, {"/p150"})]:
        site.routes["/map.xml"] = Reply(sitemap(*map(site.url, numbered(count))), headers=XML)
        crawl.command("update")
        assert new_paths(crawl, site) == news


def test_due_pages_are_revisited_and_keep_their_past(crawl, serve):
    routes = {name: relevant(name) for name in ("/changed", "/moved", "/gone", "/stable")}
    site = serve(hub(routes | {"/etag": conditional("etag", "If-None-Match", "ETag", '"v1"')}))
    crawl.start(site)
    watch = Crawl(crawl.path)
    (first,) = watch.versions(site.url("/moved"))
    # It has been as it is for 40 days.
    crawl.change(
        "INSERT INTO history SELECT id, ?1, ?1, NULL, 0 FROM url WHERE url = ?2",
        *(time.time() - 40 * 86400, site.url("/stable")),
    )
    site.visits.clear()
    site.routes |= {
        "/changed": relevant("changed anew", "/linked"),
        "/linked": relevant("linked"),
        "/moved": redirect("/new-home", 301),
        "/new-home": relevant("/moved"),
        "/gone": Reply("", 410),
    }
    done, report = watch.update(), watch.report()
    assert (done.new, done.revisited, done.changed, done.gone, done.stopped) == (1, 5, 1, 1, None)
    assert "/stable" not in site.paths
    assert [
        [page.url for page in pages] for pages in (report.new, report.changed, report.gone)
    ] == [[site.url(path)] for path in ("/linked", "/changed", "/gone")]
    assert watch.versions(site.url("/new-home")) == watch.versions(site.url("/moved")) == [first]
    titles = [version.title for version in watch.versions(site.url("/changed"))]
    assert titles == ["Malaria, part /changed", "Malaria, part changed anew"]
    recent = {site.url("/linked"), site.url("/changed")}
    assert {page.url for page in watch.pages(since="last")} == recent
    assert {hit.url for hit in watch.search("malaria", since="last")} == recent
    assert {row["url"] for row in watch.query("top-pages", since="last")} == recent


def test_a_link_that_was_added_to_the_same_words_is_followed(crawl, serve):
    page = relevant("page", "/")
    site = serve(hub({"/page": page}) | {"/unlisted": relevant("unlisted")})
    crawl.start(site)
    site.routes["/page"] = page.replace('href="/"', 'href="/unlisted"')
    done = Crawl(crawl.path).update()
    assert (done.new, done.changed) == (1, 0)


def test_a_source_that_yields_nothing_is_given_up(crawl, serve):
    theme = themes.Ghost()
    site = serve(edition(theme, 6))
    crawl.start(site)
    site.routes, site.visits = edition(theme, 7, 200), []
    assert Crawl(crawl.path).update().new == 1 and len(site.paths) < MIN_REQUESTS + 15


def test_a_page_that_was_linked_before_it_was_published_is_found(crawl, serve):
    site = serve({"/": irrelevant("home", "/first"), "/first": relevant("first", "/later")})
    crawl.start(site)
    site.routes |= {"/": irrelevant("home", "/later", "/first"), "/later": relevant("later")}
    crawl.command("update")
    assert new_paths(crawl, site) == {"/later"}


@pytest.mark.parametrize(
    "outage",
    [None, Reply("", 404), html("Maintenance", f"Back soon. {links('/status')}")],
    ids=["silence", "not found", "a notice"],
)
def test_an_outage_fails_the_update_and_loses_no_source(crawl, serve, outage):
    theme = themes.Ghost()
    site = serve(edition(theme, 6))
    crawl.start(site)
    site.routes = {"*": outage}
    assert "Nothing that the update asked for" in crawl.command("update", "--quiet", status=1)
    site.routes = edition(theme, 10)
    assert crawl.command("update", "--quiet") == ""
    assert new_paths(crawl, site) == posts(theme, range(7, 11)) and len(crawl.harvest(site)) == 10


@pytest.mark.parametrize("how", ["killed", "interrupted"])
def test_the_next_update_goes_on_and_the_report_covers_both(crawl, serve, monkeypatch, how):
    theme, submit = themes.Ghost(), Updater._submit
    site = serve(edition(theme, 6))
    crawl.start(site)
    site.routes = edition(theme, 26)

    def submit_and_stop(updater, leads):
        submit(updater, leads)
        if updater._requests == 14 and how == "killed":
            updater.writer.commit()
            raise SystemExit
        if updater._requests == 14:
            os.kill(os.getpid(), signal.SIGINT)

    with monkeypatch.context() as patched:
        patched.setattr(Updater, "_submit", submit_and_stop)
        if how == "killed":
            pytest.raises(SystemExit, crawl.command, "update")
        else:
            crawl.command("update", status=130)
    assert 0 < len(found := new_paths(crawl, site)) < 20
    crawl.command("update")
    assert new_paths(crawl, site) == posts(theme, range(7, 27)) > found
    assert "Revisited 26 pages" in crawl.command("refresh")


def test_it_is_polite(crawl, serve):
    site = serve({"/": irrelevant("home", "/p0"), "/robots.txt": "User-agent: *\nDisallow: /p2"})
    site.routes |= numbered(4)
    crawl.start(site, "--delay", 0.1, "--exclude-url", "p3")
    site.routes["/"], site.visits = irrelevant("home", *numbered(4)), []
    crawl.command("update")
    assert sorted(site.paths) == ["/", "/p0", "/p1"] and min(gaps(site.visits)) >= 0.09


def test_a_format_1_crawl_finds_its_listings(crawl, serve):
    theme = themes.Ghost()
    site = serve(edition(theme, 12))
    crawl.start(site)
    for statement in ("DELETE FROM listing", "DELETE FROM entry", "UPDATE url SET evidence = NULL"):
        crawl.change(statement)
    crawl.change("UPDATE url SET reason = NULL WHERE reason = 'listing'")
    site.routes = edition(theme, 22)
    crawl.command("update")
    assert new_paths(crawl, site) == posts(theme, range(13, 23))


def test_the_web_page_starts_an_update_and_shows_its_report(crawl, serve):
    site = serve(numbered(2) | {"/": irrelevant("home", "/p0")})
    crawl.start(site)
    site.routes["/"] = irrelevant("home", "/p1", "/p0")
    client = servers.client(crawl.folder)
    assert client.post("/report/update").status_code == 303
    while "Looking for new pages" in (page := client.get("/report").text):
        time.sleep(0.05)
    assert "New pages: 1." in page and "Malaria, part p1" in page


def test_bad_input_is_named(crawl):
    assert "There is no crawl" in crawl.command("update", status=1)
    assert "1 or more, not 0" in crawl.command("update", "--max-requests", 0, status=1)
    assert "not a length of time" in crawl.command("update", "--time-limit", "soon", status=1)


def test_a_revisited_pages_new_link_is_followed_after_an_interruption(crawl, serve, monkeypatch):
    def fetch_and_die(updater, leads, fetch=Updater._fetch):
        fetch(updater, leads)
        if any(lead.url.endswith("/p0") for lead in leads):
            raise KeyboardInterrupt

    site = serve(hub(numbered(2)))
    crawl.start(site)
    site.routes |= {"/p0": relevant("p0, revised", "/news"), "/news": relevant("news")}
    with monkeypatch.context() as patch:
        patch.setattr(Updater, "_fetch", fetch_and_die)
        crawl.command("update", status=130)
    assert "/news" not in site.paths
    assert "New pages: 1." in crawl.command("update")
