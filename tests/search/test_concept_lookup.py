import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semcrawl.errors import OntologyError
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.lookup import rank_concepts
from semcrawl.search.searching import search
from semcrawl.storage.indexes.concepts import ConceptLookup
from semcrawl.storage.indexes.search import name_key
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, TERMS

SEIZURE = "http://purl.obolibrary.org/obo/HP_0001250"
MORE = f"""
<{SEIZURE}> a owl:Class ; rdfs:label "Seizure" ; skos:altLabel "fit", "attack" .
:Parkinson a owl:Class ; rdfs:label "Parkinson's disease" ; skos:altLabel "PD" ;
    skos:definition "A disorder of movement." .
:Asthma skos:altLabel "attack" .
"""


@pytest.fixture
def lookup(crawl):
    more = [
        (SEIZURE, "Seizure", "topic", []),
        (EX + "Parkinson", "Parkinson's disease", "topic", []),
    ]
    crawl.set_topic(ONTOLOGY + MORE, CONCEPTS + more, "more")
    return ConceptLookup(crawl.folder)


def labels(concepts):
    return [concept.label for concept in concepts]


@pytest.mark.parametrize(
    ("text", "iri"),
    [
        (f"<{SEIZURE}>", SEIZURE),
        ("HP:0001250", SEIZURE),
        ("ex:Dengue", EX + "Dengue"),
        ("PARKINSON’S  disease", EX + "Parkinson"),
        ("“Parkinson´s disease”", EX + "Parkinson"),
        ("Breakbone fever", EX + "Dengue"),
        ("seizures", SEIZURE),
        ("pd", EX + "Parkinson"),
        ("flu", EX + "Influenza"),  # only WordNet has it, and a page uses it
    ],
)
def test_any_name_finds_the_concept_and_heads_the_list(lookup, text, iri):
    assert lookup.find(text) == lookup.candidates(text)[0].iri == iri


@pytest.mark.parametrize("text", ["HP:0001250", "hp:0001250", "HP_0001250"])
def test_search_takes_an_identifier_as_the_other_boxes_do(lookup, crawl, monkeypatch, text):
    monkeypatch.setitem(TERMS, "fits", ("Seizure", "synonym", ""))
    crawl.add("fits", "Ward notes", "He has fits.")
    crawl.db.execute("UPDATE mention SET concept = ? WHERE concept = ?", (SEIZURE, EX + "Seizure"))
    crawl.db.commit()
    assert lookup.find(text) == SEIZURE and search(crawl.folder, text).total == 1


def test_an_abbreviation_that_a_page_defines_finds_it_as_in_search(lookup, crawl, monkeypatch):
    monkeypatch.setitem(TERMS, "DENV", ("Dengue", "abbreviation", ""))
    crawl.add("short", "Short", "DENV spreads.")
    assert lookup.find("DENV") == lookup.candidates("denv")[0].iri == EX + "Dengue"


def test_a_label_needs_neither_the_ontology_nor_an_index(lookup, crawl):
    crawl.folder.ontology.unlink()
    assert lookup.find("seizure") == SEIZURE
    assert not crawl.folder.index.exists()


def test_several_or_none_give_a_list(lookup):
    with pytest.raises(OntologyError, match=r"(?s)names 2 concepts.*asthma.*Seizure"):
        lookup.find("attack")
    with pytest.raises(OntologyError, match='Did you mean "dengue"'):
        lookup.find("brakebone fever")


def test_candidates_are_ranked(lookup):
    assert labels(lookup.candidates("disease")) == ["disease", "Parkinson's disease"]
    assert labels(lookup.candidates("Parkinson’s")) == ["Parkinson's disease"]
    assert labels(lookup.candidates("fe")) == ["infection", "dengue"]  # a label, then a synonym
    assert labels(lookup.candidates("seizures")) == ["Seizure"]
    assert lookup.candidates("unicorn") == lookup.candidates(" ") == []


def test_the_index_loses_no_candidate_that_the_ontology_gives(lookup, crawl):
    concepts = load_ontology(crawl.folder.ontology).concepts
    pieces = st.sampled_from(["ex:", "hp:", "0001250", "Dengue", "S", "’", "e", " ", "_", "\ud800"])

    @settings(max_examples=30)
    @given(st.lists(pieces, max_size=3).map("".join))
    def check(text):
        expected = rank_concepts(concepts, {"ex": EX}, text)
        assert set(labels(expected)) <= set(labels(lookup.candidates(text)))

    check()


def test_a_concept_is_described(lookup):
    assert lookup.describe(EX + "Parkinson") == ("A disorder of movement.", ["PD"])
    assert lookup.describe(EX + "Influenza") == ("", [])


@pytest.mark.parametrize(
    "spellings",
    [("virus", "Viruses"), ("allergy", "allergies"), ("tumour", "tumors"), ("disease", "diseases")],
)
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1
