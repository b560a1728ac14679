"""One strategy's crawl in a comparison."""

import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from semcrawl.compare.analyses import SharedAnalyses
from semcrawl.compare.recording import Recording
from semcrawl.crawl.session import open_session
from semcrawl.crawl.status import Status, Stop
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.schema import State


class Fetched(NamedTuple):
    """A URL that used a page of the budget."""

    url: str
    aliases: tuple[str, ...]  # the URLs that redirect to it
    title: str
    score: float | None  # None if it gave no page to judge
    relevant: bool


class Trial(NamedTuple):
    strategy: str
    fetched: list[Fetched]  # in order
    seconds: float  # of CPU, without page analysis, which is the same for all
    stopped: Stop | None


def run_trial(
    strategy: str,
    given: Mapping[str, Any],
    recording: Recording,
    analyses: SharedAnalyses,
    watch: Callable[[Status], None] | None = None,
    in_flight: int = 1,
) -> Trial:
    """One page at a time, so that neither a slow host nor a slow strategy changes the order."""
    recording.rewind()
    settings = {**given, "strategy": strategy, "delay": 0}
    with (
        tempfile.TemporaryDirectory(prefix="semcrawl-") as folder,
        open_session(CrawlFolder(folder), settings, recording, analysts=analyses.for_topic) as run,
    ):
        run.in_flight = in_flight
        run.outcomes.fetcher.obeys_crawl_delay = False  # the recording does
        began = time.process_time()
        status = run.crawl(watch)
        seconds = time.process_time() - began
        return Trial(strategy, _fetched(run.db, recording.asked), seconds, status.stopped)


def _fetched(db: sqlite3.Connection, asked: Sequence[str]) -> list[Fetched]:
    sources = defaultdict(list)
    query = "SELECT id, url, same_as FROM url WHERE same_as IS NOT NULL AND state = ?"
    for url_id, url, target in db.execute(query, (State.REDIRECTED,)):
        sources[target].append((url_id, url))

    def aliases(url_id: int) -> list[str]:
        return [name for source, url in sources.pop(url_id, ()) for name in (url, *aliases(source))]

    rows = db.execute(
        "SELECT id, url, coalesce(title, ''), iif(reason IS NULL, score, NULL), "
        "relevant AND reason IS NULL FROM url LEFT JOIN page USING (id) WHERE counted"
    ).fetchall()
    turns = {url: turn for turn, url in enumerate(asked)}
    return [
        Fetched(url, tuple(aliases(url_id)), title, score, bool(relevant))
        for url_id, url, title, score, relevant in sorted(rows, key=lambda r: turns.get(r[1], -1))
    ]
