"""Opens a crawl folder for writing, and puts the parts of a run together."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semcrawl.crawl import ontology_change as adoption
from semcrawl.crawl.briefing import choose_strategy, make_briefing, recall
from semcrawl.crawl.examples import load_examples
from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.frontier.queues import FIRST, REVISIT, HostQueues
from semcrawl.crawl.inputs import (
    compile_settings_topic,
    is_unstarted,
    make_transport,
    merge_settings,
    seeds_for,
)
from semcrawl.crawl.loop import Crawler
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.outcomes import Outcomes
from semcrawl.crawl.rescoring import Rescored, rescore
from semcrawl.crawl.scope import CHOSEN_REASONS, Scope
from semcrawl.crawl.status import (
    Status,
    Stop,
    Tally,
    has_page,
    host_and_port,
    read_status,
    why_no_page,
)
from semcrawl.errors import CrawlError
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.signals import calling_on_stop
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.schema import State
from semcrawl.storage.store import Store, read_meta
from semcrawl.web.transport import Transport
from semcrawl.workers.interface import WorkersMaker, workers_maker
from semcrawl.workers.pool import WorkerPool, default_workers

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer

log = logging.getLogger(__name__)

Watcher = Callable[[Status], None]


@contextmanager
def open_session(
    folder: CrawlFolder,
    given: Mapping[str, Any],
    transport: Transport | None = None,
    *,
    will_fetch: bool = True,
    cluster: str | None = None,
    analysts: WorkersMaker | None = None,
) -> Iterator["Session"]:
    """`given` overrides the stored settings. Nothing is written until it has been checked.

    A session that won't fetch needs no seeds, browser, archive or certificates.
    """
    analysts = analysts or (None if cluster is None else workers_maker(cluster))
    with ExitStack() as resources:
        try:
            yield Session(folder, given, transport, will_fetch, bool(cluster), analysts, resources)
        except sqlite3.Error as error:
            raise folder.database_error(error) from error


class Session:
    def __init__(
        self,
        folder: CrawlFolder,
        given: Mapping[str, Any],
        transport: Transport | None,
        will_fetch: bool,
        has_cluster: bool,
        analysts: WorkersMaker | None,
        resources: ExitStack,
    ) -> None:
        self.folder, self._resources = folder, resources
        stored = self._open_folder() if folder.stored_settings() else None
        settings = self.settings = merge_settings(stored, given)
        tools = settings
        if not will_fetch:
            tools = replace(settings, render=False, replay="", ca_bundle="", workers=None)
            has_cluster = False
        self._make_analysts = analysts or WorkerPool
        strategy = choose_strategy(self.settings)
        self.examples = load_examples(settings, self.db if stored else None, "examples" in given)
        scope = Scope(settings, strategy.longest_tunnel, self.examples.urls)
        politeness = Politeness(0 if settings.replay else settings.delay)
        transport = transport or make_transport(tools, has_cluster=has_cluster)
        fetcher = Fetcher(transport, politeness, scope)
        resources.callback(fetcher.close)
        fetcher.obeys_crawl_delay = not settings.replay
        fetcher.downloads.update(self.db.execute("SELECT * FROM download") if stored else ())
        self.renderer = self._start_renderer(tools)
        source = adoption.topic_source(folder, settings, "ontology" in given)
        if settings.ontology:
            self.topic = compile_settings_topic(source, fetcher)
        else:
            self.topic = self.examples.topic(settings.query)
        is_new = is_unstarted(folder)
        seeds = seeds_for(settings, self.topic, fetcher, is_new=is_new) if will_fetch else []
        self.pool = self._make_analysts(
            self.topic, settings.workers or default_workers(), self.folder.log
        )
        resources.callback(lambda: self.pool.close())  # it is replaced once examples are read

        if not stored:
            self._create_folder()
        store = Store(self.db)
        store.save_downloads(fetcher.downloads)
        self.examples.save(store)
        self.frontier = Frontier(self.db, HostQueues(self.db, politeness), scope, strategy.scorer)
        self._briefing, view = make_briefing(self.db, settings, self.topic, self.examples)
        strategy.scorer.begin(self._briefing)
        health = HostHealth(self.db, politeness)
        self.outcomes = Outcomes(store, self.frontier, health, fetcher, view)
        self.in_flight: int | None = None  # fixes what the loop otherwise works out
        self.rescored: Rescored | None = None
        self._follow_topic(is_own_copy=source is not settings)
        self._follow_settings(stored or settings, [*self.examples.urls, *seeds])

    def rescore(self) -> Rescored:
        """Call this before crawling: the strategy learns from the stored pages afresh."""
        self.frontier.scorer = choose_strategy(self.settings).scorer
        self.frontier.scorer.begin(self._briefing)
        rescored, store = rescore(self.outcomes, self.pool), self.outcomes.store
        store.save_meta("strategy", {self.settings.strategy: self.frontier.scorer.state()})
        store.save_meta("marks", None)  # so that the new model is taught them too
        adoption.adopt(self.folder, store, self.topic)
        return rescored

    def retry_failures(self) -> None:
        """Queue the URLs that failed or met a wall, which gives back the budget that they used."""
        self._fetch_again(
            "(state = ? AND reason != ?) OR reason IN (?, ?)",
            *(State.FAILED, Reason.VANISHED, Reason.BOT_CHALLENGE, Reason.CONSENT_WALL),
        )

    def crawl(self, watch: Watcher | None = None) -> Status:
        began = time.monotonic()
        stop = self._learn_examples(watch)
        if stop in (Stop.INTERRUPTED, Stop.TIME_LIMIT):
            return replace(read_status(self.db), stopped=stop)
        status = self._run(watch, only_revisits=False, began=began if stop else None)
        troubles = self.outcomes.health.troubles
        is_cut_short = status.stopped is Stop.TIME_LIMIT and not troubles
        if not (has_page(self.db) or is_cut_short or status.stopped is Stop.INTERRUPTED):
            raise CrawlError(why_no_page(self.db, troubles))
        return status

    def refresh(self, watch: Watcher | None = None) -> Status:
        """Revisit the relevant pages, or go on with a refresh that was cut short."""
        self.examples.put_off(self.frontier)
        if not self.db.execute("SELECT 1 FROM queue WHERE priority >= ?", (REVISIT,)).fetchone():
            wanted = "url.id IN (SELECT id FROM page WHERE relevant)"
            self.db.execute(f"UPDATE url SET attempts = 0, hops = 0 WHERE {wanted}")
            self.frontier.enqueue(self.frontier.leads(wanted), REVISIT)
        status = self._run(watch, only_revisits=True)
        if status.stopped is not Stop.HOSTS_UNAVAILABLE:
            return status
        # Give up on what is left, or a dead host would stall every later refresh.
        left = self.db.execute(
            "DELETE FROM queue WHERE priority >= ? AND id IN (SELECT id FROM page)", (REVISIT,)
        ).rowcount
        self.db.execute("UPDATE queue SET priority = ?1 WHERE priority > ?1", (FIRST,))
        self.db.commit()
        self.outcomes.refreshed["unavailable"] += left
        return replace(read_status(self.db), stopped=status.stopped)

    def _learn_examples(self, watch: Watcher | None) -> Stop | None:
        """Fetch the examples that wait, before any other page, and make the topic of them."""
        examples, stop, began = self.examples, None, time.monotonic()
        tried: set[int] = set()
        while stop not in (Stop.INTERRUPTED, Stop.TIME_LIMIT):
            # One that robots.txt forbids, say, leaves its place in the budget to the next.
            room = max(0, self.settings.max_pages - self.outcomes.spent)
            self.examples.put_off(self.frontier)
            batch = [known.lead for known in examples.waiting(self.db) if known.id not in tried]
            if not (batch := batch[:room]):
                break
            tried.update(lead.id for lead in batch)
            self.frontier.enqueue(batch, REVISIT)
            stop = self._run(watch, only_revisits=True, began=began).stopped
        if stop is Stop.INTERRUPTED:
            return stop
        if stop:
            examples.collect(self.db)
            examples.save(self.outcomes.store)
            self._retrain()
            self.db.commit()
        if stop is not Stop.TIME_LIMIT and examples.bookmarks:
            examples.progress(self.db).report(
                self.settings, self.outcomes.spent, is_news=bool(stop)
            )
        return stop

    def _retrain(self) -> None:
        if self.settings.ontology:
            return
        topic = self.examples.topic(self.settings.query)
        if topic.key != self.topic.key:
            self.pool.close()
            self.topic = topic
            self.pool = self._make_analysts(
                topic, self.settings.workers or default_workers(), self.folder.log
            )
            self.rescore()

    def _open_folder(self) -> Settings | None:
        self._resources.enter_context(self.folder.locked())
        self.db = self._resources.enter_context(closing(self.folder.connect_to_write()))
        return self.folder.stored_settings()  # again: the lock's last holder may have changed them

    def _create_folder(self) -> None:
        self._resources.enter_context(self.folder.locked())
        if self.folder.stored_settings():
            raise CrawlError(
                f"Another semcrawl has just begun a crawl in {self.folder.path}. Run the command "
                "again to go on with it, or choose another folder with --crawl."
            )
        self.folder.save_settings(self.settings)
        self.db = self._resources.enter_context(closing(self.folder.connect_to_write()))

    def _start_renderer(self, settings: Settings) -> "Renderer | None":
        if not settings.render:
            return None
        from semcrawl.web.browser.render import Renderer

        browser = Path(settings.browser) if settings.browser else None
        return self._resources.enter_context(closing(Renderer(browser)))

    def _follow_topic(self, is_own_copy: bool) -> None:
        store = self.outcomes.store
        if not is_own_copy and adoption.is_edited(self.folder, store, self.topic):
            what = "ontology" if self.settings.ontology else "topic"
            log.info("The %s has changed: analysing the stored pages again.", what)
            self.rescored = self.rescore()
            return
        if not is_own_copy or read_meta(self.db, "topic") is None:
            adoption.adopt(self.folder, store, self.topic)
        recall(self.frontier, self.outcomes.view, self.settings.strategy)

    def _follow_settings(self, stored: Settings, seeds: list[str]) -> None:
        """Bring the frontier in line with the settings that this run changes."""
        frontier = self.frontier
        if replace(stored, max_pages=self.settings.max_pages) != self.settings:
            marks = ", ".join("?" * len(CHOSEN_REASONS))
            chosen = f"state = ? AND reason IN ({marks})"
            frontier.revive(frontier.leads(chosen, State.SKIPPED, *CHOSEN_REASONS))
        if stored.strategy != self.settings.strategy:
            frontier.rank_all()
        if self.settings.render and not stored.render:
            self._fetch_again("reason = ?", Reason.NEEDS_JAVASCRIPT)
        frontier.add_seeds(seeds)
        self.db.commit()
        if stored != self.settings:
            self.folder.save_settings(self.settings)

    def _fetch_again(self, condition: str, *values: object) -> None:
        leads, store = self.frontier.leads(condition, *values), self.outcomes.store
        for lead in leads:
            self.db.execute("UPDATE url SET hops = 0 WHERE id = ?", (lead.id,))
            store.remove_page(lead.id)
            store.save_links(lead.id, ())
        self.frontier.requeue([lead for lead in leads if lead.via is None], FIRST)
        self.frontier.requeue([lead for lead in leads if lead.via is not None])
        self.outcomes.recount()

    def _run(
        self, watch: Watcher | None, *, only_revisits: bool, began: float | None = None
    ) -> Status:
        """The time limit counts from `began`, if that is given."""
        settings, health = self.settings, self.outcomes.health
        if began and settings.time_limit:
            left = max(0, began + settings.time_limit - time.monotonic())
            settings = replace(settings, time_limit=left)
        health.resume()
        learn_from_marks(self.folder, self.outcomes.store, self.frontier)
        crawler = Crawler(
            settings,
            self.outcomes,
            self.pool,
            self.renderer,
            only_revisits=only_revisits,
            in_flight=self.in_flight,
        )
        tally = Tally(self.db)

        def report() -> None:
            if watch:
                tally.catch_up()
                troubles = {host_and_port(o): str(t.reason) for o, t in health.troubles.items()}
                queued, concepts = self.frontier.queues.size, tally.top_concepts()
                watch(Status(self.outcomes.spent, tally.relevant, queued, concepts, {}, troubles))

        with calling_on_stop(crawler.interrupt):
            stop = crawler.run(report)
        return replace(read_status(self.db), stopped=stop)
