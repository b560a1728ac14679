"""`semcrawl suggest`, on a real crawl of pages that each say one thing."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from rdflib import RDFS, Graph, URIRef

from semcrawl import Crawl
from semcrawl.cli.main import main
from semcrawl.curate.suggest.suggestions import suggest
from semcrawl.errors import InputError
from semcrawl.ontology.loading import load_ontology
from semcrawl.storage.folder import CrawlFolder
from tests.sites import Site

pytestmark = pytest.mark.slow

EX = "http://example.org/music#"
RANK = URIRef("https://w3id.org/semcrawl/ns#rank")
TREE = {
    "musical instrument": ["woodwind instrument", "percussion instrument", "string instrument"],
    "woodwind instrument": ["clarinet", "oboe", "bassoon", "flute"],
    "percussion instrument": ["drum", "snare drum", "bass drum", "gong"],
    "string instrument": ["violin", "harp", "zither"],
    "music": ["musical instrument", "orchestra", "composer", "digital audio workstation"],
}
FILLER = "A musical instrument makes music. The violin, the flute and the drum are old. "
PAGES = {
    "/": (
        "Musical instruments",
        "Woodwind instruments such as the zurna and the large duduk are loud. "
        "A nyckelharpa is a kind of string instrument. "
        "The bassoon, also called the fagott, plays low. "
        "We record in a digital audio workstation (DAW) at home. "
        "The composer Clara Schumann wrote for the orchestra. "
        "She owns a violin, a harp and a kantele. "
        "The bodhran is a drum. "
        "A trumbash is not a percussion instrument. "
        "He picked up his fiddle, and she played a piccolo flute and then a fife. "
        "String instruments like the violin are played with a bow.",
    ),
    "/contra": ("Contrabass clarinet", "It is the lowest clarinet of the woodwind instruments."),
    "/lists": ("Percussion instruments", "<ul><li>gong<li>snare drum<li>agogo<li>bass drum</ul>"),
    "/cars": ("Cars", "Vehicles such as the tuktuk have wheels, and drive on roads in the city."),
}


def iri(label):
    return EX + label.replace(" ", "_")


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    root = tmp_path_factory.mktemp("music")
    lines = [f"<{EX[:-1]}> a <http://www.w3.org/2002/07/owl#Ontology> ."]
    lines += [f"<{iri(c)}> <{RDFS.subClassOf}> <{iri(p)}> ." for p in TREE for c in TREE[p]]
    (root / "music.ttl").write_text("\n".join(lines), encoding="utf-8")
    site = Site(
        {
            path: f"<title>{title}</title><main><p>{text}</p><p>{FILLER * (path != '/cars')}</p>"
            for path, (title, text) in PAGES.items()
        },
        "127.0.0.1",
    )
    seeds = [site.url(path) for path in PAGES]
    Crawl(root / "crawl").run(root / "music.ttl", seeds=seeds, delay=0, workers=1)
    site.close()
    return root


@pytest.fixture(scope="module")
def found(music):
    return suggest(CrawlFolder(music / "crawl"))


@pytest.mark.parametrize(
    "text, kind, concept",
    [
        ("zurna", "subclass", "woodwind instrument"),
        ("duduk", "subclass", "woodwind instrument"),
        ("nyckelharpa", "subclass", "string instrument"),
        ("fagott", "synonym", "bassoon"),
        ("DAW", "synonym", "digital audio workstation"),
        ("Clara Schumann", "individual", "composer"),
        ("kantele", "subclass", "string instrument"),
        ("agogo", "subclass", "percussion instrument"),
        ("fiddle", "synonym", "violin"),
        ("fife", "subclass", "flute"),
        ("contrabass clarinet", "subclass", "clarinet"),
        # The ontology has its other drums beside "drum", not under it.
        ("bodhran", "subclass", "percussion instrument"),
    ],
)
def test_each_source_proposes_its_term(found, text, kind, concept):
    items = {item.text: item for item in found.items}
    assert (items[text].kind, items[text].concept) == (kind, iri(concept))
    assert items[text].concept_label == concept
    assert items[text].evidence[0].url.startswith("http://127.0.0.1")


def test_what_is_known_denied_or_on_an_irrelevant_page_is_not_proposed(found):
    assert not {"violin", "trumbash", "tuktuk"} & {item.text for item in found.items}


def test_evidence_is_the_sentence(found):
    (item,) = [item for item in found.items if item.text == "nyckelharpa"]
    assert [each.sentence for each in item.evidence] == [
        "A nyckelharpa is a kind of string instrument."
    ]


def test_uncovered_concepts_have_no_mention_below_them(found):
    assert found.uncovered == [(iri("oboe"), "oboe"), (iri("zither"), "zither")]


def test_the_ranking_is_the_same_each_time_and_from_any_thread(music, found):
    scores = [item.score for item in found.items]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] <= scores[0] <= 1
    assert len({item.id for item in found.items}) == len(scores)
    with ThreadPoolExecutor(2) as pool:
        for again in pool.map(suggest, [CrawlFolder(music / "crawl")] * 2, [3, 3]):
            assert again.items == found.items[:3]
    with pytest.raises(InputError, match="--limit"):
        suggest(CrawlFolder(music / "crawl"), 0)


def test_the_command_writes_a_file_that_extends_the_ontology(music, found, monkeypatch, capsys):
    before = (music / "music.ttl").read_bytes()
    monkeypatch.chdir(music)
    assert main(["suggest", "--json", "--output", "new.owl"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [item["id"] for item in printed["suggestions"]] == [item.id for item in found.items]
    assert set(printed["suggestions"][0]["evidence"][0]) == {"sentence", "url"}
    assert (music / "music.ttl").read_bytes() == before
    grown = {c.label: c for c in load_ontology(music / "new.owl").concepts.values()}
    assert grown["zurna"].parents == (iri("woodwind instrument"),)
    assert grown["Clara Schumann"].is_individual
    assert "fagott" in [name.text for name in grown["bassoon"].names]
    graph = Graph().parse(music / "new.owl", format="xml")
    assert (None, URIRef("https://w3id.org/semcrawl/ns#uncovered"), URIRef(iri("oboe"))) in graph


def test_by_default_it_prints_a_table_and_writes_suggestions_owl(music, monkeypatch, capsys):
    monkeypatch.chdir(music)
    assert main(["suggest", "--limit", "2"]) == 0
    assert "no page covered (2): oboe; zither" in capsys.readouterr().out
    assert len(list(Graph().parse("suggestions.owl").triples((None, RANK, None)))) == 2
    assert main(["suggest", "--output", "music.ttl"]) == 1
    assert "part of your ontology" in capsys.readouterr().err
