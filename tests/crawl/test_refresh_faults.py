"""A refresh while the site is down, and other answers that must not cost the harvest a page."""

import pytest

from semcrawl.crawl import revisits
from semcrawl.storage.lead import LinkEvidence
from tests.crawl.pages import OFF_TOPIC, html, hub, irrelevant, numbered, relevant
from tests.sites import Reply, redirect

pytestmark = pytest.mark.slow

STORED = """SELECT url, state, reason, score, text, body,
                   (SELECT count(*) FROM mention WHERE page = url.id),
                   (SELECT count(*) FROM link WHERE source = url.id)
            FROM url LEFT JOIN page USING (id) LEFT JOIN content USING (id)
                LEFT JOIN response USING (id) ORDER BY url"""
NOINDEX = '<meta name="robots" content="noindex">'
NOTICE = html("Down for maintenance", "We are working on the site and will be back soon.")
FOREIGN = html("Wartungsarbeiten", "Wir arbeiten gerade an unserer Seite und sind bald wieder da.")
OUTAGES = {
    **{f"{code} to a notice": redirect("/notice", code) for code in (301, 302, 303, 307, 308)},
    "302 to a relevant page": redirect("/relevant"),
    "301, then 302": redirect("/onward", 301),
    "301 to an error": redirect("/error", 301),
    "301 to a forbidden page": redirect("/secret", 301),
    "a circle": redirect("/circle"),
    "meta refresh": html("", "", head='<meta http-equiv="refresh" content="0; url=/notice">'),
    "a notice": NOTICE,
    "a notice in another language": FOREIGN,
    "a notice with noindex": html("Nous revenons", OFF_TOPIC * 2, head=NOINDEX),
    "one long page for all": html("Domain for sale", OFF_TOPIC * 9),
    "an empty page": "",
    "no content": Reply("", 204),
    "a picture": Reply(b"\x89PNG\r\n\x1a\n" + bytes(99), headers={"Content-Type": "image/png"}),
    "404 for all": Reply("", 404),
    "a login": Reply("", 401),
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_changes_nothing_and_the_next_refresh_goes_on(crawl, serve, outage):
    robots = {"/robots.txt": "User-agent: *\nDisallow: /secret"}
    routes = hub(numbered(3)) | robots
    site = serve(routes)
    crawl.start(site)
    before = crawl.sql(STORED)
    site.routes = robots | {"/notice": NOTICE, "/relevant": relevant("x"), "*": OUTAGES[outage]}
    site.routes |= {"/onward": redirect("/relevant"), "/error": Reply("", 500)}
    assert "4 unavailable" in crawl.command("refresh", status=1)
    assert crawl.sql(STORED) == before and "/secret" not in site.paths
    site.routes = routes | {"/p1": relevant("p1 anew")}
    assert "3 unchanged, 1 changed" in crawl.command("refresh")


@pytest.mark.parametrize("answer", [NOTICE, FOREIGN, redirect("/p0")])
def test_one_page_that_is_down_is_kept(crawl, serve, answer):
    site = serve(hub(numbered(2)))
    crawl.start(site)
    before, site.routes["/p1"] = crawl.sql(STORED), answer
    assert "2 unchanged, 0 changed, 0 moved, 0 vanished, 1 unavailable" in crawl.command("refresh")
    assert crawl.sql(STORED) == before


@pytest.mark.parametrize("most", [1, revisits.MAX_UNDECIDED])
def test_real_changes_still_count(crawl, serve, monkeypatch, most):
    monkeypatch.setattr(revisits, "MAX_UNDECIDED", most)
    site = serve(hub(numbered(7)))
    crawl.start(site)
    site.routes |= {f"/p{n}": Reply("", 404) for n in range(3)}
    site.routes |= {"/p3": irrelevant("p3"), "/p4": relevant("p4", head=NOINDEX)}
    site.routes |= {"/p5": redirect("/hop", 301), "/hop": redirect("/new", 308)}
    site.routes |= {"/new": relevant("p5"), "/p6": redirect("/", 301)}
    site.visits.clear()
    assert "1 unchanged, 2 changed, 2 moved, 3 vanished, 0 unavailable" in crawl.command("refresh")
    assert crawl.harvest(site) == {"/", "/new"} and site.paths.count("/new") == 1
    assert crawl.reasons(site)["/p4"] == "noindex" and crawl.spent == 7
    assert not crawl.sql("SELECT * FROM queue")


def test_a_revisit_passes_a_gate_that_sets_a_cookie(crawl, serve):
    site = serve({"/": relevant("home")})
    crawl.start(site)
    site.routes["/gate"] = Reply("", 302, {"Location": "/", "Set-Cookie": "seen=1"})
    site.routes["/"] = lambda ask: relevant("new") if ask.headers["Cookie"] else redirect("/gate")
    assert "1 changed" in crawl.command("refresh")


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_changed_pages_links_count_once(crawl, serve, has_moved):
    def parents():
        rows = crawl.sql("SELECT url, evidence FROM url JOIN queue USING (id)")
        return {url.rpartition("/")[2]: LinkEvidence.unpack(row).parents for url, row in rows}

    site = serve({"/": relevant("home", "/old")})
    crawl.start(site, "--max-pages", 1)
    site.routes["/home"] = changed = relevant("home anew", "/old", "/new")
    site.routes["/"] = redirect("/home", 301) if has_moved else changed
    crawl.command("refresh")
    assert parents() == {"old": 1, "new": 1}
    assert crawl.sql("SELECT count(*) FROM link") == [(2,)]
