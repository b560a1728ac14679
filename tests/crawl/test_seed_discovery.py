"""Every transport here answers by itself, or hands the request to a loopback server."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.inputs import merge_settings, seeds_for
from semcrawl.crawl.scope import Scope
from semcrawl.errors import InputError
from semcrawl.records import Reason
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.writer.writer import open_writer
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.transport import FetchError
from tests.curate.starters import DISEASES, as_json, command, write_ontology
from tests.sites import Reply

pytestmark = pytest.mark.slow

WIKI = "https://en.wikipedia.org"
PAGE = "<title>Malaria</title><p>Malaria is an infectious disease, and so are cholera and measles."
LINKS = """
:Infection foaf:page <https://a.example/infections> ; rdfs:seeAlso :Malaria, :Elsewhere,
    <http://purl.obolibrary.org/obo/DOID_1>, <https://a.example/more.owl>,
    <https://a.example/x.png> .
:Malaria oio:hasDbXref "Wikipedia:Malaria vaccine", "MESH:D008288", "url:http://b.example/m" ;
    rdfs:comment "Spread by mosquitoes (see https://c.example/m_(1)).", "Wikipedia: a long tale" ;
    owl:sameAs <https://d.example/id/1> ; skos:exactMatch <http://www.wikidata.org/entity/Q1> .
:Cholera skos:closeMatch <http://dbpedia.org/resource/Cholera> ;
    rdfs:seeAlso <https://ru.wikipedia.org/wiki/X>, <https://en.wikipedia.org/wiki/%E9> ;
    schema:sameAs <https://e.example/c> .
[] a owl:Axiom ; owl:annotatedSource :Measles ; owl:annotatedProperty rdfs:label ;
    owl:annotatedTarget "measles" ; oio:hasDbXref "url:http\\\\://en.wikipedia.org/wiki/measles" .
:Stroke schema:url "https://f.example/stroke" .
:Pest a owl:Class ; rdfs:subClassOf :Disease ; sc:excluded true ; foaf:page <https://no.example/> .
:Car a owl:Class ; foaf:page <https://outside.example/> .
"""


class LoopbackWikipedia:
    """Sends what is meant for Wikipedia to a Site. With none, or to other hosts: no network."""

    def __init__(self, site=None):
        self.site, self.requests, self.http = site, [], HttpTransport()

    def get(self, request):
        self.requests.append(request)
        if not (self.site and request.url.startswith(WIKI + "/")):
            raise FetchError(Reason.DNS, "no network", offline=True)
        local = replace(request, url=self.site.url(request.url[len(WIKI) :]), allow_private=True)
        return replace(self.http.get(local), url=request.url)

    def close(self):
        self.http.close()


def wiki_routes(handler):
    if not handler.path.startswith("/w/api.php"):
        return PAGE if handler.path.startswith("/wiki/") else Reply(status=404)
    query = dict(parse_qsl(urlsplit(handler.path).query))["srsearch"]
    return json.dumps({"query": {"search": [{"title": f"{query} {n}"} for n in range(10)]}})


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return write_ontology(tmp_path_factory.mktemp("bare"), DISEASES)


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    return write_ontology(tmp_path_factory.mktemp("linked"), DISEASES + LINKS)


def find(path, transport, *, is_new=True, **given):
    settings = merge_settings(None, {"ontology": path, "delay": 0, **given})
    fetcher = Fetcher(transport, Politeness(settings.delay), Scope(settings, 3))
    return seeds_for(settings, prepare_topic(path, settings.roots), fetcher, is_new=is_new)


def test_page_links_are_told_from_identifiers_and_taken_in_turns(linked):
    report = as_json("check", linked, "--root", "disease")
    links = report["page_links"]
    assert (report["concepts"], report["topic_concepts"]) == (8, 6)
    assert links[0] == "https://a.example/infections"
    assert set(links[1:5]) == {
        "https://f.example/stroke",
        *(f"{WIKI}/wiki/{title}" for title in ("Malaria_vaccine", "Cholera", "Measles")),
    }
    assert set(links[5:]) == {
        "http://b.example/m",
        "https://c.example/m_(1)",
        "https://e.example/c",
    }


def test_links_are_enough_when_the_search_fails(linked, caplog):
    seeds = find(linked, LoopbackWikipedia(), roots=["disease"], deny_hosts=["b.example"])
    assert len(seeds) == 7 and "http://b.example/m" not in seeds
    assert "can't be reached" in caplog.text


def test_searches_are_telling_and_polite(bare, serve):
    site = serve({"*": wiki_routes})
    seeds = find(bare, transport := LoopbackWikipedia(site), delay=0.05)
    queries = [dict(parse_qsl(urlsplit(path).query))["srsearch"] for path in site.paths]
    assert queries[0] == "infectious disease" and "stroke" not in queries
    assert len(set(seeds)) == 4 * len(queries) == 20
    assert all(b.at - a.at >= 0.05 for a, b in zip(site.visits, site.visits[1:], strict=False))
    assert not any(request.allow_private for request in transport.requests)


def test_nothing_is_asked_needlessly_or_against_the_settings(bare):
    transport = LoopbackWikipedia()
    assert find(bare, transport, is_new=False) == []
    assert find(bare, transport, seeds=["https://a.example/"]) == ["https://a.example/"]
    for given in ({"replay": "x.warc"}, {"deny_hosts": "wikipedia.org"}, {"allow_hosts": "a.org"}):
        with pytest.raises(InputError, match="--seed"):
            find(bare, transport, **given)
    with pytest.raises(InputError, match="--search takes"):
        find(bare, transport, search="searx")
    assert not transport.requests


@pytest.mark.parametrize(
    ("routes", "words"),
    [(None, "no network"), ({"*": '{"query": {"search": []}}'}, "found no page")],
)
def test_with_no_seeds_found_no_folder_is_left(bare, serve, tmp_path, routes, words):
    transport = LoopbackWikipedia(routes and serve(routes))
    run = ("run", "--ontology", bare, "--crawl", tmp_path / "crawl", "--delay", 0)
    message = command(*run, transport=transport, status=1)[1].splitlines()[-1]
    assert words in message and "--seed" in message
    assert not list(tmp_path.iterdir())


def test_a_crawl_searches_once(bare, serve, tmp_path):
    site, folder = serve({"*": wiki_routes}), CrawlFolder(tmp_path / "crawl")
    run = ("run", "--crawl", folder.path, "--delay", 0, "--workers", 1, "--max-pages")
    _, said = command(*run, 1, "--ontology", bare, transport=LoopbackWikipedia(site))
    assert 'asking en.wikipedia.org for "infectious disease"' in said
    assert site.paths[-1] == "/wiki/infectious_disease_0"
    with folder.reading() as db:
        assert not UrlReader(db).is_empty()
    site.visits.clear()
    command(*run, 2, transport=LoopbackWikipedia(site))
    assert site.paths == ["/wiki/infectious_disease_1"]


def test_a_crawl_killed_before_its_seeds_were_saved_searches_again(bare, tmp_path):
    folder, transport = CrawlFolder(tmp_path), LoopbackWikipedia()
    with open_writer(folder, new=merge_settings(None, {"ontology": bare, "workers": 1})):
        pass
    command("run", "--crawl", tmp_path, transport=transport, status=1)
    assert "/w/api.php" in "".join(request.url for request in transport.requests)


def test_a_private_searxng_is_asked_but_its_private_results_are_not(bare, serve, tmp_path):
    pages = serve({"/": PAGE})
    searx = serve({"*": json.dumps({"results": [{"url": pages.url()}]})})
    run = ("run", "--ontology", bare, "--search", searx.url(), "--crawl", tmp_path, "--workers", 1)
    assert "--allow-private" in command(*run, "--delay", 0, status=1)[1]
    assert searx.paths[0].startswith("/search?") and not pages.visits
