import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import rdflib
import requests
from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from SPARQLWrapper import CSV, JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper

from semcrawl.api.sparql_service import saved_query_text
from semcrawl.errors import InputError
from semcrawl.graph.index.tables import GraphTables
from semcrawl.graph.query import saved_answers
from semcrawl.storage.indexes.lock import index_lock
from semcrawl.ui.app import create_app
from semcrawl.ui.server import serving
from tests.graph.crawls import CONCEPTS, PLAIN_ONTOLOGY, SITE, Crawl

pytestmark = pytest.mark.slow

TITLE = '=1+1, "é" <b>\x1b'
TITLES = "SELECT ?title { ?page a schema:WebPage ; schema:name ?title } ORDER BY ?title"
GRAPH = "CONSTRUCT { ?page schema:name ?name } { ?page a schema:WebPage ; schema:name ?name }"
RUNAWAY = (
    "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p . ?q ?r ?s }"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    crawl = Crawl(tmp_path_factory.mktemp("endpoint") / "crawl")
    for name, title in (("a", TITLE), ("b", "Zoë")):
        crawl.add(name, title, "dengue", claims=f'<urn:x:{name}> <urn:x:says> "{name}" .\n')
    crawl.db.close()
    return crawl.folder


@pytest.fixture(scope="module")
def endpoint(folder):
    with serving(folder, 0, 60) as url:
        yield url + "sparql"


def ask(endpoint, query, accept="*/*", **parameters):
    return requests.get(endpoint, {"query": query, **parameters}, headers={"Accept": accept})


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("*/*", "application/sparql-results+json"),
        ("text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml"),
        ("text/tab-separated-values; charset=utf-8", "text/tab-separated-values"),
    ],
)
def test_negotiates_a_table(endpoint, accept, media_type):
    reply = ask(endpoint, TITLES, accept)
    assert reply.headers["Content-Type"].partition(";")[0] == media_type
    rows = parse_query_results(reply.content, QueryResultsFormat.from_media_type(media_type))
    first = TITLE.replace("\x1b", "\ufffd") if "xml" in media_type else TITLE
    assert [row["title"].value for row in rows] == [first, "Zoë"]


def test_csv_is_the_plain_form(endpoint):
    assert (
        ask(endpoint, 'SELECT ("=é,1" AS ?x) {}', "text/csv").content == 'x\r\n"=é,1"\r\n'.encode()
    )


@pytest.mark.parametrize(
    "media_type",
    ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"],
)
def test_negotiates_a_graph(endpoint, media_type):
    reply = ask(endpoint, GRAPH, media_type)
    names = [
        quad.object.value for quad in parse(reply.content, RdfFormat.from_media_type(media_type))
    ]
    assert len(names) == 2 and "Zoë" in names


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?o { ?s <urn:x:says> ?o }",
        f"select ?o from<{SITE}a> FROM NAMED sc:x where{{ ?s ?p ?o }}",
        "# FROM <x> {\nSELECT ?o (EXISTS { ?o ?o '} WHERE' } AS ?where) { ?s ?p ?o } LIMIT 5",
        "CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }",
        "CONSTRUCT WHERE { ?s ?p ?o }",
        "DESCRIBE <urn:x:a> <urn:x:b> # the end",
    ],
)
def test_the_protocols_dataset_replaces_the_querys(endpoint, query):
    reply = ask(endpoint, query, **{"default-graph-uri": SITE + "b"})
    assert '"b"' in reply.text and '"a"' not in reply.text


def test_named_graphs(endpoint):
    reply = ask(endpoint, "SELECT ?g { GRAPH ?g { ?s ?p ?o } }", **{"named-graph-uri": SITE + "a"})
    assert [row["g"]["value"] for row in reply.json()["results"]["bindings"]] == [SITE + "a"]


def test_refusals_say_why(endpoint, serve):
    other, update = serve(), "INSERT DATA { <urn:x:a> <urn:x:b> 1 }"
    as_update = {"Content-Type": "application/sparql-update"}
    for reply, status, cause in [
        (ask(endpoint, f"SELECT * {{ SERVICE <{other.url()}> {{ ?s ?p ?o }} }}"), 400, "SERVICE"),
        (ask(endpoint, f"LOAD <{other.url()}>"), 400, "read-only"),
        (requests.post(endpoint, {"update": update}), 403, "read-only"),
        (requests.post(endpoint, update, headers=as_update), 403, "read-only"),
        (ask(endpoint, "SELECT * { ?s ?p }"), 400, "line 1, column 18"),
        (ask(endpoint, "top-pages"), 400, "Error in the query"),
        (ask(endpoint, "ASK {}", **{"default-graph-uri": "a> {"}), 400, "not an absolute IRI"),
        (ask(endpoint, "ASK {}", "image/png"), 406, "text/csv"),
        (ask(endpoint, b"ASK { FILTER('\xe9') }"), 400, "UTF-8"),
        (requests.post(endpoint, "ASK {}"), 415, "application/sparql-query"),
        (requests.get(endpoint), 400, "one query"),
    ]:
        assert (reply.status_code, cause in reply.text) == (status, True), reply.text
        assert reply.headers["Content-Type"].startswith("text/plain")
    assert not other.visits


def test_a_runaway_query_is_stopped_while_others_are_answered(folder, start):
    endpoint = start(folder, timeout=3) + "/sparql"
    assert ask(endpoint, "ASK {}").ok
    before = set(psutil.Process().children())
    with ThreadPoolExecutor() as threads:
        runaway = threads.submit(ask, endpoint, RUNAWAY)
        while not (workers := set(psutil.Process().children()) - before) and not runaway.done():
            time.sleep(0.01)
        assert ask(endpoint, "ASK {}").json()["boolean"] and not runaway.done()
    assert runaway.result().status_code == 503 and "after 3 s" in runaway.result().text
    assert workers and not any(worker.is_running() for worker in workers)


def in_editor(origin, query):
    return requests.post(origin + "/query", {"query": query}, headers={"Origin": origin})


@pytest.fixture
def slow_query_began(crawl, monkeypatch):
    """Makes the saved query "who" endless, and answers any other from the same tables."""
    crawl.set_topic(PLAIN_ONTOLOGY, CONCEPTS[:-1], "plain")
    crawl.add("a", "Zoë", "dengue")
    began = threading.Event()

    def sql_for(text):
        if text != saved_query_text("who"):
            return "SELECT 'Zoë' AS title"
        began.set()
        return ", n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"

    monkeypatch.setattr(saved_answers, "sql_for", sql_for)
    return began


def test_a_slow_saved_query_holds_up_no_other(crawl, start, slow_query_began):
    origin, quick = start(crawl.folder, timeout=2), saved_query_text("top-pages")
    assert "Zoë" in in_editor(origin, quick).text
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(in_editor, origin, saved_query_text("who"))
        assert slow_query_began.wait(60)
        for _ in range(2):  # the first might slip in ahead
            assert "Zoë" in in_editor(origin, quick).text and not stuck.done()
    assert "stopped after 2 s" in stuck.result().text and "<textarea" in stuck.result().text


def test_the_wait_for_another_programs_indexing_is_bounded(crawl, start, slow_query_began):
    origin, saved = start(crawl.folder, timeout=0.1), saved_query_text("top-pages")
    with index_lock(crawl.folder, GraphTables.name, 1):
        reply, editor = ask(origin + "/sparql", saved), in_editor(origin, saved)
    assert reply.status_code == 503 and "is indexing" in reply.text
    assert "is indexing" in editor.text and "<textarea" in editor.text


def test_a_query_too_many_is_told_to_wait(folder, start, monkeypatch):
    monkeypatch.setattr("semcrawl.api.sparql_service.MAX_QUERIES", 0)
    monkeypatch.setattr("semcrawl.api.sparql_service.MAX_WAIT_SECONDS", 0)
    reply = ask(start(folder) + "/sparql", "ASK {}")
    assert reply.status_code == 503 and "running already" in reply.text


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")
def test_from_sparqlwrapper(endpoint):
    client = SPARQLWrapper(endpoint)
    client.setQuery(GRAPH)
    assert rdflib.Literal("Zoë") in set(client.queryAndConvert().objects())
    client.setQuery(TITLES)
    client.setReturnFormat(XML)
    assert len(client.queryAndConvert().getElementsByTagName("result")) == 2
    client.setMethod(POST)
    client.setReturnFormat(JSON)
    assert client.queryAndConvert()["results"]["bindings"][0]["title"]["value"] == TITLE
    client.setRequestMethod(POSTDIRECTLY)
    client.setReturnFormat(CSV)
    assert client.queryAndConvert().decode().endswith("Zoë\r\n")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_from_curl(endpoint):
    command = ["curl", "-sS", "-H", "Accept: text/csv", "--data-urlencode", f"query={TITLES}"]
    done = subprocess.run([*command, endpoint], capture_output=True, check=True)
    assert done.stdout.decode().endswith("Zoë\r\n")


def test_an_allowed_origin_gets_the_endpoint_and_nothing_else(folder):
    client = create_app(folder, 60, ["Editor.test/yasgui/#query"]).test_client()

    def answer(path, origin="https://editor.test", method="GET"):
        headers = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
        reply = client.open(path, method=method, headers=headers)
        return reply.status_code, reply.headers.get("Access-Control-Allow-Origin")

    assert answer("/sparql", method="OPTIONS") == (200, "https://editor.test")
    assert answer("/sparql") == (400, "https://editor.test")
    assert answer("/sparql?update=CLEAR+ALL") == (403, "https://editor.test")
    assert answer("/sparql", "http://editor.test") == answer("/sparql", "null") == (403, None)
    assert answer("/") == answer("/", method="POST") == (403, None)


@pytest.mark.parametrize("origin", ["*", "https://*.test", "null", "no address"])
def test_only_a_named_origin_can_be_allowed(folder, origin):
    with pytest.raises(InputError, match="--allow-origin"):
        create_app(folder, 60, [origin])
