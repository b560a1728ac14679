"""Puts the parts of a crawl together, for the commands that change it."""

import gc
import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Any

from semcrawl.crawl import ontology_change
from semcrawl.crawl.checkpoints import Checkpoints
from semcrawl.crawl.corrections import CorrectionChanges, FileWatch, with_rejections
from semcrawl.crawl.documents import Added, DocumentIntake, GivenFile
from semcrawl.crawl.fetch.concurrency import ConcurrencyLimit
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.loop import CrawlLoop
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.plan import RunPlan, plan_run, plan_topic
from semcrawl.crawl.rescoring import rescore
from semcrawl.crawl.responses import ResponseHandler
from semcrawl.crawl.revisits import Revisits
from semcrawl.crawl.scheduler import RunBounds, Scheduler
from semcrawl.crawl.scope import CHOSEN_REASONS
from semcrawl.crawl.status import (
    LiveStatus,
    Rescored,
    Status,
    Stop,
    Watcher,
    harvest_news,
    read_status,
    require_a_page,
)
from semcrawl.crawl.strategy_setup import choose_strategy, crawl_context, recall, save_model
from semcrawl.crawl.update.updater import Updater, UpdateSummary
from semcrawl.crawl.verdicts import Verdicts, has_new_marks
from semcrawl.crawl.view import CrawlView
from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.signals import calling_on_stop
from semcrawl.storage.corrections import Dated, read_corrections, save_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.lead import Lead
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST, REVISIT, UPDATE
from semcrawl.storage.writer.writer import CrawlWriter, open_writer
from semcrawl.strategies.base import Strategy
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.web.transport import Transport
from semcrawl.workers.interface import Workers, WorkersMaker, workers_maker
from semcrawl.workers.pool import default_workers

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # links are short-lived tuples, in no cycles

log = logging.getLogger(__name__)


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
    make_workers = workers or workers_maker(cluster)
    with ExitStack() as resources:
        writer = resources.enter_context(open_writer(folder)) if folder.stored_settings() else None
        db = writer.db if writer else None
        plan = resources.enter_context(
            plan_run(
                folder, db, given, strategy, transport, will_fetch, bool(cluster), corrections or {}
            )
        )
        pool = make_workers(plan.topic, plan.settings.workers or default_workers(), folder.log)
        resources.callback(pool.close)
        writer = writer or resources.enter_context(open_writer(folder, new=plan.settings))
        session = Session(writer, plan, pool, make_workers, strategy, concurrency)
        with closing(session):
            session.catch_up(corrections)
            yield session


class Session:
    """`run`, `refresh` and `rescore`. No part is given the session, only the parts it needs."""

    def __init__(
        self,
        writer: CrawlWriter,
        plan: RunPlan,
        workers: Workers,
        make_workers: WorkersMaker,
        make_strategy: Callable[[Settings], Strategy],
        concurrency: int | None,
    ) -> None:
        self.writer, self.workers, self._plan = writer, workers, plan
        self.settings, self.topic, self.examples = plan.settings, plan.topic, plan.examples
        self._make_workers, self._make_strategy = make_workers, make_strategy
        self._concurrency = concurrency
        self.rescored: Rescored | None = None  # if the topic had changed
        fetcher = plan.fetcher
        queues = HostQueues(writer, fetcher.politeness, keeps_order=concurrency == 1)
        self.frontier = Frontier(writer, queues, fetcher.scope, plan.strategy.scorer)
        filed = self.examples.concepts(self.topic, bool(self.settings.ontology))
        self._view = CrawlView(writer.db, filed)
        self._context = crawl_context(self._view, self.settings, self.topic, filed)
        self._health = HostHealth(writer.hosts, fetcher.politeness)
        self._pipeline = PagePipeline(writer, self.frontier, fetcher, self._view)
        self._verdicts = Verdicts(writer, self._pipeline.rejudged)
        self._revisits = Revisits(writer, self.frontier, self._pipeline)
        self._responses = ResponseHandler(
            writer, self.frontier, fetcher, self._health, self._revisits
        )

    def catch_up(self, new_corrections: Dated | None = None) -> None:
        """Bring the folder in line with the topic, corrections and settings, in one commit."""
        writer, plan = self.writer, self._plan
        writer.save_downloads(plan.fetcher.downloads)
        self.examples.save(writer)
        is_edited = not plan.uses_own_copy and ontology_change.is_edited(writer, self.topic)
        if new_corrections:
            save_corrections(writer.folder, new_corrections)
        if is_edited or (plan.stored and plan.corrections.changes_ontology):
            what = "ontology" if self.settings.ontology else "topic"
            what = "list of accepted terms" if plan.corrections.changes_ontology else what
            log.info("The %s has changed: analysing the stored pages again.", what)
            self.rescored = self._rescore()
            plan.corrections.save(writer, self.rescored.pages)
        else:
            if not plan.uses_own_copy or MetaReader(writer.db).topic() is None:
                ontology_change.save_topic(writer, self.topic)
            self.frontier.scorer.begin(self._context)
            recall(writer.db, self.frontier, self._view, self.settings.strategy)
            self._correct_pages(plan.corrections)
        if plan.stored and plan.stored != self.settings:
            self._follow_settings(plan.stored)
        self.frontier.add_seeds([*self.examples.urls, *plan.seeds])
        writer.commit()

    def crawl(self, watch: Watcher | None = None) -> Status:
        deadline = self._deadline()
        if self.frontier.spent < self.settings.max_pages:
            self.writer.pages.history.begin_run("run")
        stop = self._learn_examples(watch, deadline)
        if stop and stop.is_early:
            return self.end_run(stop)
        stop = self._run(watch, RunBounds(self.settings.max_pages, deadline))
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
        rescored = self._rescore()
        self.writer.commit()
        return rescored

    def judge_again(self) -> Rescored:
        """Apply the user's marks, and bring every verdict in line with them and with the crawl."""
        judged = self._verdicts.judge_again(self.workers)
        learn_from_marks(self.writer, self.frontier, self.settings.strategy)
        save_model(self.writer, self.frontier.scorer, self.settings.strategy)
        self.writer.commit()
        return judged

    def add(self, files: Iterable[GivenFile], folders: Sequence[str]) -> Added:
        """The user's own documents. `folders` has the URLs of those that they were found in."""
        intake = DocumentIntake(self.writer, self.frontier)
        intake.take(files, self.workers, self._pipeline.add)
        self._verdicts.judge_again(self.workers)
        self.end_run(None)
        return intake.conclude(folders)

    def remove(self, addresses: Sequence[str]) -> list[str]:
        removed = DocumentIntake(self.writer, self.frontier).remove(addresses)
        self._verdicts.judge_again(self.workers)
        self.end_run(None)
        return removed

    def retry_failures(self) -> None:
        """Queue the URLs that failed or met a wall, which gives back the budget that they used."""
        urls = self.writer.urls
        self._fetch_again(urls.with_reason(State.FAILED, set(Reason) - {Reason.VANISHED}))
        walls = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL)
        self._fetch_again(urls.with_reason(State.ANSWERED, walls))

    def close(self) -> None:
        self.workers.close()

    def _run(self, watch: Watcher | None, bounds: RunBounds) -> Stop:
        news = FileWatch(self.writer.folder.corrections)
        while not (stop := self._run_until_corrected(watch, bounds, news)):
            self._follow_corrections()
        return stop

    def _run_until_corrected(
        self, watch: Watcher | None, bounds: RunBounds, news: FileWatch
    ) -> Stop | None:
        """None if it paused, so that no page is under way while the workers change topics."""
        writer, frontier, fetcher = self.writer, self.frontier, self._plan.fetcher
        self._health.resume()
        marks = FileWatch(writer.folder.marks)
        learn_from_marks(writer, frontier, self.settings.strategy)
        limit = ConcurrencyLimit(self.workers, self._concurrency)
        scheduler = Scheduler(
            writer.db, frontier, fetcher, self._health, self._responses, limit, bounds
        )
        loop = CrawlLoop(
            scheduler,
            fetcher,
            self._responses,
            self.workers,
            self._plan.renderer,
            self._pipeline,
            self._revisits,
            Checkpoints(writer, fetcher, frontier.queues, frontier.scorer, self.settings.strategy),
            self._verdicts,
        )
        status = LiveStatus(writer, self._health.troubles, watch)

        def between_events() -> None:
            status.report()
            if marks.has_changed():
                self._follow_marks()
            if news.has_changed() and self._new_corrections():
                scheduler.is_pausing = True

        with calling_on_stop(scheduler.interrupt), _rare_collections():
            stop = loop.run(between_events)
        is_pause = stop is Stop.TIME_LIMIT and time.monotonic() < bounds.deadline
        return None if is_pause else stop

    def _new_corrections(self) -> CorrectionChanges | None:
        try:
            changes = CorrectionChanges(self.writer.db, read_corrections(self.writer.folder))
        except CrawlError as error:
            log.warning("%s", error)
            return None
        return changes if changes.changed else None

    def _follow_corrections(self) -> None:
        """Those that were made while the crawl ran."""
        writer, topic = self.writer, self.topic
        if not (changes := self._new_corrections()):
            return
        if changes.changes_ontology:
            try:
                source = ontology_change.topic_source(
                    writer.folder, writer.db, self.settings, False
                )
                topic = plan_topic(
                    self.settings, source, self.examples, self._plan.fetcher, changes
                )
                if source is self.settings:
                    ontology_change.is_edited(writer, topic)  # which refuses another ontology
            except SemcrawlError as error:
                log.warning("Your new corrections wait for the next run: %s", error)
                return
        log.info("Applying your new corrections.")
        self._use_topic(with_rejections(topic, changes.wanted))
        if changes.changes_ontology:
            changes.save(writer, self._rescore().pages)
        else:
            self._correct_pages(changes)
        writer.commit()

    def _correct_pages(self, changes: CorrectionChanges) -> None:
        pages = changes.pages_to_analyse(self.writer.db, self.topic)
        self._verdicts.analyse_again(self.workers, pages)
        changes.save(self.writer, len(pages))
        if pages or has_new_marks(self.writer.folder, self.writer.db):
            self._verdicts.judge_again(self.workers)

    def _follow_marks(self) -> None:
        """Those that were made while the crawl ran."""
        if has_new_marks(self.writer.folder, self.writer.db):
            _, joined, left = self.judge_again()
            marks = len(VerdictReader(self.writer.db).marks())
            log.info("%s", harvest_news(len(joined), len(left), marks=marks))

    def _use_topic(self, topic: CompiledTopic) -> None:
        if topic != self.topic:
            self.workers.close()
            count = self.settings.workers or default_workers()
            self.topic = topic
            self.workers = self._make_workers(topic, count, self.writer.folder.log)

    def _rescore(self) -> Rescored:
        writer, frontier = self.writer, self.frontier
        frontier.scorer = self._make_strategy(self.settings).scorer
        frontier.scorer.begin(self._context)
        rescored = rescore(writer, frontier, self._pipeline, self._verdicts, self.workers)
        save_model(writer, frontier.scorer, self.settings.strategy)
        writer.save_meta("marks", None)  # so that the new model is taught them too
        ontology_change.save_topic(writer, self.topic)
        return rescored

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
            self._retrain()
            self.writer.commit()
        if stop is not Stop.TIME_LIMIT and examples.bookmarks:
            examples.progress(db).report(self.settings, self.frontier.spent, is_news=bool(stop))
        return stop

    def _retrain(self) -> None:
        if self.settings.ontology:
            return
        topic = self.examples.topic(self.settings.query)
        if topic.key != self.topic.key:
            self._use_topic(replace(topic, rejections=self.topic.rejections))
            self._rescore()

    def _follow_settings(self, stored: Settings) -> None:
        frontier, urls = self.frontier, self.writer.urls
        if replace(stored, max_pages=self.settings.max_pages) != self.settings:
            frontier.revive(urls.with_reason(State.SKIPPED, CHOSEN_REASONS))
        if stored.strategy != self.settings.strategy:
            frontier.rank_all()
        if self.settings.allow_reserved and not stored.allow_reserved:
            self._fetch_again(urls.with_reason(State.SKIPPED, [Reason.TDM_RESERVED]))
        if self.settings.render and not stored.render:
            self._fetch_again(urls.with_reason(State.ANSWERED, [Reason.NEEDS_JAVASCRIPT]))
        self.writer.save_settings(self.settings)

    def _fetch_again(self, leads: Sequence[Lead]) -> None:
        self.writer.urls.forget_tries(lead.id for lead in leads)
        for lead in leads:
            self.writer.pages.discard(lead.id)
        self.frontier.requeue([lead for lead in leads if lead.via is None], FIRST)
        self.frontier.requeue([lead for lead in leads if lead.via is not None])

    def _deadline(self) -> float:
        limit = self.settings.time_limit
        return math.inf if limit is None else time.monotonic() + limit


def _only_revisits(deadline: float) -> RunBounds:
    return RunBounds(math.inf, deadline, REVISIT / 2)


@contextmanager
def _rare_collections() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(max(_OBJECTS_BETWEEN_COLLECTIONS, thresholds[0]))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
