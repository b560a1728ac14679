"""An analysed page goes into storage, teaches the strategy, and has its links queued."""

from collections.abc import Collection
from contextlib import AbstractContextManager

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.frontier.frontier import UNJUDGED_SCORE, Frontier, onward_distance
from semcrawl.crawl.view import CrawlView
from semcrawl.crawl.visit import Visit
from semcrawl.records import Anchor, Page, Reason, Response
from semcrawl.storage.lead import Lead, Parent
from semcrawl.storage.schema import State
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.urls import host_of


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
        return visit._replace(compressed=self._writer.compress_ahead(response.body))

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
        frontier.settle(lead, State.ANSWERED, counted=True)
        compressed = visit.compressed.result() if visit.compressed else b""
        self._pages.save_response(lead.id, response, compressed)
        is_original = self._pages.save(lead.id, page, response.fetched_at)
        if not visit.held:  # else the strategy has learned from this page
            self.learn(lead, page, is_original)
        self.add_links(lead, page, is_original, counted)
        if page.relevant or not lead.depth:
            for feed in (*page.document.feeds, *self._fetcher.sitemaps(lead.url)):
                frontier.add_feed(feed, lead)
        frontier.keep_ranked(frontier.spent)

    def learn(self, lead: Lead, page: Page, is_original: bool) -> None:
        is_judged = is_original and not page.flaw
        self._frontier.traps.count(lead, is_hit=is_judged and page.relevant)
        if is_judged:
            self._frontier.scorer.observe(lead, page.score)
            self._frontier.rank_host(host_of(lead.url))

    def add_links(
        self, lead: Lead, page: Page, is_original: bool, counted: Collection[int] = ()
    ) -> None:
        frontier, is_judged = self._frontier, is_original and not page.flaw
        score = UNJUDGED_SCORE if page.flaw else page.score
        distance = onward_distance(lead.distance, score * is_judged, is_judged and page.relevant)
        links = () if page.flaw in (Reason.BOT_CHALLENGE, Reason.SOFT_NOT_FOUND) else page.links
        targets = frontier.add_links(lead, Parent.of(score, links), links, distance, counted)
        self._pages.save_links(lead.id, targets)
        if frontier.scorer.reads_pages:
            anchors = [Anchor(link.url, link.text, link.title, link.start) for link in links]
            frontier.show(self._view.page(lead.id, anchors, is_judged))

    def add_feed_links(self, lead: Lead, feed: Page) -> None:
        parent = Parent.of(UNJUDGED_SCORE, feed.links)
        self._frontier.add_links(lead, parent, feed.links, lead.distance + 1)

    def _is_wanted(self, lead: Lead, page: Page) -> bool:
        """Whether what was announced as a sitemap or feed is a page that we would have fetched."""
        return not page.flaw and not self._frontier.scope.refusal(lead._replace(is_feed=False))

    def _add_feed(self, lead: Lead, response: Response, feed: Page) -> None:
        frontier = self._frontier
        is_one_too_many = frontier.traps.is_spent(lead)  # a feed that a page links to
        frontier.traps.count(lead, is_hit=True)
        frontier.settle(lead, State.LISTED, feed.flaw, counted=is_one_too_many)
        self._pages.save_response(lead.id, response)
        self.add_feed_links(lead, feed)
        for other in feed.document.feeds:
            frontier.add_feed(other, lead)
