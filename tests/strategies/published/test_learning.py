import random

import pytest

from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.published.rules import discover_rules
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant
from tests.strategies.published.schools import both_classes, index, link

pytestmark = pytest.mark.slow

CLINIC = "Mosquitoes, nets, drugs and a vaccine are what doctors in clinics give to patients."


def taught(good, bad, size=6):
    """`good` and `bad` make a link to a path. The pages behind them follow their index."""
    links = [make(f"/{n}{k}") for n in range(size) for k, make in enumerate([good, bad])]
    paths = [text.split('"')[1] for text in links]
    pages = {path: (relevant, irrelevant)[n % 2](n) for n, path in enumerate(paths)}
    return {"/": index("home", *links), **pages}


@pytest.mark.parametrize("strategy", ["bbf", "first-order", "q-learning"])
@pytest.mark.parametrize(("good", "bad"), [("dossier", "bulletin"), ("bulletin", "dossier")])
def test_an_anchor_word_that_led_to_the_topic_is_preferred(order, strategy, good, bad):
    pages = taught(lambda path: link(path, good), lambda path: link(path, bad))
    pages["/exam"] = index("exam", link("/x", bad), link("/y", good))
    assert order(strategy, pages) == ["y", "x"]


def test_bbf_judges_by_the_terms_that_divide_the_classes_not_the_commonest(order):
    motto = "Quality service matters. " * 8
    pages = {}
    for n in range(5):
        pages[f"/good{n}"] = html(f"Malaria {n}", ON_TOPIC + motto * (1 + n % 2))
        pages[f"/bad{n}"] = html(f"Ferry {n}", OFF_TOPIC + "Quality service matters.")
    pages["/motto"] = html("Motto", motto * 2 + link("/x"))
    pages["/clinic"] = html("Visit", CLINIC + link("/y"))
    assert order("bbf", pages) == ["y", "x"]


def test_first_order_wants_a_rules_facts_to_hold_of_one_link(order):
    halves = iter([("dossier", "")] * 4 + [("more", "annual")] * 4)
    pages = taught(
        lambda path: link(path, "dossier", "annual"), lambda path: link(path, *next(halves)), 8
    )
    pages["/one"] = index("one", link("/x", "dossier"))
    pages["/two"] = index("two", link("/x", "more", "annual"))
    pages["/three"] = index("three", link("/y", "dossier", "annual"))
    assert order("first-order", pages) == ["y", "x"]


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_rule_is_discovered_among_chance_facts(seed):
    chance = random.Random(seed)
    facts = [{fact for fact in "abcdefgh" if chance.random() < 0.5} for _ in range(200)]
    rules = discover_rules(facts, [{"c", "f"} <= own for own in facts], [1] * 200)
    assert rules[0].body == {"c", "f"} and rules[0].confidence > 0.95


def test_a_rule_needs_the_support_of_several_pages():
    facts, labels = [{"a"}] * 4 + [{"b"}] * 4, [True] * 4 + [False] * 4
    assert [rule.body for rule in discover_rules(facts, labels, [1] * 8)] == [{"a"}]
    assert discover_rules(facts, labels, [0.25] * 8) == []


def test_bayes_reads_a_links_context_with_its_page_classifier(order):
    links = link("/x", near="tickets on the quay"), link("/y", near="nets in clinics")
    assert order("bayes", {**both_classes(4), "/exam": index("exam", *links)}) == ["y", "x"]


def test_bayes_follows_only_the_links_of_relevant_pages_unless_it_may_tunnel(order):
    pages = {**both_classes(4), "/exam": relevant("exam", "/ferry")}
    unseen = {"/ferry": irrelevant("ferry", "/beyond")}
    assert order("bayes", pages, unseen) == ["ferry"]
    assert order("bayes:tunnel=1", pages, unseen) == ["ferry", "beyond"]


KEYWORD_IN = {
    "url": lambda path: link(f"{path}-cholera"),
    "anchor": lambda path: link(path, "cholera"),
    "context": lambda path: link(path, near="cholera"),
}


@pytest.mark.parametrize("trusted", KEYWORD_IN)
def test_bayes_link_learns_which_attribute_tells(order, trusted):
    # The keyword in this one place has led away from the topic, so a link without it is better.
    pages = taught(link, KEYWORD_IN[trusted])
    pages["/exam"] = index("exam", KEYWORD_IN[trusted]("/x"), link("/y"))
    assert order("bayes-link", pages)[0] == "y"


def test_bayes_link_learns_what_a_parents_relevance_means(order):
    pages = {
        "/": index("home", *(link(f"/bad{n}") for n in range(6))),
        "/ferry": index("ferry", *(link(f"/good{n}") for n in range(6)), on_topic=False),
        **both_classes(6),
        "/one": index("one", link("/x")),
        "/two": index("two", link("/y"), on_topic=False),
    }
    assert order("bayes-link", pages) == ["y", "x"]


def test_q_learning_values_a_link_for_the_reward_that_comes_later(order):
    links, pages = [], {}
    for n in range(4):
        links += [link(f"/{n}0", "bulletin"), link(f"/{n}1", "gateway")]
        pages[f"/{n}0"] = index(f"{n}0", on_topic=False)
        pages[f"/{n}1"] = index(f"{n}1", link(f"/{n}2"), on_topic=False)
        pages[f"/{n}2"] = relevant(n)
    pages = {"/": index("home", *links), **pages}
    pages["/exam"] = index("exam", link("/x", "bulletin"), link("/y", "gateway"))
    assert order("q-learning", pages) == ["y", "x"]
    assert order("q-learning:discount=0", pages) == ["x", "y"]


@pytest.mark.parametrize("classifier", ["", "cosine"])
def test_svm_is_not_swayed_by_the_terms_that_selection_drops(order, classifier):
    rare = ["zebra walnut", "violin marble", "tulip saddle", "comet ladder", "pepper anvil"]
    pages = {}
    for n, words in enumerate(rare):
        pages[f"/good{n}"] = html(f"Malaria {n}", ON_TOPIC)
        pages[f"/bad{n}"] = html(f"Ferry {n}", f"{OFF_TOPIC} {words}")
    pages["/mixed"] = html("Notes", f"{ON_TOPIC} The ferry. {link('/x')}")
    pages["/wordy"] = html("Notes", f"{ON_TOPIC} {' '.join(rare * 3)} {link('/y')}")
    assert order("svm:features=0", pages, classifier=classifier) == ["x", "y"]
    assert order("svm:features=36", pages, classifier=classifier) == ["y", "x"]


@pytest.mark.parametrize("choice", ["bbf:terms=0", "q-learning:discount=1", "segment:batch=0"])
def test_a_senseless_option_is_refused(choice):
    with pytest.raises(InputError, match=choice.partition("=")[0]):
        make_strategy(choice)
