"""How a crawl stands, as plain records. Showing them is the command line's job."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.errors import CrawlError
from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.changes import ChangeLog, Revision
from semcrawl.storage.readers.documents import DocumentReader
from semcrawl.storage.readers.languages import LanguageReader
from semcrawl.storage.readers.listings import ListingReader
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.status import FailedUrl, StatusReader
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.crawl.fetch.health import Trouble
    from semcrawl.storage.writer.writer import CrawlWriter


class Stop(StrEnum):
    """Why a run ended."""

    BUDGET = "budget"
    TIME_LIMIT = "time-limit"
    NO_LINKS = "no-links"
    HOSTS_UNAVAILABLE = "hosts-unavailable"
    INTERRUPTED = "interrupted"

    @property
    def is_early(self) -> bool:
        """Whether the run was cut short while it had work to do."""
        return self in (Stop.TIME_LIMIT, Stop.INTERRUPTED)


@dataclass(frozen=True)
class Section:
    """A site's section, tag, author or archive, with all its pages of listings."""

    title: str
    url: str
    listings: int  # its pages that were read
    fetched: int  # of the pages that they list
    relevant: int


@dataclass(frozen=True)
class Status:
    """A crawl's totals, over all its runs."""

    pages: int  # of the budget that are used up: errors count, redirects and retries don't
    relevant: int
    queued: int
    top_concepts: tuple[tuple[str, int], ...]  # label, and relevant pages about it
    reasons: dict[str, int] = field(default_factory=dict)  # URLs that gave no result
    hosts_in_trouble: dict[str, str] = field(default_factory=dict)  # host, and its reason
    stopped: Stop | None = None  # None unless a run has just ended
    listings: int = 0  # of `pages`: they lead to results, and are none
    top_sections: tuple[Section, ...] = ()  # by relevant pages; empty in a report of progress
    documents: int = 0  # that the user added: they may be `relevant`, and are not among `pages`
    languages: dict[str, int] = field(default_factory=dict)  # results; "" where it is unknown
    passed_over: dict[str, int] = field(default_factory=dict)  # pages in the other languages

    @property
    def harvest(self) -> float:
        """The share of the pages and documents that are relevant."""
        return self.relevant / max(1, self.pages + self.documents)

    @property
    def often_passed_over(self) -> list[str]:
        """The languages to offer, if many pages were passed over for theirs."""
        total = sum(self.passed_over.values())
        if total < _MANY_PASSED_OVER * (total + sum(self.languages.values())):
            return []
        return [code for code, pages in self.passed_over.items() if pages >= total / 10][:3]


@dataclass(frozen=True)
class RunStats:
    """Each second of a run is put down to what held the next request back."""

    pages: int
    starting: float  # compiling the topic, and catching up with edits
    hosts: float  # waiting out their delays and rests
    network: float  # waiting for answers
    analysis: float  # waiting for the workers
    bookkeeping: float  # ranking links and storing pages
    advice: str  # on the largest part

    @property
    def seconds(self) -> float:
        return self.starting + self.hosts + self.network + self.analysis + self.bookkeeping


class Rescored(NamedTuple):
    pages: int
    joined: list[str]  # URLs that became relevant
    left: list[str]


Watcher = Callable[[Status], None]

_TOP_CONCEPTS = 8
_TOP_SECTIONS = 5
_MANY_PASSED_OVER = 0.1  # as a share of the pages
_SECONDS_BETWEEN_REPORTS = 0.5


def read_status(db: Database, stopped: Stop | None = None) -> Status:
    """This scans the URLs, so a running crawl uses LiveStatus."""
    reader, harvest = StatusReader(db), _HarvestCount(db)
    harvest.catch_up()
    reasons, hosts = Counter(reader.reasons()), reader.troubled_hosts()
    for host in hosts:
        reasons[host.reason] += host.waiting
    listings = reasons.pop(Reason.LISTING, 0)
    return Status(
        reader.spent(),
        len(harvest.pages),
        reader.queued(),
        harvest.top_concepts(),
        dict((+reasons).most_common()),
        {host_and_port(host.origin): host.reason for host in hosts},
        stopped,
        listings,
        _top_sections(db),
        DocumentReader(db).count(),
        *LanguageReader(db).counts(),
    )


def read_stats(db: Database) -> RunStats | None:
    """Of the last run that made a request, which may still be going on."""
    stats = MetaReader(db).get("stats")
    return RunStats(**stats) if stats else None


def _top_sections(db: Database) -> tuple[Section, ...]:
    return tuple(
        Section(pages[0].title, pages[0].url, len(pages), fetched, relevant)
        for _, pages, fetched, relevant in ListingReader(db).series()[:_TOP_SECTIONS]
        if relevant
    )


class LiveStatus:
    """Tells a watcher how a running crawl stands, a few times a second."""

    def __init__(
        self, writer: "CrawlWriter", troubles: Mapping[str, "Trouble"], watch: Watcher | None
    ) -> None:
        self._urls, self._queue, self._harvest = writer.urls, writer.queue, _HarvestCount(writer.db)
        self._listings, self._documents = writer.listings, DocumentReader(writer.db).count()
        self._troubles, self._watch, self._reported_at = troubles, watch, time.monotonic()

    def report(self) -> None:
        if self._watch and time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self._harvest.catch_up()
            troubles = {host_and_port(o): str(t.reason) for o, t in self._troubles.items()}
            relevant, concepts = len(self._harvest.pages), self._harvest.top_concepts()
            totals = self._urls.spent, relevant, self._queue.size
            status = Status(*totals, concepts, {}, troubles, listings=self._listings.size)
            self._watch(replace(status, documents=self._documents))


def harvest_news(joined: int, left: int, *, marks: int = 0, pages: int | None = None) -> str:
    """What the crawl's marks did, or else other corrections, which bore on so many pages."""
    moved = f"{counted(joined, 'page')} joined the harvest and {left:,} left."
    if pages is not None:
        return f"Went over {counted(pages, 'page')} again: {moved}"
    return f"Learned from {counted(marks, 'mark')}: {moved}" if marks else f"With no marks: {moved}"


def host_and_port(origin: str) -> str:
    return origin.partition("://")[2]


def require_a_page(db: Database, troubles: Mapping[str, "Trouble"]) -> None:
    """A crawl with no page at all has failed, and the error says why."""
    reader = StatusReader(db)
    if reader.has_page():
        return
    failures = reader.first_failures(5)
    for origin, trouble in list(troubles.items())[:8]:
        failures.append(FailedUrl(host_and_port(origin), trouble.reason, trouble.detail))
    reasons = {reason for _, reason, _ in failures}
    advice = "Give other seeds with --seed URL, or try these again with --retry-failed."
    if troubles:
        advice = "Check the network connection and the seeds, then run the same command again."
    elif Reason.PRIVATE_ADDRESS in reasons:
        advice = "To crawl a private address, name it with --seed URL or add --allow-private."
    elif Reason.TDM_RESERVED in reasons:
        advice = "The site reserves the right to mine it. If you have that, add --allow-reserved."
    elif Reason.FILTERED in reasons:
        advice = "Give a seed that the host and URL filters allow, with --seed URL."
    lines = [f"{at}: {why}" + (f" ({detail})" if detail else "") for at, why, detail in failures]
    raise CrawlError("\n  ".join(["No page could be fetched.", *lines]) + f"\n{advice}")


class _HarvestCount:
    """The relevant pages and their concepts."""

    def __init__(self, db: Database) -> None:
        self._log, self._reader, self._seen = ChangeLog(db), StatusReader(db), Revision()
        self._concepts: Counter[str] = Counter()
        self.pages: dict[int, list[str]] = {}

    def catch_up(self) -> None:
        changed, self._seen = self._log.since(self._seen) or [], self._log.latest()
        for url_id in self.pages.keys() & changed:
            self._concepts.subtract(self.pages.pop(url_id))
        for url_id, labels in self._reader.main_concepts(changed).items():
            self.pages[url_id] = labels
            self._concepts.update(labels)

    def top_concepts(self) -> tuple[tuple[str, int], ...]:
        return tuple((+self._concepts).most_common(_TOP_CONCEPTS))
