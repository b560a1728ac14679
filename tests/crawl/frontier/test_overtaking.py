"""A broad crawl stops waiting for its last few good links, while the budget has room for them."""

import pytest

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.frontier.overtaking import MAX_BETTER_LINKS, MIN_HOSTS
from semcrawl.crawl.frontier.queues import HostQueues
from tests.storage.writers import new_writer

POOR = 9999  # the id of the one link whose host is ready


@pytest.fixture
def writer():
    with new_writer() as writer:
        yield writer


def after_good_links_dwindle(writer, hosts, left):
    """So many hosts gave a good link each. Some more are left on the last, which must wait."""
    politeness = Politeness(60)
    queues = HostQueues(writer, politeness)
    queues.push([(POOR, queues.host_id("http://poor.test"), -2)])
    for number in range(1, hosts + 1):
        origin = f"http://10.0.0.{number}"
        queues.push([(number, queues.host_id(origin), 3)])
        assert queues.choose(2) == (number, 3)
        queues.take(number, origin)
        queues.wake(origin)
        queues.remove(number, origin)
    queues.push([(1000 + more, queues.host_id(origin), 3) for more in range(left)])
    politeness.was_asked(origin, 0)
    assert queues.choose(2, budget_left=1000) is None
    return queues


def test_a_poor_link_overtakes_for_a_while(writer):
    queues = after_good_links_dwindle(writer, MIN_HOSTS, left=1)
    turns = 0
    while queues.choose(2, budget_left=1000) == (POOR, -2) and turns < 100 * MIN_HOSTS:
        queues.take(POOR, "http://poor.test")
        queues.wake("http://poor.test")
        queues.put_back(POOR, "http://poor.test")
        turns += 1
    assert MIN_HOSTS < turns < 10 * MIN_HOSTS


@pytest.mark.parametrize(
    ("hosts", "left", "budget_left"),
    [(MIN_HOSTS - 1, 1, 1000), (MIN_HOSTS, 8, 1000), (MIN_HOSTS, 1, 3)],
    ids=["a narrow crawl", "good links are not running out", "the budget is nearly spent"],
)
def test_the_good_links_are_still_waited_for(writer, hosts, left, budget_left):
    assert after_good_links_dwindle(writer, hosts, left).choose(2, budget_left=budget_left) is None


def test_a_rich_host_that_turns_up_later_is_waited_for(writer):
    queues = after_good_links_dwindle(writer, MIN_HOSTS, left=1)
    assert queues.choose(2, budget_left=1000)
    last = queues.host_id(f"http://10.0.0.{MIN_HOSTS}")
    queues.push([(2000 + more, last, 3) for more in range(MAX_BETTER_LINKS)])
    assert queues.choose(2, budget_left=1000) is None
