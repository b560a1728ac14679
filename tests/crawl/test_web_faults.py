"""What broke other crawlers, all on one site and through one crawl."""

import csv
import gzip
import time

import pytest

from semcrawl.crawl import session
from semcrawl.crawl.frontier import trap_budgets
from semcrawl.web.transport import MAX_REDIRECTS
from semcrawl.workers import interface
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, hub, irrelevant, relevant, sitemap
from tests.crawl.runs import InlinePool, Runs
from tests.sites import Reply, Site, redirect
from tests.web.documents.test_reading import pdf

pytestmark = pytest.mark.slow

SPANISH = (
    "El paludismo es una enfermedad infecciosa que transmiten los mosquitos. Los médicos tratan el "
    "paludismo con fármacos. El cólera y la tifoidea se propagan por el agua sucia, y una vacuna "
    "previene el sarampión. Donde hay pocas clínicas, el paludismo y el cólera matan a muchos."
)
GERMAN = (
    "Die Fähre verlässt den Hafen um neun Uhr und erreicht die Insel noch vor dem Mittag. Die "
    "Fahrkarten werden am Kai verkauft, und Fahrräder reisen kostenlos mit. Im Winter fährt sie "
    "nur, wenn die See ruhig ist und der Wind nicht aus dem Norden kommt."
)
NASTY_TITLE = "=1+1 <script>alert(1)</script> \x1b[31mmalaria\0"
CLAIM = '{"@context": "https://schema.org", "@id": "%s", "@type": "WebPage", "name": "Forged"}'


def typed(body, content_type, **headers):
    return Reply(body, headers={"Content-Type": content_type, **headers})


def robots_meta(value):
    return f'<meta name="robots" content="{value}">'


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


def streaming(chunk, pause, content_type="text/html"):
    def answer(handler):
        handler.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode())
        while True:
            handler.wfile.write(chunk)
            time.sleep(pause)

    return answer


def cookie_gate(handler):
    if handler.headers["Cookie"]:
        return relevant("cookie")
    return Reply(status=302, headers={"Location": "/cookie", "Set-Cookie": "seen=1"})


def endless(handler):
    if handler.path.startswith("/calendar?"):
        return irrelevant(handler.path, f"/calendar?month={int(handler.path[16:]) + 1}")
    if handler.path.startswith("/maze/"):
        return relevant(handler.path, "maze/")
    return relevant(handler.path)


def linked_routes():
    shift_jis = html("マラリア malaria", ON_TOPIC, head='<meta charset="shift_jis">')
    cafe = html("Café “malaria” %s", ON_TOPIC, head='<meta charset="koi8-r">')
    return {
        "/forbidden": Reply("No", 403),
        "/challenge": html("Just a moment...", "Checking your browser.", "/behind-challenge"),
        "/consent": html("Before you continue", "We use cookies. Accept or reject cookies."),
        "/soft-404": html("Page not found", "Sorry, this page does not exist."),
        "/to-ftp": redirect("ftp://127.0.0.1/"),
        "/cookie": cookie_gate,
        "/loop-a": redirect("/loop-b"),
        "/self": redirect("/self"),
        "/refresh": html("", "", head='<meta http-equiv="refresh" content="0; url=/refreshed">'),
        "/to-home": redirect("/"),
        "/to-folder": redirect("/folder/"),
        "/base": relevant("base", "leaf", head='<base href="/elsewhere/">'),
        "/malformed": relevant("malformed", "http://[bad", "http://a b/", "/after-malformed"),
        "/calendar?month=1": endless,
        "/maze/": endless,
        "/tracking": relevant("tracking", "/once?utm_source=a", "/once;jsessionid=A1", "/once"),
        "/twin-longer": relevant("twin"),
        "/twin": relevant("twin"),
        "/print": html("Malaria", f"{ON_TOPIC} Print.", head='<link rel="canonical" href="/real">'),
        "/real": html("Malaria", ON_TOPIC),
        "/noindex": relevant("noindex", "/via-noindex", head=robots_meta("noindex")),
        "/nofollow": relevant("nofollow", "/via-nofollow", head=robots_meta("nofollow")),
        "/none": typed(relevant("none", "/via-none"), "text/html", **{"X-Robots-Tag": "none"}),
        "/bom": typed((cafe % "bom").encode("utf-8-sig"), "text/html; charset=latin1"),
        "/latin1": typed((cafe % "latin1").encode("cp1252"), "text/html; charset=latin1"),
        "/shift-jis": typed(shift_jis.encode("shift_jis"), "text/html"),
        "/undeclared": typed(html("Café malaria", ON_TOPIC).encode(), "text/html"),
        "/stream": streaming(b"<p>words</p>" * 100_000, 0),
        "/drip": streaming(b" ", 0.1),
        "/bomb": typed(
            gzip.compress(b" " * 70_000_000), "text/html", **{"Content-Encoding": "gzip"}
        ),
        "/nested": "<div>" * 100_000,
        "/pdf": typed(pdf([f"{each}." for each in ON_TOPIC.split(". ")]), "text/html"),
        "/text": typed(f"Malaria in plain text\n\n{ON_TOPIC}", "text/plain"),
        "/xhtml": typed(relevant("xhtml"), "application/xhtml+xml"),
        "/mislabelled": typed(relevant("mislabelled"), "application/octet-stream"),
        "/photo.png": "",
        "/disguised": streaming(b"\x89PNG\r\n\x1a\n" + bytes(9000), 0.01),
        "/app": '<div id="root"></div><script src="/a.js"></script><nav><a href="/via-app">x</a>',
        "/german": html("Die Fähre", GERMAN, "/via-german"),
        "/spanish": html("El paludismo", SPANISH),
        "/menu": html(
            "Ferry", f"{OFF_TOPIC}</main><footer>{ON_TOPIC}</footer><p hidden>{ON_TOPIC}"
        ),
        "/stuffed": html("Offers", "malaria " * 500),
        "/long": html("The long ferry", f"{OFF_TOPIC}<p>" * 6000),
        "/nasty": html(NASTY_TITLE.replace("<", "&lt;"), ON_TOPIC),
        "/surrogate": relevant("s", head=json_ld(r'{"@type": "Article", "author": "A\ud800"}')),
        "/claims": relevant(
            "claims",
            head=json_ld("{broken") + json_ld('{"@context": "/context"}') + json_ld(CLAIM % "/"),
        ),
        "/blog": relevant(
            "blog",
            head='<link rel="alternate" type="application/rss+xml" href="/feed">'
            '<link rel="alternate" type="application/atom+xml" href="/no-feed">',
        ),
    }


@pytest.fixture(scope="module")
def site():
    site = Site(hub(linked_routes()))
    index = f"<sitemapindex><sitemap><loc>{site.url('/map.gz')}</loc></sitemap></sitemapindex>"
    item = f"<item><title>Cholera</title><link>{site.url('/via-feed')}</link></item>"
    site.routes |= {
        "*": endless,
        "/robots.txt": "Sitemap: /maps.xml",
        "/maps.xml": index,
        "/map.gz": typed(gzip.compress(sitemap(site.url("/via-sitemap")).encode()), "x/gzip"),
        "/feed": f"<rss><channel>{item}</channel></rss>",
        "/loop-b": redirect("/loop-a"),
        "/folder/": relevant("folder", "inside"),
    }
    yield site
    site.close()


@pytest.fixture(scope="module")
def crawled(site, tmp_path_factory):
    runs = Runs(tmp_path_factory.mktemp("faults") / "crawl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(interface, "WorkerPool", InlinePool)
        # Breadth-first, so that no tunnel's end bounds the traps in their stead.
        runs.start(site, "--timeout", 1.5, "--strategy", "breadth-first")
    return runs


REASONS = {
    "/forbidden": "blocked",
    "/challenge": "bot-challenge",
    "/consent": "consent-wall",
    "/soft-404": "soft-not-found",
    "/to-ftp": "bad-redirect",
    "/self": "redirect-loop",
    "/twin-longer": "duplicate",
    "/print": "duplicate",
    "/noindex": "noindex",
    "/none": "noindex",
    "/stream": "too-large",
    "/drip": "timeout",
    "/bomb": "too-large",
    "/nested": "too-nested",
    "/photo.png": "not-a-document",
    "/disguised": "unsupported-type",
    "/app": "needs-javascript",
    "/german": "other-language",
}


def test_each_fault_is_recorded_as_what_it_is(crawled, site):
    reasons = crawled.reasons(site)
    assert {path: reasons[path] for path in REASONS} == REASONS
    assert "redirect-loop" in (reasons["/loop-a"], reasons["/loop-b"])
    assert site.paths.count("/loop-a") + site.paths.count("/loop-b") == MAX_REDIRECTS + 1


def test_awkward_pages_and_links_reach_the_harvest(crawled, site):
    expected = """/cookie /refreshed /folder/inside /elsewhere/leaf /after-malformed /once /twin
        /real /via-noindex /nofollow /pdf /text /xhtml /mislabelled /via-app /via-german /spanish
        /surrogate /claims /via-feed /via-sitemap /no-feed"""
    assert not set(expected.split()) - crawled.harvest(site)


def test_what_must_not_be_requested_is_not(crawled, site):
    never = {"/via-nofollow", "/via-none", "/photo.png", "/behind-challenge", "/context"}
    assert not never & set(site.paths)
    assert site.paths.count("/") == sum(path.startswith("/once") for path in site.paths) == 1


def test_endless_series_are_bounded(crawled, site):
    assert sum(path.startswith("/calendar") for path in site.paths) == trap_budgets.MAX_MISSES
    assert 1 < sum(path.startswith("/maze") for path in site.paths) < 5
    assert list(crawled.reasons(site).values()).count("trap") == 2


def test_boilerplate_and_stuffing_are_not_relevant(crawled, site):
    assert {"/menu", "/stuffed", "/long"} <= crawled.results(site, "NOT relevant")


def test_encodings(crawled, site):
    titles = {title for (title,) in crawled.sql("SELECT title FROM page")}
    assert {
        "Café “malaria” bom",
        "Café “malaria” latin1",
        "マラリア malaria",
        "Café malaria",
    } <= titles


def test_a_foreign_page_is_matched_by_the_labels_in_its_language(crawled, site):
    found = crawled.sparql(f"SELECT ?c {{ <{site.url('/spanish')}> schema:mentions ?c }}")
    assert {("http://example.org/fevers#Malaria",), ("http://example.org/fevers#Measles",)} <= {
        (str(concept),) for (concept,) in found
    }


def test_duplicates_are_one_page_with_other_urls(crawled, site):
    for page, other in (("/twin", "/twin-longer"), ("/real", "/print")):
        assert crawled.sparql(
            f'SELECT ?p {{ <{site.url(page)}> ?p ?o FILTER(STR(?o) = "{site.url(other)}") }}'
        )
        assert not crawled.sparql(f"SELECT ?p {{ <{site.url(other)}> ?p ?o }}")


def test_claims_stay_in_their_pages_graph(crawled, site):
    assert not crawled.sparql('SELECT ?s { ?s schema:name "Forged" }')
    graphs = crawled.sparql('SELECT ?g { GRAPH ?g { ?s schema:name "Forged" } }')
    assert [str(graph) for (graph,) in graphs] == [site.url("/claims")]


def test_a_hostile_title_stays_text(crawled, site, tmp_path):
    ((name,),) = crawled.sparql(f"SELECT ?name {{ <{site.url('/nasty')}> schema:name ?name }}")
    assert name.startswith("=1+1 <script>alert(1)</script>")
    crawled.command("export", "--output", tmp_path / "pages.csv")
    with (tmp_path / "pages.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row if "alert(1)" in cell]
    assert cells and not any(cell.startswith("=") or "\0" in cell for cell in cells)


def test_walls_and_unjudged_pages_teach_nothing(crawl, other_crawl, serve):
    routes = linked_routes()
    paths = ("/forbidden", "/challenge", "/consent", "/soft-404", "/app", "/german")
    site = serve(hub({path: routes[path] for path in paths}))
    crawl.start(site)
    other_crawl.start(site, "--max-pages", 1)  # the hub alone, which is judged
    with (
        session.open_session(crawl.folder, {}) as resumed,
        session.open_session(other_crawl.folder, {}) as hub_only,
    ):
        assert resumed.frontier.scorer.state() == hub_only.frontier.scorer.state()
    assert set(paths) < set(site.paths)
