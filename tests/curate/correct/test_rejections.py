import json
import shutil

import pytest

from semcrawl import SemcrawlError
from tests.curate.correct.conftest import OUTBREAKS, PAGES
from tests.sites import redirect

pytestmark = pytest.mark.slow


def test_one_mention_goes_and_stays_gone_when_the_page_is_edited_or_moves(crawl):
    url = crawl.site.url("/old-clinic")
    asked = crawl.command("reject", "--mention", "headache", "--page", url, status=1)
    assert "--occurrence" in asked and "2. The new bus timetable is a headache" in asked
    crawl.command("reject", "--mention", "Headache", "--page", url, "--occurrence", 2)
    kept = ["headache", "headaches"]
    assert crawl.words("/clinic", "headache") == kept
    assert ("/clinic", "malaria") in crawl.facts()
    rejected = json.loads(crawl.command("explain", url, "--json"))["analysis"]["rejected"]
    assert "you rejected this mention" in [each["objection"] for each in rejected]

    edited = PAGES["/clinic"].replace("<p>", "<p>An update comes first. ")
    crawl.site.routes["/clinic"] = edited.replace("at the clinic", "in town")
    crawl.command("refresh")
    assert crawl.words("/clinic", "headache") == kept
    crawl.site.routes |= {"/clinic": redirect("/moved", 301), "/moved": edited}
    crawl.command("refresh")
    assert crawl.words("/moved", "headache") == kept


def test_a_mention_can_be_rejected_on_a_page_that_is_off_the_topic(crawl):
    def mentions():
        return {page.url: page.mentions for page in crawl.api.review()}[url]

    url = crawl.site.url("/timetable")
    assert [each.text for each in mentions()] == ["Cholera"]
    crawl.api.reject(mention="cholera", page=url)
    assert mentions() == ()


def test_a_wording_goes_from_every_page_with_its_facts_and_no_page_is_lost(crawl):
    harvest, requests = crawl.harvest(crawl.site), len(crawl.site.visits)
    assert '"headaches" never means headache' in crawl.command("reject", "--wording", "headaches")
    assert crawl.words("/clinic", "headache") == crawl.words("/ward", "headache") == []
    assert crawl.facts() == {("/ward", "cholera")}
    assert (crawl.harvest(crawl.site), len(crawl.site.visits)) == (harvest, requests)
    crawl.site.routes["/new"] = (
        PAGES["/clinic"].replace("Monday", "Friday").replace("at the", "in a")
    )
    crawl.resume("--seed", crawl.site.url("/new"))
    assert crawl.words("/new", "malaria") and not crawl.words("/new", "headache")


def test_the_ontology_can_reject_a_wording_too(crawl, tmp_path):
    edited = tmp_path / "edited.ttl"
    annotation = ':Headache <https://w3id.org/semcrawl/ns#notCalled> "headache" .'
    edited.write_text(OUTBREAKS.read_text("utf-8") + annotation, "utf-8")
    crawl.resume("--ontology", edited)
    assert crawl.words("/clinic", "headache") == []


def test_entities_are_rejected_and_merged_in_the_graph_and_in_saved_queries(crawl):
    def named():
        return {row["name"] for row in crawl.api.query("who")}

    assert {"Maria Santos", "John Carter"} <= named()
    crawl.command("merge", "john carter", "Maria Santos")
    assert crawl.words("/ward", "Maria Santos") == ["John Carter"]
    assert "John Carter" not in named() and not crawl.sparql(
        'SELECT ?e { ?e ?p "John Carter"; a schema:Person }'
    )
    assert "one entity already" in crawl.command("merge", "Maria Santos", "John Carter", status=1)
    said = crawl.command("reject", "--entity", "Maria Santos", "Boston")
    assert said.count("Noted") == 2 and "Went over 3 pages again" in said
    assert not named() & {"Maria Santos", "John Carter"}
    assert crawl.words("/clinic", "Chicago") == ["Chicago"]
    crawl.command("reject", "--mention", "Chicago", "--page", crawl.site.url("/clinic"))
    assert crawl.words("/clinic", "Chicago") == []


def test_a_fact_is_rejected_on_one_page_or_on_all(crawl):
    fact = ("malaria", "causes", "headache")
    assert crawl.facts() == {("/clinic", "malaria"), ("/ward", "malaria"), ("/ward", "cholera")}
    crawl.api.reject(fact=fact, page=crawl.site.url("/ward-again"))
    assert crawl.facts() == {("/clinic", "malaria"), ("/ward", "cholera")}
    crawl.command("reject", "--fact", *fact)
    assert crawl.facts() == {("/ward", "cholera")}
    assert [row["subject"] for row in crawl.api.query("facts")] == ["cholera"]


def test_all_survive_a_rescore_and_a_new_index_and_are_undone_without_a_trace(crawl):
    before = crawl.statements()
    crawl.api.reject(mention="headaches", page=crawl.site.url("/clinic"))
    crawl.api.reject(wording="typhoid")
    crawl.api.reject(entity="Boston")
    crawl.api.reject(fact=("cholera", "causes", "nausea"))
    crawl.api.merge("John Carter", "Maria Santos")
    corrected = crawl.statements()
    crawl.command("rescore")
    shutil.rmtree(crawl.folder.index)
    assert crawl.statements() == corrected != before
    listed = json.loads(crawl.command("corrections", "--json"))
    assert [each["kind"] for each in listed] == [
        *("rejected-mention", "rejected-wording", "rejected-entity", "rejected-fact"),
        "merged-entity",
    ]
    assert (
        crawl.command("corrections", "--undo", *(each["id"] for each in listed)).count("Undone")
        == 5
    )
    assert crawl.statements() == before and crawl.api.corrections() == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Reject one kind"),
        ({"wording": "malaria", "entity": "Boston"}, "Reject one kind"),
        ({"mention": "malaria"}, "--page URL"),
        ({"entity": "Boston", "page": "/ward"}, "--page goes only with"),
        ({"mention": "headake", "page": "/ward"}, 'Did you mean "headache"'),
        ({"mention": "nausea", "page": "/ward", "occurrence": 0}, "--occurrence"),
        ({"mention": "nausea", "page": "/wart"}, "Did you mean one of these"),
        ({"wording": "ferry"}, "name the concept"),
        ({"wording": "\x1b[2J", "concept": "malaria"}, "no word or phrase"),
        ({"wording": "x" * 201, "concept": "malaria"}, "longer than 200"),
        ({"wording": "malaria", "concept": "malarya"}, 'Did you mean "malaria"'),
        ({"entity": "Bostin"}, 'Did you mean "Boston"'),
        ({"fact": ("cholera", "causes", "headache")}, "has no fact"),
        ({"fact": ("cholera", "cures", "nausea")}, 'It has "causes"'),
        ({"fact": "abc"}, "three parts"),
        ({"suggestion": "xylophone"}, "never suggested"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(crawl, given, message):
    page = {"page": crawl.site.url(given["page"])} if "page" in given else {}
    with pytest.raises(SemcrawlError, match=message):
        crawl.api.reject(**given | page)
    assert crawl.api.corrections() == []
