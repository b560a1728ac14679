import time
from types import SimpleNamespace

import pytest

from semcrawl.crawl.fetch import concurrency
from semcrawl.crawl.fetch.concurrency import ConcurrencyLimit


def test_the_bound_follows_the_crawls_length_and_not_the_cluster():
    bound = ConcurrencyLimit(SimpleNamespace(size=5000), None)
    for url_id in range(2000):
        bound.analysis_began(url_id)
    rooms = [bound.room(spent, {}) for spent in (0, 1000, 10**6)]
    assert rooms == [concurrency.FIRST_IN_FLIGHT, 100, concurrency.MAX_IN_FLIGHT]


@pytest.mark.parametrize(("is_idle", "room"), [(True, concurrency.MAX_REQUESTS), (False, 32)])
def test_more_requests_go_out_only_for_idle_workers(is_idle, room):
    bound = ConcurrencyLimit(SimpleNamespace(size=2), None)
    for url_id in range(500):
        bound.analysis_began(url_id)
        if is_idle:
            bound.analysis_ended(url_id)
    for url_id in range(0 if is_idle else 500):
        bound.analysis_ended(url_id)
    assert bound.room(10**6, {}) == room


def test_silent_hosts_do_not_halt_a_young_crawl():
    bound, now = ConcurrencyLimit(SimpleNamespace(size=2), None), time.monotonic()
    assert bound.room(0, dict.fromkeys(range(8), now + 60)) == 0
    assert bound.room(0, dict.fromkeys(range(8), now - 60)) == 8


def test_the_first_choices_wait_for_each_page_but_seeds_do_not():
    bound = ConcurrencyLimit(SimpleNamespace(size=2), None)
    bound.analysis_began(1)
    assert bound.room(1, {}) > 0
    bound.has_chosen = True
    assert bound.room(1, {}) == 0
    assert bound.room(8, {}) > 0
    bound.analysis_ended(1)
    assert bound.room(2, {}) > 0


def test_a_cautious_strategy_has_fewer_pages_in_flight():
    bound = ConcurrencyLimit(SimpleNamespace(size=50), None, is_cautious=True)
    assert [bound.room(spent, {}) for spent in (0, 300, 1000)] == [3, 3, 10]
