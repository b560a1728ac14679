"""The queues give the best URL, and ranking never holds the crawl up for long."""

import random
import time
from concurrent.futures import Future

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.frontier import frontier, ranking
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.frontier.heap import ScoreHeap
from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.scope import Scope
from semcrawl.crawl.session import open_session
from semcrawl.records import Document, Link, Page, Response
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.lead import Parent
from semcrawl.storage.schema import State
from semcrawl.strategies.base import LinkScorer
from tests.crawl.pages import FEVERS
from tests.storage.writers import new_writer

pytestmark = pytest.mark.slow


@pytest.fixture
def writer():
    with new_writer() as writer:
        yield writer


@given(st.lists(st.tuples(st.integers(0, 9), st.none() | st.integers(-3, 3)), max_size=60))
def test_a_heap_agrees_with_sorting(changes):
    heap, scores = ScoreHeap(), {}
    for key, score in changes * 4:
        if score is None:
            heap.drop(key)
            scores.pop(key, None)
        else:
            heap.put(key, score)
            scores[key] = score
        order = sorted(scores, key=lambda key: (-scores[key], key))
        assert heap.first() == ((scores[order[0]], order[0]) if order else None)
    assert heap.leaders(4) == sorted(scores, key=lambda key: (-scores[key], key))[:4]


def test_the_choice_is_the_best_through_any_changes(writer):
    chance, queues, priorities = random.Random(1), HostQueues(writer, Politeness(0)), {}
    for _ in range(3000):
        url_id, step = chance.randrange(1, 30), chance.randrange(4)
        host = queues.host_id(origin := f"http://10.0.0.{url_id % 4}")
        if step == 0:
            priorities[url_id] = chance.random()
            queues.push([(url_id, host, priorities[url_id])])
        elif step == 1 and priorities.pop(url_id, None):
            queues.remove(url_id, origin)
        elif step == 2 and url_id in priorities:
            queues.take(url_id, origin)
            queues.wake(origin)
        elif step == 3:
            queues.put_back(url_id, origin)
        free = [item for item in priorities.items() if item[0] not in queues.taken]
        assert queues.choose(patience=0) == max(free, key=lambda item: item[1], default=None)


@pytest.mark.parametrize(("patience", "chosen"), [(2, None), (9, (2, 0))])
def test_a_much_better_link_is_waited_for(writer, patience, chosen):
    politeness = Politeness(60)
    queues = HostQueues(writer, politeness)
    queues.push([(1, queues.host_id("http://a.test"), 5), (2, queues.host_id("http://b.test"), 0)])
    politeness.was_asked("http://a.test", 0)
    assert queues.choose(patience) == chosen
    politeness.rest("http://a.test", 600)
    assert queues.choose(patience) == (2, 0)


def link(url, promise=0.0):
    return Link(url, "", True, promise, promise, 0, 0, 0, 0, 0, 0, b"")


class ById(LinkScorer):
    def __init__(self):
        self.slope, self.shift, self.ranked = 1, 0, 0

    def priorities(self, leads):
        self.ranked += len(leads)
        return [self.slope * lead.id / 1000 + self.shift for lead in leads]


def open_frontier(writer, scorer, links=0):
    made = Frontier(writer, HostQueues(writer, Politeness(0)), Scope(Settings(), 9), scorer)
    if links:
        made.add_seeds(["http://a.test/"])
        made.settle(made.lead(1), State.ANSWERED)
        made.add_links(made.lead(1), Parent(1, 1), [*map(numbered, range(links))], 0)
    return made


def numbered(number):
    return link(f"http://host{number % 3}.test/n{number}")


def test_a_long_queue_is_ranked_in_parts_and_the_next_run_finishes_it(writer, monkeypatch):
    monkeypatch.setattr(ranking, "_PART", 10)
    monkeypatch.setattr(ranking, "MAX_RANKED_AT_ONCE", 20)
    first = open_frontier(writer, scorer := ById(), links=100)
    scorer.slope, scorer.ranked = -1, 0
    first.rank_all()
    assert scorer.ranked == 20
    resumed = open_frontier(writer, scorer)
    for _ in range(6):
        scorer.ranked = 0
        resumed.next_lead()
        lead, _ = resumed.next_lead()
        assert scorer.ranked <= 21
        resumed.queues.take(lead.id, origin := lead.url.rpartition("/")[0])
        resumed.queues.put_back(lead.id, origin)
        resumed.queues.wake(origin)
    assert scorer.ranked <= 1
    assert writer.db.execute("SELECT max(priority) FROM queue").fetchone()[0] == -2 / 1000


def test_a_choice_ends_though_every_priority_has_fallen(writer, monkeypatch):
    monkeypatch.setattr(frontier, "_MAX_DEMOTIONS", 10)
    queue = open_frontier(writer, scorer := ById(), links=100)
    scorer.shift, scorer.ranked = -5, 0
    assert queue.next_lead() and scorer.ranked == 11


def test_an_outdated_order_is_made_anew_but_not_at_every_choice(writer, monkeypatch):
    monkeypatch.setattr(frontier, "_MAX_DEMOTIONS", 10)
    queue = open_frontier(writer, scorer := ById(), links=100)
    queue.settle(queue.lead(50), State.ANSWERED, counted=True)
    scorer.slope, scorer.shift = -1, -5
    assert queue.next_lead()[0].id == 2
    scorer.slope, scorer.shift, scorer.ranked = 1, -10, 0
    queue.enqueue([])
    assert queue.next_lead() and scorer.ranked <= 11


def test_a_lead_that_is_settled_while_links_are_gathered_stays_out_of_the_queue(writer):
    queue = open_frontier(writer, ById(), links=1)
    with queue.gathering():
        ids = queue.add_links(queue.lead(1), Parent(1, 1), [*map(numbered, range(3))], 0)
        queue.add_links(queue.lead(1), Parent(1, 1), [numbered(1)], 0)
        queue.settle(queue.lead(ids[2]), State.FAILED)
    assert [row[0] for row in writer.db.execute("SELECT id FROM queue ORDER BY id")] == ids[:2]
    assert queue.queues.size == 2


class JitteryWeb:
    """Six hosts whose answers take a different time in each crawl, and the analysis of them."""

    size = 2

    def __init__(self):
        self.asked = []

    def get(self, request):
        time.sleep(random.SystemRandom().random() / 200)
        self.asked.append(request.url)
        return Response(request.url, 200, (), b"", time.time())

    def submit(self, response):
        chance = random.Random(response.url)
        links = [
            link(f"http://host{chance.randrange(6)}.test/n{chance.randrange(50)}", chance.random())
            for _ in range(6)
        ]
        score = chance.random()
        page = Page(response.url, Document(), response.url, None, score, score > 0.5, links=links)
        (future := Future()).set_result(page)
        return future

    def close(self):
        pass


@pytest.mark.parametrize("strategy", ["semantic", "breadth-first"])
def test_one_page_at_a_time_is_repeatable_on_many_hosts_whatever_the_delay(tmp_path, strategy):
    def order(delay):
        web, seeds = JitteryWeb(), ["http://host0.test/a", "http://host0.test/b", "http://c.test/"]
        settings = {"ontology": str(FEVERS), "seeds": seeds, "max_pages": 40, "delay": delay}
        folder = CrawlFolder(tmp_path / str(delay))
        with open_session(
            folder, settings | {"strategy": strategy}, web, workers=lambda *_: web, concurrency=1
        ) as run:
            assert run.crawl().pages == 40
        return web.asked

    assert order(0) == order(0.01) == order(0.03)
