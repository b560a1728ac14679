import pytest

from tests.crawl.pages import irrelevant, relevant
from tests.strategies.published.schools import index, link
from tests.strategies.webs import crawl_order

pytestmark = pytest.mark.slow

BARE = "segment:neighbourhood=off,history=off"


def test_a_directory_is_fetched_whole_whatever_turns_up_meanwhile(order):
    links = [link(f"/a/{n}") for n in range(3)]
    pages = {"/": index("home", *links, on_topic=False)}
    unseen = {"/a/0": index("found", link("/b/0", "malaria"))}
    assert order("segment", pages, unseen) == ["a/0", "a/1", "a/2", "b/0"]
    assert order("segment:batch=1", pages, unseen)[:2] == ["a/0", "b/0"]


def test_a_directory_is_predicted_by_all_its_links(order):
    anchors = {"/a/0": "malaria", "/a/1": "more", "/a/2": "more", "/b/0": "cholera"}
    anchors |= {"/b/1": "more", "/b/2": "measles"}
    pages = {"/": index("home", *map(link, anchors, anchors.values()))}
    assert order("segment", pages) == ["b/0", "b/1", "b/2", "a/0", "a/1", "a/2"]


def test_twin_predictors_let_an_anchor_mean_one_thing_on_the_topic_and_another_off_it(order):
    # "mouse" leads to the topic from a relevant page, and away from it, more often, elsewhere.
    lessons = [(True, "mouse", relevant, 2), (True, "bulletin", irrelevant, 2)]
    lessons += [(False, "mouse", irrelevant, 5), (False, "bulletin", relevant, 5)]
    links, behind = {True: [], False: []}, {}
    for on_topic, anchor, page, times in lessons:
        for _ in range(times):
            path = f"/{len(behind)}/"
            links[on_topic].append(link(path, anchor))
            behind[path] = page(path)
    pages = {f"/{side}": index(side, *links[side], on_topic=side) for side in links} | behind
    pages["/exam"] = index("exam", link("/1x/", "bulletin"), link("/2x/", "mouse"))
    assert order(f"{BARE},noise-aware=off", pages) == ["2x/", "1x/"]
    assert order(f"{BARE},noise-aware=off,twin=off", pages) == ["1x/", "2x/"]


def test_noise_aware_updates_count_a_templates_link_once(order):
    # Three different anchors with "report" were good. A template repeats one that is bad.
    lessons = [(f"report {word}", relevant) for word in ("alpha", "beta", "gamma")]
    lessons += [("sigma", irrelevant), ("omega", irrelevant), *[("report", irrelevant)] * 10]
    links = [link(f"/{n}/", text) for n, (text, _) in enumerate(lessons)]
    pages = {"/": index("home", *links, on_topic=False)}
    pages |= {f"/{n}/": page(n) for n, (_, page) in enumerate(lessons)}
    links = link("/1x/", "bulletin delta"), link("/2x/", "report delta")
    pages["/exam"] = index("exam", *links, on_topic=False)
    assert order(BARE, pages) == ["2x/", "1x/"]
    assert order(f"{BARE},noise-aware=off", pages) == ["1x/", "2x/"]


def test_the_neighbourhood_favours_a_path_like_those_of_relevant_pages(order):
    pages = {f"/1/{n}/": irrelevant(n) for n in range(3)}
    pages |= {f"/2/{n}/": relevant(n) for n in range(3)}
    pages["/exam"] = index("exam", link("/1/9/"), link("/2/9/"))
    assert order("segment", pages) == ["2/9/", "1/9/"]
    assert order("segment:neighbourhood=off", pages) == ["1/9/", "2/9/"]


def test_history_leaves_a_site_whose_latest_pages_were_irrelevant(serve, tmp_path):
    def crawl(name, *budgets, history):
        other = serve({"*": lambda request: irrelevant(request.path)}, "127.0.0.2")
        # Over all its pages this site has done well, but not lately.
        pages = {f"/good{n}": relevant(n) for n in range(6)}
        pages |= {f"/bad{n}": irrelevant(n) for n in range(5)}
        pages["/exam"] = index("exam", link("/1/"), link(other.url("/2/")))
        site = serve({**pages, "/1/": irrelevant("last")})
        strategy = f"segment:neighbourhood=off,history={history}"
        given = {"seeds": list(pages), "allow_private": True}
        for budget in budgets:
            crawl_order(site, tmp_path / name, strategy, max_pages=budget, **given)
        return site.paths[len(pages) :], other.paths

    assert crawl("on", 13, history="on") == ([], ["/2/"])
    assert crawl("resumed", 12, 13, history="on") == ([], ["/2/"])
    assert crawl("off", 13, history="off") == (["/1/"], [])
