"""The links that have appeared in one source, in the order in which an update tries them."""

from collections import deque
from collections.abc import Collection, Sequence

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.update.sources import ChosenSource, precision
from semcrawl.records import LinkRole, Reason
from semcrawl.storage.lead import Lead
from semcrawl.storage.schema import State
from semcrawl.storage.writer.urls import KnownUrl, UrlTable
from semcrawl.web.documents.pagination import is_later_page, page_number

MAX_MISSES_OF_A_MAIN_SOURCE = 25  # in a row
MAX_MISSES_OF_ANOTHER = 4
MAX_LINKS_OF_AN_UNREAD_FEED = 100  # more are a site's archive, and no news


class NewLinks:
    """A link is new if its URL's id is above `last_known`: the crawl had not met it before."""

    def __init__(
        self, urls: UrlTable, frontier: Frontier, last_known: int, chosen: ChosenSource | None
    ) -> None:
        """With no source, it holds the links that are given to `add`."""
        self._urls, self._frontier, self.last_known = urls, frontier, last_known
        self._precision = precision(chosen.source) if chosen else 0.0
        self._was_never_read = bool(chosen and not chosen.source.tried_at)
        is_main = chosen and chosen.is_main
        self._max_misses = MAX_MISSES_OF_A_MAIN_SOURCE if is_main else MAX_MISSES_OF_ANOTHER
        self._hits = self._tries = self._misses = 0
        self._waiting: deque[Lead] = deque()
        self._seen: set[int] = set()
        self._met_elsewhere: set[int] = set()
        self.pages: set[int] = set()  # of the source: a listing's, or an index's sitemaps
        self.under_way = 0

    @property
    def promise(self) -> float:
        """The chance that its next link is relevant."""
        return (self._hits + 2 * self._precision) / (self._tries + 2)

    @property
    def has_dried_up(self) -> bool:
        return self._misses >= self._max_misses

    @property
    def is_in_doubt(self) -> bool:
        """Whether those under way may be all that it takes to give up."""
        return self._misses + self.under_way >= self._max_misses

    def first(self) -> Lead | None:
        """Another source may have had it fetched meanwhile."""
        while self._waiting and self._waiting[0].id not in self.pages:
            if self._urls.by_id(self._waiting[0].id).state == State.QUEUED:
                break
            self._waiting.popleft()
        return self._waiting[0] if self._waiting else None

    def drop_first(self) -> None:
        self._waiting.popleft()

    def count(self, is_hit: bool) -> None:
        self._hits, self._tries = self._hits + is_hit, self._tries + 1
        self._misses = 0 if is_hit else self._misses + 1

    def read(self, page: KnownUrl, linked_before: Collection[int] = ()) -> None:
        """Take in a page of the source. A listing goes on while a third of its entries are new."""
        self.pages.add(page.id)
        if page.lead.is_feed:
            links = self._urls.found_in(page.id, after=self.last_known)
            if self._was_never_read and len(links) > MAX_LINKS_OF_AN_UNREAD_FEED:
                return
            sitemaps = [link.lead for link in links if link.lead.is_feed]
            self.add([link for link in links if not link.lead.is_feed])
            self._add_pages(sitemaps)
            return
        links = self._urls.linked_from([page.id])
        if linked_before:
            self._reconsider([link for link in links if link.id not in linked_before])
            links = self._urls.linked_from([page.id])
        if page.reason != Reason.LISTING:
            self.add(links)
            return
        entries = [link for link in links if link.lead.evidence.role == LinkRole.ENTRY]
        new = {entry.id for entry in entries if self._is_new(entry)}
        self.add(entries)
        if new and 3 * len(new) >= len(entries):
            self._add_pages(self._later_pages(page.lead, links)[:1])

    def add(self, links: Sequence[KnownUrl]) -> None:
        """Those that are new and lead to no listing, as the strategy ranks them."""
        new = [link for link in links if self._is_new(link)]
        self._seen.update(link.id for link in new)
        leads = [link.lead for link in new if link.state == State.QUEUED]
        leads = [x for x in leads if x.evidence.role not in (LinkRole.TAG, LinkRole.PAGINATION)]
        ranks = self._frontier.scorer.priorities(leads) if leads else ()
        ranked = sorted(zip(ranks, leads, strict=True), key=lambda pair: -pair[0])
        self._waiting.extend(lead for _, lead in ranked)

    def _is_new(self, link: KnownUrl) -> bool:
        is_added = link.id > self.last_known or link.id in self._met_elsewhere
        return is_added and link.id not in self._seen

    def _reconsider(self, added: Sequence[KnownUrl]) -> None:
        """Another page may have linked to an article before it was listed, or even published."""
        self._met_elsewhere.update(link.id for link in added)
        self._frontier.requeue([link.lead for link in added if link.reason == Reason.NOT_FOUND])

    def _add_pages(self, leads: Sequence[Lead]) -> None:
        self.pages.update(lead.id for lead in leads)
        self._waiting.extend(leads)

    def _later_pages(self, page: Lead, links: Sequence[KnownUrl]) -> list[Lead]:
        """The next one first."""
        here, found = page_number(page.url), []
        for link in links:
            if link.lead.evidence.role == LinkRole.PAGINATION or is_later_page(link.lead.url):
                target, number = self._urls.redirect_chain(link.id)[-1], page_number(link.lead.url)
                is_earlier = bool(here) and number is not None and number <= (here or 0)
                is_open = target.state in (State.QUEUED, State.ANSWERED)
                if is_open and not is_earlier and target.id not in self.pages:
                    url = link.lead.url
                    found.append(((number == 0, number or 0, len(url), url), target.lead))
        return [lead for _, lead in sorted(found, key=lambda pair: pair[0])]
