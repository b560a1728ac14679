"""The views in headless Chromium, which can reach nothing but 127.0.0.1."""

import codecs
import shutil

import pytest
import rdflib

from semcrawl.cli.main import main
from semcrawl.errors import SetupError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.web.browser.chromium import find_browser, launch_options
from semcrawl.workers import interface
from tests.crawl.pages import FEVERS, ON_TOPIC, html, hub
from tests.crawl.runs import InlinePool
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY
from tests.ui.servers import OWNER, serving

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

pytestmark = pytest.mark.slow

HOSTILE = "=\"'></title></textarea><img id=evil src=x onerror=alert(1)><script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    try:
        options = launch_options(find_browser(None))
    except SetupError as error:
        pytest.skip(str(error))
    options["args"] = [
        *(flag for flag in options["args"] if "proxy" not in flag and "resolver" not in flag),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(**options)


@pytest.fixture
def tab(browser):
    """A script's error, a dialog, or anything that the page's policy blocks fails the test."""
    tab, faults = browser.new_page(extra_http_headers=OWNER), []
    tab.set_default_timeout(30_000)
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    yield tab
    tab.close()
    assert not faults


@pytest.fixture(scope="module")
def folder(example_crawl, tmp_path_factory):
    return CrawlFolder(shutil.copytree(example_crawl, tmp_path_factory.mktemp("ui") / "crawl"))


@pytest.fixture(scope="module")
def example(folder):
    with serving(folder, 0, 60) as url:
        yield url


@pytest.fixture
def own_crawl(example_crawl, tmp_path):
    """For a test that marks: verdicts follow in the background, which the next test would see."""
    folder = CrawlFolder(shutil.copytree(example_crawl, tmp_path / "crawl"))
    with serving(folder, 0, 60) as url:
        yield url, folder


def downloaded(tab, button):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def test_from_the_tree_to_a_page_and_its_mark(tab, own_crawl):
    example, folder = own_crawl
    tab.goto(example + "concepts?name=vector-borne")
    tab.get_by_label("Concepts under vector-borne disease").click()
    tab.locator(".node a", has_text="malaria").click()
    expect(tab.locator("#concept h1")).to_have_text("malaria")
    tab.locator("#concept .title", has_text="Malaria").click()
    tab.locator("[data-concept$=Malaria]").click()
    picked = tab.locator(".reading mark:not(.faded)").all_inner_texts()
    assert "Malaria" in picked and "fever" not in picked
    button = tab.get_by_role("button", name="Not relevant")
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")
    assert read_marks(folder) == {tab.locator(".reading .url a").inner_text(): False}
    tab.reload()
    button.click()
    expect(button).to_have_attribute("aria-pressed", "false")
    assert read_marks(folder) == {}


def test_search_narrows_by_meaning(tab, example):
    tab.goto(example)
    tab.get_by_role("searchbox").fill("stroke")
    tab.keyboard.press("Enter")
    expect(tab.locator(".pages")).to_contain_text("swimming-strokes")
    tab.get_by_role("link", name="in your ontology").click()
    expect(tab.locator(".pages")).not_to_contain_text("swimming-strokes")
    expect(tab.locator(".pages .url").first).to_contain_text("health/stroke")


@pytest.mark.parametrize("kind", ["ontology", "failed fetches", "examples"])
def test_a_search_with_operators_survives_back_and_reload(
    tab, kind, serve, start, tmp_path, monkeypatch
):
    endings = {"/aid": "Give first aid.", "/aids": "AIDS came first.", "/both": "Aid for AIDS."}
    pages = {
        path: html(f"Malaria {len(ending)}", f"{ON_TOPIC} {ending}")
        for path, ending in endings.items()
    }
    site, folder = serve(hub(pages, *["/missing"] * (kind == "failed fetches"))), tmp_path / "kind"
    (examples := tmp_path / "examples.txt").write_text(site.url("/"))
    topic = (
        ["--examples", examples]
        if kind == "examples"
        else ["--ontology", FEVERS, "--seed", site.url("/")]
    )
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
    assert main(["run", *map(str, [*topic, "--crawl", folder, "--delay", 0])]) == 0

    def expect_found(*paths):
        expect(tab.locator(".pages .url")).to_have_count(len(paths))
        assert set(tab.locator(".pages .url").all_inner_texts()) == set(map(site.url, paths))

    tab.goto(start(CrawlFolder(folder)) + "/search")
    box = tab.locator("main").get_by_role("searchbox")
    for query, paths in [("AIDS -aid", ["/aids"]), ('"first aid" OR came', ["/aid", "/aids"])]:
        box.fill(query)
        box.press("Enter")
        expect_found(*paths)
    tab.go_back()
    expect_found("/aids")
    tab.reload()
    expect(box).to_have_value("AIDS -aid")
    expect_found("/aids")


def test_the_graphs_labels_are_apart_and_a_dot_opens(tab, example):
    for picture, destination in (("concepts", "#concept"), ("links", "#text")):
        tab.goto(f"{example}graph?of={picture}")
        boxes = tab.locator(".graph text").evaluate_all(
            "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) > 15
        assert not any(
            a["left"] < b["right"] > a["right"] > b["left"] and abs(a["top"] - b["top"]) < 12
            for a in boxes
            for b in boxes
        )
        tab.locator(".graph circle").first.hover()
        assert 0 < tab.locator(".graph a.faded").count() < len(boxes) - 1
        tab.locator(".graph circle").first.click()
        expect(tab.locator(destination)).to_be_visible()


def test_every_box_knows_a_concept_by_any_name_and_offers_a_list(tab, example):
    tab.goto(example + "concepts")
    tab.get_by_label("Find a concept").fill("myocardial infarctions")
    tab.keyboard.press("Enter")
    expect(tab.locator(".node .label").first).to_have_text("heart attack")
    tab.goto(example + "query?saved=pages-about")
    tab.get_by_label("Only about").fill("flu")
    expect(tab.locator("#choices option").first).to_have_attribute("value", "influenza")
    tab.get_by_role("button", name="Run").click()
    expect(tab.locator("table")).not_to_contain_text("measles")
    expect(tab.locator("table")).to_contain_text("flu")


def test_the_editor_runs_a_saved_query_and_shows_mistakes(tab, example):
    tab.goto(example + "query?saved=pages-about")
    expect(tab.locator("table")).to_contain_text("measles")
    tab.get_by_label("Only about").fill("breakbone fever")
    tab.get_by_role("button", name="Run").click()
    expect(tab.locator("table")).not_to_contain_text("measles")
    expect(tab.locator("table")).to_contain_text("dengue-asia")
    assert downloaded(tab, "CSV").startswith(codecs.BOM_UTF8 + b"score,title,about,url\r\n")
    tab.get_by_label("SPARQL query").fill("SELECT * { ?s ?p }")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".problem")).to_contain_text("line 1, column 18")


def test_ticked_suggestions_download_as_owl(tab, example):
    tab.goto(example + "suggestions")
    expect(tab.get_by_role("button", name="Download")).to_be_disabled(timeout=120_000)
    first, second, *_ = tab.locator(".suggestions b").all_inner_texts()
    tab.get_by_label("Tick all").check()
    tab.locator("[name=id]").nth(1).uncheck()
    graph = rdflib.Graph().parse(data=downloaded(tab, "Download"), format="xml")
    values = set(map(str, graph.objects()))
    assert first in values and second not in values
    tab.get_by_role("link", name="See the page").first.click()
    expect(tab.locator("article")).to_contain_text(first, ignore_case=True)


def test_a_long_branch_opens_a_part_at_a_time(tab, crawl, origin):
    wide = [(f"{EX}W{n}", f"wide {n:03}", "topic", [EX + "Gout"]) for n in range(150)]
    crawl.set_topic(ONTOLOGY, CONCEPTS + wide, "wide")
    tab.goto(origin + "/concepts")
    tab.get_by_label("Concepts under gout").click()
    tab.get_by_role("button", name="Show more (50 left)").click()
    expect(tab.locator(".node", has_text="wide")).to_have_count(150)


def test_the_overview_follows_the_crawl(tab, crawl, origin):
    tab.goto(origin)
    expect(tab.get_by_text("No pages yet")).to_be_visible()
    crawl.add("a", "First", "dengue")
    crawl.add("b", "Second", "cars", score=0.1)
    expect(tab.locator(".curve")).to_have_accessible_name(
        "50% of 2 pages fetched are relevant, and 50% of the latest"
    )


def test_crawled_text_stays_text_even_on_a_phone(tab, crawl, origin):
    relabelled = [(iri, f"{HOSTILE} {label}", *rest) for iri, label, *rest in CONCEPTS]
    crawl.set_topic(ONTOLOGY, relabelled, "hostile")
    body = f"😀 {HOSTILE}\u202e dengue {'w' * 300}"
    crawl.add(f"a?{HOSTILE}", HOSTILE, body, author=HOSTILE)
    tab.set_viewport_size({"width": 375, "height": 700})
    concept = "/concepts?iri=" + EX.replace("#", "%23") + "Dengue"
    for view in ("/", concept, "/pages", "/graph?of=links", "/search?q=alert", "/pages/1"):
        tab.goto(origin + view)
        shown = tab.locator("main").text_content()
        assert HOSTILE in shown and "\u202e" not in shown and not tab.locator("#evil").count()
        assert tab.evaluate("document.documentElement.scrollWidth") == 375, view
    assert tab.locator("#text mark").all_inner_texts() == ["dengue"]
    tab.goto(origin + "/query")
    tab.get_by_label("SPARQL query").fill("SELECT ?name { ?p a schema:WebPage; schema:name ?name }")
    tab.get_by_role("button", name="Run").click()
    expect(tab.locator("td")).to_have_text([HOSTILE])
    assert b"\r\n\"'=" in downloaded(tab, "CSV")


def test_an_editor_on_another_origin_can_query_only_if_allowed(tab, folder, serve):
    allowed, other = serve({"/": "<p>An editor"}), serve({"/": "<p>Another site"})
    ask = """url => fetch(url, {method: "POST", body: "ASK { ?page sc:relevant true }",
            headers: {"Content-Type": "application/sparql-query"}})
        .then(reply => reply.json()).then(answer => answer.boolean, () => "refused")"""
    tab.context.set_extra_http_headers({})  # an editor has no secret
    with serving(folder, 0, 60, [allowed.url()]) as url:
        for site, answer in ((allowed, True), (other, "refused")):
            tab.goto(site.url())
            assert tab.evaluate(ask, url + "sparql") == answer
