"""One update: read the sources, fetch what is new in them, and revisit the pages that are due."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.revisits import Revisits
from semcrawl.crawl.status import Stop
from semcrawl.crawl.update.due import due_pages
from semcrawl.crawl.update.new_links import NewLinks
from semcrawl.crawl.update.sources import choose_sources
from semcrawl.records import LinkRole, Reason, is_local
from semcrawl.storage.lead import Lead
from semcrawl.storage.readers.history import HistoryReader, PageTimes
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.sources import SourceReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import UPDATE
from semcrawl.storage.writer.urls import KnownUrl
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.urls import origin_of

MIN_REQUESTS = 30  # before any source is given up
MAX_UNDER_WAY = 3  # new links of one host; their verdicts decide whether more are worth it

_WHY = {
    Stop.BUDGET: "The budget is used up",
    Stop.TIME_LIMIT: "The time limit was reached",
    Stop.INTERRUPTED: "It was interrupted",
}

# Runs the crawl loop on the queue's URLs of priority UPDATE. Its argument may queue more.
RunLoop = Callable[[Callable[[], object] | None], Stop]


@dataclass(frozen=True)
class UpdateSummary:
    """What one update did."""

    requests: int  # URLs, so without retries, redirects and robots.txt
    new: int  # relevant pages
    revisited: int  # relevant pages, of which so many had changed or were gone:
    changed: int
    gone: int
    unavailable: int  # pages, listings and feeds that couldn't be had just now
    stopped: Stop | None  # None if it did all that there was to do

    @property
    def has_failed(self) -> bool:
        """Whether nothing could be had."""
        return 0 < self.requests == self.unavailable

    def __str__(self) -> str:
        if self.has_failed:
            return (
                "Nothing that the update asked for could be had, so the crawl is as it was. Check "
                "the network connection. `semcrawl status` names the hosts that are in trouble."
            )
        missed = f", {self.unavailable:,} in vain" if self.unavailable else ""
        why = f" {_WHY[self.stopped]}, and the next update goes on." if self.stopped else ""
        return (
            f"New pages: {self.new:,}. Revisited: {self.revisited:,}, with {self.changed:,} "
            f"changed and {self.gone:,} gone. Requests: {self.requests:,}{missed}.{why}"
        )


@dataclass
class Updater:
    """Its URLs pass through the crawl's own queue, above all the others, a few at a time.

    A source whose new links may not all have been tried is named in the folder, with the last URL
    that was known before them. So after a kill or a spent budget, the next update goes on.
    """

    writer: CrawlWriter
    frontier: Frontier
    revisits: Revisits
    run_loop: RunLoop
    budget: int
    _requests: int = 0
    _unreached: int = 0
    _stop: Stop | None = None
    _under_way: dict[int, tuple[str, NewLinks]] = field(default_factory=dict)  # with the origin
    _unavailable: set[str] = field(default_factory=set)  # origins
    _cut_off: set[NewLinks] = field(default_factory=set)  # by those

    def run(self) -> UpdateSummary:
        history, urls, began = HistoryReader(self.writer.db), self.writer.urls, time.time()
        self._withdraw()
        # One that was cut short may have revisited a page, and not yet followed its new links.
        known_before = MetaReader(self.writer.db).get("update_after") or urls.last_id
        self.writer.save_meta("update_after", known_before)
        harvest = history.harvest()
        sources = self._read_sources(harvest)
        due = (self.frontier.lead(x) for x in due_pages(harvest, began) if x not in sources)
        revisits = list(islice((x for x in due if not is_local(x.url)), self.budget + 1))
        reserve = min(len(revisits), self.budget // 5)

        self._follow(list(sources.values()), reserve)
        self._note_unfinished({key: x for key, x in sources.items() if self._has_more(x)})
        last_known = min([known_before, *(links.last_known for links in sources.values())])
        self._follow([self._side_links(history.last_run(), last_known)], reserve)

        start = time.time(), urls.last_id
        self._fetch(revisits)
        for _ in range(2):  # to the pages that these now link to, and one step from those
            links, start = self._side_links(*start), (time.time(), urls.last_id)
            self._follow([links], 0)
        if not self._is_cut_short:
            self.writer.save_meta("update_after", None)
        return self._summary(began)

    def _read_sources(self, harvest: Sequence[PageTimes]) -> dict[int, NewLinks]:
        db, urls = self.writer.db, self.writer.urls
        unfinished = {int(key): n for key, n in (MetaReader(db).get("update") or {}).items()}
        known = [source for source in SourceReader(db).all() if not is_local(source.url)]
        chosen = choose_sources(known, harvest, unfinished, time.time())
        sources = {
            one.source.id: NewLinks(
                urls, self.frontier, unfinished.get(one.source.id, urls.last_id), one
            )
            for one in chosen[: (self.budget + 1) // 2]
        }
        self._note_unfinished(sources)
        linked_before = {url_id: set(PageReader(db).link_targets(url_id)) for url_id in sources}
        self._fetch([self.frontier.lead(url_id) for url_id in sources])
        for url_id, links in sources.items():
            links.read(self._behind(url_id), linked_before[url_id])
        if len(sources) < len(chosen):
            self._stop = self._stop or Stop.BUDGET
        return sources

    def _fetch(self, leads: Sequence[Lead]) -> None:
        """As many as the budget allows."""
        if self._is_cut_short:
            return
        reachable = [lead for lead in leads if origin_of(lead.url) not in self._unavailable]
        if len(reachable) > (room := self.budget - self._requests):
            self._stop = Stop.BUDGET
        if reachable[:room]:
            self._submit(reachable[:room])
            self._run(None)

    def _follow(self, sources: Sequence[NewLinks], reserve: int) -> None:
        def take_turn() -> bool:
            if self._take_outcomes() or not self._under_way:
                self._submit_next(sources, self.budget - reserve)
            return bool(self._under_way)

        while not self._is_cut_short and take_turn():
            self._run(take_turn)
        if any(links.first() and not self._is_given_up(links) for links in sources):
            self._stop = self._stop or Stop.BUDGET

    def _submit_next(self, sources: Sequence[NewLinks], limit: int) -> None:
        busy = Counter(origin for origin, _ in self._under_way.values())
        for links in sorted(sources, key=lambda links: -links.promise):
            while self._requests < limit and (lead := links.first()):
                origin = origin_of(lead.url)
                if origin in self._unavailable or lead.id in self._under_way:
                    links.drop_first()
                    continue
                if self._requests >= MIN_REQUESTS and links.is_in_doubt:
                    break
                if busy[origin] >= MAX_UNDER_WAY:
                    break
                links.drop_first()
                self._submit([lead])
                self._under_way[lead.id] = origin, links
                links.under_way += 1
                busy[origin] += 1

    def _take_outcomes(self) -> bool:
        """Whether any of those under way has ended."""
        pages, waiting = PageReader(self.writer.db), self.writer.queue.in_update(self._under_way)
        before = len(self._under_way)
        for url_id in self._under_way.keys() - waiting:
            final = self._behind(url_id)
            if self.writer.queue.in_update([final.id]):
                continue
            _, links = self._under_way.pop(url_id)
            links.under_way -= 1
            if url_id in links.pages:
                links.read(final)
            else:
                page = pages.by_id(final.id)
                links.count(bool(page and page.relevant and not page.reason))
        return len(self._under_way) < before

    def _side_links(self, since: float, last_known: int) -> NewLinks:
        """Those of the relevant pages just fetched, and of listings apart from their entries."""
        db, urls = self.writer.db, self.writer.urls
        pages = PageReader(db).by_ids(HistoryReader(db).fetched_since(since))
        found = urls.linked_from(x.id for x in pages if x.relevant or x.reason == Reason.LISTING)
        links = NewLinks(urls, self.frontier, last_known, None)
        links.add([link for link in found if link.lead.evidence.role != LinkRole.ENTRY])
        return links

    def _submit(self, leads: Sequence[Lead]) -> None:
        self._requests += len(leads)
        self.writer.urls.forget_tries(lead.id for lead in leads)
        self.frontier.enqueue(leads, UPDATE)

    def _run(self, take_turn: Callable[[], object] | None) -> None:
        stop = self.run_loop(take_turn)
        left = self._withdraw()
        if stop.is_early:
            self._stop = stop
            self._requests -= len(left)
        else:
            self._unreached += len(left)
            self._unavailable.update(origin_of(lead.url) for lead in left)
        for lead in left:
            if lead.id in self._under_way:
                _, links = self._under_way.pop(lead.id)
                links.under_way -= 1
                self._cut_off.add(links)

    def _withdraw(self) -> list[Lead]:
        """What is left goes back to where it was: among the pages, or the crawl's own links."""
        left = self.writer.urls.by_ids(self.writer.queue.in_update())
        for known in left:
            self.frontier.queues.remove(known.id, origin_of(known.lead.url))
        self.frontier.enqueue([known.lead for known in left if known.state == State.QUEUED])
        return [known.lead for known in left]

    def _has_more(self, links: NewLinks) -> bool:
        if self._is_cut_short:
            return True
        if links in self._cut_off:  # a link to a dead host elsewhere would never be had
            own = (self.frontier.lead(url_id).url for url_id in links.pages)
            return not self._unavailable.isdisjoint(map(origin_of, own))
        return links.first() is not None and not self._is_given_up(links)

    def _is_given_up(self, links: NewLinks) -> bool:
        return links.has_dried_up and self._requests >= MIN_REQUESTS

    @property
    def _is_cut_short(self) -> bool:
        return self._stop is not None and self._stop.is_early

    def _note_unfinished(self, sources: dict[int, NewLinks]) -> None:
        self.writer.save_meta("update", {key: links.last_known for key, links in sources.items()})

    def _behind(self, url_id: int) -> KnownUrl:
        return self.writer.urls.redirect_chain(url_id)[-1]

    def _summary(self, began: float) -> UpdateSummary:
        counts, harvest = self.revisits.counts, HistoryReader(self.writer.db).harvest()
        return UpdateSummary(
            self._requests,
            sum(page.first_seen >= began for page in harvest),
            counts.total() - counts["unavailable"],
            counts["changed"],
            counts["vanished"],
            counts["unavailable"] + self.revisits.unavailable_sources + self._unreached,
            self._stop,
        )
