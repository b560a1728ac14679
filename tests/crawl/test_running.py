"""The budget, limits, filters, strategies, resuming, and what `run` says."""

import json
import time

import pytest

from semcrawl.cli.main import main
from semcrawl.crawl import session
from semcrawl.crawl.fetch import politeness
from semcrawl.records import Response
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.semantic.scorer import MAX_TUNNEL_LENGTH
from tests.crawl.pages import FEVERS, ON_TOPIC, html, hub, irrelevant, numbered, relevant, sitemap
from tests.sites import Reply, redirect

pytestmark = pytest.mark.slow


def chain(length, end):
    """Irrelevant pages /t0, /t1 ..., the last of which links to `end`."""
    targets = [*(f"/t{n}" for n in range(1, length)), end]
    return {f"/t{n}": irrelevant(f"t{n}", target) for n, target in enumerate(targets)}


@pytest.mark.parametrize("budget", [1, 2, 7])
def test_the_budget_is_met_exactly_across_many_hosts(crawl, serve, budget):
    others = [serve({"*": relevant(n)}, f"127.0.0.{n}") for n in range(2, 12)]
    site = serve(hub({}, *(other.url() for other in others)))
    printed = crawl.start(site, "--max-pages", budget, "--allow-private")
    assert sum(len(each.paths) for each in [site, *others]) == crawl.spent == budget
    assert f"--max-pages {2 * budget}" in printed and "is used up" in printed


def test_errors_cost_budget_but_redirects_robots_and_sitemaps_do_not(crawl, serve):
    site = serve(hub({"/moved": redirect("/new"), "/gone": Reply("", 404)}))
    site.routes["/robots.txt"] = "Sitemap: /map.xml"
    site.routes["/map.xml"] = sitemap(site.url("/listed"))
    site.routes |= {"/new": relevant("new"), "/listed": relevant("listed")}
    assert "no links are left" in crawl.start(site)
    assert crawl.results(site) == {"/", "/new", "/listed"}
    assert crawl.spent == 4


def test_resuming_keeps_the_settings_and_the_budget_is_a_total(crawl, serve):
    site = serve(hub(numbered(9)))
    crawl.start(site, "--max-pages", 3, "--contact", "me@example.org", "--exclude-url", "/p8")
    assert "is used up" in crawl.resume()
    assert len(site.paths) == 3
    crawl.resume("--max-pages", 50)
    assert sorted(site.paths) == ["/", *list(numbered(8))]
    assert len(site.visits) == len(site.paths) + 2  # robots.txt and tdmrep.json are remembered
    agents = {visit.headers["User-Agent"] for visit in site.visits}
    assert len(agents) == 1 and "me@example.org" in agents.pop()
    crawl.resume("--exclude-url", "")
    assert site.paths[-1] == "/p8"


def test_the_learned_model_survives_a_resume(crawl, serve):
    site = serve(hub(numbered(8)))
    crawl.start(site, "--max-pages", 6)
    with session.open_session(crawl.folder, {}) as resumed:
        state = resumed.frontier.scorer.state()
        assert state == MetaReader(resumed.writer.db).get("strategy")["semantic"]
        assert state != make_strategy("semantic").scorer.state()


def test_the_best_link_goes_first_and_breadth_first_keeps_the_order(crawl, other_crawl, serve):
    anchors = {"/a": "ferry tickets", "/b": "island bicycles", "/c": "cholera", "/d": "the quay"}
    text = ON_TOPIC + "".join(f'<p><a href="{path}">{words}</a>' for path, words in anchors.items())
    site = serve({path: relevant(path, path + "/deeper") for path in anchors})
    site.routes["/"] = html("Malaria", text)
    crawl.start(site, "--max-pages", 2)
    assert site.paths == ["/", "/c"]
    site.visits.clear()
    other_crawl.start(site, "--strategy", "breadth-first")
    assert site.paths == ["/", *anchors, *(path + "/deeper" for path in anchors)]


@pytest.mark.parametrize("extra", [0, 1])
def test_a_tunnel_is_followed_up_to_its_limit(crawl, serve, extra):
    tunnel = chain(MAX_TUNNEL_LENGTH + extra, "/prize")
    site = serve({"/": relevant("home", "/t0"), "/prize": relevant("prize"), **tunnel})
    crawl.start(site)
    assert crawl.reasons(site)["/prize"] == ("tunnel-too-long" if extra else None)
    assert ("/prize" in site.paths) == (not extra)


@pytest.mark.parametrize("flags", [(), ("--strategy", "breadth-first", "--max-depth", 4)])
def test_a_shorter_way_found_later_opens_what_was_out_of_reach(crawl, serve, flags):
    site = serve({"/": relevant("home", "/t0"), "/prize": relevant("prize"), **chain(5, "/prize")})
    site.routes |= {"/late": relevant("late", "/hop"), "/hop": redirect("/t2")}
    crawl.start(site, *flags)
    assert "/prize" not in site.paths
    crawl.resume("--seed", site.url("/late"))
    assert "/prize" in crawl.harvest(site)


def test_depth_limit_and_lifting_it(crawl, serve):
    site = serve({"/": relevant("home", "/t0"), **chain(3, "/")})
    crawl.start(site, "--max-depth", 1)
    assert site.paths == ["/", "/t0"] and crawl.reasons(site)["/t1"] == "too-deep"
    crawl.resume("--max-depth", 5)
    assert site.paths == ["/", "/t0", "/t1", "/t2"]


def test_time_limit(crawl, serve):
    site = serve(hub(numbered(50)))
    assert "time limit" in crawl.start(site, "--delay", 0.2, "--time-limit", "1s")
    assert len(site.paths) <= 5


def test_filters_bind_links_and_redirects(crawl, proxy):
    wanted = ["http://a.test/keep/1", "http://www.a.test/keep/2", "http://a.test/keep/away"]
    unwanted = [
        *("http://nota.test/keep/", "http://shop.a.test/keep/"),
        *("http://a.test/other", "http://a.test/keep/x?print=1"),
    ]
    proxy.routes["http://a.test/"] = relevant("home", *wanted, *unwanted)
    proxy.routes["http://a.test/keep/away"] = redirect("http://b.test/keep/")
    crawl.resume(
        *("--ontology", FEVERS, "--seed", "http://a.test/", "--delay", 0),
        *("--allow-host", "A.test", "--deny-host", "shop.a.test"),
        *("--include-url", "/keep/", "--exclude-url", "?print=*"),
    )
    assert {url for url in proxy.paths if "robots" not in url} == {"http://a.test/", *wanted}
    filtered = crawl.sql("SELECT url FROM url WHERE reason = 'filtered'")
    assert {url for (url,) in filtered} == {*unwanted, "http://b.test/keep/"}


class StandInWeb:
    def __init__(self):
        self.requests = []

    def get(self, request):
        self.requests.append((request, time.monotonic()))
        status, body = (
            (404, "") if request.url.endswith((".txt", ".json")) else (200, relevant(request.url))
        )
        return Response(request.url, status, (), body.encode(), time.time())

    def close(self):
        pass


def test_the_bare_command_has_safe_defaults(crawl, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(politeness, "MAX_ANONYMOUS_WIKIMEDIA_REQUESTS", 60)  # for less waiting
    web = StandInWeb()
    assert main(["run", "--ontology", "health.owl"], transport=web) == 0
    assert crawl.folder.stored_settings().max_pages == 500
    assert len(crawl.sql("SELECT 1 FROM page WHERE relevant")) == len(web.requests) / 3 > 1
    assert not any(request.allow_private for request, _ in web.requests)
    robots, tdm, page = (at for request, at in web.requests if "who.int" in request.url)
    assert min(page - tdm, tdm - robots) >= 0.98
    summary, progress = capsys.readouterr()
    assert "semcrawl query top-pages " in summary and "--crawl" not in summary
    assert "Topic: Health" in progress and "\x1b" not in progress and "\r" not in progress


def test_host_filters_bind_the_ontologys_own_seeds(crawl):
    web = StandInWeb()
    crawl.resume("--ontology", "health.owl", "--allow-host", "who.int", "--delay", 0, transport=web)
    assert {request.url.split("/")[2] for request, _ in web.requests} == {"www.who.int"}


def test_a_different_ontology_or_branch_is_refused(crawl, serve):
    crawl.start(serve(hub({})))
    before = crawl.folder.manifest.read_bytes(), crawl.folder.ontology.read_bytes()
    for flags in (("--ontology", "health.owl"), ("--root", "malaria")):
        printed = crawl.resume(*flags, status=1)
        assert "different" in printed and "--crawl" in printed
    assert before == (crawl.folder.manifest.read_bytes(), crawl.folder.ontology.read_bytes())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "needs --ontology"),
        (("--ontology", "nothing.owl"), "nothing.owl"),
        (("--ontology", FEVERS, "--seeds", "nothing.txt"), "Can't read nothing.txt"),
        (("--ontology", FEVERS, "--seed", "ftp://a.test/"), "only http and https"),
        (("--ontology", FEVERS, "--max-pages", 0), "--max-pages must be"),
        (("--ontology", FEVERS, "--delay", "nan"), "--delay must be"),
        (("--ontology", FEVERS, "--strategy", "lucky"), "semcrawl strategies"),
        (("--ontology", FEVERS, "--allow-host", "a b"), "not a host name"),
        (("--ontology", FEVERS, "--replay", FEVERS), "not a WARC file"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_folder(crawl, flags, message):
    printed = crawl.resume(*flags, status=1)
    assert message in printed and printed.count("\n") == 1
    assert not crawl.path.exists()


@pytest.mark.parametrize("command", ["status", "refresh", "rescore"])
def test_a_command_without_a_crawl_says_how_to_start_one(crawl, command):
    assert "There is no crawl" in crawl.command(command, status=1)


def test_when_every_seed_fails_the_run_says_why_and_can_be_retried(crawl, serve):
    site = serve({"/wall": html("Just a moment...", "Checking your browser.")})
    printed = crawl.start(site, "--seed", site.url("/wall"), status=1)
    assert "not-found (status 404)" in printed and "bot-challenge" in printed
    assert "--retry-failed" in printed
    site.routes |= {"/": relevant("home"), "/wall": relevant("open")}
    crawl.resume("--retry-failed")
    assert crawl.harvest(site) == {"/", "/wall"} and crawl.spent == 2


def test_status_counts_by_reason(crawl, serve):
    site = serve(hub({}, "/a", "/b", "/x.png", "/secret"))
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /secret"
    crawl.start(site)
    status = json.loads(crawl.command("status", "--json"))
    assert status["reasons"] == {"not-found": 2, "not-a-document": 1, "robots-forbidden": 1}
    assert (status["pages"], status["relevant"], status["queued"]) == (3, 1, 0)
    assert "2  not-found" in crawl.command("status")


def test_seed_files_in_any_form_start_a_crawl(crawl, serve, tmp_path):
    site = serve({"*": lambda handler: relevant(handler.path)})
    bare = site.origin.removeprefix("http://")
    files = {
        "list.txt": f"# mine\r\n\r\n{bare}/list\r\n".encode("utf-16"),
        "table.csv": f"name;url\nOne;{site.url('/table')}\n".encode("utf-8-sig"),
        "marks.html": f'<DL><p><DT><A HREF="{site.url("/bookmark")}">One</A>'.encode(),
        "bad.txt": f"{bare}/list\nnot a URL\n".encode(),
    }
    flags = []
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        flags += ["--seeds", tmp_path / name]
    assert "bad.txt, line 2" in crawl.start(site, *flags, status=1)
    crawl.start(site, *flags[:-2])
    assert site.paths == ["/", "/list", "/table", "/bookmark"]
