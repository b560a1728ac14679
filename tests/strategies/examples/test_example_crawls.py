import json
import subprocess
import threading
import time

import pytest

from semcrawl import Crawl
from semcrawl.errors import InputError
from semcrawl.strategies import catalogue
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.semantic.scorer import SemanticScorer
from tests.commands import COMMAND
from tests.crawl.pages import FEVERS, html, relevant
from tests.sites import Reply, redirect
from tests.strategies.examples.library import bookmarks, page

pytestmark = pytest.mark.slow

BREAD = ["/bread0", "/bread1", "/bread2"]
ALL_BREAD = {f"/bread{number}" for number in range(6)}
ALL_BOATS = {f"/boat{number}" for number in range(6)}
SCORES = "SELECT url, score FROM url JOIN page USING (id) ORDER BY url"


def start(crawl, file, *flags, **options):
    return crawl.command("run", "--examples", file, "--delay", 0, *flags, **options)


@pytest.fixture
def folders(site, tmp_path):
    tree = {
        "Baking": {"Bread": [site.url(path) for path in BREAD]},
        "Sailing": [site.url("/boat0"), site.url("/boat1")],
    }
    (file := tmp_path / "hobbies.html").write_text(bookmarks(tree), encoding="utf-8")
    return file


def test_examples_are_fetched_once_and_first_and_pages_like_them_are_found(crawl, site, listed):
    start(crawl, listed(*BREAD), "--seed", site.url("/tax0"))
    assert site.paths[:4] == [*BREAD, "/tax0"]
    assert len(site.paths) == len(set(site.paths)) == crawl.spent == 19
    assert crawl.harvest(site) == ALL_BREAD
    assert crawl.results(site, "score <= 0.15") >= ALL_BOATS
    assert ("Mary Berry",) in crawl.sql("SELECT name FROM entity")


def test_only_the_examples_own_hosts_may_be_private(crawl, site, serve, listed):
    other = serve({"/": page("bread", 9)}, "127.0.0.2")
    site.routes["/bread0"] = page("bread", 0, other.url())
    start(crawl, listed("/bread0"))
    assert not other.visits and crawl.reasons(other)["/"] == "private-address"


def test_examples_that_give_no_text_are_named_and_the_rest_make_the_topic(crawl, site, listed):
    site.routes |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /secret"),
        "/moved": redirect("/bread1"),
        "/copy": site.routes["/bread0"],
    }
    file = listed("/secret", "/gone", "/moved", "/bread0", "/bread0", "/copy", "/bread2")
    printed = start(crawl, file)
    for shown in (printed, crawl.command("status")):
        assert "Examples read: 4 of 6." in shown
        assert "/secret: robots-forbidden" in shown and "/gone: not-found" in shown
    assert json.loads(crawl.command("status", "--json"))["examples"]["read"] == 4
    assert "/secret" not in site.paths and len(site.paths) == len(set(site.paths))
    assert crawl.harvest(site) >= ALL_BREAD - {"/bread0"}


def test_with_no_example_to_read_nothing_else_is_fetched(crawl, site, listed):
    printed = start(crawl, listed("/gone"), "--seed", site.url("/index"), status=1)
    assert "No example could be read" in printed and "/gone: not-found" in printed
    assert site.paths == ["/gone"]
    site.routes["/gone"] = page("bread", 7)
    crawl.resume("--retry-failed")
    assert crawl.harvest(site) == ALL_BREAD | {"/gone"}


def test_an_unreachable_host_holds_nothing_up(crawl, site, serve, listed):
    (dead := serve()).close()
    assert "connection-error" in start(crawl, listed(dead.url(), *BREAD))
    assert crawl.harvest(site) == ALL_BREAD


def test_a_small_budget_reaches_each_folder_and_a_greater_one_goes_on(crawl, site, folders):
    printed = start(crawl, folders, "--max-pages", 2)
    assert site.paths == ["/bread0", "/boat0"]
    assert "Examples read: 2 of 5." in printed and "used up the budget" in printed
    crawl.command("refresh")
    assert set(site.paths) == {"/bread0", "/boat0"}
    crawl.resume("--max-pages", 50)
    assert set(site.paths[4:7]) == {"/bread1", "/boat1", "/bread2"}
    assert crawl.harvest(site) == ALL_BREAD | ALL_BOATS


def test_a_kill_among_the_examples_loses_none(crawl, site, listed):
    release = threading.Event()
    site.routes["/bread2"] = lambda _: release.wait(30) and page("bread", 2, "/index")
    flags = ["--examples", listed(*BREAD), "--delay", 0, "--workers", 1, "--crawl", crawl.path]
    with subprocess.Popen([*COMMAND, "run", *map(str, flags)], stderr=subprocess.DEVNULL) as run:
        deadline = time.monotonic() + 120
        while ("/bread2" not in site.paths or crawl.spent < 2) and time.monotonic() < deadline:
            time.sleep(0.05)
        run.kill()
    release.set()
    assert "Examples read: 2 of 3." in crawl.command("status")
    crawl.resume()
    assert site.paths[:4] == [*BREAD, "/bread2"] and site.paths.count("/bread0") == 1
    assert crawl.harvest(site) == ALL_BREAD


def test_a_resume_does_without_the_file_and_follows_its_edits(crawl, site, listed):
    start(crawl, file := listed(*BREAD), "--max-pages", 6)
    file.unlink()
    printed = crawl.resume("--max-pages", 50)
    assert "is gone" in printed and "again" not in printed
    assert crawl.harvest(site) == ALL_BREAD
    listed("/bread0", "/boat0", "/boat1", "/boat2")
    assert "entered" in crawl.command("rescore")
    assert crawl.harvest(site) > ALL_BOATS and len(site.paths) == 19
    assert "none of the examples" in start(crawl, listed("/tax0"), status=1)


def test_rescore_says_that_it_fetches_no_new_example(crawl, site, listed):
    start(crawl, listed(*BREAD), "--max-pages", 3)
    listed(*BREAD, "/boat0")
    assert "will fetch: 1." in crawl.command("rescore")
    assert site.paths == BREAD


def test_a_refresh_does_not_move_the_topic(crawl, site, listed):
    start(crawl, listed(*BREAD))
    before = dict(crawl.sql(SCORES))
    site.routes |= {"/bread0": page("tax", 9), "/bread1": Reply(status=404)}
    crawl.command("refresh")
    crawl.command("rescore")
    changed = {url for url, score in crawl.sql(SCORES) if score != before[url]}
    assert changed == {site.url("/bread0")}
    assert crawl.harvest(site) == ALL_BREAD - {"/bread0", "/bread1"}


def test_folders_are_concepts_for_every_command(crawl, site, folders, tmp_path):
    from semcrawl.ui.app import create_app

    start(crawl, folders)
    about = "SELECT ?url WHERE { ?page schema:url ?url; schema:about/rdfs:subClassOf* ?c . "
    for label, paths in (("Baking", ALL_BREAD), ("Sailing", ALL_BOATS)):
        found = crawl.sparql(f'{about} ?c rdfs:label "{label}" }}')
        assert {url for (url,) in found} == set(map(site.url, paths))
    explained = crawl.command("explain", site.url("/boat4"))
    assert "Filed under: Sailing" in explained and 'Most like\n  "Boat notes' in explained
    assert "It is one of your examples." in crawl.command("explain", site.url("/boat0"))
    assert "/boat4" in crawl.command("search", "yacht")
    for words, sense in (("Sailing", ""), ("Sailing", "Sailing"), ("notes", "Sailing")):
        hits = Crawl(crawl.folder.path).search(words, sense=sense, limit=50)
        assert {hit.url for hit in hits} == set(map(site.url, ALL_BOATS))
    hits = Crawl(crawl.folder.path).search("Baking")
    assert hits and all(hit.snippet and hit.concepts for hit in hits)
    filed = Crawl(crawl.folder.path).query("top-pages", concept="Baking")
    assert {row["url"] for row in filed} == set(map(site.url, ALL_BREAD))
    assert any(site.url("/bread4") in row for row in crawl.sparql("top-pages"))
    for name in ("pages.csv", "graph.ttl", "harvest.owl"):
        crawl.command("export", "--output", tmp_path / name)
        assert "Sailing" in (tmp_path / name).read_text("utf-8")
    assert '"suggestions"' in crawl.command("suggest", "--json", "--output", tmp_path / "new.owl")
    assert "ontology.ttl" in (tmp_path / "catalog-v001.xml").read_text("utf-8")
    client = create_app(crawl.folder, 10).test_client()
    assert b"Sailing" in client.get("/").data


def test_a_crawl_by_example_can_grow_into_an_ontology(crawl, site, folders, tmp_path):
    from semcrawl.cli.main import main

    start(crawl, folders, "--max-pages", 8)
    main(["init", "--examples", str(folders), "--output", str(tmp_path / "tree.owl")])
    assert "stored pages again" in crawl.command("rescore", "--ontology", tmp_path / "tree.owl")
    assert all("hobbies#" in iri for (iri,) in crawl.sql("SELECT iri FROM concept"))


def test_a_query_alone_is_a_topic_with_seeds_from_a_search(crawl, site):
    results = {"results": [{"url": site.url("/index")}]}
    site.routes["*"] = lambda asked: json.dumps(results) if "search" in asked.path else ""
    flags = ["--search", site.url(), "--delay", 0, "--allow-private"]
    crawl.command("run", "--query", "sailing boats and yachts", *flags)
    assert "sailing" in site.paths[0] and crawl.harvest(site) == ALL_BOATS
    crawl.command("rescore", "--query", "baking bread")
    assert crawl.harvest(site) == ALL_BREAD


def test_examples_in_another_language_are_judged(crawl, site, listed):
    text = (
        "Der Teig aus Mehl, Wasser und Hefe wird geknetet, und das Brot wird im Ofen gebacken. " * 4
    )
    site.routes["/a"] = html("Brot backen", text + "Danach muss es lange abkühlen.", "/b")
    site.routes["/b"] = html("Brot mit Hefe", text + "Es schmeckt am besten mit frischer Butter.")
    start(crawl, listed("/a"))
    assert crawl.sql("SELECT language, relevant FROM page") == [("de", 1), ("de", 1)]


@pytest.mark.parametrize("ontology", [(), ("--ontology", FEVERS)])
def test_other_strategies_are_told_of_the_examples(crawl, site, tmp_path, monkeypatch, ontology):
    class Listener(SemanticScorer):
        reads_pages = True

        def begin(self, briefing):
            told.append(briefing)
            seen.clear()

        def read(self, page):
            seen[page.url.removeprefix(site.origin)] = page.example_of, page.score >= 0.5

    told, seen = [], {}
    monkeypatch.setattr(catalogue, "find_maker", lambda _: lambda: Strategy(Listener()))
    site.routes |= {"/old": redirect("/new"), "/new": relevant("new", "/tax0")}
    tree = {None: [site.url("/bread0")], "Malaria": [site.url("/old")]}
    (file := tmp_path / "marks.html").write_text(bookmarks(tree), encoding="utf-8")
    start(crawl, file, "--strategy", "listener", "--query", "fever", *ontology)
    briefing = told[-1]
    (malaria,) = (each.iri for each in briefing.concepts() if each.label.lower() == "malaria")
    assert briefing.examples == {site.url("/bread0"): "", site.url("/old"): malaria}
    assert (briefing.query, briefing.has_ontology) == ("fever", bool(ontology))
    assert seen["/new"] == (malaria, True) and seen["/tax0"] == (None, False)
    assert seen["/bread0"] == ("", not ontology)  # where there is an ontology, it judges


def test_the_python_api_takes_examples_and_a_query(crawl, site, listed):
    Crawl(crawl.path).run(examples=listed(*BREAD), query="sailing boats and yachts", delay=0)
    assert crawl.harvest(site) == ALL_BREAD | ALL_BOATS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": "missing.txt"}, "Can't read"),
        ({"examples": ["http://localhost/"]}, "path of a file"),
        ({"query": " ? "}, "a few words"),
        ({"query": "bread", "roots": ["Bread"]}, "need --ontology"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        Crawl(tmp_path / "crawl").run(**options)
    assert not (tmp_path / "crawl").exists()
