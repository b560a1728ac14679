import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.storage.lead import Lead, LinkEvidence
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.published.graphs import hits, pagerank
from semcrawl.strategies.published.layers import back_link_layers
from semcrawl.strategies.view import CrawlContext, Outlink, SeenPage
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant

pytestmark = pytest.mark.slow

# Neither has a word of the topic, so only their place in the graph can tell them from the ferry.
SHELF = "This shelf of the library holds leaflets, sorted by author, which readers may borrow."
CAMPUS = "The campus has lawns, a tower and a gate, where students and visitors meet the porter."

graphs = st.lists(st.tuples(st.integers(1, 8), st.integers(1, 8)), max_size=20)


def shelf(name, *targets):
    return html(f"Shelf {name}", SHELF, *targets)


def campus(name, *targets):
    return html(f"Campus {name}", CAMPUS, *targets)


def layered_web():
    """Campus → shelf → topic → ferry. The models are trained at these 19 pages, and next at 24."""
    web = {f"/topic{n}": relevant(n, f"/ferry{n % 4}") for n in range(5)}
    web |= {f"/shelf{n}": shelf(n, f"/topic{n}") for n in range(5)}
    web |= {f"/campus{n}": campus(n, f"/shelf{n}") for n in range(5)}
    return web | {f"/ferry{n}": irrelevant(n) for n in range(4)}


NEW_PAGES = {
    "/ferry": irrelevant("new", "/from-ferry"),
    "/campus": campus("new", "/from-campus"),
    "/shelf": shelf("new", "/from-shelf"),
}


def reading(strategy, pages):
    """A scorer that has read these pages, each given as id: (text, via, targets)."""
    scorer = make_strategy(strategy).scorer
    scorer.begin(CrawlContext(None, list))
    for number, (text, via, targets) in pages.items():
        links = tuple(Outlink(target, "", "", "", -1) for target in targets)
        score = float(text == ON_TOPIC)
        scorer.read(SeenPage(number, "", (), via, 0, "", text, True, score, (), None, links))
    return scorer


def priorities(scorer, *ids):
    return scorer.priorities(
        [Lead(n, "", 1, 0, None, 0, 0, False, LinkEvidence(), b"") for n in ids]
    )


@pytest.mark.parametrize("strategy", ["focus", "context-graph", "hmm"])
def test_pages_like_those_nearer_the_topic_have_their_links_followed_first(order, strategy):
    assert order(strategy, layered_web() | NEW_PAGES) == ["from-shelf", "from-campus", "from-ferry"]


def test_focus_can_discard_what_lies_beyond_its_layers(order):
    assert order("focus:discard", layered_web() | NEW_PAGES)[:2] == ["from-shelf", "from-campus"]
    assert order("focus:discard,layers=2", layered_web() | NEW_PAGES) == ["from-shelf"]


def test_focus_puts_a_page_like_two_layers_between_them_and_a_context_graph_picks_one():
    kinds = [ON_TOPIC, SHELF, CAMPUS, OFF_TOPIC]
    web = {n: (kinds[n % 4], None, [n - 1] if n % 4 in (1, 2) else []) for n in range(4, 23)}
    web |= {30: (f"{SHELF} {OFF_TOPIC}", None, [40]), 31: (SHELF, None, [41])}
    web |= {32: (OFF_TOPIC, None, [42]), 33: ("Nothing seen before", None, [43])}

    mixed, near, far = priorities(reading("focus", web), 40, 41, 42)
    assert far + 0.05 < mixed < near - 0.05

    queues = [int(rank * 5) for rank in priorities(reading("context-graph", web), 40, 41, 42, 43)]
    assert queues[0] in queues[1:3]
    assert queues[1:] == [3, 0, 0]  # the page that no layer claims is with the other pages


@pytest.mark.parametrize(
    ("strategy", "first"), [("context-graph", "from-topic"), ("hmm", "from-shelf")]
)
def test_only_hmm_learns_that_the_topics_own_pages_lead_away(order, strategy, first):
    new = {"/topic": relevant("new", "/from-topic"), "/shelf": shelf("new", "/from-shelf")}
    assert order(strategy, layered_web() | new)[0] == first


def test_hmm_rates_one_text_by_the_path_that_led_to_it():
    web = {}
    for n in (10, 20, 30, 40):  # shelves hold the topic on a campus, and nothing on a ferry
        web |= {
            n: (CAMPUS, None, [n + 1]),
            n + 1: (SHELF, n, [n + 2]),
            n + 2: (ON_TOPIC, n + 1, []),
        }
        web |= {n + 3: (OFF_TOPIC, None, [n + 4]), n + 4: (SHELF, n + 3, [])}
    web |= {50: (OFF_TOPIC, None, [51]), 51: (SHELF, 50, [52])}
    web |= {60: (CAMPUS, None, [61]), 61: (SHELF, 60, [62])}

    after_ferry, after_campus = priorities(reading("hmm", web), 52, 62)

    assert after_campus > 3 * after_ferry


def two_hubs():
    web = {"/bad-hub": shelf("a", "/no1", "/no2", "/from-bad")}
    web["/good-hub"] = shelf("b", "/yes1", "/yes2", "/from-good")
    web |= {f"/yes{n}": relevant(n) for n in (1, 2)}
    return web | {f"/no{n}": irrelevant(n) for n in (1, 2)}


def test_navigational_rank_credits_a_hub_and_then_its_other_links(order):
    assert order("navigational-rank:warm-up=6", two_hubs()) == ["from-good", "from-bad"]


def test_navigational_rank_starts_breadth_first(order):
    assert order("navigational-rank", two_hubs()) == ["from-bad", "from-good"]


def test_navigational_rank_counts_the_irrelevant_pages_that_a_hub_leads_to(order):
    web = {"/mixed": shelf("a", "/yes1", "/no", "/from-mixed")}
    web["/pure"] = shelf("b", "/yes2", "/from-pure", "/also-from-pure")
    web |= {"/yes1": relevant(1), "/yes2": relevant(2), "/no": irrelevant(1)}
    assert order("navigational-rank:warm-up=5", web)[0] == "from-pure"


@given(graphs, st.sets(st.integers(1, 7)))
def test_a_layer_is_one_more_than_the_nearest_childs(edges, targets):
    children = {n: [child for parent, child in edges if parent == n] for n in range(1, 8)}
    web = {n: (ON_TOPIC if n in targets else SHELF, None, children[n]) for n in children}

    layers = back_link_layers(reading("focus", web).memory, 3)

    for n in web:
        nearest = min((layers.get(child, 3) for child in children[n]), default=3)
        assert layers[n] == (0 if n in targets else min(3, nearest + 1))


@given(graphs)
def test_pagerank_and_hits_share_out_one_whatever_the_graph(edges):
    nodes = {node for edge in edges if edge[0] != edge[1] for node in edge}
    for scores in (pagerank(edges), pagerank(edges, {1: 1, 99: 5}), *hits(edges)):
        assert scores.keys() == nodes
        assert sum(scores.values()) == pytest.approx(1 if nodes else 0)
        assert all(score >= 0 for score in scores.values())


def test_personal_pagerank_favours_what_the_chosen_pages_link_to():
    edges = [(1, 2), (3, 4), (5, 4)]
    plain, personal = pagerank(edges), pagerank(edges, {1: 1})
    assert plain[4] > plain[2]
    assert personal[2] > personal[4]


def test_hits_treats_equal_communities_equally():
    hubs, authorities = hits([(1, 2), (1, 3), (4, 5), (4, 6)])
    assert hubs[1] == hubs[4] == 0.5
    assert authorities[2] == authorities[6] == 0.25


@pytest.mark.parametrize(
    "choice", ["focus:layers=0", "context-graph:layers=11", "hmm:layers=0", "hmm:clusters=0"]
)
def test_a_senseless_option_is_refused(choice):
    with pytest.raises(InputError, match=choice.partition("=")[0]):
        make_strategy(choice)
