"""A crawl of a site that reserves text and data mining."""

import json

import pytest

from tests.crawl.fetch.test_politeness import gaps
from tests.crawl.pages import FEVERS, hub, relevant
from tests.sites import TDM_PATH, Reply, redirect

pytestmark = pytest.mark.slow

POLICY = "http://policy.test/terms"
FILE = json.dumps([{"location": "/paid/", "tdm-reservation": 1, "tdm-policy": POLICY}])
RESERVED = {"/paid/a", "/header", "/tag"}


@pytest.fixture
def site(serve):
    pages = {
        "/paid/a": relevant("paid"),
        "/header": Reply(relevant("header", "/behind"), headers={"TDM-Reservation": 1}),
        "/tag": '<meta name="tdm-reservation" content="1">' + relevant("tag"),
        "/free": Reply(relevant("free"), headers={"X-Robots-Tag": "noai"}),
    }
    robots = "User-agent: *\nContent-Signal: ai-train=no"
    files = {"/robots.txt": robots, TDM_PATH: redirect("/tdm.json"), "/tdm.json": FILE}
    return serve(hub(pages, "/door") | files | {"/door": redirect("/paid/a")})


def exported(crawl, site):
    crawl.command("export", "--all", "--output", file := crawl.path.with_name("pages.jsonl"))
    pages = map(json.loads, file.read_text("utf-8").splitlines())
    return {page["url"].removeprefix(site.origin): page["usage_terms"] for page in pages}


def test_reserved_pages_are_skipped_until_the_user_has_the_right(crawl, site):
    assert "3  tdm-reserved" in crawl.start(site, "--delay", 0.05)
    assert {path for path, why in crawl.reasons(site).items() if why == "tdm-reserved"} == RESERVED
    assert not {"/paid/a", "/behind"} & set(site.paths) and min(gaps(site.visits)) >= 0.049
    signal = "content-signal: ai-train=no"
    assert exported(crawl, site) == {"/": [signal], "/free": [signal, "robots: noai"]}
    stored = {url for (url,) in crawl.sql("SELECT url FROM url JOIN response USING (id)")}
    assert not stored & set(map(site.url, RESERVED)) and crawl.spent == 4
    explained = crawl.command("explain", site.url("/paid/a"))
    assert POLICY in explained and "--allow-reserved" in explained

    crawl.resume("--allow-reserved", "--delay", 0)
    assert crawl.results(site) == {"/", "/free", *RESERVED}
    assert exported(crawl, site)["/paid/a"] == [
        signal,
        f"tdm-policy: {POLICY}",
        "tdm-reservation: 1",
    ]
    assert [visit.path for visit in site.visits].count(TDM_PATH) == 1
    assert crawl.sparql('SELECT ?url { [] sc:usageTerm "robots: noai" ; schema:url ?url }') == [
        (site.url("/free"),)
    ]


def test_a_replay_keeps_the_reservations(crawl, other_crawl, site, tmp_path):
    crawl.start(site, "--allow-reserved")
    crawl.command("export", "--output", archive := tmp_path / "site.warc")
    other_crawl.resume("--ontology", FEVERS, "--replay", archive)
    assert other_crawl.results(site) == {"/", "/free"}


def test_a_site_that_is_all_reserved_says_what_to_do(crawl, serve):
    site = serve({TDM_PATH: '[{"location": "/", "tdm-reservation": 1}]', "/": relevant("home")})
    assert "--allow-reserved" in crawl.start(site, status=1) and not site.paths


@pytest.mark.parametrize("answer", [None, Reply("", 500), Reply("", 403), redirect("/"), "<p>Hi"])
def test_a_site_that_does_not_give_the_file_has_none(crawl, serve, answer):
    site = serve({TDM_PATH: answer, "/": relevant("home")})
    crawl.start(site)
    assert site.paths == ["/"] and crawl.results(site) == {"/"} and crawl.spent == 1


def test_a_page_that_becomes_reserved_is_kept_and_not_renewed(crawl, serve):
    site = serve(hub({"/a": relevant("first"), "/b": relevant("other")}))
    crawl.start(site)
    site.routes["/a"] = Reply(relevant("second"), headers={"tdm-reservation": 1})
    assert "1 unavailable" in crawl.command("refresh")
    assert "/a" in crawl.harvest(site)
    assert not crawl.sql("SELECT 1 FROM content WHERE text LIKE '%second%'")
