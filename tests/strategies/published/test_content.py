from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.published.evolution import MEASURES, Library, evolve, value, votes
from semcrawl.strategies.terms import Corpus
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant
from tests.strategies.published.orders import PROBES, TRAINING, anchor

pytestmark = pytest.mark.slow


def pair(first, second):
    """Two seeds that differ in these words, with links to /a and /b."""
    return {
        "/one": html("One", f"{OFF_TOPIC} {first}", "/a"),
        "/two": html("Two", f"{OFF_TOPIC} {second}", "/b"),
    }


def test_genre_prefers_the_kind_of_page_that_its_words_describe(order):
    seeds = pair("Malaria: a novel.", "Malaria: a syllabus.")
    assert order("genre:words=syllabus+exam", seeds) == ["b", "a"]
    assert order("genre:words=novel", seeds) == ["a", "b"]


def test_genre_takes_its_words_from_clearly_relevant_pages(order):
    assert order("genre", PROBES) == ["a", "b"]
    assert order("genre", TRAINING | PROBES) == ["b", "a"]


def test_genre_reads_the_url_and_follows_only_relevant_pages(order):
    seeds = {"/": relevant("home", "/boats", "/cholera")}
    others = {"/boats": irrelevant("one", "/a"), "/cholera": irrelevant("two", "/b")}
    assert order("genre", seeds, others) == ["boats", "cholera", "b"]


def test_genetic_judges_a_page_by_its_nearest_neighbours(order):
    assert order("genetic", PROBES) == ["a", "b"]
    assert order("genetic", TRAINING | PROBES) == ["b", "a"]


def test_decay_ends_a_path_unless_a_relevant_page_resets_it(order):
    seeds = {"/": relevant("home", "/1")}
    chain = {f"/{n}": irrelevant(n, f"/{n + 1}") for n in range(1, 9)}
    assert order("genetic", seeds, chain) == list("123")
    assert order("genetic:decay=0.5", seeds, chain) == list("12")
    assert order("genetic", seeds, chain | {"/2": relevant(2, "/3")}) == list("123")
    assert order("genetic", seeds, chain | {"/3": relevant(3, "/4")}) == list("123456")


def test_evolution_finds_a_mix_that_beats_each_measure():
    labels, chance = np.arange(40) < 20, np.random.default_rng(0)
    alike = labels[:, None] == labels
    fooled = chance.random((40, 40)) < 0.5
    # Pages of different classes look alike by one measure or the other, but never by both.
    measures = {
        "bag-of-words": np.where(alike, 0.8, fooled * 1.0),
        "cosine": chance.random((40, 40)),
        "okapi": np.where(alike, 0.8, ~fooled * 1.0),
    }

    def accuracy(formula):
        shares = votes(value(formula, measures) * (1 - np.eye(40)), labels)
        return ((shares >= 0.5) == labels).mean()

    assert max(map(accuracy, MEASURES)) < 0.8
    assert accuracy(evolve(measures, labels)) == 1


@given(st.lists(st.lists(st.sampled_from("abcdef")).map(Counter), min_size=1, max_size=5))
def test_each_measure_is_a_share_and_is_zero_only_with_no_word_in_common(bags):
    corpus = Corpus()
    for words in bags:
        corpus.add(words)
    overlaps = [[bool(one & other) for other in bags] for one in bags]
    for similarities in Library(bags, corpus).measures(bags).values():
        assert (similarities > 0).tolist() == overlaps
        assert similarities.max() <= 1 + 1e-9


def test_a_word_in_the_title_outweighs_one_in_the_text(order):
    seeds = {
        "/one": html("Boats", f"{OFF_TOPIC} Cholera.", "/a"),
        "/two": html("Cholera", OFF_TOPIC, "/b"),
        "/three": html("Ships", f"{OFF_TOPIC} Cholera, typhoid, measles.", "/c"),
    }
    assert order("title-weighted", seeds) == ["c", "b", "a"]


def test_relatedness_exhausts_its_depth_before_going_on(order):
    seeds = {"/": irrelevant("home", "/on", "/off")}
    others = {"/on": relevant("on", "/a"), "/a": relevant("a", "/deep")}
    others["/off"] = irrelevant("off", "/b")
    assert order("relatedness", seeds, others) == ["on", "a", "off", "b", "deep"]
    assert order("relatedness:depth=3", seeds, others) == ["on", "a", "deep", "off", "b"]


@pytest.mark.parametrize(("degree", "rest"), [(0, ["far", "near"]), (1, ["near", "far"])])
def test_the_best_pages_relatives_join_the_next_round(order, degree, rest):
    seeds = {"/": irrelevant("home", "/best", "/stranger", "/relative")}
    others = {
        "/best": relevant("best", "/a", "/b", "/relative"),
        "/stranger": html("Boats", f"{OFF_TOPIC} Cholera.", "/far"),
        "/relative": irrelevant("relative", "/near"),
    }
    assert order(f"relatedness:depth=1,degree={degree}", seeds, others)[3:] == ["a", "b", *rest]


def test_ontology_svm_takes_the_answers_to_its_concept_queries_first(order):
    texts = {"/a": "disease", "/b": "cholera on old boats", "/c": "infectious diseases"}
    links = " ".join(anchor(path, text) for path, text in texts.items())
    seeds = {"/": html("Malaria", f"{ON_TOPIC} {links}", "/typhoid")}
    assert order("ontology-svm", seeds) == ["c", "typhoid", "b", "a"]


def test_a_concept_query_has_a_limited_number_of_loose_answers(order):
    links = " ".join(anchor(f"/{n}", "cholera news") for n in range(11))
    seeds = {"/": html("Malaria", f"{ON_TOPIC} {links} {anchor('/last', 'old typhoid news')}")}
    assert order("ontology-svm", seeds)[-2:] == ["last", "10"]


def test_the_svm_filters_the_pages(order):
    seeds = TRAINING | PROBES
    chain = {"/a": irrelevant("a", "/c"), "/c": irrelevant("c", "/d")}
    assert order("ontology-svm", seeds, chain) == ["b", "a", "c"]


def test_the_users_words_are_context(order):
    seeds = pair("Prices and taxes.", "Mosquitoes and nets.")
    assert order("context:words=price", seeds) == ["a", "b"]
    assert order("context:words=mosquito", seeds) == ["b", "a"]


def test_a_relevant_seed_is_context(order):
    seeds = pair("Prices and taxes.", "Mosquitoes and nets.")
    only = "context:concepts=off,senses=off"
    assert order(only, seeds) == ["a", "b"]
    assert order(only, {"/": relevant("home"), **seeds}) == ["b", "a"]


def test_a_concept_counts_most_beside_its_kin(order):
    seeds = pair("Rabies. " * 6, "Rabies and cholera.")
    assert order("context:user=off,senses=off", seeds) == ["b", "a"]


def test_the_sense_index_tells_homonyms_apart_and_knows_synonyms(order, tmp_path):
    ontology = tmp_path / "cats.ttl"
    classes = (
        f"<urn:x:{n}> a owl:Class ; rdfs:label '{label}' ."
        for n, label in enumerate(["mouse", "rodent", "cougar"])
    )
    prefixes = (
        "@prefix owl: <http://www.w3.org/2002/07/owl#> . "
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . "
    )
    ontology.write_text(prefixes + " ".join(classes), encoding="utf-8")
    seeds = {
        "/": irrelevant("home"),
        **pair("The mouse moves a cursor on a computer screen. " * 3, "The mouse has a tail. " * 3),
        "/three": html("Three", f"{OFF_TOPIC} {'A puma. ' * 3}", "/c"),
    }
    assert order("context:user=off,concepts=off", seeds, ontology=str(ontology))[-1] == "a"


@pytest.mark.parametrize(
    ("choice", "named"),
    [
        ("genre:words=the+42", "genre:words"),
        ("genetic:decay=0", "genetic:decay"),
        ("genetic:decay=2", "genetic:decay"),
        ("relatedness:depth=0", "relatedness:depth"),
        ("context:user=off,words=price", "user=on"),
        ("context:user=off,concepts=off,senses=off", "at least one"),
    ],
)
def test_a_senseless_option_is_refused_by_name(choice, named):
    with pytest.raises(InputError, match=named):
        make_strategy(choice)
