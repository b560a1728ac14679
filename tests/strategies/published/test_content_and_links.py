import pytest

from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, irrelevant, relevant
from tests.sites import Reply
from tests.strategies.published.orders import anchor

pytestmark = pytest.mark.slow

FILLER = (
    "Please read these notes slowly and in peace, as they were written with care long ago. " * 2
)


def marked_up(name, *parts):
    return f"<title>Malaria, part {name}</title><main><p>{ON_TOPIC}</p>{''.join(parts)}</main>"


def naming(name, **texts):
    """A relevant page with a paragraph for each link."""
    return marked_up(name, *(f"<p>{FILLER} {anchor(f'/{p}', t)}.</p>" for p, t in texts.items()))


def test_the_weight_table_has_words_of_relevant_pages_that_the_ontology_lacks(order):
    home = naming("home", a="more", b="mosquitoes", doctors="more").replace(FILLER, "")
    assert order("weight-table", {"/": home})[-1] == "a"
    assert order("weight-table:terms=1", {"/": home})[0] == "a"


def test_weight_table_adds_up_relevant_parents(order):
    web = {"/1": relevant(1, "/once", "/twice"), "/2": relevant(2, "/twice")}
    assert order("weight-table", web) == ["twice", "once"]


@pytest.mark.parametrize(("option", "reached"), [("", 3), (":max-level=0", 1), (":max-level=3", 4)])
def test_weight_table_follows_irrelevant_pages_to_its_level(order, option, reached):
    chain = {f"/{n}": irrelevant(n, f"/{n + 1}") for n in range(9)}
    assert len(order(f"weight-table{option}", {"/": relevant("home", "/0")}, chain)) == reached


def test_hawk_orders_the_links_that_shark_accepts_by_pagerank(order):
    web = {"/1": naming(1, popular="boats", best="malaria, cholera", cited="typhoid")}
    web |= {"/2": naming(2, popular="boats", cited="boats"), "/3": naming(3, popular="boats")}
    assert order("hawk", web) == ["cited", "best", "popular"]
    assert order("hawk:least=1", web) == ["best", "cited", "popular"]


def test_hawk_drops_the_links_of_an_irrelevant_page(order):
    others = {"/no": irrelevant(1, "/behind-no"), "/yes": relevant(1, "/behind-yes")}
    fetched = order("hawk", {"/": relevant("home", "/no", "/yes")}, others)
    assert set(fetched) == {"no", "yes", "behind-yes"}


def test_hcla_puts_a_lead_near_the_words_of_the_pages_cited_with_it(order):
    web = {f"/yes{n}": relevant(n) for n in range(3)} | {f"/no{n}": irrelevant(n) for n in range(3)}
    web["/list1"] = html("Alpha", "Some links.", "/no0", "/no1", "/no2", "/with-no")
    web["/list2"] = html("Omega", "Other places.", "/yes0", "/yes1", "/yes2", "/with-yes")
    assert order("hcla:dimensions=2", web) == ["with-yes", "with-no"]


def test_division_counts_keywords_in_the_element_around_a_link(order):
    ferry = f"<div><p>{OFF_TOPIC}</p><p>{anchor('/a', 'more')}</p></div>"
    topic = f"<div><p>{ON_TOPIC}</p><p>{anchor('/b', 'more')}</p></div>"
    assert order("division", {"/": marked_up("home", ferry, topic)}) == ["b", "a"]


def test_division_takes_the_mean_of_the_parents(order):
    web = {"/1": naming(1, shared="more", own="more"), "/2": irrelevant(2, "/shared")}
    assert order("division", web) == ["own", "shared"]


def test_division_discards_a_link_below_its_threshold_once_the_topic_is_reached(order):
    others = {"/yes": relevant(1, "/no"), "/no": irrelevant(2, "/behind-no")}
    web = {"/": irrelevant("home", "/yes")}
    assert order("division", web, others) == ["yes", "no"]
    assert order("division:least=0", web, others) == ["yes", "no", "behind-no"]


def test_adaptive_division_tells_links_in_one_division_apart(order):
    links = anchor("/a", "more"), '<a href="/b" title="cholera">more</a>', anchor("/c", "malaria")
    web = {"/": marked_up("home", f"<p>{' '.join(links)}</p>")}
    assert order("division", web) == ["a", "b", "c"]
    assert order("division:adaptive", web) == ["c", "b", "a"]


def test_content_link_expands_the_candidate_most_linked_with_the_seed_set(order):
    others = {"/a": relevant("a", "/a1", "/a2"), "/b": relevant("b", "/", "/b1", "/b2")}
    others["/b1"] = relevant("b1", "/", "/b", "/deeper")
    fetched = order("content-link", {"/": relevant("home", "/a", "/b")}, others)
    assert fetched == ["a", "b", "b1", "b2", "deeper", "a1", "a2"]


def test_content_link_learns_the_domains_words_from_the_seed_set(order):
    unnamed = "Mosquitoes carry it, doctors have drugs, and nets keep it from children."
    others = {"/a": irrelevant("a", "/a1"), "/b": html("Nets", unnamed, "/b1")}
    fetched = order("content-link", {"/": relevant("home", "/a", "/b")}, others)
    assert fetched == ["a", "b", "b1", "a1"]


def test_ontology_link_wants_a_concepts_whole_name(order):
    web = {"/": naming("home", a="infectious laughter", b="on infectious diseases")}
    assert order("ontology-link", web) == ["b", "a"]


def test_ontology_link_learns_a_name_from_relevant_pages(order):
    web = {"/known": irrelevant("known")} | {f"/{n}": naming(n, known="quinine") for n in range(3)}
    web["/last"] = naming("last", a="boats", b="quinine")
    assert order("ontology-link", web) == ["b", "a"]
    assert order("ontology-link:evolve=off", web) == ["a", "b"]


def test_ontology_link_loses_faith_in_a_name_that_irrelevant_pages_use(order):
    misleading = f"{OFF_TOPIC * 12} The boat is called {anchor('/last', 'rabies')}."
    web = {f"/{n}": html(f"The ferry, part {n}", misleading) for n in range(2)}
    web["/last"] = naming("last", a="rabies", b="measles")
    assert order("ontology-link", web) == ["b", "a"]
    assert order("ontology-link:evolve=off", web) == ["a", "b"]


def test_ontology_link_prefers_the_link_of_a_good_hub(order):
    web = {"/alone": relevant("alone", "/a"), "/hub": relevant("hub", "/b", "/cited")}
    web["/other"] = relevant("other", "/cited")
    assert order("ontology-link", web) == ["cited", "b", "a"]


def test_anchor_structure_weighs_the_elements_around_a_link(order):
    page = marked_up(
        "home",
        f"<h2>Boats</h2><p>{anchor('/plain', 'more')}</p>",
        f"<h2>Cholera</h2><h3>Books</h3><p>{FILLER}</p><p>{anchor('/heading', 'more')}</p>",
        f"<h2>Trains</h2><p>{anchor('/past-heading', 'more')}</p>",
        f"<ul><li>Typhoid, measles: {anchor('/block', 'more')}<li>{anchor('/text', 'rabies')}</ul>",
    )
    fetched = order("anchor-structure", {"/": page})
    assert fetched == ["text", "block", "heading", "plain", "past-heading"]


def test_markup_is_read_against_the_pages_base(order):
    parts = anchor("a", "more"), "<h2>Cholera</h2>", anchor("b", "more")
    page = '<base href="/in/">' + marked_up("home", *parts)
    assert order("anchor-structure", {"/": page}) == ["in/b", "in/a"]


@pytest.mark.parametrize("strategy", ["division", "anchor-structure"])
def test_in_plain_text_the_words_beside_a_link_are_its_block(order, strategy):
    def notes(asked):
        here = f"http://{asked.headers['Host']}"
        text = f"Notes\n{OFF_TOPIC} {here}/a {OFF_TOPIC}\n{ON_TOPIC} {here}/b {ON_TOPIC}"
        return Reply(text, headers={"Content-Type": "text/plain"})

    assert order(strategy, {"/yes": relevant(1), "/notes": notes}) == ["b", "a"]


@pytest.mark.parametrize(
    "choice",
    [
        "weight-table:terms=0",
        "hawk:least=2",
        "hcla:dimensions=0",
        "division:terms=0",
        "division:least=1.5",
    ],
)
def test_a_senseless_option_is_refused(choice):
    with pytest.raises(InputError, match=choice.partition("=")[0]):
        make_strategy(choice)
