"""The crawl loop. One thread chooses, decides and writes; others fetch and analyse."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from semcrawl.crawl.checkpoints import Checkpoints
from semcrawl.crawl.events import Analysed, EventQueue, Fetched, Refetched, Rendered, RobotsRead
from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.responses import ResponseHandler
from semcrawl.crawl.revisits import Revisits
from semcrawl.crawl.scheduler import MAX_NAP, Scheduler
from semcrawl.crawl.stats import RunTimer
from semcrawl.crawl.status import Stop
from semcrawl.crawl.verdicts import Verdicts
from semcrawl.crawl.visit import Visit
from semcrawl.errors import AnalysisError, SemcrawlError
from semcrawl.records import Page, Reason, Response
from semcrawl.web.transport import FetchError
from semcrawl.workers.interface import Workers

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer

_GRACE = 0.7  # seconds for the pages in flight, once the crawl is to stop


@dataclass
class CrawlLoop:
    scheduler: Scheduler
    fetcher: Fetcher
    responses: ResponseHandler
    workers: Workers
    renderer: "Renderer | None"
    pipeline: PagePipeline
    revisits: Revisits
    checkpoints: Checkpoints
    verdicts: Verdicts
    timer: RunTimer
    events: EventQueue = field(default_factory=EventQueue)
    _fault: SemcrawlError | None = None  # why no page can be analysed

    def run(self, report: Callable[[], None]) -> Stop:
        while not (stop := self.scheduler.reason_to_stop()):
            for visit in self.scheduler.ready_visits():
                self._request(visit)
            hold_up = self.scheduler.hold_up()
            self._handle_events(self.scheduler.idle_time)
            self.timer.add_wait(self.events.waited, hold_up)
            if self.verdicts.is_due:
                self._judge(self.verdicts.keep_up)
            self.checkpoints.commit_if_due()
            report()
        give_up = time.monotonic() + _GRACE
        while self.scheduler.in_flight and time.monotonic() < give_up:
            self._handle_events(MAX_NAP)
        if not stop.is_early:
            self.revisits.conclude()
        self.checkpoints.commit()
        if not self.scheduler.is_interrupted:
            self._judge(self.verdicts.judge_again)
            self.checkpoints.commit()
        return Stop.INTERRUPTED if self.scheduler.is_interrupted else stop

    def _judge(self, judging: Callable[..., object]) -> None:
        try:
            judging(self.workers, stop=lambda: self.scheduler.is_interrupted)
        except SemcrawlError:
            if not self.scheduler.is_interrupted:  # else the signal has ended a worker too
                raise

    def _handle_events(self, wait: float) -> None:
        """All that are at hand, so that the next choices know the most and share their costs."""
        with self.pipeline.batch():
            for event in self.events.take(wait, MAX_NAP):
                match event:
                    case RobotsRead():
                        self._robots_read(event)
                    case Fetched() | Refetched():
                        self._fetched(event)
                    case Analysed():
                        self._analysed(event)
                    case Rendered():
                        self._rendered(event)
        if self._fault:
            self.checkpoints.commit()
            raise self._fault

    def _request(self, visit: Visit) -> None:
        if visit.needs_robots:
            self.events.expect(RobotsRead(visit, self.fetcher.fetch_robots(visit.origin)))
        elif visit.held:
            self.events.expect(Refetched(visit, self.fetcher.fetch_again(visit.lead, visit.held)))
        else:
            self.events.expect(Fetched(visit, self.fetcher.fetch(visit.lead.url)))

    def _fetched(self, event: Fetched | Refetched) -> None:
        visit = event.visit
        self.scheduler.request_ended(visit)
        try:
            if isinstance(event, Refetched):
                *redirects, response = event.answer.result()
                visit = visit._replace(redirects=tuple(redirects))
            else:
                response = event.answer.result()
        except FetchError as error:
            self.responses.no_answer(visit, error)
            return
        if self.responses.has_document(visit, response):
            self._analyse(visit, response)

    def _analyse(self, visit: Visit, response: Response) -> None:
        self.scheduler.limit.analysis_began(visit.lead.id)
        visit = self.pipeline.prepare(visit, response)
        self.events.expect(Analysed(visit, response, self.workers.submit(response)))

    def _analysed(self, event: Analysed) -> None:
        visit, response = event.visit, event.response
        self.scheduler.limit.analysis_ended(visit.lead.id)
        try:
            page = self.verdicts.judged(visit.lead.id, event.answer.result())
        except SemcrawlError as error:
            if self.scheduler.is_interrupted:  # the signal may have ended a worker as it started
                self.scheduler.put_back(visit)
            elif isinstance(error, AnalysisError):
                self.responses.failed(visit, Reason.WORKER_FAILED, str(error), response)
            else:
                self._fault = error
            return
        if self.renderer and not visit.is_rendered and _wants_rendering(page):
            rendering = self.fetcher.render(self.renderer, response)
            self.events.expect(
                Rendered(visit._replace(is_rendered=True), response, page, rendering)
            )
        elif page.lacks_mentions and not response.is_wanted:
            self._analyse(visit, replace(response, is_wanted=True))
        else:
            self._store(visit, response, page)

    def _store(self, visit: Visit, response: Response, page: Page) -> None:
        if self.responses.is_page(visit, response, page):
            if visit.held:
                self.revisits.compare(visit, response, page)
            else:
                self.pipeline.add(visit, response, page)

    def _robots_read(self, event: RobotsRead) -> None:
        self.scheduler.request_ended(event.visit)
        self.scheduler.put_back(event.visit)
        try:
            event.answer.result()
        except FetchError as error:
            self.responses.robots_read(event.visit, error)
        else:
            self.responses.robots_read(event.visit, None)

    def _rendered(self, event: Rendered) -> None:
        try:
            rendered = event.answer.result()
        except FetchError:
            if self.scheduler.is_interrupted:  # the signal has reached the browser too
                self.scheduler.put_back(event.visit)
            else:
                self._store(event.visit, event.response, event.page)
        else:
            self._analyse(event.visit, rendered)


def _wants_rendering(page: Page) -> bool:
    is_empty = page.flaw in (Reason.NEEDS_JAVASCRIPT, Reason.EMPTY)
    return is_empty and "html" in page.document.media_type and not page.document.redirect
