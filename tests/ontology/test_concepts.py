import pytest

from semcrawl.errors import OntologyError
from semcrawl.ontology.iri_names import is_opaque, split_name


def local(iris):
    return " ".join(iri.removeprefix("http://example.org/") for iri in iris)


def parents(found):
    return {name: local(concept.parents) for name, concept in found.items()}


def names(concept):
    return [(name.text, name.language, name.kind) for name in concept.names]


def test_skos_without_classes(turtle):
    ontology = turtle("""
        :scheme a skos:ConceptScheme ; dcterms:title "Vögel"@de, "Birds"@en ;
            sc:seedURL <https://example.org/> .
        :bird a skos:Concept ; skos:topConceptOf :scheme ; skos:narrower :owl .
        :gull a skos:Concept, owl:NamedIndividual ; skos:broader :bird ; skos:broadMatch :other .
        :list a skos:Collection ; skos:prefLabel "a list" ; skos:member :gull .""")
    assert local(ontology.concepts) == "bird gull owl"
    assert [local(each.parents) for each in ontology.concepts.values()] == ["", "bird", "bird"]
    assert not any(each.is_individual for each in ontology.concepts.values())
    assert (local([ontology.iri]), ontology.title, ontology.class_count) == ("scheme", "Birds", 0)
    assert ontology.seeds == ("https://example.org/",)


def test_individuals_and_punning(concepts):
    found = concepts("""
        :Species a owl:Class ; rdfs:subClassOf :Thing . :Thing a owl:Class, :Species .
        :Owl a owl:Class, owl:NamedIndividual, :Species ; rdfs:subClassOf owl:Thing .
        :hedwig a :Owl . :eats a owl:ObjectProperty .""")
    assert parents(found) == {"Owl": "Species", "Species": "Thing", "Thing": "", "hedwig": "Owl"}
    assert [name for name in found if found[name].is_individual] == ["hedwig"]


def test_metadata_is_no_concept(concepts):
    found = concepts("""
        :onto a owl:Ontology ; dcterms:creator :ann ; dcterms:license :licence .
        :ann a foaf:Person, owl:NamedIndividual . foaf:Person a owl:Class .
        :licence a owl:NamedIndividual . :ready a obo:IAO_0000078 . obo:IAO_0000078 a owl:Class .
        :Play a owl:Class ; oboInOwl:inSubset :slim . :slim a owl:NamedIndividual .
        :hamlet a :Play ; dcterms:creator :shakespeare . :shakespeare a owl:NamedIndividual .""")
    assert list(found) == ["Play", "hamlet", "shakespeare"]


def test_parents_inside_expressions(concepts):
    found = concepts("""
        :A owl:equivalentClass [ owl:intersectionOf ( :B [ owl:intersectionOf ( :C ) ]
            [ owl:onProperty :p ; owl:someValuesFrom :Filler ] [ owl:complementOf :Not ] ) ] .
        :D rdfs:subClassOf [ owl:intersectionOf ( :B ) ], [ owl:unionOf ( :Either :Or ) ] .
        :E a owl:Class ; owl:intersectionOf ( :C ) .
        :U owl:equivalentClass [ owl:unionOf ( :D :E ) ] .
        :Loop rdfs:subClassOf _:x . _:x owl:intersectionOf _:l .
        _:l rdf:first _:x ; rdf:rest _:l .""")
    assert parents(found) == {
        "A": "B C",
        "B": "",
        "C": "",
        "D": "B U",
        "E": "C U",
        "Loop": "",
        "U": "",
    }


def test_cycles_and_equivalents_share_their_parents(concepts):
    found = concepts("""
        :A rdfs:subClassOf :A, :B, :P . :B rdfs:subClassOf :A, :Q .
        :C a owl:Class ; owl:equivalentClass :B, :Undeclared .
        :i a :A ; owl:sameAs :j . :j a owl:NamedIndividual .""")
    assert [parents(found)[name] for name in "ABCij"] == ["P Q", "P Q", "P Q", "A", "A"]
    assert [local(found[name].equivalents) for name in "ABCij"] == ["B C", "A C", "A B", "j", "i"]


def test_a_huge_cycle_is_refused(concepts):
    with pytest.raises(OntologyError, match="1500 concepts"):
        concepts("".join(f":c{n} rdfs:subClassOf :c{(n + 1) % 1500} ." for n in range(1500)))


def test_children_of_deprecated_concepts_move_up(concepts):
    found = concepts("""
        :A rdfs:subClassOf :Old . :Old rdfs:subClassOf :Older ; owl:deprecated true .
        :Older rdfs:subClassOf :Top ; owl:deprecated "true" . :Top owl:deprecated false .
        :Filed rdfs:subClassOf oboInOwl:ObsoleteClass .""")
    assert parents(found) == {"A": "Top", "Top": ""}


def test_every_kind_of_synonym(concepts):
    found = concepts("""
        skos:altLabel rdfs:subPropertyOf rdfs:label .
        :slang rdfs:subPropertyOf :loose . :loose rdfs:subPropertyOf oboInOwl:hasRelatedSynonym .
        :Flu a owl:Class ; rdfs:label "Grippe"@de, " influenza\\n(disorder)"@en-GB ;
            skos:altLabel "a" ; obo:IAO_0000118 "b" ; :synonym "c" ; :slang "g", "a" ;
            <http://www.w3.org/2008/05/skos-xl#hiddenLabel> :node ;
            oboInOwl:hasNarrowSynonym "e" ; oboInOwl:hasBroadSynonym "f", "" .
        :node <http://www.w3.org/2008/05/skos-xl#literalForm> "d@en"^^rdf:PlainLiteral .""")
    assert found["Flu"].label == "influenza (disorder)"
    assert sorted(names(found["Flu"])) == [
        ("Grippe", "de", "label"),
        *[(text, "", "exact") for text in "abc"],
        ("d", "en", "exact"),
        ("e", "", "narrow"),
        ("f", "", "broad"),
        ("g", "", "related"),
        ("influenza (disorder)", "en", "label"),
    ]


def test_the_iri_names_a_concept_without_an_english_label(concepts):
    found = concepts("""
        :SeaBird rdfs:label "ave"@pt ; rdfs:subClassOf :X_0000001 .
        :X_0000002 a owl:Class ; rdfs:label "coruja"@pt .""")
    assert names(found["SeaBird"]) == [("Sea Bird", "", "label"), ("ave", "pt", "label")]
    assert (found["X_0000001"].label, found["X_0000001"].names) == ("X_0000001", ())
    assert names(found["X_0000002"]) == [("coruja", "pt", "label")]


def test_letter_codes_are_told_by_their_neighbours(concepts):
    labelled = "".join(f':k{letter} skos:prefLabel "bird"@en .' for letter in "abcdefghij")
    assert names(concepts(labelled + ':kit skos:prefLabel "ave"@pt .')["kit"]) == [
        ("ave", "pt", "label")
    ]


@pytest.mark.parametrize(
    "words",
    ["HIV Infection", "Type 2 Diabetes", "Vitamin B12", "mRNA", "NaCl", "H5N1", "Água Doce"]
    + ["RNA Polymerase II Complex", "Red Wine From The South Of US"],
)
def test_iri_names_are_split(words):
    assert not is_opaque(words.replace(" ", ""))
    assert split_name(words.replace(" ", "")) == split_name(words.replace(" ", "_")) == words


@pytest.mark.parametrize(
    "name",
    ["HP_0000118", "1132", "Q42", "NCBITaxon_9606", "Class12", "R8kQzv3XwTn0LpYb7HcRd2M"]
    + ["OWLClass_0b1c2d3e_4f50_4a6b_8c7d_9e0f1a2b3c4d", "c_9f3ab2c1"],
)
def test_opaque_names(name):
    assert is_opaque(name)


def test_definitions_prefer_english_then_the_proper_property(concepts):
    found = concepts("""
        :A a owl:Class ; rdfs:comment "note"@en ; obo:IAO_0000115 "meaning" .
        :B a owl:Class ; rdfs:comment "note"@en-US ; skos:definition "Sinn"@de .
        :C a owl:Class ; skos:definition "Sinn"@de .""")
    assert [found[name].definition for name in "ABC"] == ["meaning", "note", "Sinn"]


@pytest.mark.parametrize(
    ("annotation", "field", "expected"),
    [
        ("sc:excluded true", "excluded", True),
        ('sc:required " Yes"@en', "required", True),
        ('sc:contextOnly "TRUE"', "context_only", True),
        ('sc:contextOnly "no"', "context_only", False),
        ("sc:weight 0", "weight", 0),
        ('sc:weight "0,5", 0.5', "weight", 0.5),
        ('sc:entityType "gpe, Organisation"', "entity_types", ("GPE", "ORG")),
        ('sc:wordnetSense " virus.n.01"', "senses", ("virus.n.01",)),
        ('sc:seedURL <http://a.test/>, "http://a.test/"^^xsd:anyURI', "seeds", ("http://a.test/",)),
        ('sc:seedURL "a.test\\nhttp://b.test"', "seeds", ("https://a.test", "http://b.test")),
    ],
)
def test_steering_as_people_type_it(concepts, annotation, field, expected):
    found = concepts(f":A a owl:Class ; {annotation} . :B rdfs:subClassOf :A .")
    assert getattr(found["A"], field) == expected
    assert not getattr(found["B"], field)


@pytest.mark.parametrize(
    "annotation",
    ["sc:weight -1", 'sc:weight "high"', 'sc:weight "NaN"', 'sc:weight "1,000"', "sc:weight 1, 2"]
    + ['sc:excluded "maybe"', "sc:required true, false", "sc:excluded true ; sc:required true"]
    + ['sc:seedURL "the WHO site"', 'sc:seedURL "ftp://a.test"', 'sc:entityType "disease"'],
)
def test_steering_that_makes_no_sense_names_the_concept(concepts, annotation):
    with pytest.raises(OntologyError, match=f'mine.owl: the concept "flu" .* {annotation[:9]}'):
        concepts(f':A a owl:Class ; rdfs:label "flu" ; {annotation} .')


def test_steering_without_effect_is_a_warning(turtle):
    wrong_namespace, wrong_place = turtle("""
        :A a owl:Class ; :seedURL "https://a.test/" .
        [] a owl:Axiom ; owl:annotatedSource :A ; sc:weight 2 .""").warnings
    assert "Did you mean <https://w3id.org/semcrawl/ns#seedURL>" in wrong_namespace
    assert "sc:weight on an axiom or annotation of <http://example.org/A>" in wrong_place


def test_a_transitive_link_places_only_a_concept_with_no_other_parent(concepts):
    found = concepts(""":Animal a skos:Concept ; skos:narrowerTransitive :Bird .
        :Bird a skos:Concept . :Emu a skos:Concept ; skos:broaderTransitive :Bird .
        :Owl a skos:Concept ; skos:broader :Bird ; skos:broaderTransitive :Bird, :Animal .""")
    assert found["Bird"].parents == (found["Animal"].iri,)
    assert found["Owl"].parents == found["Emu"].parents == (found["Bird"].iri,)


@pytest.mark.parametrize("kind", ["Generic", "Partitive", "Instantial"])
@pytest.mark.parametrize("typed", ["a skos:Concept ;", ""])
def test_iso_25964_makes_a_tree_as_skos_does(concepts, kind, typed):
    found = concepts(f"""@prefix iso: <http://purl.org/iso25964/skos-thes#> .
        :Bird {typed} skos:prefLabel "bird" ; iso:narrower{kind} :Owl .
        :Owl {typed} skos:prefLabel "owl" . :kindOf rdfs:subPropertyOf iso:broader{kind} .
        :Rhea {typed} skos:prefLabel "rhea" ; iso:broader{kind} :Bird .
        :Emu {typed} skos:prefLabel "emu" ; :kindOf :Bird .""")
    under_bird = {name for name in found if found[name].parents == (found["Bird"].iri,)}
    assert under_bird == found.keys() - {"Bird"} == {"Owl", "Rhea", "Emu"}
    assert not any(concept.is_individual for concept in found.values())
