"""`--stats` blames what held the crawl back."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from semcrawl import Crawl
from semcrawl.crawl import stats
from semcrawl.crawl.fetch.politeness import Pause, Politeness
from semcrawl.crawl.stats import HoldUp, RunTimer
from semcrawl.settings import Settings
from tests.crawl.pages import hub, numbered
from tests.crawl.runs import InlinePool


def longest_wait(crawl):
    times = Crawl(crawl.path).stats()
    return max(("hosts", "network", "analysis"), key=lambda part: getattr(times, part))


@pytest.mark.slow
def test_the_delay_is_waiting_for_hosts_and_is_kept_for_status(crawl, serve):
    began = time.monotonic()
    printed = crawl.start(serve(hub(numbered(2))), "--delay", 0.25, "--stats")
    times = Crawl(crawl.path).stats()
    assert "3 pages in" in printed and longest_wait(crawl) == "hosts"
    assert times.seconds < time.monotonic() - began
    assert "Where the time went" not in crawl.resume()  # which has nothing left to ask for
    assert Crawl(crawl.path).stats() == times
    assert "3 pages in" in crawl.command("status", "--stats")
    assert json.loads(crawl.command("status", "--stats", "--json"))["stats"]["hosts"] == times.hosts


@pytest.mark.slow
def test_slow_answers_are_the_network(crawl, serve):
    site = serve(hub({"/slow": lambda _: time.sleep(0.6) or "Late."}))
    crawl.start(site)
    assert longest_wait(crawl) == "network"


@pytest.mark.slow
def test_slow_workers_are_analysis(crawl, serve, monkeypatch):
    analyse = InlinePool.submit
    with ThreadPoolExecutor(1) as thread:

        def slowly(pool, response):
            return thread.submit(lambda: time.sleep(0.2) or analyse(pool, response).result())

        monkeypatch.setattr(InlinePool, "submit", slowly)
        crawl.start(serve(hub(numbered(3))))
    assert longest_wait(crawl) == "analysis"


SITE = "https://a.test"


@pytest.mark.parametrize(
    ("hold_up", "settings", "words"),
    [
        (HoldUp(3, 1, origin=SITE), {}, "1 s between requests to a.test"),
        (HoldUp(1, origin=SITE, pause=Pause.CRAWL_DELAY), {}, "robots.txt of a.test"),
        (HoldUp(1, origin=SITE, pause=Pause.NO_CONTACT), {}, "--contact"),
        (HoldUp(1, origin=SITE, pause=Pause.REST), {}, "let a.test rest"),
        (HoldUp(network=1, origin=SITE), {}, "answers from a.test"),
        (HoldUp(network=1), {"render": True}, "--no-render"),
        (HoldUp(analysis=1), {"workers": 1}, "--workers 4"),
        (HoldUp(analysis=1), {"workers": 4}, "--cluster"),
        (HoldUp(), {"strategy": "hits"}, "--strategy semantic"),
    ],
)
def test_the_advice_fits_the_cause(hold_up, settings, words, monkeypatch):
    monkeypatch.setattr(stats, "usable_cores", lambda: 4)
    timer = RunTimer(Settings(**settings), False, time.monotonic() - 60)
    timer.add_wait(50, hold_up)
    times = timer.stats(0)
    assert words in times.advice and times.seconds == pytest.approx(60, abs=5)


def test_a_host_pauses_for_its_strictest_reason():
    politeness = Politeness(1, is_anonymous=True)
    assert politeness.pause_of(SITE) is Pause.DELAY
    assert politeness.pause_of("https://en.wikipedia.org") is Pause.NO_CONTACT
    politeness.set_crawl_delay(SITE, 10)
    assert politeness.pause_of(SITE) is Pause.CRAWL_DELAY
    politeness.rest(SITE, 60)
    assert politeness.pause_of(SITE) is Pause.REST
