"""Seeded properties of the frontier's order and budget, over random webs."""

import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.records import Response
from tests.crawl.pages import FEVERS, html
from tests.crawl.runs import Runs
from tests.storage.writers import new_writer

pytestmark = pytest.mark.slow

SIZE = 12
NODES = st.tuples(
    st.sampled_from([200, 200, 200, 302, 404]),
    st.lists(st.integers(0, SIZE - 1), min_size=1, max_size=4),
)
WEBS = st.lists(NODES, min_size=SIZE, max_size=SIZE)


@given(st.lists(st.tuples(st.integers(1, 20), st.floats(-9, 9))))
def test_urls_come_out_once_each_and_best_first(pushes):
    with new_writer() as writer:
        check_order(HostQueues(writer, Politeness(0)), pushes)


def check_order(queues, pushes):
    for url_id, priority in pushes:
        queues.push([(url_id, queues.host_id(f"http://10.0.0.{url_id % 3}"), priority)])
    assert queues.size == len(dict(pushes))
    order = []
    while chosen := queues.choose(patience=2):
        order.append(chosen)
        queues.take(chosen[0], origin := f"http://10.0.0.{chosen[0] % 3}")
        queues.wake(origin)
    assert sorted(order) == sorted(dict(pushes).items())
    assert [priority for _, priority in order] == sorted(dict(pushes).values(), reverse=True)


def url(node):
    return f"http://host{node % 3}.test/{node}"


class Web:
    """Node 0 is the seed. A node that redirects goes to its first link."""

    def __init__(self, nodes):
        self.nodes, self.answered = [(200, nodes[0][1]), *nodes[1:]], []

    def get(self, request):
        name = request.url.rpartition("/")[2]
        if name in ("robots.txt", "tdmrep.json"):
            return Response(request.url, 404, (), b"", time.time())
        status, targets = self.nodes[int(name)]
        self.answered += [int(name)] * (status != 302)
        body = html(f"Stop {name}", "The ferry calls here at noon.", *map(url, targets)).encode()
        return Response(request.url, status, (("Location", url(targets[0])),), body, time.time())

    def close(self):
        pass

    def within(self, depth):
        """The nodes with a final answer that are this many links from the seed, or fewer."""
        best, steps = {}, [(0, 0)]
        for node, links in steps:
            if links <= depth and links < best.get(node, depth + 1):
                best[node] = links
                status, targets = self.nodes[node]
                steps += [(targets[0], links)] * (status == 302)
                steps += [(target, links + 1) for target in targets if status == 200]
        return {node for node in best if self.nodes[node][0] != 302}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(WEBS, st.integers(1, 8), st.integers(1, 4), st.sampled_from(["semantic", "breadth-first"]))
def test_a_budget_is_never_overshot_and_order_never_changes_what_is_reached(
    crawl, nodes, budget, depth, strategy
):
    web = Web(nodes)
    flags = ("--ontology", FEVERS, "--seed", url(0), "--delay", 0, "--strategy", strategy)
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(Path(folder))
        printed = runs.resume(*flags, "--max-depth", depth, "--max-pages", budget, transport=web)
        assert len(web.answered) <= runs.spent <= budget
        assert (runs.spent == budget) == ("is used up" in printed)
        runs.resume("--max-pages", 99, transport=web)
    assert sorted(web.answered) == sorted(web.within(depth))
