"""In a browser: each view is true for every kind of crawl, as it changes, and after Back."""

# ruff: noqa: F811 (the fixtures are imported)
import re
import shutil
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
import requests

from semcrawl import Crawl
from semcrawl.api import demo
from semcrawl.storage.folder import CrawlFolder
from semcrawl.workers import interface
from tests.crawl.pages import FEVERS, OFF_TOPIC, ON_TOPIC, html, hub, relevant
from tests.crawl.runs import InlinePool
from tests.graph.crawls import EX
from tests.sites import Site, redirect
from tests.ui.servers import OWNER, serving
from tests.ui.test_browser import browser, downloaded, expect, tab  # noqa: F401 (fixtures)

pytestmark = pytest.mark.slow

FEVER = "http://example.org/fevers#"
KINDS = "Malaria such as vivax and falciparum is common. Cholera such as El Tor spreads fast."
every_kind = pytest.mark.parametrize("kind", ["ontology", "examples", "failures"])


def bulletins():
    """25 URLs, of which 6 are gone, 2 are off the topic and one has moved."""
    title = "Weekly bulletin of the regional office: malaria in district {}".format
    pages = {f"/p{n}": html(title(n), f"{ON_TOPIC} {KINDS}" + f" Ward {n}." * n) for n in range(15)}
    pages["/ferry"] = html("The ferry", OFF_TOPIC * 3 + " One deckhand had measles as a boy.")
    pages |= {"/quay": html("The quay", OFF_TOPIC), "/old": redirect("/new", 301)}
    return hub(pages, *(f"/gone{n}" for n in range(6))) | {"/new": relevant("new")}


@pytest.fixture(scope="module")
def crawls(example_crawl, tmp_path_factory):
    """The folder and the address of each kind."""
    home = tmp_path_factory.mktemp("kinds")
    shutil.copytree(example_crawl, home / "ontology")
    with pytest.MonkeyPatch.context() as patch, demo.serving(demo.SITE) as seed:
        patch.setattr(interface, "WorkerPool", InlinePool)
        names = ("malaria", "cholera", "dengue", "measles")
        urls = [seed.replace("index", f"health/{name}") for name in names]
        (home / "pages.txt").write_text("\n".join(urls), "utf-8")
        Crawl(home / "examples").run(examples=home / "pages.txt", delay=0, max_pages=30)
        site = Site(bulletins())
        Crawl(home / "failures").run(shutil.copy(FEVERS, home), seeds=[site.url()], delay=0)
        site.close()
    with ExitStack() as servers:
        folders = [folder for folder in home.iterdir() if folder.is_dir()]
        yield {f.name: (f, servers.enter_context(serving(CrawlFolder(f), 0, 60))) for f in folders}


@pytest.fixture
def copy_of(crawls, tmp_path, start, monkeypatch):
    """For a test that changes its crawl."""
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)

    def copy(kind):
        folder = shutil.copytree(crawls[kind][0], tmp_path / kind)
        return folder, start(CrawlFolder(folder)) + "/"

    return copy


def number(locator):
    return int(re.search(r"\d+", locator.first.inner_text())[0])


def expect_listed(tab, total, within="main"):
    expect(tab.locator(f"{within} .pages li")).to_have_count(min(total, 20))
    if total > 20:
        expect(tab.locator(".pager")).to_contain_text(f"of {total}")


def leave_and_return(tab):
    """Yields after Back, and after a reload."""
    tab.get_by_role("link", name="Overview").click()
    expect(tab.locator("#fetched")).to_be_visible()
    tab.go_back()
    yield
    tab.reload()
    yield


@every_kind
def test_there_is_one_harvest_and_a_count_equals_the_list_that_it_opens(tab, crawls, kind):
    tab.goto(url := crawls[kind][1])
    fetched, found = (number(tab.locator(name)) for name in ("#fetched", "#relevant"))
    harvest = number(tab.locator(".figures .card", has_text="Harvest"))
    assert abs(harvest - 100 * found / fetched) <= 0.5 < found
    expect(tab.locator(".curve")).to_have_accessible_name(re.compile(f"^{harvest}% of {fetched} "))
    assert kind != "failures" or fetched == 25

    for place in (0, -1):
        tab.goto(url)
        count = number(tab.locator(".bars .count").nth(place))
        tab.locator(".bars a").nth(place).click()
        expect_listed(tab, count)
    tab.goto(url + "concepts")
    count = number(tab.locator(".node .count"))
    assert 0 < count <= found and (kind != "examples" or count == found)
    tab.locator(".node a").first.click()
    expect_listed(tab, count, "#concept")
    tab.get_by_role("link", name="See the graph").click()
    expect(tab.locator(".graph a").first).to_be_visible()


@every_kind
def test_an_edited_query_survives_and_its_table_matches(tab, crawls, kind):
    tab.goto(crawls[kind][1] + "query")
    expect(tab.locator("th").first).to_have_text("score")
    box, first = tab.get_by_label("SPARQL query"), 'SELECT ?first { BIND ("a & b #1" AS ?first) }'
    box.fill(first)
    expect(tab.get_by_text("the answer below is of the last run")).to_be_visible()
    box.press("Control+Enter")
    expect(tab.locator("td")).to_have_text(["a & b #1"])
    expect(tab.get_by_text("the answer below is of the last run")).to_be_hidden()
    box.fill(second := first.replace("first", "second"))
    for _ in leave_and_return(tab):
        expect(box).to_have_value(second)
        expect(tab.locator("th")).to_have_text(["second"])
    tab.go_back()
    expect(box).to_have_value(first)
    expect(tab.locator("th")).to_have_text(["first"])


def test_the_address_holds_only_about_and_the_open_branches(tab, crawls):
    url = crawls["ontology"][1]
    tab.goto(url + "query?saved=top-pages")
    tab.get_by_label("Only about").fill("dengue")
    tab.get_by_role("link", name="Pages about").click()
    expect(tab.locator("table")).to_contain_text("dengue-asia")
    expect(tab.locator("table")).not_to_contain_text("measles")
    tab.get_by_label("Only about").fill("")
    tab.goto(tab.url)
    expect(tab.locator("table")).to_contain_text("measles")

    tab.goto(url + "concepts")
    roots = ("symptom", "disease", "pathogen")
    branches = [tab.get_by_label(f"Concepts under {name}", exact=True) for name in roots]
    for branch in branches:
        was_open = branch.get_attribute("aria-expanded")
        branch.click()
        expect(branch).not_to_have_attribute("aria-expanded", was_open)
    states = [branch.get_attribute("aria-expanded") for branch in branches]
    tab.locator(".node a").last.click()
    chosen = tab.locator(".node [aria-current] .label").inner_text()
    tab.get_by_label("Find a concept").fill("half typed")
    for _ in leave_and_return(tab):
        expect(tab.locator("#concept h1")).to_have_text(chosen)
        assert [branch.get_attribute("aria-expanded") for branch in branches] == states
        expect(tab.get_by_label("Find a concept")).to_have_value("half typed")


def test_a_query_in_another_site_s_link_is_shown_and_not_run(tab, crawls, serve):
    link = crawls["failures"][1] + "query?" + urlencode({"query": "ASK {}"})
    tab.goto(serve({"/": f'<a href="{link}">go</a>'}).url())
    tab.get_by_role("link").click()
    expect(tab.get_by_label("SPARQL query")).to_have_value("ASK {}")
    expect(tab.locator("#answer")).not_to_have_attribute("aria-busy", re.compile(""))


@every_kind
def test_a_mark_is_there_after_back_and_the_list_says_that_it_is_out_of_date(tab, copy_of, kind):
    tab.goto(copy_of(kind)[1] + "pages")
    title = tab.locator(".pages .title").nth(2).inner_text()
    tab.locator(".pages .title").nth(2).click()
    tab.get_by_role("button", name="Not relevant").click()
    expect(tab.locator("#verdict")).to_contain_text("Marked off the topic")
    tab.go_back()
    expect(tab.get_by_role("link", name="Marked by you")).to_contain_text("1")
    expect(tab.get_by_role("link", name=title, exact=True)).to_have_count(0)
    tab.get_by_role("link", name="Marked by you").click()
    tab.get_by_role("button", name="Not relevant").click()
    tab.get_by_role("button", name="Show it as it is now").click()
    expect(tab.get_by_text("No pages here yet")).to_be_visible()


def test_a_rescore_reaches_every_open_view(tab, copy_of, tmp_path):
    folder, url = copy_of("failures")
    cholera = urlencode({"q": "cholera", "sense": FEVER + "Cholera", "iri": FEVER + "Cholera"})
    views = ("query?saved=top-concepts", f"search?{cholera}", f"concepts?{cholera}")
    others = [tab.context.browser.new_page(extra_http_headers=OWNER) for _ in views]
    for other, view in zip(others, views, strict=True):
        other.goto(url + view)
    query, search, concepts = others
    expect(query.locator("table")).to_contain_text("cholera")
    tab.goto(url + "suggestions")
    expect(tab.locator(".suggestions")).to_contain_text("El Tor", timeout=120_000)
    tab.get_by_label("Tick all").check()
    tab.locator("li", has_text="is a kind of").filter(has_text="vivax").first.get_by_text(
        "Put it elsewhere"
    ).click()
    tab.get_by_label("The concept for vivax").fill("typhoid")
    ticked = [box.get_attribute("value") for box in tab.locator("[name=id]").all()]
    for _ in leave_and_return(tab):
        expect(tab.locator("[name=id]:checked")).to_have_count(len(ticked))
        expect(tab.get_by_label("The concept for vivax")).to_have_value("typhoid")

    edited = tmp_path / FEVERS.name
    edited.write_text(re.sub(r":Cholera .*", "", FEVERS.read_text("utf-8")), "utf-8")
    Crawl(folder).rescore(edited)

    expect(tab.get_by_text("The crawl has changed since these were found")).to_be_visible()
    expect(tab.locator(".suggestions b", has_text="El Tor")).to_have_count(0)
    expect(tab.get_by_label("The concept for vivax")).to_have_value("typhoid")
    owl = downloaded(tab, "Download").decode()
    assert "vivax" in owl and FEVER + "Cholera" not in owl
    stale = requests.post(
        url + "suggestions.owl", {"id": ticked}, headers=OWNER | {"Origin": url[:-1]}
    )
    assert stale.status_code == 409
    for other in others:
        other.get_by_role("button", name="Show it as it is now").click()
    expect(query.locator("table")).not_to_contain_text("cholera")
    expect(search.locator("main")).to_contain_text("no longer in the topic")
    expect(search.locator(".pages li").first).to_be_visible()
    expect(concepts.locator("#problem")).to_contain_text("no such concept")
    expect(concepts.locator(".tree")).to_contain_text("malaria")
    for other in others:
        other.close()


def test_the_tree_and_its_list_follow_the_crawl_together(tab, crawl, origin):
    crawl.add("first", "First", "dengue")
    tab.goto(origin + "/concepts")
    tab.get_by_label("Concepts under infection").click()
    tab.locator(".node a", has_text="dengue").click()
    expect_listed(tab, 1)
    for n in range(4):
        crawl.add(str(n), f"Later {n}", "dengue")
    expect_listed(tab, 5)
    assert number(tab.locator(f'[data-iri="{EX}Dengue"] .count')) == 5


def test_all_of_a_page_s_links_can_be_seen_and_redirects_are_resolved(tab, crawls):
    tab.goto(crawls["failures"][1] + "pages/1")
    expect(tab.locator("#links-out")).to_contain_text("8 of 24.")
    tab.get_by_role("link", name="Show all").click()
    expect(tab.locator(".tallies li")).to_have_count(24)
    expect(tab.locator(".tallies li", has_text="not found")).to_have_count(6)
    tab.get_by_role("link", name="Malaria, part new").click()
    expect(tab.locator("#links-in a")).to_have_text(["Malaria, part home"])


def test_a_page_off_the_topic_is_highlighted(tab, crawls):
    tab.goto(crawls["failures"][1] + "pages?show=other")
    tab.get_by_role("link", name="The ferry").click()
    expect(tab.locator("#verdict")).to_contain_text("off the topic")
    expect(tab.locator("#text mark")).to_have_text(["measles"])


def test_a_concept_s_graph_has_it_at_the_centre_in_the_same_colours(tab, crawls):
    def colours():
        pairs = "dots => dots.map(dot => [dot.dataset.dot, dot.classList[0]])"
        return dict(tab.locator(".graph a").evaluate_all(pairs))

    tab.goto((url := crawls["ontology"][1]) + "graph")
    expect(tab.locator("#cap")).to_have_text(re.compile(r"45 of \d+ concepts are drawn"))
    whole = colours()
    dengue = next(iri for iri in whole if iri.endswith("#Dengue"))
    tab.goto(f"{url}graph?{urlencode({'iri': dengue})}")
    centre = tab.locator(f'[data-dot="{dengue}"] circle')
    assert (centre.get_attribute("cx"), centre.get_attribute("cy")) == ("580.0", "310.0")
    shared = {iri: colour for iri, colour in colours().items() if iri in whole}
    assert len(set(shared.values())) > 2 and shared.items() <= whole.items()

    tab.goto(crawls["failures"][1] + "graph?of=links")
    captions = tab.locator(".graph text").all_text_contents()
    assert len(set(captions)) == len(captions) > 8
