import json
import shutil
from pathlib import Path

import pytest
import rdflib

from semcrawl import Crawl
from semcrawl.storage.corrections import read_corrections, read_dated_marks
from tests.curate.correct.conftest import OUTBREAKS, Corrections
from tests.owl_api import load_in_owl_api

pytestmark = pytest.mark.slow


def suggested(crawl):
    return {each["text"] for each in json.loads(crawl.command("suggest", "--json"))["suggestions"]}


def parents(crawl, label):
    query = f'SELECT ?name {{ ?c schema:name "{label}" ; rdfs:subClassOf/schema:name ?name }}'
    return [name for (name,) in crawl.sparql(query)]


def test_a_suggestion_is_accepted_moved_or_rejected_for_good(crawl):
    assert {"melioidosis", "tularemia"} <= suggested(crawl)
    assert '"melioidosis" is a kind of infectious disease' in crawl.command("accept", "Melioidosis")
    assert crawl.words("/clinic", "melioidosis") == ["melioidosis"]
    assert parents(crawl, "melioidosis") == ["infectious disease"]
    crawl.command("reject", "--suggestion", "tularemia")
    assert not suggested(crawl) & {"melioidosis", "tularemia"}
    assert "changed" not in crawl.command("explain", crawl.site.url("/clinic")) + crawl.resume()

    crawl.command("accept", "melioidosis", "--synonym-of", "typhoid")
    assert crawl.words("/clinic", "typhoid") == ["melioidosis", "typhoid"]
    assert [each.kind for each in crawl.api.corrections()] == [
        "rejected-suggestion",
        "accepted-term",
    ]
    for arguments, message in [
        (["tularaemia"], "not among the suggestions"),
        (["Cholera", "--parent", "symptom"], 'already, as a name of "cholera"'),
        (["plague", "--parent", "pestilence"], 'no concept "pestilence"'),
    ]:
        assert message in crawl.command("accept", *arguments, status=1)


def test_terms_come_and_go_in_a_crawl_whose_ontology_file_is_gone(crawl, tmp_path):
    crawl.resume("--ontology", copy := Path(shutil.copy(OUTBREAKS, tmp_path)))
    (made,) = crawl.api.accept("melioidosis", parent="infectious disease").made
    copy.unlink()
    crawl.api.undo(made.id)
    assert parents(crawl, "melioidosis") == []
    assert "melioidosis" not in crawl.folder.ontology.read_text("utf-8")


@pytest.fixture
def exported(crawl, tmp_path):
    api, url = crawl.api, crawl.site.url
    api.accept("melioidosis", parent="infectious disease")
    api.mark({url("/clinic"): True, url("/ferry"): False})
    api.reject(mention="headache", page=url("/clinic"), occurrence=2)
    api.reject(wording="typhoid")
    api.reject(entity="Boston")
    api.reject(fact=("cholera", "causes", "nausea"))
    api.reject(suggestion="tularemia")
    api.merge("John Carter", "Maria Santos")
    crawl.command("corrections", "--export", file := tmp_path / "corrections.owl")
    return file


def test_another_crawl_takes_them_over_from_its_start_or_later(
    crawl, exported, first_crawl, tmp_path
):
    def held(one):
        return {*read_corrections(one.folder), *read_dated_marks(one.folder)}

    new = Corrections(tmp_path / "new", crawl.site)
    Crawl(new.path).run(OUTBREAKS, seeds=[crawl.site.url()], delay=0, corrections=exported)
    old = Corrections(shutil.copytree(first_crawl[1] / "crawl", tmp_path / "old"), crawl.site)
    rdflib.Graph().parse(exported).serialize(resaved := tmp_path / "resaved.owl", "turtle")
    old.command("corrections", "--import", resaved)
    assert held(new) == held(old) == held(crawl) and len(held(crawl)) == 9
    assert new.statements() == old.statements() == crawl.statements()
    assert "holds no corrections" in old.command("corrections", "--import", OUTBREAKS, status=1)
    for own in (crawl.folder.corrections, first_crawl[1] / OUTBREAKS.name):
        assert "is part of" in crawl.command("corrections", "--export", own, status=1)


def test_protege_opens_the_file_with_the_users_ontology(exported):
    report = load_in_owl_api([exported])[exported]
    assert report["violation"] == report["unparsed"] == []
    assert len(report["imported"]) == 1
    axioms = "\n".join(report["axiom"])
    assert (
        "SubClassOf(<https://w3id.org/semcrawl/id/term/melioidosis> <http://example.org/outbreaks#Infection>)"
        in axioms
    )
    assert '#notCalled> <http://example.org/outbreaks#Typhoid> "typhoid"@en' in axioms
