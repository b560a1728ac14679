import pytest

from semcrawl.corrections import AcceptedTerm, TermChanges
from semcrawl.ontology.additions import term_iri
from semcrawl.ontology.loading import load_ontology

EX = "http://example.org/birds#"
PREFIXES = f"""@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . """
OWL = ':Bird a owl:Class ; rdfs:label "bird" .'
SKOS = ':Bird a skos:Concept ; skos:prefLabel "bird" .'
TERMS = [
    AcceptedTerm("barn owl", "subclass", term_iri("owl")),
    AcceptedTerm("hooter", "synonym", term_iri("owl")),
    AcceptedTerm("owl", "subclass", EX + "Bird"),
    AcceptedTerm("fowl", "synonym", EX + "Bird"),
]


def loaded(path, turtle, terms):
    path.write_text(PREFIXES + turtle, "utf-8")
    return load_ontology(path, terms=terms)


@pytest.mark.parametrize("turtle", [OWL, SKOS])
def test_terms_may_stand_on_each_other_and_are_withdrawn_from_a_copy(tmp_path, turtle):
    grown = loaded(tmp_path / "birds.ttl", turtle, TermChanges(TERMS))
    assert {c.label: ({n.text for n in c.names}, c.parents) for c in grown.concepts.values()} == {
        "bird": ({"bird", "fowl"}, ()),
        "owl": ({"owl", "hooter"}, (EX + "Bird",)),
        "barn owl": ({"barn owl"}, (term_iri("owl"),)),
    }
    grown.write_turtle(copy := tmp_path / "copy.ttl")
    assert load_ontology(copy, terms=TermChanges(TERMS)).concepts == grown.concepts
    withdrawn = load_ontology(copy, terms=TermChanges([], TERMS))
    assert withdrawn.concepts == load_ontology(tmp_path / "birds.ttl").concepts


def test_the_users_own_term_takes_the_place_of_an_accepted_one(tmp_path):
    own = ':Owl rdfs:subClassOf :Bird ; rdfs:label "Owl" .'
    concepts = loaded(tmp_path / "birds.ttl", OWL + own, TermChanges(TERMS)).concepts
    assert term_iri("owl") not in concepts
    assert concepts[term_iri("barn owl")].parents == (EX + "Owl",)


def test_a_term_whose_parent_is_gone_is_left_out_with_a_warning(tmp_path):
    ontology = loaded(tmp_path / "fish.ttl", ":Fish a owl:Class .", TermChanges(TERMS[2:3]))
    assert list(ontology.concepts) == [EX + "Fish"]
    assert 'accepted term "owl" is left out' in ontology.warnings[0]
