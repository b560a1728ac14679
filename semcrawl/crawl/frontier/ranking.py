"""Gives queued leads their priorities, and keeps those true without ever pausing for long."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.frontier.trap_budgets import TrapBudgets
from semcrawl.records import is_local
from semcrawl.storage.lead import Lead
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.writer.queue import QueueEntry
from semcrawl.storage.writer.urls import QueuedLead
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.strategies.base import LinkScorer
from semcrawl.web.urls import origin_of

MAX_RANKED_AT_ONCE = 15_000

_PART = 3000
_PAGES_BETWEEN_RANKINGS = 5
_WORTH_REWRITING = 0.03
_MAX_FORESEEN = 32


class RankedQueue:
    """All its work is paced by counts and none by the clock, so that a crawl can be repeated."""

    def __init__(self, writer: CrawlWriter, queues: HostQueues, scorer: LinkScorer) -> None:
        self._writer, self.queues, self.scorer = writer, queues, scorer
        self.traps = TrapBudgets(writer.hosts)
        self._table = writer.urls
        # Ranking goes round the queue by id. A place on that way is a lap and an id.
        places: list[list[int]] = MetaReader(writer.db).get("ranking") or [[0, 0], [0, 0]]
        self._reached, self._goal = places
        self._ranked_at, self._ranking_credit = 0, 0.0
        self._is_gathering = False
        self._gathered: dict[int, tuple[Lead, bool]] = {}  # with whether it is queued already
        self._gathered_hosts: set[str] = set()
        self._foreseen: dict[int, tuple[Lead, float]] = {}

    def enqueue(self, leads: Sequence[Lead], priority: float | None = None) -> None:
        leads = [lead for lead in leads if not is_local(lead.url)]  # there is nothing to request
        if priority is None:
            self._rank((), leads)
        else:
            self._foreseen.clear()
            for lead in leads:
                self._gathered.pop(lead.id, None)
            self.queues.push([self._row(lead, priority) for lead in leads])

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """The links of all the pages taken in meanwhile are ranked together at the end.

        Not for a strategy that reads pages, since it may look at the queue.
        """
        self._is_gathering = not self.scorer.reads_pages
        try:
            yield
        finally:
            self._is_gathering = False
        while self._gathered_hosts:
            self.rank_host(self._gathered_hosts.pop())
        self._rank((), ())

    def rank_host(self, name: str) -> None:
        if self._is_gathering:
            self._gathered_hosts.add(name)
        else:
            self.queues.set_bonus(name, self.scorer.host_priority(name))

    def keep_ranked(self, pages: int) -> None:
        """Call after each page learned from. A young model changes fast, so earns more ranking."""
        pace = 30_000 if self.scorer.is_cautious else 10_000
        self._ranking_credit += max(4, pace / (pages + 100))
        is_due = self._ranking_credit >= min(self.queues.size, _PART)
        if self.scorer.learns and is_due and pages >= self._ranked_at + _PAGES_BETWEEN_RANKINGS:
            self._ranking_credit, self._ranked_at = 0, pages
            self._rank_part()

    def rank_all(self) -> None:
        """Of a long queue, the rest is ranked before the next choices, or in the next run."""
        self._rank((), ())
        if self.queues.size < MAX_RANKED_AT_ONCE:
            self._reached[1] = 0
        self._goal = [self._reached[0] + 1, self._reached[1]]
        self._rank_what_is_owed()

    def _rank_what_is_owed(self) -> bool:
        """False if nothing was."""
        if self._reached >= self._goal:
            return False
        for _ in range(MAX_RANKED_AT_ONCE // _PART):
            if self._reached < self._goal:
                self._rank_part()
        self._writer.save_meta("ranking", [self._reached, self._goal])
        return True

    def _rank_part(self) -> None:
        lap, url_id = self._reached
        rows = self._table.queued_after(url_id, _PART)
        self._reached = [lap, rows[-1].lead.id] if len(rows) == _PART else [lap + 1, 0]
        self._rerank(rows)

    def _rerank(self, rows: Sequence[QueuedLead]) -> None:
        self._foreseen.clear()
        # Small changes of a learned priority are noise; a fixed one orders by its last digits.
        least = _WORTH_REWRITING if self.scorer.learns else 0
        priorities = self._priorities([row.lead for row in rows])
        self.queues.rerank(
            (lead.id, host, new)
            for (lead, host, old), new in zip(rows, priorities, strict=True)
            if abs(new - old) > least
        )

    def _rank(self, queued: Sequence[Lead], others: Sequence[Lead]) -> None:
        self._foreseen.clear()
        gathered = self._gathered
        for lead in queued:
            gathered[lead.id] = lead, lead.id not in gathered or gathered[lead.id][1]
        for lead in others:
            gathered[lead.id] = lead, False
        if gathered and not self._is_gathering:
            held: list[QueueEntry] = []
            new: list[QueueEntry] = []
            priorities = self._priorities([lead for lead, _ in gathered.values()])
            for (lead, is_queued), priority in zip(gathered.values(), priorities, strict=True):
                (held if is_queued else new).append(self._row(lead, priority))
            gathered.clear()
            self.queues.rerank(held)
            self.queues.push(new)

    def _fresh(self, url_id: int, wanted: int) -> tuple[Lead, float]:
        """A lead and its priority as of now. Asking about the next few too costs little more."""
        if url_id not in self._foreseen:
            others = self.queues.runners_up(min(wanted, _MAX_FORESEEN)) if wanted > 1 else ()
            ids = sorted({url_id, *others}.difference(self._foreseen))
            leads = [known.lead for known in self._table.by_ids(ids)]
            for lead, priority in zip(leads, self._priorities(leads), strict=True):
                self._foreseen[lead.id] = lead, priority
        return self._foreseen[url_id]

    def _priorities(self, leads: Sequence[Lead]) -> list[float]:
        ranks = zip(leads, self.scorer.priorities(leads) if leads else (), strict=True)
        return [rank - lead.attempts - self.traps.penalty(lead) for lead, rank in ranks]

    def _row(self, lead: Lead, priority: float) -> QueueEntry:
        return lead.id, self.queues.host_id(origin_of(lead.url)), priority
