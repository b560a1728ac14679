"""What the graph says."""

import re
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode, QueryResultsFormat

from semcrawl.graph.iris import page_iri
from semcrawl.graph.prefixes import prefixes_of
from semcrawl.graph.query.results import QueryResult
from semcrawl.vocabulary import RESOURCE
from semcrawl.web.urls import normalize_url
from tests.graph.crawls import EX, SITE, in_memory

ODD = "http://other.test/a?f%5B0%5D=100%25"


def rows(folder, query):
    solutions = in_memory(folder).query(query, prefixes=prefixes_of(folder))
    result = QueryResult(solutions.serialize(format=QueryResultsFormat.JSON), {})
    return [tuple(row.values()) for row in result]


def test_a_page_has_its_metadata(folder):
    found = rows(folder, f"SELECT ?p ?o {{ <{SITE}dengue> ?p ?o }}")
    facts = {(re.split("[#/]", predicate)[-1], value) for predicate, value in found}
    assert {fact for fact in facts if fact[0] not in ("mentions", "linksTo")} == {
        ("type", "https://schema.org/WebPage"),
        ("url", SITE + "dengue"),
        ("otherURL", SITE + "dengue?print"),
        ("name", "Outbreak"),
        ("author", "Ana"),
        ("datePublished", date(2019, 5, 4)),
        ("inLanguage", "en"),
        ("encodingFormat", "text/html"),
        ("score", 0.9),
        ("relevant", True),
        ("about", EX + "Dengue"),
        ("generatedAtTime", datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)),
        ("firstSeen", datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)),
        ("wasGeneratedBy", RESOURCE + "crawl/test"),
    }


def test_only_results_are_pages_and_only_relevant_ones_mention(folder):
    query = """SELECT ?page ?relevant (EXISTS { ?page schema:mentions|schema:about ?x } AS ?says)
               { ?page a schema:WebPage ; sc:relevant ?relevant } ORDER BY ?page"""
    assert rows(folder, query) == [
        (ODD, True, True),
        (SITE + "cars", False, False),
        (SITE + "dengue", True, True),
        (SITE + "flu", True, True),
    ]


def test_links_lead_through_redirects_to_the_page(folder):
    assert set(rows(folder, "SELECT ?a ?b { ?a sc:linksTo ?b }")) == {
        (SITE + "dengue", SITE + "flu"),
        (SITE + "dengue", SITE + "unseen"),
        (SITE + "dengue", SITE + "hidden"),
        (SITE + "flu", SITE + "dengue"),
        (SITE + "flu", ODD),
        (SITE + "cars", SITE + "flu"),
    }
    others = rows(folder, f"SELECT ?url {{ <{SITE}flu> sc:otherURL ?url }} ORDER BY ?url")
    assert others == [(SITE + "old",), (SITE + "older",)]


def test_a_link_into_a_redirect_loop_stays_as_written(crawl):
    crawl.add("a", "A", links=["x"])
    crawl.redirect("x", "y")
    crawl.redirect("y", "x")
    assert rows(crawl.folder, "SELECT ?b { ?a sc:linksTo ?b }") == [(SITE + "x",)]


def test_a_mention_has_its_sentence_method_sense_and_page(folder):
    query = f"""SELECT ?words ?method ?sense ?negated ?text {{
        ?m a oa:Annotation ; oa:hasBody :Influenza ; prov:wasDerivedFrom <{SITE}flu> ;
           sc:words ?words ; sc:method ?method ; sc:wordnetSense ?sense ; sc:negated ?negated ;
           oa:hasTarget [ oa:hasSource <{SITE}flu> ; oa:hasSelector/oa:exact ?text ] }}"""
    sentence = "In June 2020 flu hit Vietnam."
    assert rows(folder, query) == [("flu", "wordnet-synonym", "flu%1:26:00::", False, sentence)]


def test_a_country_has_one_iri_one_name_and_one_annotation_a_mention(folder):
    query = """SELECT ?c ?code ?name (COUNT(?m) AS ?n) {
        ?c a schema:Country, schema:Place ; schema:identifier ?code ; schema:name ?name .
        ?m oa:hasBody ?c } GROUP BY ?c ?code ?name ORDER BY ?code"""
    assert rows(folder, query) == [
        (EX + "Brazil", "BR", "Brazil", 1),
        (RESOURCE + "country/VN", "VN", "Vietnam", 3),
    ]


def test_dates_are_typed_by_their_precision(folder):
    query = """SELECT ?year (STR(?v) AS ?text) (STRAFTER(STR(DATATYPE(?v)), "#") AS ?type)
               { ?d a sc:Date ; sc:year ?year ; rdf:value ?v } ORDER BY ?year"""
    assert rows(folder, query) == [
        (1998, "1998", "gYear"),
        (2019, "2019-05-03", "date"),
        (2020, "2020-06", "gYearMonth"),
    ]


def test_the_ontology_and_the_compiled_tree_are_there(folder):
    def under(step):
        return {iri for (iri,) in rows(folder, f"SELECT ?c {{ ?c {step}+ ex:Disease }}")}

    assert EX + "Dengue" in under("rdfs:subClassOf")
    assert under("sc:broader") - under("rdfs:subClassOf") == {EX + "Asthma"}
    assert rows(folder, "SELECT ?c { ?crawl sc:root ?c }") == [(EX + "Disease",)]


def test_what_a_page_claims_stays_in_its_own_graph(folder):
    assert rows(folder, 'SELECT * { ?page sc:score "99" }') == []
    query = "SELECT ?g ?score { GRAPH ?g { ?s sc:score ?score } }"
    assert rows(folder, query) == [(SITE + "dengue", "99")]


@pytest.mark.parametrize(
    ("url", "iri"),
    [
        ("http://a.test/?f[0]=x", "http://a.test/?f%5B0%5D=x"),
        ("http://a.test/100%", "http://a.test/100%25"),
        ("http://a.test/a%20b|c^", "http://a.test/a%20b%7Cc%5E"),
        ("http://[::1]:80/[", "http://[::1]:80/%5B"),
        ("http://a.test/it's,(ok)?a=b&c", "http://a.test/it's,(ok)?a=b&c"),
    ],
)
def test_urls_become_iris(url, iri):
    assert page_iri(url) == iri


@given(
    st.sampled_from(["a.test", "[::1]:8", "a{b}.test", "é.test"]), st.text('%[]{}|^`\\"<é ?#/a2')
)
def test_every_url_becomes_a_valid_iri(host, rest):
    url = normalize_url(f"http://{host}/{rest}") or "http://a.test/"
    iri = NamedNode(page_iri(url)).value
    assert page_iri(iri) == iri
