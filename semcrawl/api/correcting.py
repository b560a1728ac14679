"""Correcting a crawl. A correction is saved first, and then applied by whoever can write.

That is this process, or else the crawl that is running.
"""

import logging
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from semcrawl.corrections import (
    AcceptedTerm,
    AnyCorrection,
    Mark,
    RejectedSuggestion,
    TermRelation,
    only,
)
from semcrawl.crawl.corrections import is_up_to_date
from semcrawl.crawl.status import harvest_news
from semcrawl.curate.correct.highlights import Highlighter
from semcrawl.curate.correct.listing import Correction, Describer, all_corrections, with_ids
from semcrawl.curate.correct.marks import resolve_marks
from semcrawl.curate.correct.rejections import Rejector
from semcrawl.errors import BusyError, CrawlError, InputError, SemcrawlError
from semcrawl.graph.export.destination import destination, folder_of
from semcrawl.storage.corrections import Dated, save_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.threads import ThreadPool

__all__ = ["Corrected", "Correction", "Highlighter", "TermRelation"]

Names = str | Sequence[str]

MAX_WAIT_SECONDS = 30  # for a running crawl to apply a correction

_SECONDS_BETWEEN_TRIES = 0.25
_SECONDS_OF_NEWS = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corrected:
    """What was corrected, and what that did to the harvest."""

    made: tuple[Correction, ...]
    undone: tuple[Correction, ...]
    joined: tuple[str, ...]  # URLs
    left: tuple[str, ...]
    is_pending: bool  # saved, but the crawl that is running has yet to apply it
    summary: str  # in a sentence


class Amendment(NamedTuple):
    """Corrections that have been checked, and not yet saved."""

    made: Sequence[AnyCorrection] | Dated = ()
    undone: Sequence[AnyCorrection] = ()

    @property
    def has_marks(self) -> bool:
        return bool(only(Mark, (*self.made, *self.undone)))


def marking(folder: CrawlFolder, verdicts: Iterable[tuple[str, bool | None]]) -> Amendment:
    """None takes a mark back."""
    with folder.reading() as db:
        return Amendment(*resolve_marks(db, verdicts, read_marks(folder)))


def read_marks_file(path: Path) -> Mapping[str, bool]:
    from semcrawl.web.seeds.labels import read_label_table

    if (marks := read_label_table(path)) is None:
        raise InputError(
            f'{path} has no column "relevant" with yes or no. To give all its pages one mark, add '
            "--yes or --no."
        )
    if not marks:
        raise InputError(f'{path} has no marks. Write yes or no in its column "relevant".')
    return marks


def read_urls(path: Path) -> list[str]:
    from semcrawl.web.seeds.lists import read_seed_file

    return read_seed_file(path)


def rejecting(
    folder: CrawlFolder,
    highlighter: Highlighter | None = None,
    *,
    mention: Names | None = None,
    wording: Names | None = None,
    entity: Names | None = None,
    fact: Sequence[str] | None = None,
    suggestion: Names | None = None,
    page: str | None = None,
    concept: str | None = None,
    occurrence: int | None = None,
    start: int | None = None,
) -> Amendment:
    """`start` picks a mention by its offset in the page's text."""
    if sum(each is not None for each in (mention, wording, entity, fact, suggestion)) != 1:
        raise InputError(
            "Reject one kind of thing: mentions, wordings, entities, a fact or suggestions."
        )
    for name, value, fits, goes_with in (
        ("page", page, mention is not None or fact is not None, "--mention or --fact"),
        ("concept", concept, wording is not None, "--wording"),
        ("occurrence", occurrence, mention is not None, "--mention"),
    ):
        if value is not None and not fits:
            raise InputError(f"--{name} goes only with {goes_with}.")
    with folder.reading() as db:
        rejector = Rejector(folder, db, highlighter or Highlighter(folder))
        if mention is not None:
            if not page:
                raise InputError("Name the mention's page with --page URL, or use --wording.")
            return Amendment(
                [rejector.mention(it, page, occurrence, start) for it in _each(mention)]
            )
        if wording is not None:
            return Amendment([rejector.wording(it, concept) for it in _each(wording)])
        if entity is not None:
            return Amendment(list(map(rejector.entity, _each(entity))))
        if fact is not None:
            return Amendment([rejector.fact(fact, page)])
        return Amendment(list(map(rejector.suggestion, _each(suggestion or ()))))


def _each(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def merging(folder: CrawlFolder, name: str, into: str) -> Amendment:
    with folder.reading() as db:
        return Amendment([Rejector(folder, db, Highlighter(folder)).merge(name, into)])


def accepting(
    folder: CrawlFolder,
    terms: Sequence[str],
    parent: str | None = None,
    synonym_of: str | None = None,
) -> Amendment:
    """With no concept, each goes where it is suggested."""
    from semcrawl.curate.correct.terms import TermPlacer

    if parent is not None and synonym_of is not None:
        raise InputError("A term has a parent or is a synonym, not both.")
    if (concept := parent if synonym_of is None else synonym_of) is None:
        return Amendment(TermPlacer(folder).as_suggested(terms))
    return placing(folder, [(t, concept, None if synonym_of is None else "synonym") for t in terms])


def placing(
    folder: CrawlFolder, terms: Iterable[tuple[str, str, TermRelation | None]]
) -> Amendment:
    """Each term with its concept, and how it stands to that."""
    from semcrawl.curate.correct.terms import TermPlacer

    placer = TermPlacer(folder)
    return Amendment([placer.placed(*each) for each in terms])


def declining(terms: Iterable[str]) -> Amendment:
    """Terms that are known to have been suggested."""
    return Amendment(list(map(RejectedSuggestion, terms)))


def undoing(folder: CrawlFolder, ids: Sequence[str]) -> Amendment:
    return Amendment(undone=list(with_ids(folder, ids)))


def importing(folder: CrawlFolder, path: Path) -> Amendment:
    """Those about concepts that this crawl's ontology lacks are left out."""
    from semcrawl.curate.correct.owl import read_owl_corrections
    from semcrawl.ontology.additions import term_iri

    found, has_ontology = read_owl_corrections(path), bool(folder.require_crawl().ontology)
    with folder.reading() as db:
        known = {"", *ConceptReader(db).labels()}
    known.update(term_iri(term.words) for term in only(AcceptedTerm, found))
    fitting = {
        each: made_at
        for each, made_at in found.items()
        if getattr(each, "concept", "") in known
        and (has_ontology or not isinstance(each, AcceptedTerm))
    }
    if left_out := len(found) - len(fitting):
        log.warning("Left out, as this ontology lacks their concepts: %d of them.", left_out)
    return Amendment(fitting)


def list_corrections(folder: CrawlFolder) -> list[Correction]:
    return Describer(folder).listed(all_corrections(folder))


def export_corrections(folder: CrawlFolder, output: str | BinaryIO) -> int:
    """To a file, "-" or a stream. Returns how many there are."""
    from semcrawl.curate.correct.owl import write_corrections

    folder.require_crawl()
    if not isinstance(output, str):
        return write_corrections(folder, output)
    with destination(output, folder) as stream:
        return write_corrections(folder, stream, folder_of(output))


def save(folder: CrawlFolder, amendment: Amendment) -> None:
    """For the next writer to apply."""
    save_corrections(folder, *amendment)


def correct(folder: CrawlFolder, amendment: Amendment) -> Corrected:
    before, held = _standing(folder), all_corrections(folder)
    save(folder, amendment)
    saved = all_corrections(folder)
    undone = Describer(folder).listed({it: held[it] for it in amendment.undone if it in held})
    effect = _apply(folder, before, has_marks=amendment.has_marks)
    made = Describer(folder).listed({it: saved[it] for it in amendment.made if it in saved})
    return Corrected(tuple(made), tuple(undone), *effect)


class Corrector:
    """Applies corrections in the background, so that a web page can go on to the next."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder, self._threads, self._lock = folder, ThreadPool(1), threading.Lock()
        self._work: Future[None] | None = None
        self._is_queued = self._has_marks = False
        self._news, self._news_at = "", 0.0

    def submit(self, amendment: Amendment) -> None:
        """Those that come while one is applied are applied together."""
        with self._lock:
            before = None if self._is_queued else _standing(self._folder)
            save(self._folder, amendment)
            self._has_marks |= amendment.has_marks
            if before:
                self._is_queued, self._work = True, self._threads.submit(self._apply, before)

    def wait(self, seconds: float) -> bool:
        """Whether all is done."""
        return not (self._work and wait([self._work], seconds).not_done)

    def news(self) -> str:
        """What the last amendments did, for a few seconds after."""
        return self._news if time.monotonic() - self._news_at < _SECONDS_OF_NEWS else ""

    def _apply(self, before: "_Standing") -> None:
        with self._lock:
            has_marks, self._is_queued, self._has_marks = self._has_marks, False, False
        try:
            self._news = _apply(self._folder, before, has_marks=has_marks).summary
        except Exception as error:  # the page says what failed
            if not isinstance(error, SemcrawlError | OSError):
                log.exception("Applying a correction failed: %r", error)
            self._news = str(error) or repr(error)
        self._news_at = time.monotonic()


class _Effect(NamedTuple):
    joined: tuple[str, ...]
    left: tuple[str, ...]
    is_pending: bool
    summary: str


class _Standing(NamedTuple):
    verdicts: dict[str, bool]
    marks: int
    corrections: object
    corrected_pages: int | None


def _apply(folder: CrawlFolder, before: _Standing, *, has_marks: bool) -> _Effect:
    """Pages that a running crawl fetches meanwhile are not counted as having joined."""
    try:
        if not _catch_up(folder):
            return _Effect((), (), True, "Saved. The running crawl will apply it when it can.")
    except SemcrawlError as error:
        raise CrawlError(f"Your correction is saved, but can't be applied yet. {error}") from error
    now = _standing(folder)
    moved = sorted(url for url, it in now.verdicts.items() if before.verdicts.get(url, it) != it)
    joined = tuple(url for url in moved if now.verdicts[url])
    left = tuple(url for url in moved if not now.verdicts[url])
    pages = now.corrected_pages if now.corrections != before.corrections else None
    news = harvest_news(len(joined), len(left), marks=now.marks, pages=pages)
    return _Effect(joined, left, False, news if has_marks or pages is not None else "Saved.")


def _catch_up(folder: CrawlFolder) -> bool:
    """False if another process holds the folder, and hasn't applied the corrections in time."""
    give_up = time.monotonic() + MAX_WAIT_SECONDS
    while not is_up_to_date(folder):
        from semcrawl.crawl.session import open_session

        with suppress(BusyError), open_session(folder, {}, will_fetch=False):
            return True
        if time.monotonic() > give_up:
            return False
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return True


def _standing(folder: CrawlFolder) -> _Standing:
    with folder.reading() as db:
        verdicts = {it.url: bool(it.relevant and not it.reason) for it in PageReader(db).in_order()}
        meta, marks = MetaReader(db), len(VerdictReader(db).marks())
        return _Standing(verdicts, marks, meta.get("corrections"), meta.get("corrected"))
