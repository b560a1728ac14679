"""What a list can state besides its tree."""

import pytest
from rdflib import Graph

from semcrawl.curate.init.outline import read_outline
from semcrawl.errors import InputError
from semcrawl.facts.properties import compile_relations
from semcrawl.ontology.loading import load_ontology
from tests.curate.starters import command

LIST = """disease, illness
  cholera
symptom [weight 0.5]
  fever
place [context only]
  Kenya
disease -> has symptom, causes -> symptom
"""
STATED = [
    *["disease | illness", "cholera", "symptom [weight 0.5]", "fever", "place [context only]"],
    *["Kenya", ("disease", ["has symptom", "causes"], "symptom")],
]


def stated(folder, content):
    (folder / "terms.txt").write_text(content, encoding="utf-8")
    entries = read_outline(folder / "terms.txt").values()
    properties = [(entry.label, *each) for entry in entries for each in entry.properties]
    return [entry.described() for entry in entries] + properties


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("->", "→"),
        (" -> ", "-->"),
        ("->", "\uf0e0"),
        (" -> ", "\t->\t"),
        (" -> ", ",->,"),
        (
            "disease -> has symptom, causes -> symptom",
            '"disease","->","has symptom","causes","->","symptom",""',
        ),
        ("disease, illness", "```text\ndisease, illness"),
        ("disease ->", "\nProperties:\n  - Illness ->"),
        ("[context only]", "[Context-Only]"),
        ("[context only]", "(context only)"),
        (" [context only]", ",[context],"),
        ("[weight 0.5]", "[weight: 0,5]"),
    ],
)
def test_steering_and_properties_however_they_are_typed(tmp_path, old, new):
    assert stated(tmp_path, LIST.replace(old, new)) == STATED


@pytest.mark.parametrize(
    "term", ["place (context)", "benzo[a]pyrene", "egg -> larva -> adult", "A -> B", "properties"]
)
def test_other_brackets_and_arrows_are_part_of_a_name(tmp_path, term):
    assert stated(tmp_path, f"{term}\n{LIST}") == [term, *STATED]


@pytest.mark.parametrize(
    ("line", "warning"),
    [("town [contxt only]", "Did you mean [context only]?"), ("cholera -> fever", "as a term")],
)
def test_a_near_miss_is_pointed_out(tmp_path, caplog, line, warning):
    assert line in stated(tmp_path, LIST + line)
    assert "line 8" in caplog.text and warning in caplog.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("disease -> occurs in -> places", '"places" is not a term .* Did you mean "place"'),
        ("disease -> -> place", "write a property as"),
        ("war [required, excluded]", "required and excluded"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"line 8.*{cause}"):
        stated(tmp_path, LIST + line)


@pytest.mark.slow
def test_the_ontology_says_what_the_list_does(tmp_path):
    stated(tmp_path, f"{LIST}war [excluded]\ndisease, war -> occurs in -> place\n")
    out, _ = command("init", tmp_path / "terms.txt", "--output", tmp_path / "a.owl")
    assert "place [context only]" in out and "war -> occurs in -> place" in out
    ontology = load_ontology(tmp_path / "a.owl")
    concepts = {concept.label: concept for concept in ontology.concepts.values()}
    assert concepts["place"].context_only and concepts["war"].excluded
    assert concepts["symptom"].weight == 0.5

    turtle = Graph().parse(tmp_path / "a.owl").serialize(format="turtle", encoding="utf-8")

    def names(classes):
        return {iri.rpartition("#")[2] for choice in classes for iri in choice}

    assert {r.label: (names(r.domain), names(r.range)) for r in compile_relations(turtle)[0]} == {
        "has symptom": ({"Disease"}, {"Symptom"}),
        "occurs in": ({"Disease", "War"}, {"Place"}),
    }
