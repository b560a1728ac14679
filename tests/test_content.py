"""The bundled ontologies and the example site are what the demo and the other tests assume."""

import csv
import re
from functools import cache
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import networkx as nx
import pytest
from bs4 import BeautifulSoup
from protego import Protego
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

from semcrawl import vocabulary
from semcrawl.bundled import bundled_folder

ONTOLOGIES = bundled_folder("ontologies")
EXAMPLES = bundled_folder("examples")
SITE = EXAMPLES / "site"
HEALTH = Namespace("https://w3id.org/semcrawl/ontologies/health#")
SC = Namespace(vocabulary.SC)
SYNONYM = Namespace(vocabulary.OBO_IN_OWL)
NAMES = RDFS.label | SKOS.altLabel | SYNONYM.hasRelatedSynonym | SYNONYM.hasBroadSynonym
OWL_XML = {"": vocabulary.OWL}
STEERING = {
    vocabulary.SEED_URL,
    vocabulary.WEIGHT,
    vocabulary.WORDNET_SENSE,
    vocabulary.ENTITY_TYPE,
    vocabulary.EXCLUDED,
    vocabulary.REQUIRED,
    vocabulary.CONTEXT_ONLY,
    vocabulary.NOT_CALLED,
    vocabulary.LANGUAGE,
}


@cache
def read_graph(name, syntax="xml"):
    return Graph().parse(data=(ONTOLOGIES / name).read_bytes(), format=syntax)


@pytest.fixture(scope="module")
def health():
    return read_graph("health.owl")


@pytest.fixture(scope="module")
def pages():
    return {
        file.relative_to(SITE).as_posix(): BeautifulSoup(file.read_bytes(), "html.parser")
        for file in SITE.rglob("*.html")
    }


@pytest.fixture(scope="module")
def links(pages):
    return nx.DiGraph(
        (path, urljoin(path, anchor["href"]))
        for path, page in pages.items()
        for anchor in page.select("a")
    )


@pytest.fixture(scope="module")
def labels():
    with (EXAMPLES / "labels.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def paths_where(labels, column, value):
    return {row["path"] for row in labels if row[column] == value}


def test_the_vocabulary_explains_each_steering_property():
    graph = read_graph("semcrawl.owl")
    assert (URIRef(vocabulary.VOCABULARY), RDF.type, OWL.Ontology) in graph
    terms = set(graph.subjects(RDF.type, OWL.AnnotationProperty))
    assert set(map(str, terms)) == STEERING
    for term in terms:
        assert graph.value(term, RDFS.label)
        assert "Example:" in graph.value(term, RDFS.comment)


def test_the_catalog_resolves_the_vocabulary():
    entries = ElementTree.parse(ONTOLOGIES / "catalog-v001.xml").getroot()
    files = {entry.get("name"): entry.get("uri") for entry in entries}
    assert files[vocabulary.VOCABULARY] == "semcrawl.owl"


@pytest.mark.parametrize("name, syntax", [("health.owl", "xml"), ("gardening.owl", "turtle")])
def test_an_ontology_stands_alone_with_seeds_on_several_hosts(name, syntax):
    graph = read_graph(name, syntax)
    assert (None, OWL.imports, None) not in graph
    for term in {term for term in graph.predicates() if term in SC}:
        assert str(term) in STEERING
        assert (term, RDF.type, OWL.AnnotationProperty) in graph
    header = graph.value(predicate=RDF.type, object=OWL.Ontology)
    assert len({urlsplit(str(seed)).hostname for seed in graph.objects(header, SC.seedURL)}) >= 5


def test_health_is_a_labelled_tree_with_definitions(health):
    classes = set(health.subjects(RDF.type, OWL.Class))
    assert len(classes) >= 260
    assert all(health.value(concept, RDFS.label).language == "en" for concept in classes)
    assert len(set(health.subjects(SKOS.definition))) >= len(classes) / 3
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(health.subject_objects(RDFS.subClassOf))))
    assert set(health.objects(None, OWL.someValuesFrom)) <= classes


def test_no_health_name_belongs_to_two_concepts(health):
    names = [name.lower() for _, name in health.subject_objects(NAMES)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    "concept, name",
    [
        ("Influenza", "influenza"),
        ("Tetanus", "tetanus"),
        ("AIDS", "AIDS"),
        ("Chikungunya", "chikungunya"),
        ("ParkinsonsDisease", "Parkinson's disease"),
        ("ParkinsonsDisease", "Parkinson's"),
        ("ParkinsonsDisease", "Parkinson"),
        ("WestNileFever", "West Nile fever"),
        ("WestNileFever", "West Nile"),
        ("ZikaVirusDisease", "Zika"),
    ],
)
def test_health_has_the_names_that_matching_is_tested_on(health, concept, name):
    assert Literal(name, lang="en") in set(health.objects(HEALTH[concept], NAMES))


def test_health_leaves_some_synonyms_for_wordnet_to_find(health):
    names = {name.lower() for name in health.objects(None, NAMES)}
    assert not names & {"flu", "grippe", "lockjaw"}


@pytest.mark.parametrize("word", ["virus", "cancer", "stroke", "vector"])
def test_health_leaves_ambiguous_words_unpinned(health, word):
    assert str(health.value(HEALTH[word.title()], RDFS.label)) == word
    assert health.value(HEALTH[word.title()], SC.wordnetSense) is None


def test_countries_and_anatomy_are_context_only(health):
    assert set(health.subjects(SC.contextOnly, Literal(True))) == {HEALTH.Country, HEALTH.BodyPart}
    assert str(health.value(HEALTH.Country, SC.entityType)) == "GPE"
    assert len(set(health.subjects(RDF.type, HEALTH.Country))) >= 30


def test_gardening_is_a_skos_thesaurus_with_no_stray_concept():
    graph = read_graph("gardening.owl", "turtle")
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    tops = set(graph.subjects(SKOS.topConceptOf))
    assert len(concepts) >= 60
    assert {c for top in tops for c in graph.transitive_subjects(SKOS.broader, top)} == concepts


def test_renewable_energy_shows_every_steering_property():
    root = ElementTree.parse(ONTOLOGIES / "renewable-energy.owl").getroot()
    assert len(root.findall("Declaration/Class", OWL_XML)) >= 60
    declared = root.iterfind("Declaration/AnnotationProperty", OWL_XML)
    iris = {
        term.get("IRI") or term.get("abbreviatedIRI").replace("sc:", vocabulary.SC)
        for term in declared
    }
    assert iris >= STEERING - {vocabulary.NOT_CALLED, vocabulary.LANGUAGE}


def test_every_page_is_labelled_once(pages, labels):
    assert len(pages) >= 60
    assert sorted(row["path"] for row in labels) == sorted(pages)
    assert {row["relevant"] for row in labels} == {"0", "1"}


def test_links_are_relative_and_unbroken(pages):
    for path, page in pages.items():
        for tag in page.select("[href]"):
            assert not re.match(r"/|\w+:", tag["href"]), path
            assert (SITE / urljoin(path, tag["href"])).is_file(), path


def test_every_page_is_reachable_without_entering_the_forbidden_folder(pages, links, labels):
    forbidden = paths_where(labels, "note", "forbidden")
    allowed = nx.restricted_view(links, [], list(links.out_edges(forbidden)))
    assert nx.descendants(allowed, "index.html") | {"index.html"} == set(pages)


def test_robots_forbids_exactly_the_pages_so_labelled(pages, labels):
    robots = Protego.parse((SITE / "robots.txt").read_text(encoding="utf-8"))
    forbidden = {path for path in pages if not robots.can_fetch(f"/{path}", "semcrawl")}
    assert forbidden
    assert forbidden == paths_where(labels, "note", "forbidden")


def test_both_tunnel_pages_must_be_crossed(links, labels):
    tunnel = paths_where(labels, "note", "tunnel")
    behind = paths_where(labels, "note", "behind tunnel")
    relevant = paths_where(labels, "relevant", "1")
    assert (len(tunnel), len(behind)) == (2, 5)
    assert behind <= relevant and not tunnel & relevant
    assert links.subgraph(tunnel).number_of_edges() == 1
    for page in tunnel:
        assert not behind & nx.descendants(nx.restricted_view(links, [page], []), "index.html")


def test_breadth_first_gets_mostly_off_topic_pages(links, labels):
    first = set(list(nx.bfs_tree(links, "index.html"))[:25])
    assert len(first & paths_where(labels, "relevant", "1")) <= 8


def test_health_articles_are_of_article_length(pages, labels):
    articles = paths_where(labels, "relevant", "1") - {"health/index.html"}
    assert len(articles) >= 25
    for path in articles:
        assert 150 <= len(pages[path].main.get_text().split()) <= 300, path


def test_every_footer_is_a_trap(pages):
    assert all("influenza" in page.footer.get_text() for page in pages.values())
