"""Delays, robots.txt, hosts in trouble, and private addresses."""

import socket
import threading
import time
from contextlib import closing
from email.utils import formatdate
from itertools import pairwise

import pytest

from semcrawl.crawl.fetch import fetcher, health, politeness
from semcrawl.crawl.fetch.politeness import MAX_REQUESTS_PER_DOMAIN, Politeness
from semcrawl.crawl.responses import MAX_ATTEMPTS
from semcrawl.crawl.scope import Scope
from semcrawl.settings import Settings
from semcrawl.storage.readers.responses import RobotsFile
from semcrawl.web.http.client import HttpTransport
from tests.crawl.pages import FEVERS, hub, in_turn, numbered, relevant, sitemap
from tests.sites import Reply, redirect

pytestmark = pytest.mark.slow


def gaps(visits):
    times = sorted(visit.at for visit in visits)
    return [later - earlier for earlier, later in pairwise(times)]


def test_the_delay_covers_robots_redirects_retries_and_other_ports(crawl, serve):
    twin = serve({"/": relevant("twin")})
    routes = {"/old": redirect("/new"), "/shaky": in_turn(None, Reply("", 500), relevant("shaky"))}
    site = serve(hub(routes, twin.url()))
    site.routes |= {"/robots.txt": redirect("/rules"), "/rules": "", "/new": relevant("new")}
    crawl.start(site, "--delay", 0.1)
    assert crawl.results(site) == {"/", "/new", "/shaky", twin.url()}
    assert min(gaps(site.visits + twin.visits)) >= 0.099


def test_crawl_delay_is_kept_even_from_one_run_to_the_next(crawl, serve):
    site = serve(hub(numbered(2)) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.5"})
    crawl.start(site, "--max-pages", 2)
    crawl.resume("--max-pages", 3)
    assert len(site.visits) == 5 and min(gaps(site.visits)) >= 0.49


def test_hosts_are_asked_at_once_up_to_the_cap_of_their_domain(crawl, proxy):
    asking, peaks = [], []

    def answer(handler):
        asking.append(host := handler.headers["Host"])
        peaks.append(list(asking))
        time.sleep(0.3)
        asking.remove(host)
        return "" if "robots" in handler.path else relevant(host)

    proxy.routes["*"] = answer
    hosts = [*(f"s{n}.one.test" for n in range(7)), "two.test", "three.test"]
    crawl.resume("--ontology", FEVERS, "--delay", 0, *(f"--seed=http://{h}/" for h in hosts))
    assert crawl.spent == len(hosts)
    assert max(sum("one" in host for host in peak) for peak in peaks) == MAX_REQUESTS_PER_DOMAIN
    assert max(map(len, peaks)) > MAX_REQUESTS_PER_DOMAIN


def test_a_stalled_host_and_a_long_delay_hold_up_no_other(crawl, serve):
    is_done = threading.Event()
    stalled = serve({"*": lambda _: is_done.wait(60) and ""}, "127.0.0.2")
    patient = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 300"}, "127.0.0.3")
    site = serve(hub(numbered(10)))
    crawl.start(
        site,
        "--seed",
        stalled.url(),
        "--seed",
        patient.url(),
        "--max-pages",
        20,
        "--time-limit",
        "3s",
    )
    is_done.set()
    assert len(crawl.results(site)) == 11 and not patient.paths


def test_a_crawl_delay_too_long_to_wait_for_is_named(crawl, serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 86400"})
    assert "asks for a long pause" in crawl.start(site, status=1)


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_retry_after_rests_the_whole_host(crawl, serve, status, as_date):
    def busy_once(_):
        site.routes["/busy"] = relevant("busy")
        wait = formatdate(time.time() + 2, usegmt=True) if as_date else 1
        return Reply("", status, {"Retry-After": wait})

    site = serve(hub({"/busy": busy_once, **numbered(2)}))
    crawl.start(site, "--strategy", "breadth-first")
    assert site.paths[1] == "/busy" and gaps(site.visits)[3] >= 0.99
    assert len(crawl.results(site)) == crawl.spent == 4


def test_retries_are_bounded_and_do_not_pass_for_blocking(crawl, serve):
    stubborn = {f"/busy{n}": Reply("", 429, {"Retry-After": "0.01"}) for n in range(4)}
    site = serve(hub(stubborn))
    assert "no links are left" in crawl.start(site)
    assert all(site.paths.count(path) == MAX_ATTEMPTS for path in stubborn)
    assert {crawl.reasons(site)[path] for path in stubborn} == {"rate-limited"}


def test_a_long_rest_outlasts_the_run(crawl, serve):
    site = serve(hub({"/busy": Reply("", 429, {"Retry-After": 7200})}))
    assert "resting" in crawl.start(site)
    assert f"127.0.0.1:{site.port} (rate-limited)" in crawl.resume("--retry-failed")
    assert site.paths == ["/", "/busy"] and crawl.spent == 1


def test_a_host_that_keeps_blocking_is_rested_and_named(crawl, serve):
    site = serve(hub(numbered(30, lambda _: Reply("No", 403))))
    assert f"127.0.0.1:{site.port} (blocked)" in crawl.start(site)
    crawl.resume()
    assert len(site.paths) == 1 + health.MAX_BLOCKS


def test_robots_is_keyed_on_the_port_and_a_broken_one_stalls_no_other(crawl, serve):
    broken = {status: serve({"/robots.txt": Reply("", status)}) for status in (429, 500)}
    broken[0] = serve({"/robots.txt": None})
    lenient = serve({"/robots.txt": Reply("Disallow: /", 403), "/": relevant("lenient")})
    site = serve(hub(numbered(3), *(each.url() for each in [*broken.values(), lenient])))
    printed = crawl.start(site, *(f"--seed={each.url()}" for each in broken.values()))
    assert crawl.results(site) == {"/", *numbered(3), lenient.url()} and crawl.spent == 5
    assert not any(each.paths for each in broken.values()) and "robots-unreachable" in printed
    broken[500].routes = {"/": relevant("mended")}
    crawl.resume()
    assert broken[500].paths == ["/"]


def test_robots_after_five_redirects_and_500_kib_binds_redirects_too(crawl, serve):
    hops = ["/robots.txt", *(f"/r{n}" for n in range(5))]
    site = serve(hub({"/door": redirect("/secret/b")}, "/secret/a"))
    site.routes |= {here: redirect(there) for here, there in pairwise(hops)}
    site.routes[hops[-1]] = "User-agent: *\n" + "# padding\n" * 52_000 + "Disallow: /secret"
    crawl.start(site)
    assert site.paths == [*hops[1:], "/", "/door"]
    assert crawl.reasons(site)["/secret/b"] == "robots-forbidden"

    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /later"
    crawl.change("UPDATE robots SET fetched_at = fetched_at - ?", fetcher.ROBOTS_LIFETIME)
    crawl.resume("--seed", site.url("/later"))
    assert crawl.reasons(site)["/later"] == "robots-forbidden"


@pytest.mark.parametrize("failure", [None, Reply("", 502)])
def test_outages_fail_no_url_and_spend_no_budget(crawl, serve, failure):
    outages, down_for = [4] * (MAX_ATTEMPTS + 1 if failure is None else 1), [0]

    def answer(handler):
        if handler.path == "/p0" and outages and not down_for[0]:
            down_for[0] = outages.pop()
        if down_for[0]:
            down_for[0] -= 1
            return failure
        return {"/robots.txt": "", "/": relevant("home", "/p0")}.get(handler.path, relevant("p0"))

    site = serve({"*": answer})
    crawl.start(site)
    assert not outages and crawl.results(site) == {"/", "/p0"} and crawl.spent == 2


def test_a_host_that_stays_away_keeps_its_urls_for_the_next_run(crawl, serve):
    site = serve(hub(numbered(3)))
    crawl.start(site, "--max-pages", 1)
    routes, site.routes = site.routes, {"*": None}
    assert "unreachable" in crawl.resume("--max-pages", 9)
    assert crawl.spent == 1
    site.routes = routes
    crawl.resume()
    assert len(crawl.results(site)) == 4


def test_no_network_is_one_message(crawl):
    printed = crawl.resume("--ontology", FEVERS, "--seed", "a.test", "--delay", 0, status=1)
    assert "a.test: dns-error" in printed and "network connection" in printed


def test_private_addresses_are_reached_only_when_allowed(crawl, serve):
    inner = serve({"*": lambda handler: relevant(handler.path)}, "127.0.0.2")
    spellings = [f"http://{host}:{inner.port}/" for host in ("2130706434", "[::ffff:127.0.0.2]")]
    site = serve(hub({"/door": redirect(inner.url("/hop"))}, inner.url("/link"), *spellings))
    site.routes["/robots.txt"] = f"Sitemap: {inner.url('/map.xml')}\nSitemap: /map.xml"
    site.routes["/map.xml"] = sitemap(inner.url("/listed"))
    lure = serve({"/robots.txt": redirect(inner.url("/robots.txt"))})
    crawl.start(site, "--seed", lure.url())
    assert not inner.visits and not lure.paths and crawl.spent == 1
    assert crawl.reasons(inner)["/listed"] == crawl.reasons(inner)["/hop"] == "private-address"
    crawl.resume("--allow-private")
    assert {"/link", "/hop", "/listed"} <= crawl.results(inner)


def test_an_ontologys_own_seeds_and_imports_are_not_named_hosts(crawl, serve, tmp_path):
    inner = serve({"/": relevant("inner")}, "127.0.0.2")
    header = f"""<http://example.org/fevers> sc:seedURL "{inner.url()}" ;
                 owl:imports <{inner.url("/i")}> ."""
    (tmp_path / "own.ttl").write_text(FEVERS.read_text("utf-8") + header, "utf-8")
    printed = crawl.resume("--ontology", tmp_path / "own.ttl", "--fetch-imports", status=1)
    assert "--allow-private" in printed and inner.url("/i") in printed
    assert not inner.visits


def test_the_proxy_is_exempt_but_its_targets_are_checked(crawl, proxy, serve):
    inner = serve({}, "127.0.0.2")
    proxy.routes["http://a.test/"] = relevant("home", inner.url())
    crawl.resume("--ontology", FEVERS, "--seed", "http://a.test/", "--delay", 0)
    assert proxy.paths == ["http://a.test/robots.txt", "http://a.test/"] and not inner.visits
    assert crawl.reasons(inner)["/"] == "private-address"


def test_a_crawl_delay_goes_when_robots_txt_drops_it(serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 300"})
    pace, settings = Politeness(0), Settings(allow_private=True)
    with closing(fetcher.Fetcher(HttpTransport(), pace, Scope(settings, 3))) as fetching:
        old = RobotsFile(site.origin, site.routes["/robots.txt"].encode(), 0)
        assert pace.claim(site.origin) and fetching.remember(old).crawl_delay == 300
        assert fetching.rules(site.origin) is None
        site.routes["/robots.txt"] = "User-agent: *\nDisallow:"
        fetching.fetch_robots(site.origin).result()
    assert pace.wait_for(site.origin) == 0


def test_without_a_contact_wikimedias_sites_share_a_slow_pace(caplog):
    for is_anonymous in (False, True):
        pace = Politeness(0, is_anonymous=is_anonymous)
        assert pace.claim("https://en.wikipedia.org")
        assert bool(pace.wait_for("https://de.wikipedia.org")) == is_anonymous
        pace.release("https://en.wikipedia.org")
        assert round(pace.wait_for("https://www.wikidata.org")) == 6 * is_anonymous
        assert pace.wait_for("https://wikipedia.org.test") == 0
        assert caplog.text.count("--contact") == is_anonymous


@pytest.mark.parametrize(("contact", "is_slow"), [("", True), ("Me", True), ("me@a.test", False)])
def test_the_contact_decides_the_pace(crawl, proxy, monkeypatch, contact, is_slow):
    monkeypatch.setattr(politeness, "_WIKIMEDIA", {"wiki.test"})
    monkeypatch.setattr(politeness, "MAX_ANONYMOUS_WIKIMEDIA_REQUESTS", 600)
    proxy.routes["http://wiki.test/"] = relevant("home")
    flags = ["--ontology", FEVERS, "--seed", "http://wiki.test/", "--delay", 0]
    assert ("--contact" in crawl.resume(*flags, "--contact", contact)) == is_slow
    assert not is_slow or min(gaps(proxy.visits)) >= 0.099


@pytest.mark.parametrize("code", [socket.EAI_NONAME, socket.EAI_AGAIN])
@pytest.mark.parametrize("next_host", ["one.test", "two.test"])
def test_a_resolver_with_no_network_pauses_the_crawl(crawl, serve, monkeypatch, code, next_host):
    real, failures_left = socket.getaddrinfo, [0]

    def resolve(host, *arguments, **options):
        if failures_left[0] or host == "dead.test":
            failures_left[0] = max(0, failures_left[0] - 1)
            raise socket.gaierror(code, "No such name")
        return real("127.0.0.1", *arguments, **options)

    def last_page_before_the_outage(handler):
        failures_left[0] = 24
        return Reply(
            relevant("home", f"http://{next_host}:{site.port}/p0"), headers={"Connection": "close"}
        )

    site = serve({"/": last_page_before_the_outage, "/p0": relevant("p0", "http://dead.test/")})
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(health, "_MAX_PAUSE", 0.01)
    flags = ["--ontology", FEVERS, "--delay", 0, "--allow-private"]
    printed = crawl.resume(*flags, "--seed", f"http://one.test:{site.port}/")
    assert site.paths == ["/", "/p0"] and crawl.spent == 2 and "dead.test (dns-error)" in printed
