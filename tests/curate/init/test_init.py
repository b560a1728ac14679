import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, Graph

from semcrawl.curate.init.outline import read_outline
from semcrawl.curate.init.starter import to_rdf_xml
from semcrawl.errors import InputError
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.steering import STEERING
from tests.curate.starters import command

CLEAN = "disease\n  infection\n    influenza, flu, grippe\n    cholera\n  Ménière's disease\n"
TREE = {
    "disease": ([], []),
    "infection": (["disease"], []),
    "influenza": (["infection"], ["flu", "grippe"]),
    "cholera": (["infection"], []),
    "Ménière's disease": (["disease"], []),
}


def outline_of(folder, content):
    path = folder / "terms.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    outline = read_outline(path)
    return {e.label: ([outline[p].label for p in e.parents], e.synonyms) for e in outline.values()}


def marked(*markers):
    return "".join(
        m + line.lstrip() for m, line in zip(markers, CLEAN.splitlines(True), strict=True)
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("é", "e\u0301").replace("  ", "\xa0\xa0"),
        "# my terms\n\n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("  ", "\t", 1),
        CLEAN.replace(", ", " | "),
        CLEAN.replace(", ", "; "),
        CLEAN.replace("influenza,", "influenza ="),
        CLEAN.replace("influenza,", "influenza:"),
        CLEAN.replace(", ", ",").replace("  ", ",").replace("\n", ",,\n"),
        CLEAN.replace(", ", "\t").replace("  ", "\t"),
        marked("- ", "  * ", "    + ", "    + ", "  * "),
        marked("", "- ", "  - ", "  - ", "- "),
        marked("•\t", "o\t", "\uf0a7\t", "\uf0a7\t", "o\t"),
        marked("1. ", "1.1 ", "1.1.1 ", "1.1.2 ", "1.2 "),
        marked("1.\t", "a.\t", "i.\t", "ii.\t", "b.\t"),
        marked("# ", "## ", "- ", "- ", "## "),
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(tmp_path, content):
    assert outline_of(tmp_path, content) == TREE


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("1,2-dichloroethane, EDC", ["1,2-dichloroethane", "EDC"]),
        ("N,N-dimethylamine", ["N,N-dimethylamine"]),
        ("fever, relapsing | tick fever", ["fever, relapsing", "tick fever"]),
        ('"fever, relapsing"', ["fever, relapsing"]),
        ("cold (disease, mild)", ["cold (disease, mild)"]),
        ("E. coli", ["E. coli"]),
        ("3D printing", ["3D printing"]),
        ("C#", ["C#"]),
    ],
)
def test_punctuation_inside_a_name_stays(tmp_path, line, names):
    assert outline_of(tmp_path, line) == {names[0]: ([], names[1:])}


def test_a_repeated_term_gets_both_parents(tmp_path):
    tree = outline_of(tmp_path, "lung\n\tpneumonia\ngerm\n\tPneumonia, lung fever")
    assert tree["pneumonia"] == (["lung", "germ"], ["lung fever"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("ab\n    cd\n  ef", "line 3.*Line it up"),
        ("ab\n  cd\ncd\n  ab", "line 4.*under itself"),
        ("# nothing\n---", "no terms"),
        (b"PK\x03\x04", "not plain text"),
        ("ab\n<<<<<<< HEAD\ncd", "line 2.*merge conflict"),
        ("<?xml version='1.0'?>", "semcrawl check"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        outline_of(tmp_path, content)


@given(st.text(st.sampled_from(' \t\n\n,|-("<&') | st.characters(codec="utf-8"), max_size=40))
@pytest.mark.slow
def test_any_list_gives_an_ontology_with_its_terms_or_a_message(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    (folder / "any.txt").write_bytes(text.encode())
    try:
        outline = read_outline(folder / "any.txt")
    except InputError as error:
        assert "any.txt" in str(error)
        return
    (folder / "any.owl").write_bytes(to_rdf_xml(outline, "any"))
    labels = [concept.label for concept in load_ontology(folder / "any.owl").concepts.values()]
    assert sorted(labels) == sorted(entry.label for entry in outline.values())


@pytest.mark.slow
def test_a_list_becomes_an_ontology_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.txt").write_text(CLEAN + "  stroke [stroke.n.03]\n", encoding="utf-8")
    out, _ = command("init", "terms.txt", "--seed", "example.org/a?b=1&c=2")
    assert "      influenza | flu | grippe\n" in out
    ontology = load_ontology(tmp_path / "disease.owl")
    assert (ontology.class_count, ontology.seeds) == (6, ("https://example.org/a?b=1&c=2",))
    assert not ontology.warnings
    pinned = {c.label: c.senses for c in ontology.concepts.values() if c.senses}
    assert pinned == {"stroke": ("stroke%1:26:00::",)}
    declared = Graph().parse(tmp_path / "disease.owl").subjects(RDF.type, OWL.AnnotationProperty)
    assert set(STEERING) <= set(map(str, declared))

    (tmp_path / "disease.owl").write_bytes(b"edited")
    assert "exists already" in command("init", "terms.txt", status=1)[1]
    assert (tmp_path / "disease.owl").read_bytes() == b"edited"


@pytest.mark.slow
def test_a_sense_gives_its_hyponyms_pinned(tmp_path):
    command("init", "planet.n.01", "--output", tmp_path / "p.owl")
    concepts = {c.label: c for c in load_ontology(tmp_path / "p.owl").concepts.values()}
    assert concepts["planet"].senses == ("planet%1:17:00::",)
    assert concepts["Mars"].is_individual
    assert concepts["terrestrial planet"].iri in concepts["Mars"].parents
    assert "Red Planet" in [name.text for name in concepts["Mars"].names]
    assert all(concept.senses and concept.definition for concept in concepts.values())


@pytest.mark.slow
def test_depth_bounds_a_wide_word(tmp_path):
    _, said = command("init", "animal", "--output", tmp_path / "a.owl")
    assert "goes deeper" in said
    assert 40 < len(load_ontology(tmp_path / "a.owl").concepts) <= 500
    command("init", "musical", "instrument", "--depth", 0, "--output", tmp_path / "m.owl")
    assert load_ontology(tmp_path / "m.owl").class_count == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("virus", ["virus.n.03  a software program", 'semcrawl init "virus.n.01"']),
        ("virus.n.09", ["no noun sense", "virus%1:05:00::"]),
        ("run.v.01", ["no noun sense"]),
        ("influensa", ["Did you mean influenza"]),
        ("terms.txt", ["There is no file"]),
    ],
)
@pytest.mark.slow
def test_an_unclear_word_writes_nothing(tmp_path, monkeypatch, source, words):
    monkeypatch.chdir(tmp_path)
    errors = command("init", source, status=1)[1]
    assert all(each in errors for each in words)
    assert not list(tmp_path.iterdir())
