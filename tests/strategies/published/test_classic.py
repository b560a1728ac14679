import pytest

from tests.crawl.pages import OFF_TOPIC, html, irrelevant, relevant
from tests.strategies.published.orders import PROBES, TRAINING, anchor

pytestmark = pytest.mark.slow


def test_the_classifier_steers_by_words_that_the_ontology_lacks(order):
    assert order("chakrabarti", PROBES) == ["a", "b"]
    assert order("chakrabarti", TRAINING | PROBES) == ["b", "a"]


def test_soft_focus_puts_off_the_links_that_hard_focus_drops(order):
    seeds = {"/": relevant("home", "/off", "/on")}
    others = {"/off": irrelevant("off", "/a"), "/on": relevant("on", "/b")}
    assert order("chakrabarti", seeds, others) == ["off", "on", "b", "a"]
    assert order("chakrabarti:hard", seeds, others) == ["off", "on", "b"]


def test_the_distiller_raises_the_links_of_an_irrelevant_hub(order):
    seeds = TRAINING | {
        "/on": relevant("on", "/plain"),
        "/menu": irrelevant("menu", "/no0", "/no1", "/no2", "/off", "/dull"),
        "/off": irrelevant("off"),
        "/hub": irrelevant("hub", "/yes0", "/yes1", "/yes2", "/cited"),
    }
    assert order("chakrabarti", seeds)[:2] == ["cited", "plain"]
    assert order("chakrabarti:distiller=off", seeds)[0] == "plain"


def test_the_apprentice_learns_on_which_side_of_a_link_a_word_stands(order):
    # Every link stands between "fresh" and "stale", so only the offsets tell them apart.
    row = " ".join(f"{('fresh', 'stale')[n % 2]} {anchor(f'/{n}', 'item')}" for n in range(32))
    seeds = {"/": html("Malaria", f"{OFF_TOPIC} {row} fresh")}
    others = {f"/{n}": relevant(n) for n in range(0, 32, 2)}
    found = list(map(int, order("accelerated", seeds, others)))
    assert found[:20] == list(range(20))
    assert sorted(found[20:26]) == list(range(20, 32, 2))
