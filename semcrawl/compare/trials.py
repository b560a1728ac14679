"""One strategy's crawl in a comparison."""

import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from semcrawl.compare.analyses import SharedAnalyses
from semcrawl.compare.recording import Recording
from semcrawl.crawl.session import open_session
from semcrawl.crawl.status import Status, Stop
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.status import StatusReader
from semcrawl.storage.readers.urls import UrlReader


class TrialPage(NamedTuple):
    """A URL that used a page of the budget."""

    url: str
    aliases: tuple[str, ...]  # the URLs that redirect to it
    title: str
    score: float | None  # None if it gave no page to judge
    relevant: bool


class Trial(NamedTuple):
    strategy: str
    fetched: list[TrialPage]  # in order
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
        open_session(
            CrawlFolder(folder),
            settings,
            recording,
            workers=analyses.for_topic,
            concurrency=in_flight,
        ) as run,
    ):
        began = time.process_time()
        status = run.crawl(watch)
        seconds = time.process_time() - began
        return Trial(strategy, _fetched(run.writer.db, recording.asked), seconds, status.stopped)


def _fetched(db: Database, asked: Sequence[str]) -> list[TrialPage]:
    urls, pages, fetched = UrlReader(db), PageReader(db), []
    for url in map(urls.by_id, StatusReader(db).counted_urls()):
        aliases = tuple(alias.url for alias in urls.aliases(url.id, duplicates=False))
        page = pages.by_id(url.id)
        verdict = (page.score, bool(page.relevant)) if page and url.is_result else (None, False)
        fetched.append(TrialPage(url.url, aliases, page.title if page else "", *verdict))
    turns = {url: turn for turn, url in enumerate(asked)}
    return sorted(fetched, key=lambda page: turns.get(page.url, -1))
