"""What a revisit may do to a stored page. Only the page's own next version replaces it."""

import re
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.visit import Visit
from semcrawl.records import Page, Reason, Response
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST, UPDATE
from semcrawl.storage.writer.writer import CrawlWriter

MISSES_OF_AN_OUTAGE = 3  # pages that a host doesn't find, when it finds no other
MAX_UNDECIDED = 100

_PERMANENT = (301, 308)
_FLAWS_OF_A_REAL_PAGE = (None, Reason.NOINDEX, Reason.OTHER_LANGUAGE, Reason.LISTING)
_MAX_NOTICE_LENGTH = 1200
_NOTICE = re.compile(
    r"maintenance|temporar(il)?y (unavailable|offline|down|closed)|service unavailable"
    r"|be (right )?back|back (soon|shortly)|try again later|(server|database) error",
    re.IGNORECASE,
)


class _Undecided(NamedTuple):
    visit: Visit
    response: Response
    page: Page | None  # None if it wasn't found

    @property
    def wording(self) -> str | None:
        """A page that says noindex has only its title left."""
        return (self.page.text or self.page.document.title) if self.page else None


class Revisits:
    """A site that is down gives the same answer for every page: "not found", or one notice.

    So an answer that would cost the harvest a page waits, still queued, until the others are in.
    A listing or feed that an update reads is never retired, lest one bad day end the watch.
    """

    def __init__(self, writer: CrawlWriter, frontier: Frontier, pipeline: PagePipeline) -> None:
        self._pages, self._frontier, self._pipeline = writer.pages, frontier, pipeline
        self._stored, self._urls = PageReader(writer.db), UrlReader(writer.db)
        self.counts: Counter[str] = Counter()  # unchanged, changed, moved, vanished, unavailable
        self.unavailable_sources = 0
        self._undecided: list[_Undecided] = []
        self._working: set[str] = set()  # origins that gave a page
        self._misses: Counter[str] = Counter()  # by origin
        self._givers: dict[int, set[int]] = {}  # the hash of a wording, to the texts it stood for

    def settles(self, visit: Visit, response: Response) -> bool:
        """False for a document to analyse, or an error that is handled like any URL's."""
        assert visit.held
        status, is_elsewhere = response.status, response.url != visit.lead.url
        if is_elsewhere:
            is_moved = all(hop.status in _PERMANENT for hop in visit.redirects)
            if is_moved and status == 200:
                return False
            self.keep(visit)
        elif status == 304 or (status == 200 and response.body == visit.held.body):
            self._pages.confirm(visit.lead.id, response)
            self._note_working(visit.origin)
            self._leave(visit, "unchanged")
        elif status in (404, 410) and self._is_source(visit):
            self.keep(visit)
        elif status == 410:
            self._retire(visit, response)
        elif status == 404:
            self._missed(visit, response)
        else:
            return False
        return True

    def compare(self, visit: Visit, response: Response, page: Page) -> None:
        """With the stored version, which the analysed one may replace."""
        held_text = self._stored.text(visit.lead.id)
        if self._is_source(visit):
            self._read_source(visit, response, page, held_text)
        elif page.flaw is Reason.SOFT_NOT_FOUND or page.document.is_feed:
            if response.url == visit.lead.url:
                self._missed(visit, response)
            else:
                self.keep(visit)
        elif page.relevant and not _is_notice(page, held_text):
            self._note_working(visit.origin)
            self._replace(visit, response, page)
        elif page.flaw not in _FLAWS_OF_A_REAL_PAGE or _is_notice(page, held_text):
            self.keep(visit)
        else:
            answer = _Undecided(visit, response, page)
            self._givers.setdefault(hash(answer.wording), set()).add(hash(held_text))
            self._put_off(answer)

    def keep(self, visit: Visit) -> None:
        """The page can't be had just now, and stays as it is."""
        self._pages.history.note_revisit(visit.lead.id, time.time())
        self._leave(visit, "unavailable")

    def conclude(self) -> None:
        self._decide(lambda _: True)

    def _is_source(self, visit: Visit) -> bool:
        """Whether it is revisited only for its links."""
        page = self._stored.by_id(visit.lead.id)
        return page is None or (visit.priority >= UPDATE and not page.relevant)

    def _read_source(self, visit: Visit, response: Response, page: Page, held_text: str) -> None:
        if visit.lead.is_feed != page.document.is_feed or not (page.links or page.document.feeds):
            self.keep(visit)
        elif visit.lead.is_feed:
            self._pipeline.add_feed_again(visit.lead, response, page)
            self._leave(visit, "changed")
        elif page.flaw is Reason.LISTING or (
            page.flaw in (*_FLAWS_OF_A_REAL_PAGE, Reason.EMPTY) and not _is_notice(page, held_text)
        ):
            self._replace(visit, response, page)
        else:
            self.keep(visit)

    def _missed(self, visit: Visit, response: Response) -> None:
        self._misses[visit.origin] += 1
        if visit.origin in self._working:
            self._retire(visit, response)
        else:
            self._put_off(_Undecided(visit, response, None))

    def _note_working(self, origin: str) -> None:
        if origin not in self._working:
            self._working.add(origin)
            self._decide(lambda answer: answer.page is None and answer.visit.origin == origin)

    def _put_off(self, answer: _Undecided) -> None:
        self._frontier.queues.set_aside(answer.visit.lead.id)
        self._undecided.append(answer)
        if len(self._undecided) > MAX_UNDECIDED:
            self._decide_on(self._undecided.pop(0))

    def _decide(self, is_due: Callable[[_Undecided], bool]) -> None:
        due = list(filter(is_due, self._undecided))
        self._undecided = [answer for answer in self._undecided if not is_due(answer)]
        for answer in due:
            self._decide_on(answer)

    def _decide_on(self, answer: _Undecided) -> None:
        visit, response, page = answer
        if page and len(self._givers[hash(answer.wording)]) == 1:
            self._replace(visit, response, page)
        elif not page and (
            visit.origin in self._working or self._misses[visit.origin] < MISSES_OF_AN_OUTAGE
        ):
            self._retire(visit, response)
        else:
            self.keep(visit)

    def _replace(self, visit: Visit, response: Response, page: Page) -> None:
        url_id = visit.lead.id
        counted = {target.id for target in self._urls.linked_from(url_id)}
        is_moved, (held,) = response.url != visit.lead.url, self._stored.by_ids([url_id])
        is_same = page.text == self._stored.text(url_id)
        self._count(visit, "moved" if is_moved else "unchanged" if is_same else "changed")
        if page.flaw is Reason.LISTING and (is_moved or held.reason != Reason.LISTING):
            visit = visit._replace(held=None)  # so that it is learned as a listing
        if not is_moved:
            self._pipeline.add(visit, response, page, counted)
            return
        self._pages.history.note_revisit(url_id, response.fetched_at, page.text)
        for hop, after in zip(visit.redirects, (*visit.redirects[1:], response), strict=True):
            self._pages.discard(url_id)
            self._pages.save_redirect(url_id, hop)
            url_id = self._frontier.add_redirect(url_id, after.url, FIRST)
        if url_id not in self._frontier.queues.taken and not self._stored.by_id(url_id):
            self._pages.history.move(visit.lead.id, url_id)
            heir = visit._replace(lead=self._frontier.lead(url_id))
            self._pipeline.add(heir, response, page, counted)

    def _retire(self, visit: Visit, response: Response) -> None:
        self.counts["vanished"] += 1
        self._pages.retire(visit.lead.id, response.fetched_at)
        self._pages.save_response(visit.lead.id, response)
        detail = f"status {response.status}" if response.status >= 400 else ""
        self._frontier.settle(visit.lead, State.FAILED, Reason.VANISHED, detail, counted=True)

    def _leave(self, visit: Visit, how: str) -> None:
        self._count(visit, how)
        self._frontier.queues.remove(visit.lead.id, visit.origin)

    def _count(self, visit: Visit, how: str) -> None:
        if not self._is_source(visit):
            self.counts[how] += 1
        elif how == "unavailable":
            self.unavailable_sources += 1


def _is_notice(page: Page, held_text: str) -> bool:
    """Whether it is a few words that stand in for the page, under another title."""
    text = page.text or page.document.title
    if len(text) > _MAX_NOTICE_LENGTH:
        return False
    if _NOTICE.search(text) and not _NOTICE.search(held_text):
        return len(text) < len(held_text) or not page.relevant
    is_retitled = page.document.title != held_text.partition("\n")[0]
    return is_retitled and not page.relevant and 0 < len(page.text) < len(held_text) / 2
