"""What holds for every strategy, and how one is chosen or added."""

import pytest

from semcrawl.cli.main import main
from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import make_strategy, strategy_names
from tests.crawl.pages import hub, irrelevant, relevant, sitemap
from tests.sites import Reply, redirect
from tests.strategies.webs import crawl_order

pytestmark = pytest.mark.slow

NAMES = strategy_names()


def odd_web(site):
    """Enough of both kinds to train on, and each sort of answer that isn't a plain page."""
    good = {f"/good/{n}": relevant(n, f"/good/{(n + 1) % 8}", f"/dull/{n}") for n in range(8)}
    dull = {f"/dull/{n}": irrelevant(n, f"/good/{n}", "/") for n in range(8)}
    odd = {
        "/old": redirect("/new"),
        "/empty": "<html><body></body></html>",
        "/numbers": "<title>1 2 3</title><p>4 5 6 7 8 9 10 11 12 <a href='/new'></a>",
        "/twin": good["/good/0"],
        "/plain": Reply("Malaria and cholera. " * 9, headers={"Content-Type": "text/plain"}),
    }
    mixed = dict(pair for pairs in zip(good.items(), dull.items(), strict=True) for pair in pairs)
    return hub(odd | mixed, "/missing") | {
        "/new": relevant("new", "/old", "/new"),
        "/robots.txt": f"Sitemap: {site.url('/map.xml')}",
        "/map.xml": Reply(sitemap(site.url("/listed")), headers={"Content-Type": "text/xml"}),
        "/listed": relevant("listed"),
    }


@pytest.mark.parametrize("name", NAMES)
def test_each_strategy_gets_through_odd_pages_and_a_resume(name, serve, tmp_path):
    site = serve({})
    site.routes.update(odd_web(site))
    order = crawl_order(site, tmp_path, name, max_pages=12)
    order += crawl_order(site, tmp_path, name, max_pages=100)
    assert len(order) == len(set(order))
    assert {f"/good/{n}" for n in range(8)} <= set(order)


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"semantic"}))
def test_nothing_is_cut_off_before_the_topic_is_reached(name, serve, tmp_path):
    way = {f"/{'w' * n}": irrelevant(n, f"/{'w' * (n + 1)}") for n in range(7)}
    site = serve(way | {"/wwwwwww": relevant("end")})
    assert crawl_order(site, tmp_path, name)[-1] == "/wwwwwww"


def test_the_command_lists_each_on_a_line(capsys):
    assert main(["strategies"]) == 0
    lines = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert [name for name, _ in lines] == NAMES
    assert len({summary for _, summary in lines}) == len(NAMES)


@pytest.mark.parametrize(
    ("choice", "classifier", "message"),
    [
        ("best-first:m=2", "", 'no option "m". It has: n'),
        ("best-first:n=two", "", "takes a whole number"),
        ("best-first:n=-1", "", "1 or more"),
        ("fish:depth=-1", "", "0 or more"),
        ("breadth-first:n=2", "", "It has none"),
        ("segment:twin=perhaps", "", "on or off"),
        ("svm", "linear-smv", 'Did you mean "linear-svm"'),
    ],
)
def test_a_bad_choice_is_explained(choice, classifier, message):
    with pytest.raises(InputError, match=message):
        make_strategy(choice, classifier)


@pytest.mark.parametrize(
    ("name", "is_used"), [("svm", True), ("shark", False), ("semantic", False)]
)
def test_a_classifier_that_is_not_used_draws_a_warning(name, is_used, serve, tmp_path, caplog):
    crawl_order(serve({"/": relevant("home")}), tmp_path, name, classifier="knn")
    assert ("--classifier is not used" in caplog.text) != is_used
