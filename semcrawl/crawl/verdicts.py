"""Keeps the pages' verdicts in line with all that the crawl has read, and with the user's marks."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from semcrawl.crawl.status import Rescored
from semcrawl.errors import AnalysisError
from semcrawl.records import Page, Reason, VerdictChange
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_mark_times, read_marks
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.readers.verdicts import AppliedMark, VerdictReader
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.topic.scoring.crawl_model import MAX_TRAINING_MARKS, MAX_TRAINING_PAGES, CrawlModel
from semcrawl.topic.scoring.odds import RELEVANT, to_score
from semcrawl.workers.interface import Workers, analyse_in_order

_GROWTH = 0.25  # of a small crawl between two judgings
_MIN_GROWTH = 10  # pages
_SETTLED = 500  # pages; a larger crawl waits until it has doubled, since its model changes little
_MAX_JUDGED_MIDWAY = 10_000  # pages; no request goes out meanwhile
_NOTICEABLE = 0.05  # a smaller change of a score isn't worth having the indexes take it in
_AHEAD_PER_WORKER = 4

log = logging.getLogger(__name__)


def train(db: Database) -> CrawlModel:
    """The same model for the same stored pages and applied marks."""
    reader = VerdictReader(db)
    marks = {page: mark.relevant for page, mark in reader.marks().items()}
    latest = list(marks)[:MAX_TRAINING_MARKS]
    return CrawlModel(reader.sample(MAX_TRAINING_PAGES, also=latest), marks)


def wanted_marks(folder: CrawlFolder, db: Database) -> dict[int, AppliedMark]:
    """A mark holds for the result that its URL leads to. Of several, the latest does."""
    marks, times, urls = read_marks(folder), read_mark_times(folder), UrlReader(db)
    known, wanted = urls.find_all(marks), {}
    for url in sorted(known, key=lambda url: (times.get(url, 0), url)):
        result = urls.final(known[url])
        if result.is_result or (marks[url] and result.reason == Reason.LISTING):
            wanted[result.id] = AppliedMark(marks[url], times.get(url, 0))
    return wanted


def effect_of_marks(db: Database) -> tuple[int, int, int]:
    """How many are applied, and how many pages are in the harvest or out of it only for them."""
    reader, joined, left = VerdictReader(db), 0, 0
    if marks := reader.marks():
        unaided = CrawlModel(reader.sample(MAX_TRAINING_PAGES), {})
        for page, _, is_relevant, evidence in reader.all():
            would_be = to_score(unaided.odds(page, evidence)) >= RELEVANT
            joined, left = joined + (is_relevant > would_be), left + (is_relevant < would_be)
    return len(marks), joined, left


def has_new_marks(folder: CrawlFolder, db: Database) -> bool:
    return wanted_marks(folder, db) != VerdictReader(db).marks()


def most_instructive(db: Database, marks: Mapping[str, bool], count: int) -> list[StoredPage]:
    """The unmarked results whose marks would teach most, best first: doubtful, typical, varied."""
    pages, applied = PageReader(db), VerdictReader(db).marks()
    unmarked = {
        page.id: page
        for page in pages.results_by_id()
        if page.url not in marks and page.id not in applied
    }
    doubts = {page.id: page.score * (1 - page.score) + 1e-4 for page in unmarked.values()}
    chosen = train(db).most_instructive(doubts, count)
    rest = sorted(doubts.keys() - chosen, key=lambda page: (-doubts[page], page))
    return [unmarked[page] for page in [*chosen, *rest][:count]]


class Verdicts:
    """A marked page scores 1 or 0. Any other has the score that the crawl's model gives it."""

    def __init__(
        self, writer: CrawlWriter, on_change: Callable[[list[VerdictChange]], None]
    ) -> None:
        self._writer, self._on_change = writer, on_change
        self._reader, self._pages = VerdictReader(writer.db), PageReader(writer.db)
        self._model: CrawlModel | None = None
        self._marks = {page: mark.relevant for page, mark in self._reader.marks().items()}
        self._size, self._arrivals = self._pages.count(), 0

    def judged(self, url_id: int, page: Page) -> Page:
        """A page fresh from analysis, with the verdict that it has in this crawl just now."""
        if page.evidence is None:
            return page
        self._arrivals += 1
        self._model = self._model or train(self._writer.db)
        score = float(self._marks.get(url_id, to_score(self._model.odds(url_id, page.evidence))))
        return replace(page, score=score, relevant=score >= RELEVANT)

    @property
    def is_due(self) -> bool:
        growth = _GROWTH if self._size < _SETTLED else 1
        return self._arrivals >= max(_MIN_GROWTH, growth * self._size)

    def keep_up(self, workers: Workers, stop: Callable[[], bool]) -> None:
        """Call when due. A long crawl only learns anew, and its stored pages wait for the exit."""
        if (size := self._pages.count()) <= _MAX_JUDGED_MIDWAY:
            self.judge_again(workers, exactly=False, stop=stop)
        else:
            self._model, self._size, self._arrivals = train(self._writer.db), size, 0

    def judge_again(
        self, workers: Workers, *, exactly: bool = True, stop: Callable[[], bool] = bool
    ) -> Rescored:
        """Every stored result, with no network. Nothing is committed.

        If `stop` becomes true, the pages that have yet to join the harvest wait for the next time.
        """
        were_wanted = [page for page, is_relevant in self._marks.items() if is_relevant]
        self._apply_marks()
        self._restore_listings(workers, [page for page in were_wanted if not self._marks.get(page)])
        self._size, self._arrivals = self._pages.count(), 0
        # A listing has no evidence, nor has a page of format 1, and a mark needs it.
        unread = [page for page in self._marks if not self._reader.evidence(page)]
        self._analyse_in_full(workers, self._unchanged(unread), stop)
        self._model = model = train(self._writer.db)
        least = 0 if exactly and self._size <= MAX_TRAINING_PAGES else _NOTICEABLE
        changes, count = [], 0
        for count, (page, old, was_relevant, evidence) in enumerate(self._reader.all(), 1):  # noqa: B007
            score = float(self._marks.get(page, to_score(model.odds(page, evidence))))
            change = VerdictChange(page, old, score, was_relevant, score >= RELEVANT)
            if change.is_flip or abs(score - old) > (0 if page in self._marks else least):
                changes.append(change)
        joining = [change for change in changes if change.is_flip and change.relevant]
        changes = [change for change in changes if not (change.is_flip and change.relevant)]
        self._writer.pages.save_verdicts(changes)
        changes += self._analyse_in_full(workers, joining, stop)
        if changes:
            self._on_change(changes)
        flips = self._pages.by_ids(change.id for change in changes if change.is_flip)
        joined = sorted(page.url for page in flips if page.relevant)
        return Rescored(count, joined, sorted(page.url for page in flips if not page.relevant))

    def analyse_again(self, workers: Workers, pages: Iterable[int]) -> None:
        """They keep their verdicts until the next judging."""
        self._analyse_in_full(workers, self._unchanged(pages), bool)

    def _apply_marks(self) -> None:
        wanted = wanted_marks(self._writer.folder, self._writer.db)
        held = self._reader.marks()
        for page in sorted({*held, *wanted}):
            if held.get(page) != wanted.get(page):
                self._writer.pages.save_mark(page, wanted.get(page))
        self._marks = {page: mark.relevant for page, mark in wanted.items()}

    def _restore_listings(self, workers: Workers, ids: list[int]) -> None:
        """Any of these that was a result only for its mark."""
        pages, stored = self._pages.by_ids(ids), ResponseReader(self._writer.db)
        responses = (stored.response(page.id) for page in pages)
        analyses = analyse_in_order(workers, responses, _AHEAD_PER_WORKER)
        for held, (_, page) in zip(pages, analyses, strict=True):
            if isinstance(page, Page) and page.flaw is Reason.LISTING:
                self._writer.pages.save(held.id, page, held.fetched_at)

    def _unchanged(self, pages: Iterable[int]) -> list[VerdictChange]:
        return [
            VerdictChange(page.id, page.score, page.score, page.relevant, page.relevant)
            for page in self._pages.by_ids(pages)
        ]

    def _analyse_in_full(
        self, workers: Workers, changes: list[VerdictChange], stop: Callable[[], bool]
    ) -> list[VerdictChange]:
        """Store each page anew with its new verdict, since only a relevant one has mentions."""
        stored, done = ResponseReader(self._writer.db), []
        responses = (
            replace(
                stored.response(change.id),
                is_wanted=True,
                is_article=self._marks.get(change.id, False),
            )
            for change in changes
        )
        analyses = analyse_in_order(workers, responses, _AHEAD_PER_WORKER)
        for change, (response, page) in zip(changes, analyses, strict=True):
            if stop():
                break
            if isinstance(page, AnalysisError):
                log.warning("%s could not be analysed again (%s).", response.url, page)
                continue
            (held,) = self._pages.by_ids([change.id])
            if not page.flaw:
                page = replace(page, score=change.score, relevant=change.relevant)
                done.append(change)
            self._writer.pages.save(change.id, page, held.fetched_at)
        return done
