"""Puts the parts of a crawl together, for the commands that change it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from semcrawl.crawl import requeueing
from semcrawl.crawl.checkpoints import Checkpoints
from semcrawl.crawl.corrections import FileWatch
from semcrawl.crawl.documents import Added, DocumentIntake, GivenFile
from semcrawl.crawl.fetch.concurrency import ConcurrencyLimit
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.loop import CrawlLoop
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.plan import RunPlan, plan_run
from semcrawl.crawl.reanalysis import Reanalysis
from semcrawl.crawl.responses import ResponseHandler
from semcrawl.crawl.revisits import Revisits
from semcrawl.crawl.scheduler import RunBounds, Scheduler
from semcrawl.crawl.stats import RunTimer
from semcrawl.crawl.status import (
    LiveStatus,
    Rescored,
    Status,
    Stop,
    Watcher,
    read_status,
    require_a_page,
)
from semcrawl.crawl.strategy_setup import choose_strategy
from semcrawl.crawl.update.updater import Updater, UpdateSummary
from semcrawl.garbage import rare_collections
from semcrawl.settings import Settings
from semcrawl.signals import calling_on_stop
from semcrawl.storage.corrections import Dated
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.writer.queue import REVISIT, UPDATE
from semcrawl.storage.writer.writer import CrawlWriter, open_writer
from semcrawl.strategies.base import Strategy
from semcrawl.web.transport import Transport
from semcrawl.workers.interface import WorkersMaker, workers_maker
from semcrawl.workers.pool import default_workers


@contextmanager
def open_session(
    folder: CrawlFolder,
    given: Mapping[str, Any],
    transport: Transport | None = None,
    *,
    will_fetch: bool = True,
    cluster: str | None = None,
    workers: WorkersMaker | None = None,
    strategy: Callable[[Settings], Strategy] = choose_strategy,
    concurrency: int | None = None,
    corrections: Dated | None = None,
) -> Iterator["Session"]:
    """`given` overrides the stored settings. Nothing is written until it has been checked.

    `concurrency` fixes how many pages may be under way. With 1, a crawl is repeatable.
    `corrections` are added to the crawl's.
    """
    began, make_workers = time.monotonic(), workers or workers_maker(cluster)
    with ExitStack() as resources:
        writer = resources.enter_context(open_writer(folder)) if folder.stored_settings() else None
        if not (db := writer.db if writer else None):
            resources.enter_context(folder.announced())
        plan = resources.enter_context(
            plan_run(
                folder, db, given, strategy, transport, will_fetch, bool(cluster), corrections or {}
            )
        )
        pool = make_workers(plan.topic, plan.settings.workers or default_workers(), folder.log)
        resources.callback(pool.close)
        writer = writer or resources.enter_context(open_writer(folder, new=plan.settings))
        queues = HostQueues(writer, plan.fetcher.politeness, keeps_order=concurrency == 1)
        frontier = Frontier(writer, queues, plan.fetcher.scope, plan.strategy.scorer)
        with closing(Reanalysis(writer, plan, frontier, pool, make_workers, strategy)) as analysis:
            timer = RunTimer(plan.settings, bool(cluster), began)
            session = Session(writer, plan, frontier, analysis, concurrency, timer)
            session.catch_up(corrections)
            yield session


class Session:
    """A method for each command. No part is given the session, only the parts it needs."""

    def __init__(
        self,
        writer: CrawlWriter,
        plan: RunPlan,
        frontier: Frontier,
        analysis: Reanalysis,
        concurrency: int | None,
        timer: RunTimer,
    ) -> None:
        self.writer, self.frontier, self.analysis = writer, frontier, analysis
        self.settings, self.examples = plan.settings, plan.examples
        self.rescored: Rescored | None = None  # if the topic had changed
        self._plan, self._concurrency, self._timer = plan, concurrency, timer
        self._health = HostHealth(writer.hosts, plan.fetcher.politeness)
        self._revisits = Revisits(writer, frontier, analysis.pipeline)
        self._responses = ResponseHandler(
            writer, frontier, plan.fetcher, self._health, self._revisits
        )

    def catch_up(self, new_corrections: Dated | None = None) -> None:
        """Bring the folder in line with the topic, corrections and settings, in one commit."""
        self.rescored = self.analysis.catch_up(new_corrections)
        if (stored := self._plan.stored) and stored != self.settings:
            requeueing.follow_settings(self.writer, self.frontier, stored, self.settings)
        self.frontier.add_seeds([*self.examples.urls, *self._plan.seeds])
        self.writer.commit()

    def crawl(self, watch: Watcher | None = None) -> Status:
        deadline = self._deadline()
        if self.frontier.spent < self.settings.max_pages:
            self.writer.pages.history.begin_run("run")
        stop = self._learn_examples(watch, deadline)
        if stop and stop.is_early:
            return self.end_run(stop)
        stop = self._run(watch, RunBounds(self.settings.max_pages, deadline))
        if not stop.is_early:
            self.analysis.follow_languages()
        troubles = self._health.troubles
        if not stop.is_early or (troubles and stop is Stop.TIME_LIMIT):
            require_a_page(self.writer.db, troubles)
        return self.end_run(stop)

    def refresh(self, watch: Watcher | None = None) -> tuple[Status, Counter[str]]:
        """Revisit the relevant pages, or go on with a refresh that was cut short."""
        writer = self.writer
        writer.pages.history.begin_run("refresh")
        self.examples.put_off(writer.db, self.frontier)
        if not writer.queue.has_revisits():
            leads = writer.urls.relevant()
            writer.urls.forget_tries(lead.id for lead in leads)
            self.frontier.enqueue(leads, REVISIT)
        stop = self._run(watch, _only_revisits(self._deadline()))
        if stop is Stop.HOSTS_UNAVAILABLE:  # give up, or a dead host would stall every refresh
            self._revisits.counts["unavailable"] += writer.queue.drop_revisits()
        return self.end_run(stop), self._revisits.counts

    def update(self, budget: int, time_limit: float | None, watch: Watcher | None) -> UpdateSummary:
        deadline = self._deadline() if time_limit is None else time.monotonic() + time_limit

        def run_loop(refill: Callable[[], object] | None) -> Stop:
            return self._run(watch, RunBounds(math.inf, deadline, UPDATE - 1, refill))

        self.writer.pages.history.begin_run("update")
        summary = Updater(self.writer, self.frontier, self._revisits, run_loop, budget).run()
        self.end_run(summary.stopped)
        return summary

    def end_run(self, stop: Stop | None) -> Status:
        if stop is not Stop.INTERRUPTED:
            self.writer.pages.history.end_run()
        self.writer.commit()
        return read_status(self.writer.db, stop)

    def rescore(self) -> Rescored:
        """Call this before crawling: the strategy learns from the stored pages afresh."""
        rescored = self.analysis.rescore()
        self.writer.commit()
        return rescored

    def add(self, files: Iterable[GivenFile], folders: Sequence[str]) -> Added:
        """The user's own documents. `folders` has the URLs of those that they were found in."""
        intake = DocumentIntake(self.writer, self.frontier)
        intake.take(files, self.analysis.workers, self.analysis.pipeline.add)
        self.analysis.verdicts.judge_again(self.analysis.workers)
        self.end_run(None)
        return intake.conclude(folders)

    def remove(self, addresses: Sequence[str]) -> list[str]:
        removed = DocumentIntake(self.writer, self.frontier).remove(addresses)
        self.analysis.verdicts.judge_again(self.analysis.workers)
        self.end_run(None)
        return removed

    def _run(self, watch: Watcher | None, bounds: RunBounds) -> Stop:
        news = FileWatch(self.writer.folder.corrections)
        while not (stop := self._run_until_corrected(watch, bounds, news)):
            self.analysis.follow_corrections()
        return stop

    def _run_until_corrected(
        self, watch: Watcher | None, bounds: RunBounds, news: FileWatch
    ) -> Stop | None:
        """None if it paused, so that no page is under way while the workers change topics."""
        writer, frontier, fetcher = self.writer, self.frontier, self._plan.fetcher
        self._timer.start_crawling(frontier.spent)
        self._health.resume()
        marks = FileWatch(writer.folder.marks)
        learn_from_marks(writer, frontier, self.settings.strategy)
        limit = ConcurrencyLimit(
            self.analysis.workers, self._concurrency, self.frontier.scorer.is_cautious
        )
        scheduler = Scheduler(
            writer.db, frontier, fetcher, self._health, self._responses, limit, bounds
        )
        loop = CrawlLoop(
            scheduler,
            fetcher,
            self._responses,
            self.analysis.workers,
            self._plan.renderer,
            self.analysis.pipeline,
            self._revisits,
            Checkpoints(
                writer,
                fetcher,
                frontier.queues,
                frontier.scorer,
                self.settings.strategy,
                self._timer,
            ),
            self.analysis.verdicts,
            self._timer,
        )
        status = LiveStatus(writer, self._health.troubles, watch)

        def between_events() -> None:
            status.report()
            if marks.has_changed():
                self.analysis.follow_marks()
            if news.has_changed() and self.analysis.new_corrections():
                scheduler.is_pausing = True

        with calling_on_stop(scheduler.interrupt), rare_collections():
            stop = loop.run(between_events)
        is_pause = stop is Stop.TIME_LIMIT and time.monotonic() < bounds.deadline
        return None if is_pause else stop

    def _learn_examples(self, watch: Watcher | None, deadline: float) -> Stop | None:
        """Fetch the examples that wait, before any other page, and make the topic of them."""
        examples, db, stop = self.examples, self.writer.db, None
        tried: set[int] = set()
        while not (stop and stop.is_early):
            # One that robots.txt forbids, say, leaves its place in the budget to the next.
            room = max(0, self.settings.max_pages - self.frontier.spent)
            examples.put_off(db, self.frontier)
            batch = [url.id for url in examples.waiting(db) if url.id not in tried][:room]
            if not batch:
                break
            tried.update(batch)
            self.frontier.enqueue(list(map(self.frontier.lead, batch)), REVISIT)
            stop = self._run(watch, _only_revisits(deadline))
        if stop is Stop.INTERRUPTED:
            return stop
        if stop:
            examples.collect(db)
            examples.save(self.writer)
            self.analysis.retrain()
            self.writer.commit()
        if stop is not Stop.TIME_LIMIT and examples.bookmarks:
            examples.progress(db).report(self.settings, self.frontier.spent, is_news=bool(stop))
        return stop

    def _deadline(self) -> float:
        limit = self.settings.time_limit
        return math.inf if limit is None else time.monotonic() + limit


def _only_revisits(deadline: float) -> RunBounds:
    return RunBounds(math.inf, deadline, REVISIT / 2)
