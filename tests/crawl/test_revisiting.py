"""What is done with a crawl afterwards: refresh, rescore, replay and render."""

import re
import shutil
import subprocess
from concurrent.futures import Future

import pytest
from pyoxigraph import Store

from semcrawl.errors import AnalysisError, SetupError
from semcrawl.graph.index.store import current_index
from semcrawl.web.browser.render import Renderer
from tests.crawl.fetch.test_politeness import gaps
from tests.crawl.pages import FEVERS, ON_TOPIC, html, hub, irrelevant, numbered, relevant, sitemap
from tests.crawl.runs import InlinePool
from tests.crawl.test_running import chain
from tests.crawl.test_web_faults import cookie_gate
from tests.sites import Reply, redirect

pytestmark = pytest.mark.slow

MODIFIED = "Mon, 01 Jan 2024 00:00:00 GMT"
FERRIES = """
:Boat a owl:Class ; rdfs:label "ferry"@en . :Harbour a owl:Class ; rdfs:subClassOf :Boat ;
rdfs:label "harbour"@en . :Quay a owl:Class ; rdfs:subClassOf :Boat ; rdfs:label "quay"@en .
:Island a owl:Class ; rdfs:subClassOf :Boat ; rdfs:label "island"@en .
"""


def statements(crawl):
    with current_index(crawl.folder) as path:
        return {str(quad) for quad in Store.read_only(str(path))}


def conditional(name, ask, given, value):
    fresh = Reply(relevant(name), headers={given: value})
    return lambda handler: Reply(status=304) if handler.headers[ask] == value else fresh


def test_refresh_updates_and_retires_and_the_index_follows(crawl, serve):
    routes = {name: relevant(name) for name in ("/same", "/changed", "/drifted", "/moved")}
    routes |= {name: relevant(name) for name in ("/gone", "/soft", "/blocked")}
    routes["/etag"] = conditional("etag", "If-None-Match", "ETag", '"v1"')
    routes["/dated"] = conditional("dated", "If-Modified-Since", "Last-Modified", MODIFIED)
    site = serve(hub(routes | {"/ferry": irrelevant("ferry"), "/cookie": cookie_gate}))
    crawl.start(site)
    before = statements(crawl)
    site.visits.clear()
    site.routes |= {
        "/changed": relevant("changed anew", "/unseen"),
        "/drifted": irrelevant("drifted"),
        "/moved": redirect("/new-home", 301),
        "/new-home": relevant("/moved"),
        "/gone": Reply("", 410),
        "/soft": html("Page not found", "Sorry, this page does not exist."),
        "/blocked": Reply("", 403),
    }
    printed = crawl.command("refresh")
    assert "5 unchanged, 2 changed, 1 moved, 2 vanished, 1 unavailable" in printed
    kept = {"/", "/same", "/changed", "/new-home", "/blocked", "/etag", "/dated", "/cookie"}
    assert crawl.harvest(site) == kept and crawl.reasons(site)["/gone"] == "vanished"
    sent = {visit.path: visit.headers for visit in site.visits}
    assert sent["/etag"]["If-None-Match"] == '"v1"'
    assert sent["/dated"]["If-Modified-Since"] == MODIFIED
    assert not {"/ferry", "/unseen"} & set(sent)
    updated = statements(crawl)
    shutil.rmtree(crawl.folder.index)
    assert before != updated == statements(crawl)

    site.routes = {"*": None}
    assert "8 unavailable" in crawl.command("refresh", status=1)
    assert crawl.harvest(site) == kept


@pytest.fixture
def ontology(tmp_path):
    """A copy of the ontology, and a way to add to it."""
    path = shutil.copyfile(FEVERS, tmp_path / "mine.ttl")

    def edit(addition=""):
        path.write_text(FEVERS.read_text("utf-8") + addition, "utf-8")
        return path

    return edit


def test_rescore_renews_verdicts_tunnels_and_vectors_with_no_request(crawl, serve, ontology):
    site = serve({"/": relevant("home", "/hop"), "/hop": redirect("/t0"), **chain(5, "/far")})
    crawl.start(site, "--ontology", ontology())
    requests = len(site.visits)
    crawl.change("UPDATE url_vector SET vector = zeroblob(length(vector))")
    assert crawl.reasons(site)["/far"] == "tunnel-too-long"

    printed = crawl.command("rescore", "--ontology", ontology(FERRIES))
    assert (
        "5 entered the harvest and 0 left" in printed and f"entered  {site.url('/t4')}" in printed
    )
    assert crawl.reasons(site)["/far"] is None
    assert {any(vector) for (vector,) in crawl.sql("SELECT vector FROM url_vector")} == {True}
    assert len(crawl.sparql("SELECT ?p { ?p schema:mentions :Boat }")) == 5

    ontology()
    printed = crawl.resume()
    assert "has changed" in printed and "0 entered the harvest and 5 left" in printed
    assert crawl.reasons(site)["/far"] == "tunnel-too-long" and crawl.harvest(site) == {"/"}
    assert "has changed" not in crawl.resume()
    assert len(site.visits) == requests


def test_an_interrupted_rescore_changes_nothing(crawl, serve, ontology, monkeypatch):
    site = serve(hub(numbered(25, irrelevant)))
    crawl.start(site, "--ontology", ontology())
    before, submit = statements(crawl), InlinePool.submit

    def interrupt_late(pool, response):
        if response.url.endswith(site.paths[-1]):
            raise KeyboardInterrupt
        return submit(pool, response)

    with monkeypatch.context() as patch:
        patch.setattr(InlinePool, "submit", interrupt_late)
        crawl.command("rescore", "--ontology", ontology(FERRIES), status=130)
    shutil.rmtree(crawl.folder.index)
    assert statements(crawl) == before
    assert "25 entered" in crawl.resume()


@pytest.mark.parametrize("victim", ["/", "/t0", "/sitemap.xml"])
def test_a_page_on_which_a_worker_dies_keeps_what_it_had(crawl, serve, monkeypatch, victim):
    site = serve({"/": relevant("home", "/t0", "/next"), **chain(2, "/far")})
    site.routes |= {"/next": relevant("next"), "/robots.txt": "Sitemap: /sitemap.xml"}
    site.routes |= {"/sitemap.xml": sitemap(site.url("/listed")), "/listed": relevant("listed")}
    crawl.start(site)
    tables = ["page", "content", "link", "mention", "entity", "about"]
    queries = [*(f"SELECT * FROM {t}" for t in tables), "SELECT id, reason, distance FROM url"]
    before, submit = [set(crawl.sql(query)) for query in queries], InlinePool.submit

    def die(pool, response):
        if response.url != site.url(victim):
            return submit(pool, response)
        (future := Future()).set_exception(AnalysisError("the worker died"))
        return future

    monkeypatch.setattr(InlinePool, "submit", die)
    assert f"{site.url(victim)} could not be analysed again" in crawl.command("rescore")
    assert [set(crawl.sql(query)) for query in queries] == before


def test_a_missing_ontology_and_a_missing_copy_are_both_named(crawl, serve, ontology):
    crawl.start(serve(hub({})), "--ontology", path := ontology())
    path.unlink()
    crawl.folder.ontology.unlink()
    printed = crawl.resume(status=1)
    assert str(path) in printed and str(crawl.folder.ontology) in printed


def test_an_edit_to_other_axioms_reaches_the_graph_without_a_rescore(crawl, serve, ontology):
    crawl.start(serve(hub({})), "--ontology", ontology(":aa a owl:ObjectProperty ."))
    assert crawl.sparql("SELECT ?type { :aa a ?type }")
    ontology("@prefix own: <http://example.org/fevers#> . :bb a owl:ObjectProperty .")
    assert "has changed" not in crawl.resume()
    assert crawl.sparql("SELECT ?type { own:bb a ?type }")
    assert not crawl.sparql("SELECT ?type { :aa a ?type }")


def test_rescore_needs_neither_the_imports_server_nor_the_users_file(crawl, serve, ontology):
    prefixes = FEVERS.read_text("utf-8").partition("\n\n")[0]
    site = serve(hub({"/ferry": irrelevant("ferry")}) | {"/boats": prefixes + FERRIES})
    imports = f"<http://example.org/fevers> owl:imports <{site.url('/boats')}> ."
    crawl.start(site, "--ontology", ontology(imports), "--fetch-imports")
    site.visits.clear()
    path = ontology(f'{imports} :Mumps a owl:Class ; rdfs:label "mumps" .')
    assert "0 left" in crawl.command("rescore")
    path.unlink()
    assert "own copy" in crawl.command("rescore")
    assert crawl.harvest(site) == {"/", "/ferry"} and not site.visits


@pytest.mark.parametrize("archiver", ["semcrawl", "wget"])
def test_replay_gives_the_same_crawl_with_no_request(crawl, other_crawl, serve, tmp_path, archiver):
    site = serve(hub({"/old": redirect("/new"), "/secret": "", **numbered(3)}, "/missing"))
    site.routes |= {"/new": relevant("new"), "/robots.txt": "User-agent: *\nDisallow: /secret"}
    crawl.start(site)
    if archiver == "semcrawl":
        crawl.command("export", "--output", tmp_path / "site.warc.gz")
    elif shutil.which("wget"):
        subprocess.run(["wget", "-qr", "--warc-file=site", site.url()], cwd=tmp_path, check=False)
    else:
        pytest.skip("wget is not installed")
    site.visits.clear()
    other_crawl.resume("--ontology", FEVERS, "--replay", tmp_path / "site.warc.gz")
    pages = "SELECT url, score, digest FROM page JOIN url USING (id) ORDER BY url"
    assert other_crawl.sql(pages) == crawl.sql(pages) and len(crawl.sql(pages)) == 5
    assert other_crawl.reasons(site)["/missing"] == "not-found" and not site.visits


def test_render_fetches_empty_pages_again_under_the_crawls_rules(crawl, serve):
    try:
        Renderer().close()
    except SetupError as error:
        pytest.skip(str(error))
    inner = serve({}, "127.0.0.2")
    script = f"""
        for (const url of ["/secret", "/door", "{inner.url()}"]) fetch(url).catch(() => 0);
        fetch("/data").then(answer => answer.text()).then(text => root.innerHTML = text);"""
    app = '<title>Malaria</title><div id="root"></div><script src="/app.js"></script>'
    site = serve(hub({"/app": app}))
    site.routes |= {
        "/robots.txt": "User-agent: *\nDisallow: /secret",
        "/app.js": Reply(script, headers={"Content-Type": "text/javascript"}),
        "/door": redirect("/secret"),
        "/data": f'<p>{ON_TOPIC} <a href="/found">more</a></p>',
        "/found": relevant("found"),
    }
    assert "run --render" in crawl.start(site, "--delay", 0.15)
    crawl.resume("--render")
    assert crawl.harvest(site) == {"/", "/app", "/found"} and crawl.spent == 3
    assert "/door" in site.paths and "/secret" not in site.paths and not inner.visits
    assert min(gaps(site.visits)) >= 0.149


def test_one_page_is_singular_and_two_lost_ontologies_are_both_named(crawl, serve, ontology):
    site = serve({"/": relevant("home", "/next")})
    printed = crawl.start(site, "--ontology", path := ontology(""), "--max-pages", 1)
    printed += crawl.command("rescore") + crawl.command("refresh")
    assert "1 page, 1 relevant" in printed and not re.search(r"\b1 (stored )?\w+s\b", printed)
    path.unlink()
    crawl.folder.ontology.unlink()
    message = crawl.resume(status=1)
    assert str(path) in message and str(crawl.folder.ontology) in message
