"""Starting, continuing, refreshing and rescoring a crawl, and seeing how it stands."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from semcrawl.crawl.status import (
    Rescored,
    RunStats,
    Status,
    Stop,
    Watcher,
    harvest_news,
    read_stats,
    read_status,
)
from semcrawl.settings import Settings
from semcrawl.storage.corrections import Dated
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.urls import UrlReader

if TYPE_CHECKING:
    from semcrawl.crawl.examples import ExampleProgress
    from semcrawl.web.transport import Transport

__all__ = ["CrawlFolder", "Rescored", "RunStats", "Status", "Stop", "Watcher"]

# Takes the topic's title and any budget, and shows the progress while it is entered.
Display = Callable[[str, int | None], AbstractContextManager[Watcher | None]]


class RunReport(NamedTuple):
    status: Status
    settings: Settings
    learned: str = ""  # what the marks do to the harvest, if there are any


class RefreshReport(NamedTuple):
    status: Status
    counts: Counter[str]  # of pages: unchanged, changed, moved, vanished and unavailable


class RescoreReport(NamedTuple):
    rescored: Rescored
    waiting_examples: int


def watched_by(watch: Watcher | None) -> Display:
    return lambda title, budget: nullcontext(watch)


def run(
    folder: CrawlFolder,
    given: Mapping[str, Any],
    display: Display,
    *,
    seed_files: Iterable[str] = (),
    corrections: Path | None = None,
    retry_failed: bool = False,
    cluster: str | None = None,
    transport: "Transport | None" = None,
    on_rescored: Callable[[Rescored], None] | None = None,
) -> RunReport:
    """Settings that aren't `given` keep their stored values."""
    from semcrawl.crawl.requeueing import retry_failures
    from semcrawl.crawl.session import open_session
    from semcrawl.crawl.verdicts import effect_of_marks
    from semcrawl.web.seeds.lists import read_seed_file

    for file in seed_files:
        given = {**given, "seeds": [*given.get("seeds", ()), *read_seed_file(Path(file))]}
    with open_session(
        folder, given, transport, cluster=cluster, corrections=_read_corrections(corrections)
    ) as session:
        if session.rescored and on_rescored:
            on_rescored(session.rescored)
        if retry_failed:
            retry_failures(session.writer, session.frontier)
        with display(session.analysis.topic.title, session.settings.max_pages) as watch:
            status = session.crawl(watch)
        marks, joined, left = effect_of_marks(session.writer.db)
        learned = harvest_news(joined, left, marks=marks) if marks else ""
        return RunReport(status, session.settings, learned)


def refresh(
    folder: CrawlFolder,
    display: Display,
    *,
    transport: "Transport | None" = None,
    on_rescored: Callable[[Rescored], None] | None = None,
) -> RefreshReport:
    from semcrawl.crawl.session import open_session

    with open_session(folder, {}, transport, will_fetch=has_web_urls(folder)) as session:
        if session.rescored and on_rescored:
            on_rescored(session.rescored)
        with display(session.analysis.topic.title, None) as watch:
            return RefreshReport(*session.refresh(watch))


def has_web_urls(folder: CrawlFolder) -> bool:
    """If it holds only the user's documents, it is for `run` alone to look for seeds."""
    with folder.reading() as db:
        return not UrlReader(db).is_empty()


def rescore(
    folder: CrawlFolder,
    given: Mapping[str, Any],
    *,
    cluster: str | None = None,
    transport: "Transport | None" = None,
) -> RescoreReport:
    from semcrawl.crawl.session import open_session

    folder.require_crawl()
    with open_session(folder, given, transport, will_fetch=False, cluster=cluster) as session:
        rescored = session.rescored or session.rescore()
        return RescoreReport(rescored, len(session.examples.waiting(session.writer.db)))


def _read_corrections(path: Path | None) -> Dated | None:
    if path is None:
        return None
    from semcrawl.curate.correct.owl import read_owl_corrections

    return read_owl_corrections(path)


def status(folder: CrawlFolder) -> Status:
    with folder.reading() as db:
        return read_status(db)


def stats(folder: CrawlFolder) -> RunStats | None:
    with folder.reading() as db:
        return read_stats(db)


def example_progress(folder: CrawlFolder) -> "ExampleProgress | None":
    """None for a crawl without examples."""
    if not folder.require_crawl().examples:
        return None
    from semcrawl.crawl.examples import Examples

    with folder.reading() as db:
        examples = Examples.held(db)
        examples.collect(db)
        return examples.progress(db)
