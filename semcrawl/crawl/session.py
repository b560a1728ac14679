"""Opens a crawl folder for writing, and puts the parts of a run together."""

import logging
import signal
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from semcrawl.crawl import adoption
from semcrawl.crawl.fetcher import Fetcher
from semcrawl.crawl.folder import CrawlFolder
from semcrawl.crawl.frontier import Frontier
from semcrawl.crawl.health import HostHealth
from semcrawl.crawl.inputs import compile_settings_topic, make_transport, merge_settings, seeds_for
from semcrawl.crawl.loop import Crawler
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.outcomes import Outcomes
from semcrawl.crawl.politeness import Politeness
from semcrawl.crawl.pool import AnalysisPool, default_workers
from semcrawl.crawl.queues import FIRST, REVISIT, HostQueues
from semcrawl.crawl.report import Status, Stop, Tally, first_failures, read_status
from semcrawl.crawl.rescoring import Rescored, rescore
from semcrawl.crawl.schema import State
from semcrawl.crawl.scope import CHOSEN_REASONS, Scope
from semcrawl.crawl.store import Store, read_meta
from semcrawl.errors import CrawlError
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.topic.parts import Part
from semcrawl.web.transport import Transport

log = logging.getLogger(__name__)

Watcher = Callable[[Status], None]


@contextmanager
def open_session(
    folder: CrawlFolder,
    given: Mapping[str, Any],
    transport: Transport | None = None,
    without: frozenset[Part] = frozenset(),
) -> Iterator["Session"]:
    """`given` overrides the stored settings. Nothing is written until it has been checked."""
    with ExitStack() as resources:
        try:
            yield Session(folder, given, transport, without, resources)
        except sqlite3.Error as error:
            raise CrawlError(
                f"Could not write to {folder.database} ({error}). What was saved before is safe: "
                "if the disk is full, free some space and run the same command again."
            ) from error


class Session:
    def __init__(
        self,
        folder: CrawlFolder,
        given: Mapping[str, Any],
        transport: Transport | None,
        without: frozenset[Part],
        resources: ExitStack,
    ) -> None:
        stored = folder.stored_settings()
        if stored:
            resources.enter_context(folder.locked())
        self.folder, self.settings = folder, merge_settings(stored, given)
        settings = self.settings
        strategy = make_strategy(settings.strategy)
        strategy.scorer.learns &= Part.LEARNING not in without
        scope = Scope(settings, strategy.longest_tunnel)
        politeness = Politeness(0 if settings.replay else settings.delay)
        fetcher = Fetcher(transport or make_transport(settings), politeness, scope)
        fetcher.obeys_crawl_delay = not settings.replay
        resources.callback(fetcher.close)
        self.renderer = resources.enter_context(_renderer(settings))
        source = adoption.topic_source(folder, settings, "ontology" in given)
        self.topic = compile_settings_topic(source, fetcher, without)
        seeds = seeds_for(settings, self.topic, fetcher, is_new=stored is None)
        self.pool = AnalysisPool(self.topic, settings.workers or default_workers())
        resources.callback(self.pool.close)

        if not stored:
            resources.enter_context(folder.locked())
            folder.save_settings(settings)
        self.db = resources.enter_context(closing(folder.connect_to_write()))
        store = Store(self.db)
        is_edited = source is settings and adoption.is_edited(folder, store, self.topic)
        self.frontier = Frontier(self.db, HostQueues(self.db, politeness), scope, strategy.scorer)
        self.outcomes = Outcomes(store, self.frontier, HostHealth(self.db, politeness), fetcher)
        self.rescored: Rescored | None = None
        if is_edited:
            log.info("The ontology has changed: analysing the stored pages again.")
            self.rescored = self.rescore()
        elif read_meta(self.db, "topic") is None:
            adoption.adopt(folder, store, self.topic)
        self._follow_settings(stored or settings, seeds)

    def rescore(self) -> Rescored:
        """Call this before crawling: the strategy learns from the stored pages afresh."""
        rescored, store = rescore(self.outcomes, self.pool), self.outcomes.store
        store.save_meta("strategy", {self.settings.strategy: self.frontier.scorer.state()})
        adoption.adopt(self.folder, store, self.topic)
        return rescored

    def retry_failures(self) -> None:
        """Queue the URLs that failed, which gives back the budget that they used."""
        failed = self.frontier.leads("state = ? AND reason != ?", State.FAILED, Reason.VANISHED)
        self.db.executemany("UPDATE url SET hops = 0 WHERE id = ?", ((lead.id,) for lead in failed))
        self.frontier.requeue([lead for lead in failed if lead.via is None], FIRST)
        self.frontier.requeue([lead for lead in failed if lead.via is not None])
        self.outcomes.recount()

    def crawl(self, watch: Watcher | None = None) -> Status:
        status = self._run(watch, only_revisits=False)
        has_page = self.db.execute("SELECT 1 FROM page").fetchone()
        if not has_page and status.stopped not in (Stop.INTERRUPTED, Stop.TIME_LIMIT):
            raise CrawlError(self._why_no_page())
        return status

    def refresh(self, watch: Watcher | None = None) -> Status:
        """Revisit the relevant pages, or go on with a refresh that was cut short."""
        if not self.db.execute("SELECT 1 FROM queue WHERE priority >= ?", (REVISIT,)).fetchone():
            wanted = "url.id IN (SELECT id FROM page WHERE relevant)"
            self.db.execute(f"UPDATE url SET attempts = 0, hops = 0 WHERE {wanted}")
            self.frontier.enqueue(self.frontier.leads(wanted), REVISIT)
        status = self._run(watch, only_revisits=True)
        if status.stopped is Stop.HOSTS_UNAVAILABLE:  # else a dead host would stall every refresh
            left = self.db.execute(
                "DELETE FROM queue WHERE priority >= ? AND id IN (SELECT id FROM page)", (REVISIT,)
            )
            self.outcomes.refreshed["unavailable"] += left.rowcount
            self.db.commit()
        return status

    def _run(self, watch: Watcher | None, *, only_revisits: bool) -> Status:
        if not self.rescored:
            self._recall()
        learn_from_marks(self.folder, self.outcomes.store, self.frontier)
        crawler = Crawler(
            self.settings, self.outcomes, self.pool, self.renderer, only_revisits=only_revisits
        )
        tally = Tally(self.db)

        def report() -> None:
            if watch:
                tally.catch_up()
                troubles = {h: str(t.reason) for h, t in self.outcomes.health.troubles.items()}
                queued, concepts = self.frontier.queues.size, tally.top_concepts()
                watch(Status(self.outcomes.spent, tally.relevant, queued, concepts, {}, troubles))

        with _stopping_on_signals(crawler):
            stop = crawler.run(report)
        return replace(read_status(self.db), stopped=stop)

    def _recall(self) -> None:
        scorer, queues = self.frontier.scorer, self.frontier.queues
        if state := (read_meta(self.db, "strategy") or {}).get(self.settings.strategy):
            scorer.restore(state)
        for row in self.db.execute(
            "SELECT url, via, score FROM page JOIN url USING (id) WHERE reason IS NULL "
            "ORDER BY position"
        ):
            scorer.recall(*row)
        for (host,) in self.db.execute("SELECT name FROM host"):
            queues.set_bonus(host, scorer.host_priority(host))

    def _follow_settings(self, stored: Settings, seeds: list[str]) -> None:
        """Bring the frontier in line with the settings that this run changes."""
        frontier = self.frontier
        if replace(stored, max_pages=self.settings.max_pages) != self.settings:
            marks = ", ".join("?" * len(CHOSEN_REASONS))
            skipped = frontier.leads(
                f"state = {State.SKIPPED} AND reason IN ({marks})", *CHOSEN_REASONS
            )
            frontier.requeue([lead for lead in skipped if not frontier.scope.refusal(lead)])
        if stored.strategy != self.settings.strategy:
            while not frontier.rank_part():
                pass
        for seed in seeds:
            frontier.add_seed(seed)
        self.db.commit()
        self.folder.save_settings(self.settings)

    def _why_no_page(self) -> str:
        lines = [
            f"{url}: {reason}" + (f" ({detail})" if detail else "")
            for url, reason, detail in first_failures(self.db)
        ]
        troubles = self.outcomes.health.troubles
        lines += [
            f"{host}: {t.reason}" + (f" ({t.detail})" if t.detail else "")
            for host, t in list(troubles.items())[:8]
        ]
        advice = "Give other seeds with --seed URL, or try these again with --retry-failed."
        if troubles:
            advice = "Check the network connection and the seeds, then run the same command again."
        elif any(Reason.PRIVATE_ADDRESS in line for line in lines):
            advice = "To crawl a private address, name it with --seed URL or add --allow-private."
        return "\n  ".join(["No page could be fetched.", *lines]) + f"\n{advice}"


@contextmanager
def _renderer(settings: Settings) -> Iterator[Any]:
    if not settings.render:
        yield None
        return
    from semcrawl.web.render import Renderer

    with closing(Renderer(Path(settings.browser) if settings.browser else None)) as renderer:
        yield renderer


@contextmanager
def _stopping_on_signals(crawler: Crawler) -> Iterator[None]:
    """Let Ctrl-C end the loop between two pages, so that what was fetched is kept."""

    def stop(*_: object) -> None:
        crawler.interrupted = True

    is_main = threading.current_thread() is threading.main_thread()
    names = ("SIGINT", "SIGTERM", "SIGBREAK") if is_main else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    previous = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
