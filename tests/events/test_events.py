"""Events, with the real gazetteer and the real recognizer of names."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl import Crawl as OpenCrawl
from semcrawl.events.atlas import Atlas
from semcrawl.events.dates import find_dates
from semcrawl.events.extraction import find_events
from semcrawl.events.quantities import find_quantities
from semcrawl.language.entities import recognize
from semcrawl.language.sentences import Sentences
from semcrawl.records import Entity, Mention
from semcrawl.topic.linking.entities import identify
from tests.graph.crawls import Crawl

pytestmark = pytest.mark.slow

THURSDAY = "2014-10-23"
TREE = {
    "hazard": "",
    "cholera": "hazard",
    "flood": "hazard",
    "Marburg": "hazard",
    "place": "",
    "Mano River region": "place",
    "Guinea": "Mano River region",
    "Meliandou": "Guinea",
    "city": "place",
    "Conakry": "city",
}
TERM = re.compile(rf"\b({'|'.join(TREE)})s?\b", re.IGNORECASE)
CONCEPTS = {name.lower(): name for name in TREE}


@pytest.fixture(scope="module")
def atlas():
    return Atlas({name: name for name in TREE}, [edge for edge in TREE.items() if edge[1]])


def found_in(atlas, text, published=THURSDAY):
    sentences = Sentences(text)

    def where(span):
        return sentences.is_negated(*span), *sentences.around(*span)

    mentions = [
        Mention(*each.span(), CONCEPTS[each[1].lower()], "label", "", *where(each.span()))
        for each in TERM.finditer(text)
    ]
    entities = [Entity(*each, "", *where(each[:2])) for each in identify(text, recognize(text), {})]
    return find_events(atlas, text, published, mentions, entities)


def events(atlas, text):
    found = found_in(atlas, text)
    parts = (
        (e.concept, e.location.name, e.date, e.unit and f"{e.number:g}", e.unit) for e in found
    )
    return "; ".join(" ".join(filter(None, each)) for each in parts)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Cholera was confirmed in Conakry on 27 March 2014.", "cholera Conakry 2014-03-27"),
        (
            "Last Tuesday 40 cases of cholera were found in Haiti.",
            "cholera Haiti 2014-10-21 40 cases",
        ),
        ("Floods destroyed 1,200 homes in Dhaka yesterday.", "flood Dhaka 2014-10-22 1200 homes"),
        (
            "Kenya reported 40 cholera cases and twelve deaths on Oct. 2.",
            "cholera Kenya 2014-10-02 40 cases; cholera Kenya 2014-10-02 12 deaths",
        ),
        (
            "Cholera killed 12 people in Mali in March and 30 people in Niger in April.",
            "cholera Mali 2014-03 12 people; cholera Niger 2014-04 30 people",
        ),
        ("Cholera has killed 90 people in Mali and Niger.", "cholera Mali; cholera Niger"),
        (
            "Officials said on Monday that 9 cases of cholera had been seen in Peru.",
            "cholera Peru 2014-10-20 9 cases",
        ),
        ("Floods hit Paris in 1910 and 2016.", "flood Paris 1910; flood Paris 2016"),
        ("Cholera is back. The outbreak has killed 5 people in Yemen.", "cholera Yemen 5 people"),
        ("A nurse who caught cholera in Haiti flew to Boston on Monday.", "cholera Haiti"),
        ("Cholera reached Meliandou in 2013.", "cholera Meliandou 2013"),
        ("Marburg was found in Angola in 2005.", "Marburg Angola 2005"),
        ("Cholera spread in Yambuku, Zaire.", "cholera Democratic Republic of the Congo"),
        ("Peru had cholera in 1991, and Haiti in 2010.", "cholera Peru 1991; cholera Haiti 2010"),
        ("A traveller came back from Haiti with cholera.", "cholera Haiti"),
        ("Floods are common. In 1953 the hazard struck Belgium.", "flood Belgium 1953"),
        ("Cholera has been found in Cuba, officials said on Monday.", "cholera Cuba 2014-10-20"),
        ("Floods hit what is now Bangladesh in 1876.", "flood Bangladesh 1876"),
        ("Schools closed by floods in Nepal will reopen in February.", "flood Nepal"),
        ("Eight hospitals in Lagos are equipped to treat cholera.", ""),
        ("Cholera is in Haiti, but measles is in Cuba.", "cholera Haiti"),
        ("There is cholera in Haiti and measles in Cuba.", "cholera Haiti"),
        ("Unlike cholera, SARS spread in Toronto in 2003.", ""),
        ("The SARS outbreak in Toronto in 2003 taught us to fight cholera.", ""),
        ("Cholera is older than SARS, which struck China in 2003.", ""),
        ("Cholera was treated with ZMapp in Macaca monkeys.", ""),
        ("There are no cases of cholera in Brazil.", ""),
        ("Cholera could spread in Brazil.", ""),
        ("Is there cholera in Brazil?", ""),
        ("A cholera vaccine was made in Sweden.", ""),
        ("Cholera is rare, said a doctor in Geneva.", ""),
        ("Cholera is common in the city.", ""),
        ("The Centers for Flood Control and Cholera in Atlanta opened in 1946.", ""),
        ("She joined the Cholera Research Laboratory in Dhaka in 1962.", ""),
        ("The Institute of Cholera in Paris found cholera in Peru.", "cholera Peru"),
    ],
)
def test_the_parts_of_an_event_belong_together(atlas, text, expected):
    assert events(atlas, text) == expected


@pytest.mark.parametrize(
    "text, name, country",
    [
        ("Floods hit Virginia.", "Virginia", "United States"),
        ("There were floods in Va. last week.", "Virginia", "United States"),
        ("There were floods in Bombay.", "Mumbai", "India"),
        ("Cholera is in Guéckédou.", "Gueckedou", "Guinea"),
        ("Floods hit Paris.", "Paris", "France"),
        ("Floods hit Paris, Texas.", "Paris", "United States"),
        ("Atlanta is dry. There were floods in Georgia.", "Georgia", "United States"),
        ("Tbilisi is dry. There were floods in Georgia.", "Georgia", "Georgia"),
    ],
)
def test_spellings_are_merged_and_namesakes_told_apart(atlas, text, name, country):
    place = found_in(atlas, text)[-1].location
    assert (place.name, atlas.situation(place).country.name) == (name, country)


def test_places_roll_up_through_the_gazetteer_and_the_ontology(atlas):
    conakry, village, lagos = (
        atlas.choose("Conakry"),
        atlas.of_concept["Meliandou"],
        atlas.choose("Lagos"),
    )
    assert (round(conakry.latitude), round(conakry.longitude)) == (10, -14)
    for place in (conakry, village, atlas.choose("Macenta")):
        country, region, concepts = atlas.situation(place)
        assert (country.name, region) == ("Guinea", "Mano River region")
        assert {"Guinea", "Mano River region"} <= set(concepts)
    assert atlas.situation(lagos)[1:] == ("West Africa", ())
    assert village.latitude is None and not {"Marburg", "city"} & set(atlas.of_concept)


@pytest.mark.parametrize(
    "words, published, iso",
    [
        ("on Thursday", THURSDAY, THURSDAY),
        ("last Thursday", THURSDAY, "2014-10-16"),
        ("on Sunday", THURSDAY, "2014-10-19"),
        ("on Friday", THURSDAY, ""),
        ("next Monday", THURSDAY, ""),
        ("two months ago", THURSDAY, "2014-08"),
        ("last year", THURSDAY, "2013"),
        ("in December", THURSDAY, "2013-12"),
        ("in March last year", THURSDAY, "2013-03"),
        ("on Tuesday, Sept. 30", THURSDAY, "2014-09-30"),
        ("last Tuesday", "", ""),
        ("last Tuesday", "2014", ""),
        ("on March 27, 2014", "", "2014-03-27"),
        ("on 2014-03-07", "", "2014-03-07"),
        ("on 27/3/2014", "", "2014-03-27"),
        ("on 3/4/2014", "", "2014"),
        ("on 31 February 2014", "", ""),
    ],
)
def test_a_date_is_resolved_only_as_far_as_it_can_be(words, published, iso):
    assert [date.iso for date in find_dates(words, published)] == [iso]


def test_a_number_needs_a_unit_that_is_no_time_or_price():
    text = "1.5 million people, seventy-five sick workers, 3 km, 4 weeks, $20 bills and 7 in all"
    found = [each[2:] for each in find_quantities(text)]
    assert found == [(1_500_000, "people"), (75, "workers"), (3, "km")]


WORDS = "cholera in Guinea Conakry Paris , . ( ) and 40 cases 2014 on May 31 last Tuesday İ \n ?"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25))
def test_any_text_gives_only_events_that_its_sentence_holds(atlas, words):
    text = " ".join(words)
    for event in found_in(atlas, text):
        assert event.location.name in text[event.start : event.end]
        assert re.fullmatch(r"(\d{4}(-\d\d){0,2})?", event.date) and event.concept == "cholera"


def test_a_place_goes_with_its_last_event_as_in_a_rebuilt_index(tmp_path):
    crawl = Crawl(tmp_path / "crawl")
    crawl.add("a", "A", "dengue in Recife\nflu in Vietnam")
    crawl.add("b", "B", "flu in Vietnam")
    assert sum("#Location>" in quad for quad in crawl.indexed()) == 2
    crawl.retire("a")
    updated = crawl.indexed()
    shutil.rmtree(crawl.folder.index)
    assert crawl.indexed() == updated and not any("Recife" in quad for quad in updated)
    crawl.db.close()


def test_a_rejected_place_has_no_events(example_crawl, tmp_path):
    crawl = OpenCrawl(shutil.copytree(example_crawl, tmp_path / "crawl"))
    cities = [row for row in crawl.query("events") if row["country"] not in (None, row["place"])]
    crawl.reject(entity=cities[0]["place"])
    assert cities[0]["place"] not in {row["place"] for row in crawl.query("events")}


def test_an_endless_sentence_is_read_in_few_stretches(atlas):
    text = "cholera is in Peru and " * 300
    stretches = {event[:2] for event in found_in(atlas, text)}
    assert 0 < len(stretches) < len(text) / 250
