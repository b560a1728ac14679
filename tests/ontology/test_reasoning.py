import shutil

import pytest

from semcrawl.errors import OntologyError, SetupError
from semcrawl.ontology.loading import load_ontology

pytestmark = pytest.mark.slow

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")

ANIMALS = """
:onto a owl:Ontology ; owl:imports :absent .
:eats a owl:ObjectProperty . :Fish a owl:Class . :Plant a owl:Class ; owl:disjointWith :Fish .
:Pêcheur a owl:Class ;
    owl:equivalentClass [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Fish ] .
:Otter a owl:Class ; rdfs:label "a \\"quoted\\"\\nlabel \\\\"@en-GB ; sc:weight 2.5 ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Fish ] .
:Odd a owl:Class ; rdfs:subClassOf :Fish, :Plant .
:nemo a :Fish . :pingu a owl:NamedIndividual ; :eats :nemo .
"""


@needs_java
def test_inferred_parents_reach_the_concepts_and_the_copy(turtle, tmp_path):
    ontology = turtle(ANIMALS, reason=True)
    for name in ("Otter", "pingu"):
        concept = ontology.concepts[f"http://example.org/{name}"]
        assert concept.parents == ("http://example.org/Pêcheur",)
    assert "unsatisfiable classes, which can have no members: Odd." in ontology.warnings[-1]
    ontology.write_turtle(tmp_path / "copy.ttl")
    assert load_ontology(tmp_path / "copy.ttl").concepts == ontology.concepts


@needs_java
def test_an_inconsistent_ontology(turtle):
    with pytest.raises(OntologyError, match="mine.owl is inconsistent"):
        turtle(ANIMALS + ":nemo a :Plant .", reason=True)


@needs_java
def test_axioms_that_the_reasoner_refuses(turtle):
    with pytest.raises(OntologyError, match="can't classify .*Non-simple property"):
        turtle(ANIMALS + ":eats a owl:TransitiveProperty, owl:FunctionalProperty .", reason=True)


def test_no_java(turtle, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(SetupError, match="needs Java"):
        turtle(ANIMALS, reason=True)
