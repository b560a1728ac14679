"""What each answer, error and analysed page does to the frontier, the store and the strategy."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from semcrawl.crawl.fetch.fetcher import MAX_REDIRECTS, Fetcher, asked_rest
from semcrawl.crawl.fetch.health import HostHealth
from semcrawl.crawl.frontier.frontier import Frontier, onward_distance
from semcrawl.crawl.frontier.queues import FIRST, REVISIT
from semcrawl.crawl.view import CrawlView
from semcrawl.records import Anchor, Page, Reason, Response
from semcrawl.storage.lead import Lead, Parent
from semcrawl.storage.schema import State
from semcrawl.storage.store import Store
from semcrawl.web.transport import FetchError, redirect_target
from semcrawl.web.urls import host_of, normalize_url, origin_of

MAX_ATTEMPTS = 3

_UNJUDGED_SCORE = 0.3  # as a parent: a sitemap, or a page that is empty without JavaScript
_NEVER_SENT = (Reason.PRIVATE_ADDRESS, Reason.NOT_ARCHIVED)
_FAULTS_OF_THE_ORIGIN = (Reason.PRIVATE_ADDRESS, Reason.CERTIFICATE)
_GONE = (Reason.NOT_FOUND, Reason.SOFT_NOT_FOUND)
_WALLS = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL)
_STATUS_REASONS = {
    **dict.fromkeys((401, 403, 451), Reason.BLOCKED),
    **dict.fromkeys((404, 410), Reason.NOT_FOUND),
    **dict.fromkeys((429, 503), Reason.RATE_LIMITED),
    407: Reason.PROXY,
}


class Visit(NamedTuple):
    """A lead in flight."""

    lead: Lead
    is_refresh: bool  # whether `refresh` asked for it, or for a URL that redirects to it
    held: Response | None = None  # the stored answer, if it is a page that we have already
    is_rendered: bool = False
    packed: Callable[[], bytes] = bytes  # gives the compressed body of the response being analysed

    @property
    def origin(self) -> str:
        return origin_of(self.lead.url)


class Outcomes:
    def __init__(
        self,
        store: Store,
        frontier: Frontier,
        health: HostHealth,
        fetcher: Fetcher,
        view: CrawlView,
    ) -> None:
        self.store, self.frontier, self.health, self.fetcher = store, frontier, health, fetcher
        self.view, self.spent = view, 0
        self.recount()
        self.refreshed: Counter[str] = Counter()
        self.bad_origins: dict[str, FetchError] = {}
        self._suspects: dict[str, Lead] = {}  # by origin: its attempt may not have been its fault

    def recount(self) -> None:
        self.spent = self.store.db.execute("SELECT count(*) FROM url WHERE counted").fetchone()[0]

    def robots_read(self, visit: Visit, error: FetchError | None) -> None:
        suspect = self._suspects.pop(visit.origin, None)
        if error is None:
            self.health.answered(visit.origin)
        elif error.reason in _FAULTS_OF_THE_ORIGIN:
            self.bad_origins[visit.origin] = error
        else:
            if suspect:
                self.frontier.retry(suspect, attempts=-1)
            self.health.unreachable(visit.origin, error)

    def refused(self, visit: Visit, reason: Reason, detail: str | None = None) -> None:
        """No request was made, so no budget is spent."""
        state = State.FAILED if reason is Reason.CERTIFICATE else State.SKIPPED
        self._end(visit, state, reason, detail, counted=False)

    def no_answer(self, visit: Visit, error: FetchError) -> None:
        if error.reason in _NEVER_SENT:
            self.refused(visit, error.reason, error.detail)
        elif not error.transient and error.reason is not Reason.DNS:
            self.failed(visit, error.reason, error.detail)
        else:
            self._doubt_host(visit)
            self._try_again(visit, error.reason, error.detail)

    def answered(self, visit: Visit, response: Response) -> bool:
        """True if the response has a document, which is then to be analysed."""
        self.health.answered(visit.origin)
        status = response.status
        if visit.held and (status == 304 or (status == 200 and response.body == visit.held.body)):
            self.store.confirm_page(visit.lead.id, response)
            self._leave(visit, "unchanged")
        elif 200 <= status < 300:
            return True
        elif (location := redirect_target(response)) is not None:
            self._redirect(visit, response, normalize_url(location, response.url), location)
        else:
            self._error_status(visit, response)
        return False

    def failed(
        self, visit: Visit, reason: Reason, detail: str, response: Response | None = None
    ) -> None:
        if visit.held and reason in _GONE:
            self._retire(visit)
            visit, reason = visit._replace(held=None), Reason.VANISHED
        if response and not visit.held:
            self.store.save_response(visit.lead.id, response)
        self.frontier.families.count(visit.lead, is_hit=False)
        self._end(visit, State.FAILED, reason, detail, counted=not visit.lead.is_listing)

    def analysed(self, visit: Visit, response: Response, page: Page) -> None:
        lead = self.frontier.lead(visit.lead.id)  # it may have gained parents meanwhile
        self.health.note_block(visit.origin, page.flaw is Reason.BOT_CHALLENGE)
        if page.document.redirect:
            self._redirect(visit, response, page.document.redirect, page.document.redirect)
        elif visit.held and (page.flaw in _GONE or page.flaw in _WALLS or page.document.is_listing):
            self.failed(visit, page.flaw or Reason.NOT_FOUND, "", response)
        elif page.document.is_listing or (lead.is_listing and not self._is_page(lead, page)):
            self._listing(lead._replace(is_listing=True), response, page)
        else:
            self._page(visit._replace(lead=lead._replace(is_listing=False)), response, page)

    def take_in(self, lead: Lead, page: Page, is_original: bool) -> None:
        """Learn from a stored page, and queue its links."""
        is_judged = is_original and not page.flaw
        self.frontier.families.count(lead, is_hit=is_judged and page.relevant)
        if is_judged:
            self.frontier.scorer.observe(lead, page.score)
            self.frontier.rank_host(host_of(lead.url))
        score = _UNJUDGED_SCORE if page.flaw else page.score
        distance = onward_distance(lead.distance, score * is_judged, is_judged and page.relevant)
        links = () if page.flaw in (Reason.BOT_CHALLENGE, Reason.SOFT_NOT_FOUND) else page.links
        targets = self.frontier.add_links(lead, Parent.of(score, links), links, distance)
        self.store.save_links(lead.id, targets)
        if self.frontier.scorer.reads_pages:
            anchors = [Anchor(link.url, link.text, link.title, link.start) for link in links]
            self.frontier.show(self.view.page(lead.id, anchors, is_judged))

    def take_in_listing(self, lead: Lead, listing: Page) -> None:
        parent = Parent.of(_UNJUDGED_SCORE, listing.links)
        self.frontier.add_links(lead, parent, listing.links, lead.distance + 1)

    def _is_page(self, lead: Lead, page: Page) -> bool:
        """Whether what was announced as a sitemap or feed is a page that we would have fetched."""
        return not page.flaw and not self.frontier.scope.refusal(lead._replace(is_listing=False))

    def _page(self, visit: Visit, response: Response, page: Page) -> None:
        lead = visit.lead
        if visit.held:
            self.refreshed["unchanged" if page.text == self.store.text(lead.id) else "changed"] += 1
        self.spent += not visit.held
        self.frontier.settle(lead, State.ANSWERED, counted=True)
        self.store.save_response(lead.id, response, visit.packed())
        is_original = self.store.save_page(lead.id, page, response.fetched_at)
        self.take_in(lead, page, is_original)
        if page.relevant or not lead.depth:
            rules = self.fetcher.rules(origin_of(lead.url))
            sitemaps = [normalize_url(url, lead.url) for url in (rules.sitemaps if rules else ())]
            for listing in filter(None, [*page.document.feeds, *sitemaps]):
                self.frontier.add_listing(listing, lead)
        self.frontier.keep_ranked(self.spent)

    def _listing(self, lead: Lead, response: Response, page: Page) -> None:
        is_one_too_many = self.frontier.families.is_spent(lead)  # a feed that a page links to
        self.frontier.families.count(lead, is_hit=True)
        self.spent += is_one_too_many
        self.frontier.settle(lead, State.LISTED, page.flaw, counted=is_one_too_many)
        self.store.save_response(lead.id, response)
        self.take_in_listing(lead, page)
        for listing in page.document.feeds:
            self.frontier.add_listing(listing, lead)

    def _redirect(self, visit: Visit, response: Response, target: str | None, written: str) -> None:
        if target is None:
            self.failed(visit, Reason.BAD_REDIRECT, f"to {written[:200]}", response)
        elif visit.lead.hops >= MAX_REDIRECTS:
            self.failed(visit, Reason.REDIRECT_LOOP, f"over {MAX_REDIRECTS} redirects", response)
        elif target == visit.lead.url:  # to set a cookie
            self.frontier.retry(visit.lead, hops=1)
        else:
            if visit.held:
                self._retire(visit, "moved")
            self.store.save_response(visit.lead.id, response)
            source = self.frontier.lead(visit.lead.id)  # it may have gained parents meanwhile
            self.frontier.add_redirect(source, target, REVISIT if visit.is_refresh else FIRST)
            self.store.note_change(visit.lead.id)

    def _error_status(self, visit: Visit, response: Response) -> None:
        status, attempts = response.status, visit.lead.attempts
        reason, detail = _STATUS_REASONS.get(status, Reason.HTTP_ERROR), f"status {status}"
        if not attempts:  # else one stubborn URL would pass for a host that blocks us
            self.health.note_block(visit.origin, reason is Reason.BLOCKED or status == 429)
        if reason is Reason.RATE_LIMITED:
            self.health.rest(visit.origin, asked_rest(response) or 2 * 2**attempts, reason)
        elif status in (408, 500, 502, 504):
            self.fetcher.politeness.rest(visit.origin, 0.5 * 2**attempts)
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
        self.store.forget_robots(visit.origin)
        self.fetcher.forget(visit.origin)
        self._suspects[visit.origin] = visit.lead

    def _try_again(
        self, visit: Visit, reason: Reason, detail: str, response: Response | None = None
    ) -> None:
        if visit.lead.attempts + 1 < MAX_ATTEMPTS:
            self.frontier.retry(visit.lead, attempts=1)
        else:
            self.failed(visit, reason, detail, response)

    def _end(
        self, visit: Visit, state: State, reason: Reason, detail: str | None, *, counted: bool
    ) -> None:
        if visit.held:  # a page that can't be had just now is kept as it was
            self._leave(visit, "unavailable")
        else:
            self.spent += counted
            self.frontier.settle(visit.lead, state, reason, detail, counted=counted)

    def _leave(self, visit: Visit, how: str) -> None:
        self.refreshed[how] += 1
        self.frontier.queues.remove(visit.lead.id, visit.origin)

    def _retire(self, visit: Visit, how: str = "vanished") -> None:
        self.refreshed[how] += 1
        self.spent -= 1
        self.store.remove_page(visit.lead.id)
        self.store.save_links(visit.lead.id, ())
