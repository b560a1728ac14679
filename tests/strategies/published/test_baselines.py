import subprocess
import sys

import pytest

from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant
from tests.strategies.published.orders import anchor

pytestmark = pytest.mark.slow

TREE = {"/a": irrelevant("a", "/c", "/d"), "/c": irrelevant("c", "/e")}
CHAIN = {f"/{n}": irrelevant(n, f"/{n + 1}") for n in range(1, 6)}


@pytest.mark.parametrize(("name", "paths"), [("breadth-first", "abcde"), ("depth-first", "acedb")])
def test_a_tree_is_walked_by_level_or_by_branch(order, name, paths):
    assert order(name, {"/": relevant("home", "/a", "/b")}, TREE) == list(paths)


def test_breadth_first_imports_nothing_heavy():
    code = (
        "import sys; from semcrawl.strategies.catalogue import make_strategy; "
        "make_strategy('breadth-first'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy", "networkx", "nltk"}.intersection(modules)


@pytest.mark.parametrize(("name", "paths"), [("best-first", "acb"), ("best-first:n=2", "abc")])
def test_best_first_turns_to_a_better_page_once_its_batch_is_done(order, name, paths):
    seeds = {"/": html("Travel", f"{OFF_TOPIC} Beware of rabies.", "/a", "/b")}
    assert order(name, seeds, {"/a": relevant("a", "/c")}) == list(paths)


def test_the_priority_based_crawler_counts_focus_words_where_the_cosine_wants_variety(order):
    seeds = {
        "/": irrelevant("home"),
        "/one": html("One", f"{OFF_TOPIC} Cholera, typhoid, measles and malaria.", "/varied"),
        "/two": html("Two", OFF_TOPIC + " Rabies." * 8, "/repeated"),
    }
    assert order("best-first", seeds) == ["varied", "repeated"]
    assert order("best-first:priority", seeds) == ["repeated", "varied"]


def test_backlink_counts_links_and_pagerank_weighs_them(order):
    seeds = {
        "/one": irrelevant("one", "/a", "/b", "/twice"),
        "/two": irrelevant("two", "/c", "/d", "/twice"),
        "/three": irrelevant("three", "/alone"),
    }
    assert order("backlink", seeds)[:2] == ["twice", "a"]
    assert order("pagerank", seeds)[:2] == ["alone", "twice"]


def test_personalised_pagerank_jumps_to_relevant_pages(order):
    seeds = {"/off": irrelevant("off", "/alone"), "/on": relevant("on", "/a", "/b")}
    assert order("pagerank", seeds) == ["alone", "a", "b"]
    assert order("pagerank:personalised", seeds) == ["a", "b", "alone"]


def test_pagerank_ranks_new_links_between_two_computations(order):
    seeds = {f"/s{n}": irrelevant(f"s{n}") for n in range(12)}  # the last computation is here
    seeds |= {"/off": irrelevant("off", "/a"), "/on": relevant("on", "/b")}
    assert order("pagerank:personalised", seeds, max_pages=15) == ["b"]


def test_fish_favours_more_links_of_a_relevant_page_and_knows_no_degrees(order):
    seeds = {
        "/off": irrelevant("off", "/a", "/b", "/c"),
        "/weak": html("Weak", f"{OFF_TOPIC} Cholera and typhoid.", "/d", "/e", "/f", "/g"),
        "/strong": relevant("strong", "/h"),
    }
    assert order("fish:width=2", seeds) == list("defhabcg")


@pytest.mark.parametrize("name", ["fish", "shark"])
def test_a_school_dies_out_in_dry_water(order, name):
    assert order(f"{name}:depth=2", {"/": relevant("home", "/1")}, CHAIN) == list("123")


def test_shark_prefers_anchor_then_context_then_inheritance(order):
    links = (
        f"{anchor('/plain', 'more')} {OFF_TOPIC} Cholera: {anchor('/context', 'more')} "
        f"{OFF_TOPIC} {anchor('/anchor', 'typhoid')}"
    )
    seeds = {
        "/off": irrelevant("off", "/none"),
        "/on": html("Malaria", f"{ON_TOPIC} {OFF_TOPIC} {links}"),
    }
    found = order("shark", seeds, {"/plain": irrelevant("plain", "/grandchild")})
    assert found == ["anchor", "context", "plain", "grandchild", "none"]


@pytest.mark.parametrize(("bad", "wanted"), [("cholera", "yx"), ("typhoid", "xy")])
def test_a_spider_learns_that_a_keyword_does_not_pay(order, bad, wanted):
    def step(number, text, word):
        return html(f"Step {number}", f"{text} {anchor(f'/{number + 1}', word)}")

    path = {f"/{n}": step(n, "Malaria, measles, rabies. " * 9, bad) for n in (0, 2, 4)}
    path |= {f"/{n}": step(n, OFF_TOPIC, "more") for n in (1, 3, 5)}
    choice = f"{anchor('/x', 'cholera')} {OFF_TOPIC} {anchor('/y', 'typhoid')}"
    path["/6"] = html("Choice", f"{OFF_TOPIC} {choice} {OFF_TOPIC}")
    assert order("infospiders", {"/0": path.pop("/0")}, path)[-2:] == list(wanted)


def test_a_spider_that_finds_nothing_dies_and_its_links_go_last(order):
    lures = " ".join(anchor(f"/lure{n}", "malaria") for n in range(12))
    seeds = {"/one": html("One", f"{OFF_TOPIC} {lures}"), "/two": irrelevant("two", "/plain")}
    found = order("infospiders", seeds)
    assert 2 < found.index("plain") < 9
    assert len(found) == 13


def test_a_spider_breeds_and_its_child_takes_a_keyword_from_the_page(order):
    plain = f" {OFF_TOPIC} ".join(anchor(f"/plain{n}", "more") for n in range(6))
    text = f"{ON_TOPIC} {'Quinine. ' * 40} {OFF_TOPIC} {plain} {OFF_TOPIC}"
    rich = html("Malaria", f"{text} {anchor('/new', 'quinine')}")
    assert order("infospiders", {"/": relevant("home", "/rich")}, {"/rich": rich})[1] == "new"


@pytest.mark.parametrize("choice", ["best-first:n=0", "fish:width=0", "shark:inherit=1.5"])
def test_a_senseless_option_is_refused_by_name(choice):
    with pytest.raises(InputError, match=choice.partition("=")[0]):
        make_strategy(choice)
