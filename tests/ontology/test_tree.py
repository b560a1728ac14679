import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import OntologyError
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.lookup import find_concept
from semcrawl.ontology.model import Concept
from semcrawl.ontology.tree import ConceptTree


def test_equivalents_share_descendants():
    concepts = [
        Concept("top", "top", parents=("outside",)),
        Concept("a", "a", parents=("top",), equivalents=("b",)),
        Concept("b", "b", parents=("top",), equivalents=("a",)),
        Concept("leaf", "leaf", parents=("a", "top")),
    ]
    tree = ConceptTree({concept.iri: concept for concept in concepts})
    assert (tree.roots, tree.top_down()) == (("top",), ["top", "a", "b", "leaf"])
    assert tree.children("b") == tree.descendants("a") == {"leaf"}
    assert (tree.ancestors("leaf"), tree.depth("leaf")) == ({"top", "a", "b"}, 2)


def test_no_recursion_limit(turtle):
    chain = "".join(f":c{n + 1} rdfs:subClassOf :c{n} ." for n in range(3000))
    tree = ConceptTree(turtle(chain).concepts)
    assert tree.depth("http://example.org/c3000") == len(tree.descendants(tree.roots[0])) == 3000


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=14))
def test_any_hierarchy_becomes_acyclic_and_keeps_its_links(tmp_path_factory, links):
    links = [(f"urn:x:{child}", f"urn:x:{parent}") for child, parent in links]
    path = tmp_path_factory.getbasetemp() / "links.ttl"
    path.write_text("".join(f"<{a}> rdfs:subClassOf <{b}> ." for a, b in links), encoding="utf-8")
    concepts = load_ontology(path).concepts
    tree = ConceptTree(concepts)
    assert sorted(tree.top_down()) == list(concepts)
    for child, parent in links:
        assert parent in {child, *concepts[child].equivalents, *tree.ancestors(child)}
        assert all(tree.depth(above) < tree.depth(child) for above in concepts[child].parents)


@pytest.fixture
def find(turtle):
    ontology = turtle("""
        :CommonCold a owl:Class ; rdfs:label "head cold" ; skos:altLabel "chill", "fever" .
        obo:HP_0001945 a owl:Class ; rdfs:label "Fever"@en, "Fièvre"@fr ; skos:altLabel "chill" .
        :a a owl:Class ; rdfs:label "flu" ; owl:equivalentClass :b .
        :b a owl:Class ; rdfs:label "flu" .""")
    return lambda text: find_concept(ontology.concepts, ontology.prefixes, text).rpartition("/")[2]


def test_every_way_to_name_a_concept(find):
    for text in ["<http://example.org/CommonCold>", ":CommonCold", "commoncold", "'Head  Cold'"]:
        assert find(text) == "CommonCold"
    for text in ["HP:0001945", "hp:0001945", "obo:HP_0001945", "HP_0001945", "fever", "FIÈVRE"]:
        assert find(text) == "HP_0001945"
    assert find("flu") == "a"


def test_an_ambiguous_name_lists_the_candidates(find):
    with pytest.raises(OntologyError, match=r"(?s)names 2 concepts.*CommonCold.*HP_0001945"):
        find("chill")


@pytest.mark.parametrize("text", ["haed cold", "cold", "http://example.org/ComonCold"])
def test_an_unknown_name_gets_close_matches(find, text):
    with pytest.raises(OntologyError, match='Did you mean "head cold"'):
        find(text)
