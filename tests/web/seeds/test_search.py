"""The search clients, against loopback servers that answer as the services' manuals say."""

import json
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.records import Request, Response
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.seeds.search import MediaWiki, SearchError, Searxng, plain_query
from tests.sites import Reply, redirect


def reply(data, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(data), status, {"Content-Type": "application/json", **headers})


def articles(*titles, **more):
    return reply({"query": {"search": [{"ns": 0, "title": title} for title in titles]}, **more})


def hits(*urls, **more):
    return reply({"results": [{"url": url} for url in urls], **more})


def asked(site):
    return [dict(parse_qsl(urlsplit(path).query)) for path in site.paths]


@pytest.fixture
def client(serve):
    """A client of a server that gives these replies in turn, the server, and the pauses taken."""
    transport = HttpTransport(contact="me@example.org")

    def start(kind, *replies, path=""):
        waiting, pauses = list(replies), []
        site = serve({"*": lambda _: waiting.pop(0) if waiting[1:] else waiting[0]})
        service = kind(site.origin + path, lambda u: transport.get(Request(u, True)), pauses.append)
        return service, site, pauses

    yield start
    transport.close()


def test_mediawiki_gives_article_urls_and_pages_only_on_demand(client):
    onward = {"continue": {"sroffset": 10, "continue": "-||"}}
    first = articles("Crohn's disease", "Flu (disambiguation)", "AC/DC? é", **onward)
    wiki, site, _ = client(MediaWiki, first, articles("Gout"))
    results = wiki.results("bowel disease")
    assert list(islice(results, 2)) == [
        site.url("/wiki/Crohn%27s_disease"),
        site.url("/wiki/AC/DC%3F_%C3%A9"),
    ]
    assert len(site.paths) == 1
    assert list(results) == [site.url("/wiki/Gout")]
    one, two = asked(site)
    wanted = {"list": "search", "srsearch": "bowel disease", "maxlag": "5", "format": "json"}
    assert wanted.items() <= one.items()
    assert two == one | {"sroffset": "10", "continue": "-||"}
    assert site.paths[0].startswith("/w/api.php?")
    agent = site.visits[0].headers["User-Agent"]
    assert agent.startswith("semcrawl/") and "me@example.org" in agent


def test_mediawiki_with_no_results_or_endless_ones(client):
    assert list(client(MediaWiki, articles())[0].results("x")) == []
    wiki, site, _ = client(MediaWiki, articles("A", **{"continue": {"sroffset": 1}}))
    assert len(list(wiki.results("x"))) == len(site.paths) == 3


@pytest.mark.parametrize(
    ("busy", "pause"),
    [
        (reply({"error": {"code": "maxlag", "info": "Waiting"}}, Retry_After=7), 7),
        (reply({"error": {"code": "ratelimited"}}), 5),
        (reply({"error": {"code": "cirrussearch-too-busy-error"}}), 5),
        (Reply("Too many requests", 429, {"Retry-After": 12}), 12),
        (Reply("Down", 503), 5),
    ],
)
def test_a_busy_wiki_is_asked_again_after_a_pause(client, busy, pause):
    wiki, site, pauses = client(MediaWiki, busy, articles("Gout"))
    assert list(wiki.results("gout")) == [site.url("/wiki/Gout")]
    assert pauses == [pause]


@pytest.mark.parametrize(
    ("kind", "answer", "words", "requests"),
    [
        (MediaWiki, reply({"error": {"code": "maxlag"}}), "too busy .maxlag", 3),
        (MediaWiki, Reply("", 429, {"Retry-After": 3600}), "pause of 3,600 s", 1),
        (MediaWiki, reply({"error": {"code": "x", "info": "Search is off."}}), "Search is off", 1),
        (MediaWiki, Reply("Set a User-Agent", 403), "status 403", 1),
        (MediaWiki, Reply("<h1>Sign in to our Wi-Fi"), "other than search results", 1),
        (MediaWiki, redirect("/again"), "redirect-loop", 6),
        (MediaWiki, None, "can't be reached", 2),
        (Searxng, Reply("Forbidden", 403), "JSON.*settings.yml", 1),
        (Searxng, Reply("Too Many Requests", 429), "limiter", 1),
        (Searxng, Reply("", 429, {"Retry-After": 1}), "too busy", 3),
        (Searxng, reply({"error": "No query"}, 400), "refused the search: No query", 1),
        (Searxng, Reply("<h1>A blog"), "as a SearXNG instance", 1),
        (Searxng, Reply("", 500), "status 500", 1),
    ],
)
def test_failures_name_their_cause(client, kind, answer, words, requests):
    service, site, _ = client(kind, answer)
    with pytest.raises(SearchError, match=words):
        list(service.results("gout"))
    assert len(site.paths) == requests


def test_searxng_pages_until_nothing_is_new(client):
    first = hits("https://a.example/?utm_source=x", "magnet:?xt=1", "https://a.example/", None)
    searx, site, _ = client(Searxng, first, hits("https://a.example/", "https://b.example/"))
    assert list(searx.results("gota", "pt")) == ["https://a.example/", "https://b.example/"]
    assert asked(site) == [
        {"q": "gota", "format": "json", "language": "pt", "pageno": page} for page in "123"
    ]


@pytest.mark.parametrize(
    ("given", "path"),
    [("/", "/search"), ("/search", "/search"), ("/sx/", "/sx/search"), ("/sx", "/sx/search")],
)
def test_searxng_takes_the_address_as_people_copy_it(client, given, path):
    searx, site, _ = client(Searxng, hits(), path=f"{given}?q=old&engines=pubmed")
    assert list(searx.results("gout")) == []
    assert urlsplit(site.paths[0]).path == path
    assert {"q": "gout", "engines": "pubmed"}.items() <= asked(site)[0].items()


def test_searxng_follows_a_redirect_and_tells_of_silent_engines(client, caplog):
    silent = hits(unresponsive_engines=[["brave", "too many requests"]])
    searx, site, _ = client(Searxng, redirect("/moved"), silent)
    assert list(searx.results("gout")) == []
    assert site.paths[1] == "/moved"
    assert "brave: too many requests" in caplog.text


def test_a_label_is_never_a_search_operator():
    assert plain_query('!!g :fr -x "T-cell" OR intitle:Crohn\'s*') == (
        "g fr x T-cell or intitle Crohn's"
    )


KEYS = st.sampled_from(["query", "search", "title", "results", "url", "error", "code", "continue"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(JSON, st.sampled_from([MediaWiki, Searxng]))
def test_any_json_gives_urls_or_a_search_error(data, kind):
    def get(url):
        return Response(url, 200, (), json.dumps(data).encode(), 0)

    try:
        urls = list(kind("https://search.example", get, print).results("x"))
    except SearchError as error:
        assert "search.example" in str(error)
    else:
        assert all(url.startswith("http") for url in urls)
