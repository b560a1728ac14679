"""Qualifiers and unknown stanzas, against section 5 of the OBO 1.4 syntax and semantics."""

import pytest
from pyoxigraph import RdfFormat, serialize
from rdflib import OWL, RDFS, Graph
from rdflib.compare import isomorphic

from semcrawl.errors import OntologyError

OBO = "http://purl.obolibrary.org/obo/"
HEAD = """format-version: 1.4
ontology: x
[Typedef]
id: X:about
is_class_level: true
[Term]
id: X:B
[Term]
id: X:A
"""


def restriction(rest, relation="has"):
    return f"[ a owl:Restriction ; owl:onProperty :{relation} ; {rest} ]"


def count(name, number):
    return restriction(f'owl:{name}Cardinality "{number}"^^xsd:nonNegativeInteger ; owl:onClass :B')


def both(one, other):
    return f"[ a owl:Class ; owl:intersectionOf ( {one} {other} ) ]"


SOME, ONLY = restriction("owl:someValuesFrom :B"), restriction("owl:allValuesFrom :B")
NONE = restriction("owl:allValuesFrom [ a owl:Class ; owl:complementOf :B ]")
GCI = '{gci_relation="X:in", gci_filler="X:C"}'
IN_C = both(":A", restriction("owl:someValuesFrom :C", "in"))


def assert_says(ontology, turtle):
    def class_axioms(graph):
        kept = Graph()
        for subject, predicate, value in graph:
            is_axiom = predicate in (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith)
            if is_axiom or not subject.startswith("http"):
                kept.add((subject, predicate, value))
        return kept

    found = Graph().parse(data=serialize(ontology.triples, format=RdfFormat.TURTLE))
    prefixes = "".join(f"@prefix {name}: <{iri}> . " for name, iri in Graph().namespaces())
    wanted = Graph().parse(data=f"{prefixes} @prefix : <{OBO}X_> . {turtle} .")
    assert isomorphic(class_axioms(found), wanted), class_axioms(found).serialize()


@pytest.mark.parametrize(
    ("qualifiers", "expression"),
    [
        (' {cardinality="0"} ! none', NONE),
        ("{maxCardinality=0}", NONE),
        (' {comment="no! {b}, cardinality=5", cardinality="2"}', count("qualified", 2)),
        (' {minCardinality="1"}', count("minQualified", 1)),
        (
            " {maxCardinality=3, minCardinality=2}",
            both(count("minQualified", 2), count("maxQualified", 3)),
        ),
        (' {all_only="true"}', ONLY),
        (' {all_only="true", all_some="true"}', both(SOME, ONLY)),
        (' {source="X:1"}', SOME),
        (' ! not {cardinality="0"}', SOME),
    ],
)
def test_a_qualifier_chooses_the_restriction(load, qualifiers, expression):
    found = load(f"{HEAD}relationship: X:has X:B{qualifiers}")
    assert_says(found, f":A rdfs:subClassOf {expression}")
    defined = load(f"{HEAD}intersection_of: X:C\nintersection_of: X:has X:B{qualifiers}")
    assert_says(defined, f":A owl:equivalentClass {both(':C', expression)}")


def test_a_class_level_relation_has_a_value(load):
    expression = restriction("owl:hasValue :B", "about")
    assert_says(load(f"{HEAD}relationship: X:about X:B"), f":A rdfs:subClassOf {expression}")


@pytest.mark.parametrize(
    ("clause", "axiom"),
    [
        ("is_a: X:B", "rdfs:subClassOf :B"),
        ("relationship: X:has X:B", f"rdfs:subClassOf {SOME}"),
        ("equivalent_to: X:B", "owl:equivalentClass :B"),
        ("disjoint_from: X:B", "owl:disjointWith :B"),
    ],
)
def test_a_general_inclusion_holds_only_for_some_members(load, clause, axiom):
    found = load(f"{HEAD}{clause} {GCI} ! B")
    assert_says(found, f"{IN_C} {axiom}")
    assert not found.concepts[OBO + "X_A"].parents + found.concepts[OBO + "X_A"].equivalents


@pytest.mark.parametrize(
    "clause", ['is_a: X:B {gci_relation="X:in"}', 'relationship: X:has X:B {cardinality="few"}']
)
def test_a_broken_qualifier_is_named_by_its_line(load, clause):
    with pytest.raises(OntologyError, match=r"line 10: .*(gci_filler|whole number)"):
        load(HEAD + clause)


def test_a_stanza_of_an_unknown_kind_is_skipped_with_a_warning(load):
    found = load(f"{HEAD}[Annotation]\nis_a: X:B\nsubject: X:A\n[Annotation]\n[Term]\nid: X:C")
    assert {iri[-1]: each.parents for iri, each in found.concepts.items()} == dict.fromkeys(
        "ABC", ()
    )
    (warning,) = found.warnings
    assert "line 10" in warning and "Annotation" in warning
