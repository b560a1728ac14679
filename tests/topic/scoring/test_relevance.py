import csv
from dataclasses import replace

import pytest

from semcrawl.bundled import bundled_folder
from semcrawl.errors import OntologyError
from semcrawl.records import EntityKind, Response
from semcrawl.topic.analysis import Analyser
from tests.topic.small_topics import analyse, concept, topic_of

pytestmark = pytest.mark.slow

FILLER = "The council met on a rainy evening and talked about the new bus timetable for hours. "
DENGUE = (
    "Dengue is an infection spread by mosquitoes. It causes fever, headache and a rash. "
    "Most people recover from dengue in a week."
)
MEASLES = "Measles is a disease of childhood. A vaccine prevents measles, which spreads by air."


def diseases(**measles):
    return [
        concept("disease"),
        concept("dengue", "disease"),
        concept("malaria", "disease"),
        concept("measles", "disease", **measles),
    ]


def iris(items):
    return {item.concept.rpartition("#")[2] for item in items}


def test_the_verdict_agrees_with_the_example_sites_labels(health):
    examples, analyser, wrong = bundled_folder("examples"), Analyser(health), []
    with (examples / "labels.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            body = (examples / "site" / row["path"]).read_bytes()
            page = analyser.analyse(Response(f"http://site.test/{row['path']}", 200, (), body, 0))
            assert 0 <= page.score <= 1
            if page.relevant != (row["relevant"] == "1"):
                wrong.append(row["path"])
    assert set(wrong) <= {"index.html"}


def test_a_page_gets_its_main_concepts(health):
    page = analyse(health, "Dengue", DENGUE)
    assert page.relevant
    assert page.about[0][0].endswith("#Dengue")


def test_title_and_lead_count_more(health):
    late = analyse(health, "Notes", FILLER * 6 + DENGUE).score
    early = analyse(health, "Notes", DENGUE + " " + FILLER * 6).score
    titled = analyse(health, "Dengue", DENGUE + " " + FILLER * 6).score
    assert late < early < titled


def test_specific_and_related_concepts_count_more():
    topic = topic_of(
        concept("zorb"),
        *(concept(branch, "zorb") for branch in ("flim", "flam")),
        *(concept(leaf, "flim") for leaf in ("quib", "quob")),
        *(concept(leaf, "flam") for leaf in ("snarp", "snurp")),
        with_model=False,
    )

    def score(words):
        return analyse(topic, "Notes", f"We saw {words} in the yard behind the old mill.").score

    assert score("a zorb") < score("a flim") < score("a quib")
    assert score("a quib and a snarp") < score("a quib and a quob")


def test_navigation_hidden_text_and_repetition_do_not_count(health):
    words = "dengue malaria cholera influenza vaccine fever"
    around = f"<nav>{words}</nav><div hidden>{DENGUE}</div><footer>{words}</footer>"
    assert analyse(health, "Buses", FILLER, around).score == analyse(health, "Buses", FILLER).score
    assert not analyse(health, "Dengue", "dengue " * 500).relevant
    assert not analyse(health, "Dengue", "Dengue malaria fever. " * 200).relevant


def test_weight_scales_a_branch():
    text = FILLER + "There was measles at the school."
    light, heavy = (topic_of(*diseases(weight=weight)) for weight in (0.2, 3.0))
    assert analyse(light, "News", text).score < analyse(heavy, "News", text).score


def test_an_excluded_branch_keeps_its_pages_out():
    assert analyse(topic_of(*diseases()), "Measles", MEASLES).relevant
    topic = topic_of(*diseases(excluded=True))
    assert not analyse(topic, "Measles", MEASLES).relevant
    page = analyse(topic, "Dengue", DENGUE + " It may be mistaken for measles or rubeola.")
    assert page.relevant
    assert not [m for m in page.mentions if page.text[m.start : m.end] in ("measles", "rubeola")]


def test_a_required_branch_must_be_mentioned():
    places = [concept("region", context_only=True, required=True), concept("Brazil", "region")]
    topic = topic_of(*diseases(), *places)
    assert not analyse(topic, "Dengue", DENGUE).relevant
    assert analyse(topic, "Dengue", DENGUE + " It is common in Brazil.").relevant


def test_a_context_branch_is_linked_but_makes_no_page_relevant(health):
    travel = "Brazil borders Peru and Argentina. From Brazil we flew to France, India and Kenya."
    assert analyse(health, "Brazil", travel).score < 0.1
    page = analyse(health, "Dengue", DENGUE + " It is common in Brazil.")
    assert "Brazil" in iris(page.mentions)
    assert not [iri for iri, _ in page.about if iri.endswith("Brazil")]


def test_a_root_makes_its_branch_the_topic():
    topic = topic_of(*diseases(), roots=["measles"])
    assert analyse(topic, "Measles", MEASLES).relevant
    assert not analyse(topic, "Dengue", DENGUE).relevant


def test_a_topic_needs_something_to_look_for():
    with pytest.raises(OntologyError, match="no concept to look for"):
        topic_of(concept("country", context_only=True))


@pytest.mark.parametrize("with_model", [True, False])
def test_a_tiny_ontology_of_unknown_words_still_finds_its_pages(with_model):
    topic = topic_of(concept("zorblax"), concept("quibnar", "zorblax"), with_model=with_model)
    about = "A quibnar is a kind of zorblax. Every quibnar needs oiling twice a year."
    assert analyse(topic, "The quibnar", about).relevant
    assert analyse(topic, "Page 7", about).relevant
    assert not analyse(topic, "Buses", FILLER).relevant


def test_entities_have_one_key_whatever_their_spelling(health):
    page = analyse(
        health,
        "Dengue",
        DENGUE + " The World Health Organization (WHO) counted cases in the U.S. in May 2019. "
        "Walter Reed studied it in the United States of America, and in Laos on 3 June 1901. "
        "Later Dr. Reed went to Havana. Chikungunya was unknown last week.",
    )
    keys = {kind: [e.key for e in page.entities if e.kind is kind] for kind in EntityKind}
    assert keys == {
        EntityKind.COUNTRY: ["US", "US", "LA"],
        EntityKind.PERSON: ["walter-reed", "walter-reed"],
        EntityKind.ORGANIZATION: ["world-health-organization"],
        EntityKind.PLACE: ["havana"],
        EntityKind.DATE: ["2019-05", "1901-06-03"],
    }
    assert iris(e for e in page.entities if e.key == "US") == {"UnitedStates"}


def test_analysis_does_not_depend_on_what_came_before(health):
    analyser = Analyser(health)

    def study(text):
        response = Response("http://site.test/", 200, (), f"<p>{text}</p>".encode(), 0)
        return analyser.analyse(response)

    first = study(DENGUE)
    study(MEASLES + FILLER)
    assert study(DENGUE) == first


def test_links_are_scored_by_anchor_url_title_and_context(health):
    body = (
        f'{DENGUE} See <a href="/a">this report</a>.</p><p>{FILLER * 3}</p><p>We also have '
        '<a href="/b">malaria</a>, <a href="/cholera-outbreak">more</a>, '
        '<a href="/c" title="Typhoid fever">next</a>, <a href="/d">hospital nurses</a> and '
        f'<a href="/e">bus tickets</a>.</p><p>{FILLER * 3} Read <a href="/f">that report</a>.'
    )
    links = {link.url.rpartition("/")[2]: link for link in analyse(health, "Dengue", body).links}
    assert links["b"].anchor_match > 0.5 > links["e"].anchor_match
    assert links["cholera-outbreak"].target_match > 0.5
    assert links["c"].target_match > 0.5
    assert links["a"].context_match > links["f"].context_match
    assert links["d"].topic_similarity > links["e"].topic_similarity


def test_a_link_is_known_to_name_a_place_or_an_everyday_thing(health):
    body = (
        f'{DENGUE} It is common in <a href="/a">Manila</a>, where <a href="/b">chikungunya</a> '
        'also breeds in still <a href="/c">water</a>.'
    )
    place, disease, thing = analyse(health, "Dengue", body).links
    assert place.is_place and not thing.is_place
    assert thing.commonness > disease.commonness


REPORT = (
    "We arrived on Tuesday, after a long drive through the hills, and met the mayor for lunch. "
    "She took us to the hospital, where nurses told us of a rise in dengue since the rains. "
    "The wards are full of patients with fever, and doctors fear that malaria will follow. "
    "Our guide, whose son had dengue last year, says that the clinic is short of medicine."
)


def test_a_report_is_relevant_though_its_title_and_lead_name_no_concept(health):
    page = analyse(health, "A town waits for the dry season", REPORT)
    assert page.relevant and not page.evidence.is_entry
    assert analyse(health, "Dengue", DENGUE).evidence.is_entry


def test_where_a_page_is_filed_counts(health):
    def score(url, head=""):
        body = f"{head}<title>What we heard at the town hall</title><p>{FILLER * 4}{DENGUE[:45]}"
        return Analyser(health).analyse(Response(url, 200, (), body.encode(), 0)).score

    tagged = '<meta property="article:section" content="Infectious diseases">'
    plain = score("http://site.test/town/a")
    assert plain < score("http://site.test/vaccines/a") == score("http://site.test/a", tagged)


def test_a_denial_counts_for_less_than_a_mention(health):
    def score(aside):
        return analyse(health, "Our island hotel", f"{aside} {FILLER * 2}").score

    denied = score("There is no malaria, dengue or cholera here.")
    assert denied < 0.5 < score("There is now malaria, dengue and cholera here.")


def test_asking_for_a_pages_mentions_changes_neither_its_score_nor_its_evidence(health):
    body = f"<title>Buses</title><p>{FILLER * 4} Walter Reed had a headache in Havana.".encode()
    asked = Response("http://site.test/", 200, (), body, 0, is_wanted=True)
    plain, in_full = map(Analyser(health).analyse, [replace(asked, is_wanted=False), asked])
    assert (plain.score, plain.evidence) == (in_full.score, in_full.evidence)
    assert in_full.mentions and in_full.entities and not (plain.mentions or plain.entities)
