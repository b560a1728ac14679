"""Facts, on an ontology of gardens: nothing in the extraction knows about health."""

import json
import re
import shutil
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl import Annotator
from semcrawl.errors import SetupError
from semcrawl.facts import properties
from semcrawl.facts.extraction import FactFinder
from semcrawl.facts.relations import read_relations
from semcrawl.language.sentences import Sentences
from semcrawl.records import Document, Mention, Page
from semcrawl.storage.folder import CrawlFolder
from tests.cli.terminal import command
from tests.graph.crawls import FETCHED, SITE, Crawl, rows
from tests.graph.query.test_saved_sql import assert_alike

G = "http://example.org/garden#"
ONTOLOGY = f"""@prefix : <{G}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:attackedBy a owl:ObjectProperty ; rdfs:domain :plant ; rdfs:range :pest .
:P2 a owl:ObjectProperty ; rdfs:label "feeds on"@en ; owl:inverseOf :attackedBy .
:pollinates a owl:ObjectProperty ; rdfs:domain :insect ; rdfs:range :plant .
:growsIn a owl:ObjectProperty ; rdfs:domain :plant ; skos:altLabel "at home in" ;
    rdfs:range [ owl:unionOf (:soil :container) ] .
:related a owl:ObjectProperty ; rdfs:domain :plant ; rdfs:range :plant ; owl:deprecated true .
:hasCompanion a owl:ObjectProperty ; rdfs:subPropertyOf :related .
:killedBy a owl:ObjectProperty ; rdfs:domain :pest ; rdfs:range :remedy .
:likes a owl:ObjectProperty ; rdfs:domain :plant .
"""
BRANCHES = {
    "plant": ["rose", "bean", "tomato", "basil"],
    "pest": ["aphid", "slug"],
    "insect": ["bee"],
    "soil": ["clay"],
    "container": ["pot"],
    "remedy": ["soap"],
}
PARENTS = {child: parent for parent, children in BRANCHES.items() for child in children}
TERM = re.compile(rf"\b({'|'.join([*BRANCHES, *PARENTS])})(?:e?s)?\b", re.IGNORECASE)


def mentions_in(text):
    sentences = Sentences(text)
    return [
        Mention(
            *found.span(),
            G + found[1].lower(),
            "label",
            "",
            sentences.is_negated(*found.span()),
            *sentences.around(*found.span()),
        )
        for found in TERM.finditer(text)
    ]


def finder_for(ontology):
    relations, _ = properties.compile_relations(ontology.encode())
    return FactFinder(relations, lambda iri: {iri, G + PARENTS.get(iri.removeprefix(G), "")})


@pytest.fixture(scope="module")
def finder():
    return finder_for(ONTOLOGY)


def facts(finder, text, title="Notes", denied=False):
    text = f"{title}\n{text}"
    found = finder.facts(text, mentions_in(text))
    return {
        " ".join(fact[2:5]).replace(G, ""): fact.confidence
        for fact in found
        if fact.denied == denied
    }


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Roses are often attacked by aphids.", "rose attackedBy aphid"),
        ("Slugs can attack young beans.", "bean attackedBy slug"),
        ("Aphids feed on roses.", "rose attackedBy aphid"),
        ("Bees pollinate beans and tomatoes.", "bee pollinates bean, bee pollinates tomato"),
        ("Beans and roses are pollinated by bees.", "bee pollinates bean, bee pollinates rose"),
        ("The main pollinator of basil is the bee.", "bee pollinates basil"),
        ("Roses grow in heavy clay or a pot.", "rose growsIn clay, rose growsIn pot"),
        ("Basil is at home in a pot.", "basil growsIn pot"),
        ("Basil is a good companion for tomatoes.", "tomato hasCompanion basil"),
        (
            "Companions of roses include:\nbasil\nbeans",
            "rose hasCompanion basil, rose hasCompanion bean",
        ),
        ("Roses are attacked by pests such as aphids.", "rose attackedBy aphid"),
        ("The rose (Rosa) is a thorny plant that is attacked by aphids.", "rose attackedBy aphid"),
        ("Basil is tender. It is attacked by slugs.", "basil attackedBy slug"),
        ("Soap is used to kill aphids.", "aphid killedBy soap"),
        ("We spray soap against aphids.", "aphid killedBy soap"),
        ("Beans are attacked by slugs, and aphids are rare.", "bean attackedBy slug"),
        ("Roses are attacked by aphids, but not by slugs.", "rose attackedBy aphid"),
        ("Roses are not attacked by slugs.", ""),
        ("Slugs don't attack roses.", ""),
        ("Slugs never attack roses.", ""),
        ("No slug attacks roses.", ""),
        ("Slugs attack neither roses nor tomatoes.", ""),
        ("Basil is not a companion of beans.", ""),
        ("People once thought that slugs attack roses.", ""),
        ("If slugs attack beans, act.", ""),
        ("Do slugs attack roses?", ""),
        ("Roses attack aphids.", ""),
        ("Bees attack roses.", ""),
        ("Plants are attacked by pests.", ""),
        ("The fence behind the shed is old. It is attacked by slugs.", ""),
        ("Roses, aphids and clay.", ""),
        ("We counted the beans in wet clay.", "bean growsIn clay"),
        ("A slug attack on young tomatoes.", "tomato attackedBy slug"),
        ("Slugs were counted, while roses were pruned.", ""),
        ("Roses like clay.", ""),
    ],
)
@pytest.mark.slow
def test_a_sentence_gives_what_it_states_and_no_more(finder, text, expected):
    assert ", ".join(sorted(facts(finder, text))) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Roses are not attacked by slugs.", "rose attackedBy slug"),
        ("Slugs don't attack roses.", "rose attackedBy slug"),
        ("No slug attacks roses.", "rose attackedBy slug"),
        ("There is no evidence that bees pollinate tomatoes.", "bee pollinates tomato"),
        ("Basil is not a companion of beans.", "bean hasCompanion basil"),
        ("Slugs not only attack roses.", ""),
        ("If slugs don't attack roses, relax.", ""),
    ],
)
@pytest.mark.slow
def test_a_denial_is_kept_as_one(finder, text, expected):
    assert ", ".join(facts(finder, text, denied=True)) == expected


@pytest.mark.slow
def test_a_cell_goes_with_its_own_row_and_an_item_with_its_heading(finder):
    table = "Crop\nAttacked by\nRoses\naphids\nBeans\nslugs, aphids\nBasil\nslugs"
    assert set(facts(finder, f"We kept a record.\n{table}")) == {
        "rose attackedBy aphid",
        "bean attackedBy slug",
        "bean attackedBy aphid",
        "basil attackedBy slug",
    }
    page = "It is easy to raise.\nAttackers\nslugs\nWater it daily.\nSee also\naphids"
    assert set(facts(finder, page, "Basil")) == {"basil attackedBy slug"}
    assert not facts(finder, "An index.\naphid\nbasil\nbean\nrose\nslug\ntomato")


@pytest.mark.slow
def test_of_two_properties_that_fit_only_the_one_that_is_meant_is_found():
    rival = ":shelters a owl:ObjectProperty ; rdfs:domain :plant ; rdfs:range :pest ."
    finder = finder_for(ONTOLOGY + rival)
    assert set(facts(finder, "Beans shelter slugs.")) == {"bean shelters slug"}
    assert not facts(finder, "Beans mean slugs.")


@pytest.mark.slow
def test_the_title_is_the_subject_where_a_sentence_has_none(finder):
    for text in ("Good companions include basil.", "This plant has companions like basil."):
        assert "tomato hasCompanion basil" in facts(finder, text, "Tomatoes: a guide")
        assert not facts(finder, text, "Tomato sauce")


@pytest.mark.slow
def test_a_line_of_a_list_is_not_counted_again_with_its_list(finder):
    text = "Notes\nWe keep these:\nsoap against aphids\nsoap against slugs"
    evidence = [text[fact.start : fact.end] for fact in finder.facts(text, mentions_in(text))]
    assert evidence == ["soap against aphids", "soap against slugs"]


@pytest.mark.slow
def test_confidence_falls_with_a_hedge_a_reference_and_a_wordnet_synonym(finder):
    (plain,) = facts(finder, "Bees pollinate beans.").values()
    for text in ("Bees may pollinate beans.", "Bees can fly. They pollinate beans."):
        (weaker,) = facts(finder, text).values()
        assert 0 < weaker < plain <= 1
    assert 0 < facts(finder, "Bees pollenate beans.")["bee pollinates bean"] < plain


WORDS = "rose aphids plant it the is by attacked companion of for not and that , . ( ) : \n é"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25))
@pytest.mark.slow
def test_any_text_gives_only_facts_within_domain_and_range(finder, words):
    text = " ".join(["rose\n", *words])
    for fact in finder.facts(text, mentions_in(text)):
        assert (fact.subject, fact.object) == (G + "rose", G + "aphid")
        assert 0 <= fact.start < fact.end <= len(text) and 0 < fact.confidence <= 1


def test_wordnet_is_not_loaded_without_need_and_done_without_when_missing(tmp_path, monkeypatch):
    def missing():
        raise SetupError("There is no WordNet.")

    monkeypatch.setattr(properties, "load_wordnet", missing)
    relations, is_complete = properties.compile_relations(ONTOLOGY.encode())
    assert not is_complete and [cue.words for cue in relations[-1].cues] == [("pollinates",)]
    monkeypatch.delattr(properties, "compile_relations")
    (tmp_path / "plain.ttl").write_text("<a:a> <a:b> <a:orange> .", encoding="utf-8")
    assert read_relations(tmp_path / "plain.ttl") == ()


def store(crawl, path, text):
    mentions = tuple(mentions_in(text))
    page = Page(SITE + path, Document(path), text, score=0.8, relevant=True, mentions=mentions)
    crawl.writer.pages.save(crawl.url_id(path), page, FETCHED)
    crawl.db.commit()


@pytest.mark.slow
def test_facts_follow_the_pages_and_the_properties_as_a_rebuilt_index_would(tmp_path):
    crawl = Crawl(tmp_path / "crawl")
    tree = [(G + name, name, "topic", [G + PARENTS[name]]) for name in PARENTS]
    crawl.set_topic(ONTOLOGY, tree + [(G + name, name, "topic", []) for name in BRANCHES], "same")
    store(crawl, "a", "a\nSlugs attack beans.")
    store(crawl, "b", "b\nAphids attack roses.")
    assert sum("#Fact>" in quad for quad in crawl.indexed()) == 2
    assert len(rows(crawl.folder, "facts")) == 2
    store(crawl, "a", 'a\nBees pollinate "basil".')
    crawl.retire("b")
    updated = crawl.indexed()
    shutil.rmtree(crawl.folder.index)
    assert crawl.indexed() == updated
    assert not any(quad.split()[1] == f"<{G}pollinates>" for quad in updated)
    (row,) = rows(crawl.folder, "facts", concept="basil")
    assert rows(crawl.folder, "facts") == [row]
    assert row[:3] + row[4:] == (
        "bee",
        "pollinates",
        "basil",
        'Bees pollinate "basil".',
        SITE + "a",
    )
    edited = ONTOLOGY.replace("rdfs:domain :insect", "rdfs:domain :remedy")
    crawl.folder.ontology.write_text(edited, encoding="utf-8")
    assert not any("#Fact>" in quad for quad in crawl.indexed())
    assert not rows(crawl.folder, "facts")
    crawl.db.close()


@pytest.mark.slow
def test_a_fact_of_several_pages_is_one_with_its_sources_and_denials(tmp_path):
    crawl = Crawl(tmp_path / "crawl")
    tree = [(G + name, name, "topic", [G + PARENTS[name]]) for name in PARENTS]
    crawl.set_topic(ONTOLOGY, tree + [(G + name, name, "topic", []) for name in BRANCHES], "same")
    store(crawl, "a", "a\nSlugs attack beans.")
    store(crawl, "b,c", "b\nSlugs may attack beans. Slugs might attack young beans.")
    store(crawl, "d", "d\nSlugs never attack beans.")
    (row,) = rows(crawl.folder, "facts-merged")
    assert row[:3] + row[4:8] == (
        "bean",
        "attacked By",
        "slug",
        2,
        1,
        "Slugs attack beans.",
        SITE + "a",
    )
    assert sorted(row[8].split(" ")) == [SITE + "a", SITE + "b,c"]
    assert [row[-1] for row in rows(crawl.folder, "facts-denied")] == [SITE + "d"]
    assert rows(crawl.folder, "SELECT (COUNT(?f) AS ?n) { ?f rdf:subject ?s }") == [(3,)]
    assert {"facts", "facts-merged", "facts-denied"} <= assert_alike(crawl.folder, [None])
    crawl.db.close()


@pytest.mark.slow
def test_a_users_own_file_gives_its_facts_and_denials(tmp_path):
    text = "Malaria causes fever. Malaria often causes a fever. Asthma does not cause a rash."
    (file := tmp_path / "notes.txt").write_text(text, encoding="utf-8")
    shown = ["annotate", "--ontology", "health.owl", str(file), "--show"]
    (fact,) = map(json.loads, command(*shown, "facts", "--json")[0].splitlines())
    assert list(fact) == ["file", "subject", "property", "object", "confidence", "evidence"]
    assert fact["property"].endswith("#hasSymptom") and fact["evidence"] == "Malaria causes fever."
    assert "asthma — has symptom — rash" in command(*shown, "denials")[0]
    annotator = Annotator("health.owl")
    assert [asdict(each) | {"file": str(file)} for each in annotator.facts(text)] == [fact]
    assert annotator.facts_file(file, denied=True)[0].evidence == "Asthma does not cause a rash."
    assert not Annotator("health.owl", min_confidence=1).facts(text)


@pytest.mark.slow
def test_the_example_site_states_facts_and_denies_others(example_crawl):
    found = {row[:3] for row in rows(CrawlFolder(example_crawl), "facts")}
    assert ("Lyme disease", "transmitted by", "tick") in found
    assert ("dengue", "has symptom", "vomiting") in found
    assert ("asthma", "has symptom", "fever") not in found
