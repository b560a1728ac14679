"""An analysed page goes into storage, teaches the strategy, and has its links queued."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import replace

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.frontier.frontier import (
    UNJUDGED_SCORE,
    Frontier,
    distance_from_listing,
    onward_distance,
)
from semcrawl.crawl.view import CrawlView
from semcrawl.crawl.visit import Visit
from semcrawl.records import Anchor, LinkRole, Page, Reason, Response, VerdictChange, is_local
from semcrawl.storage.lead import Lead, Outcome, Parent
from semcrawl.storage.schema import State
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.documents.pagination import page_number


class PagePipeline:
    def __init__(
        self, writer: CrawlWriter, frontier: Frontier, fetcher: Fetcher, view: CrawlView
    ) -> None:
        self._writer, self._pages = writer, writer.pages
        self._frontier, self._fetcher, self._view = frontier, fetcher, view

    def batch(self) -> AbstractContextManager[None]:
        """The links of the pages added meanwhile are ranked together."""
        return self._frontier.gathering()

    def prepare(self, visit: Visit, response: Response) -> Visit:
        """Start on what can be done while the response is analysed."""
        compressed = self._writer.compress_ahead(response.body)
        terms = () if is_local(response.url) else self._fetcher.usage_terms(response)
        return visit._replace(compressed=compressed, usage_terms=terms)

    def add(
        self, visit: Visit, response: Response, page: Page, counted: Collection[int] = ()
    ) -> None:
        """`counted` has the ids of the URLs that an earlier version of the page linked to."""
        frontier = self._frontier
        lead = frontier.lead(visit.lead.id)  # it may have gained parents meanwhile
        if page.document.is_feed or (lead.is_feed and not self._is_wanted(lead, page)):
            self._add_feed(lead._replace(is_feed=True), response, page)
            return
        lead = lead._replace(is_feed=False)
        frontier.settle(lead, State.ANSWERED, counted=not is_local(lead.url))
        compressed = visit.compressed.result() if visit.compressed else b""
        self._pages.save_response(lead.id, response, compressed)
        self._pages.save_usage_terms(lead.id, visit.usage_terms)
        is_original = self._pages.save(lead.id, page, response.fetched_at)
        if not visit.held:  # else the strategy has learned from this page
            self.learn(lead, page, is_original)
        self.add_links(lead, page, is_original, counted)
        if page.relevant or not lead.depth:
            for feed in (*page.document.feeds, *self._fetcher.sitemaps(lead.url)):
                frontier.add_feed(feed, lead)
        frontier.keep_ranked(frontier.spent)

    def learn(self, lead: Lead, page: Page, is_original: bool) -> None:
        if is_local(lead.url):  # no link led to it, so it says nothing of links
            return
        frontier, reason = self._frontier, page.flaw if is_original else Reason.DUPLICATE
        new_entries = frontier.count_unlisted(_entries(page)) if reason is Reason.LISTING else 0
        if reason is Reason.LISTING:
            self._writer.listings.save(lead.id, lead.series, page_number(lead.url), new_entries)
        is_hit = reason is None and page.relevant
        frontier.traps.count(lead, is_hit)
        if is_hit:
            frontier.count_hit(lead)
        frontier.learn(Outcome(lead, page.score, reason, new_entries, page.links))

    def rejudged(self, changes: list[VerdictChange]) -> None:
        """These stored pages have new scores."""
        self._frontier.reweigh(changes)

    def add_links(
        self, lead: Lead, page: Page, is_original: bool, counted: Collection[int] = ()
    ) -> None:
        frontier, is_listing = self._frontier, page.flaw is Reason.LISTING
        is_judged = is_listing or (is_original and not page.flaw)
        score = UNJUDGED_SCORE if page.flaw and not is_listing else page.score
        if is_listing:
            distance = distance_from_listing(lead, score)
        else:
            distance = onward_distance(
                lead.distance, score * is_judged, is_judged and page.relevant
            )
        links = () if page.flaw in (Reason.BOT_CHALLENGE, Reason.SOFT_NOT_FOUND) else page.links
        parent = Parent.of(score, links, lead.series if is_listing else 0)
        self._pages.save_links(lead.id, frontier.add_links(lead, parent, links, distance, counted))
        if is_listing:
            self._writer.listings.add_entries(lead.id, _entries(page))
        if frontier.scorer.reads_pages:
            anchors = [Anchor(link.url, link.text, link.title, link.start) for link in links]
            frontier.show(self._view.page(lead.id, anchors, is_judged))

    def add_feed_again(self, lead: Lead, response: Response, feed: Page) -> None:
        """A later version, whose earlier links are in their targets' evidence already."""
        met = self._writer.urls.by_url(link.url for link in feed.links)
        new = tuple(link for link in feed.links if link.url not in met)
        self._read_feed(lead, response, replace(feed, links=new))

    def add_feed_links(self, lead: Lead, feed: Page) -> None:
        parent = Parent.of(UNJUDGED_SCORE, feed.links)
        self._frontier.add_links(lead, parent, feed.links, lead.distance + 1)

    def _is_wanted(self, lead: Lead, page: Page) -> bool:
        """Whether what was announced as a sitemap or feed is a page that we would have fetched."""
        is_read = page.flaw in (None, Reason.LISTING)
        return is_read and not self._frontier.scope.refusal(lead._replace(is_feed=False))

    def _add_feed(self, lead: Lead, response: Response, feed: Page) -> None:
        frontier = self._frontier
        is_one_too_many = frontier.traps.is_spent(lead)  # a feed that a page links to
        frontier.traps.count(lead, is_hit=True)
        frontier.settle(lead, State.LISTED, feed.flaw, counted=is_one_too_many)
        self._read_feed(lead, response, feed)

    def _read_feed(self, lead: Lead, response: Response, feed: Page) -> None:
        self._pages.save_response(lead.id, response)
        self.add_feed_links(lead, feed)
        for other in feed.document.feeds:
            self._frontier.add_feed(other, lead)


def _entries(listing: Page) -> list[str]:
    return [link.url for link in listing.links if link.role is LinkRole.ENTRY]
