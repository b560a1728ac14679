"""What becomes of a visit that gives no page: errors, redirects and further tries."""

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.fetch.politeness import asked_rest
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.revisits import Revisits
from semcrawl.crawl.visit import Visit
from semcrawl.records import Page, Reason, Response
from semcrawl.storage.lead import Lead, Outcome
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST, REVISIT
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.transport import MAX_REDIRECTS, FetchError, redirect_target
from semcrawl.web.urls import normalize_url
from semcrawl.web.usage import POLICY, RESERVED

MAX_ATTEMPTS = 3

_NEVER_SENT = (Reason.PRIVATE_ADDRESS, Reason.NOT_ARCHIVED)
_FAULTS_OF_THE_ORIGIN = (Reason.PRIVATE_ADDRESS, Reason.CERTIFICATE)
_STATUS_REASONS = {
    **dict.fromkeys((401, 403, 451), Reason.BLOCKED),
    **dict.fromkeys((404, 410), Reason.NOT_FOUND),
    **dict.fromkeys((429, 503), Reason.RATE_LIMITED),
    407: Reason.PROXY,
}


class ResponseHandler:
    def __init__(
        self,
        writer: CrawlWriter,
        frontier: Frontier,
        fetcher: Fetcher,
        health: HostHealth,
        revisits: Revisits,
    ) -> None:
        self._pages, self._hosts, self._frontier = writer.pages, writer.hosts, frontier
        self._fetcher, self._health, self._revisits = fetcher, health, revisits
        self._suspects: dict[str, Lead] = {}  # by origin: its attempt may not have been its fault

    def has_document(self, visit: Visit, response: Response) -> bool:
        """True if the response is to be analysed. Any other has been dealt with."""
        self._health.answered(visit.origin)
        if visit.held and self._revisits.settles(visit, response):
            return False
        if 200 <= response.status < 300:
            return not self._skips_as_reserved(visit, response)
        if (location := redirect_target(response)) is not None:
            self._redirect(visit, response, normalize_url(location, response.url), location)
        else:
            self._error_status(visit, response)
        return False

    def is_page(self, visit: Visit, response: Response, page: Page) -> bool:
        """False for a meta refresh, which has then been dealt with."""
        self._health.note_block(visit.origin, page.flaw is Reason.BOT_CHALLENGE)
        if target := page.document.redirect:
            self._redirect(visit, response, target, target)
        return not target

    def robots_read(self, visit: Visit, error: FetchError | None) -> None:
        self._fetcher.save_robots(self._hosts)
        suspect = self._suspects.pop(visit.origin, None)
        if error is None:
            self._health.answered(visit.origin)
        elif error.reason in _FAULTS_OF_THE_ORIGIN:
            self._health.unusable[visit.origin] = error
        else:
            if suspect:
                self._frontier.retry(suspect, attempts=-1)
            self._health.unreachable(visit.origin, error)

    def refused(self, visit: Visit, reason: Reason, detail: str | None = None) -> None:
        """No request was made, so no budget is spent."""
        if visit.held:
            self._revisits.keep(visit)
        else:
            state = State.FAILED if reason is Reason.CERTIFICATE else State.SKIPPED
            self._frontier.settle(visit.lead, state, reason, detail)

    def no_answer(self, visit: Visit, error: FetchError) -> None:
        if error.reason in _NEVER_SENT:
            self.refused(visit, error.reason, error.detail)
        elif not error.transient and error.reason is not Reason.DNS:
            self.failed(visit, error.reason, error.detail)
        else:
            self._doubt_host(visit)
            self._try_again(visit, error.reason, error.detail)

    def failed(
        self, visit: Visit, reason: Reason, detail: str, response: Response | None = None
    ) -> None:
        lead = visit.lead
        if visit.held:
            self._revisits.keep(visit)
            return
        if response:
            self._pages.save_response(lead.id, response)
        self._frontier.traps.count(lead, is_hit=False)
        if not lead.is_feed:
            self._frontier.learn(Outcome(lead, 0, reason))
        self._frontier.settle(lead, State.FAILED, reason, detail, counted=not lead.is_feed)

    def _skips_as_reserved(self, visit: Visit, response: Response) -> bool:
        """Nothing of a reserved page is analysed or kept, its links included."""
        frontier, lead = self._frontier, visit.lead
        terms = () if frontier.scope.allows_reserved else self._fetcher.usage_terms(response)
        if RESERVED not in terms:
            return False
        if visit.held:
            self._revisits.keep(visit)
        else:
            policy = next((t.partition(" ")[2] for t in terms if t.startswith(POLICY)), None)
            frontier.traps.count(lead, is_hit=False)
            frontier.settle(
                lead, State.SKIPPED, Reason.TDM_RESERVED, policy, counted=not lead.is_feed
            )
        return True

    def _redirect(self, visit: Visit, response: Response, target: str | None, written: str) -> None:
        lead = visit.lead
        if visit.held:
            self._revisits.keep(visit)
        elif target is None:
            self.failed(visit, Reason.BAD_REDIRECT, f"to {written[:200]}", response)
        elif lead.hops >= MAX_REDIRECTS:
            self.failed(visit, Reason.REDIRECT_LOOP, f"over {MAX_REDIRECTS} redirects", response)
        elif target == lead.url:  # to set a cookie
            self._frontier.retry(lead, hops=1)
        else:
            self._pages.save_redirect(lead.id, response)
            priority = visit.priority if visit.priority >= REVISIT else FIRST
            self._frontier.add_redirect(lead.id, target, priority)

    def _error_status(self, visit: Visit, response: Response) -> None:
        status, attempts = response.status, visit.lead.attempts
        reason, detail = _STATUS_REASONS.get(status, Reason.HTTP_ERROR), f"status {status}"
        if not attempts:  # else one stubborn URL would pass for a host that blocks us
            self._health.note_block(visit.origin, reason is Reason.BLOCKED or status == 429)
        if reason is Reason.RATE_LIMITED:
            self._health.rest(visit.origin, asked_rest(response) or 2 * 2**attempts, reason)
        elif status in (408, 500, 502, 504):
            self._fetcher.politeness.rest(visit.origin, 0.5 * 2**attempts)
        else:
            self.failed(visit, reason, detail, response)
            return
        if attempts and status > 500:
            self._doubt_host(visit)
        self._try_again(visit, reason, detail, response)

    def _doubt_host(self, visit: Visit) -> None:
        """Ask for robots.txt next, which tells whether the host or the URL is at fault.

        If the host is, the URL gets its attempt back, so an outage fails nothing.
        """
        self._hosts.forget_robots(visit.origin)
        self._fetcher.forget(visit.origin)
        self._suspects[visit.origin] = visit.lead

    def _try_again(
        self, visit: Visit, reason: Reason, detail: str, response: Response | None = None
    ) -> None:
        if visit.lead.attempts + 1 < MAX_ATTEMPTS:
            self._frontier.retry(visit.lead, attempts=1)
        else:
            self.failed(visit, reason, detail, response)
