from semcrawl.strategies.examples.hosts import ExampleHosts
from semcrawl.strategies.examples.link_notes import Note
from semcrawl.strategies.view import Outlink, SeenPage


def page(number, host, *targets, example_of=None):
    links = tuple(Outlink(target, "", "", "", -1) for target in targets)
    url = f"http://{host}/{number}"
    return SeenPage(number, url, (), None, 0, "", "", True, 0.5, (), example_of, links)


def hosts_after(*pages):
    hosts = ExampleHosts()
    for each in (page(1, "a", example_of=""), page(2, "b", example_of=""), *pages):
        hosts.add(each)
    return hosts


def test_a_list_is_doubted_only_if_it_leaves_out_its_own_hosts_examples():
    hosts = hosts_after(page(3, "a", 1), page(4, "a"), page(5, "elsewhere"))
    doubts = [hosts.omission(Note((on,), listed_with=60, listed_on=on)) for on in (3, 4, 5)]
    assert doubts == [0, 1, 0]
    assert hosts.omission(Note((4,), listed_with=5, listed_on=4)) == 0


def test_a_host_that_has_given_less_than_its_share_falls_short():
    hosts = hosts_after(page(3, "b"), *(page(number, "a") for number in range(4, 24)))
    hosts.take_stock({3: 0.1} | dict.fromkeys(range(4, 24), 1.0), usual=0.3)
    assert hosts.shortfall("http://b/next", Note((3,))) > 1
    assert hosts.shortfall("http://b/next", Note((4,))) == 0
    assert hosts.shortfall("http://a/next", Note((4,))) == 0
