"""Looking through a crawl: its progress, its lists of pages, a page, a concept."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from semcrawl.api.reviewing import Highlighter, PageFindings, page_findings, review_queue
from semcrawl.crawl.status import Status, read_status
from semcrawl.errors import SemcrawlError
from semcrawl.records import Mention
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptLookup
from semcrawl.storage.indexes.coverage import ROOT, Coverage, CoverageKeeper
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.changes import ChangeLog
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.corrections import AppliedCorrections
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.results import ConceptCount, ResultList, ResultReader
from semcrawl.storage.readers.status import StatusReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State
from semcrawl.storage.translated import before_english, in_languages

__all__ = [
    "before_english",
    "in_languages",
    "ROOT",
    "Coverage",
    "CoverageKeeper",
    "ListedPage",
    "Snapshot",
]

MAX_SUBJECTS = 3  # of a page in a list
MAX_TOP_CONCEPTS = 10
MAX_LATEST_PAGES = 5

_MARKED = "marked"


class ListedPage(NamedTuple):
    id: int
    url: str
    title: str
    score: float
    relevant: bool
    mark: bool | None
    about: list[tuple[str, str]]  # IRI and label


class Overview(NamedTuple):
    status: Status
    budget: int
    verdicts: list[bool]  # on each page and failure, in the order of fetching
    last_fetch: float | None
    top_concepts: list[ConceptCount]
    latest: list[ListedPage]


class PageDetails(NamedTuple):
    stored: StoredPage
    text: str
    mentions: list[Mention]


class LinkedUrl(NamedTuple):
    url: str
    page: ListedPage | None
    reason: str | None  # why it is no result; None with no page while it waits to be fetched


class LinkList(NamedTuple):
    total: int
    shown: list[LinkedUrl]


class ConceptDetails(NamedTuple):
    definition: str
    synonyms: list[str]
    pages: list[ListedPage]
    as_subject: int  # how many pages have this very concept as a main subject


class Snapshot:
    """One moment of a crawl, which may be running. `db` is from `folder.reading()`."""

    def __init__(self, folder: CrawlFolder, db: Database, keeper: CoverageKeeper) -> None:
        self._folder, self._db, self._keeper = folder, db, keeper
        self._pages = PageReader(db)
        self.results, self.urls = ResultReader(db), UrlReader(db)

    @cached_property
    def coverage(self) -> Coverage:
        return self._keeper.current(self._db)

    @cached_property
    def version(self) -> str:
        """Changes whenever a view of the crawl may have to."""
        meta, db = MetaReader(self._db), self._db
        state = [meta.crawl_id(), meta.topic(), ChangeLog(db).latest(), StatusReader(db).spent()]
        corrections = [self._marks, AppliedCorrections(db).all]
        return hashlib.sha256(ascii([state, corrections]).encode()).hexdigest()[:16]

    def has_ontology(self) -> bool:
        """Else the topic is examples or a query, and its concepts are folders of bookmarks."""
        settings = self._folder.require_crawl()
        return bool(settings.ontology or not (settings.examples or settings.query))

    def title(self) -> str:
        topic = MetaReader(self._db).topic()
        return topic.title if topic else ""

    def overview(self) -> Overview:
        return Overview(
            read_status(self._db),
            self._folder.require_crawl().max_pages,
            self.results.verdicts(),
            self.results.last_fetched_at(),
            self.results.top_subjects(MAX_TOP_CONCEPTS),
            self.describe(self.results.latest_relevant(MAX_LATEST_PAGES)),
        )

    def list_sizes(self) -> dict[str, int]:
        """By the names that `page_list` takes."""
        sizes = {name.value: self.results.count(name) for name in ResultList}
        return sizes | {_MARKED: len(self.results.with_urls(self._marks))}

    def page_list(self, name: str, start: int, size: int) -> list[ListedPage]:
        if name == _MARKED:
            return self.describe(self.results.with_urls(self._marks)[start : start + size])
        return self.describe(self.results.listed(ResultList(name), size, start))

    def describe(self, page_ids: Sequence[int]) -> list[ListedPage]:
        """In the order given. An id that is no page is left out."""
        pages = {page.id: page for page in self._pages.by_ids(page_ids)}
        return [self._listed(pages[each]) for each in page_ids if each in pages]

    def page_at(self, url: str) -> StoredPage | None:
        """Or the one that it redirects to."""
        known = self.urls.find(url)
        return self._pages.by_id(self.urls.final(known, duplicates=False).id) if known else None

    def count_marks(self) -> int:
        return len(self._marks)

    def next_to_review(self, skipped: Collection[int]) -> int | None:
        return next((page.id for page in review_queue(self._folder, self._db, 1, skipped)), None)

    def findings(self, page_id: int, highlighter: Highlighter) -> PageFindings | None:
        page = self._pages.by_id(page_id)
        return page_findings(self._folder, self._db, page, highlighter) if page else None

    def page(self, page_id: int, highlighter: Highlighter) -> PageDetails | None:
        """One that is off the topic has mentions too, unless its topic can't be compiled here."""
        if not (stored := self._pages.by_id(page_id)):
            return None
        found, labels = [], self.coverage.tree.labels
        with suppress(SemcrawlError):
            found = [m for m in highlighter.mentions(self._db, stored) if m.concept in labels]
        return PageDetails(stored, self._pages.text(page_id), found)

    def links(self, page_id: int, *, incoming: bool, start: int, size: int) -> LinkList:
        """Redirects and duplicates are followed, and each page is there once."""
        if incoming:
            names = [page_id, *(alias.id for alias in self.urls.aliases(page_id))]
            ends = set(self.results.linking_to(names)) - set(names)
        else:
            ends = {self.urls.final(link).id for link in self.urls.linked_from(page_id)} - {page_id}
        ids = self.results.ranked(ends, size, start)
        pages, urls = {page.id: page for page in self.describe(ids)}, map(self.urls.by_id, ids)
        reasons = {State.REDIRECTED: "redirect-loop", State.LISTED: "feed"}
        shown = [
            LinkedUrl(each.url, pages.get(each.id), each.reason or reasons.get(State(each.state)))
            for each in urls
        ]
        return LinkList(len(ends), shown)

    def find_concepts(self, text: str) -> list[str]:
        """Those in the tree that the text may mean: the likeliest, then those with most pages."""
        candidates = ConceptLookup(self._folder).candidates(text)
        found = [each.iri for each in candidates if each.iri in self.coverage.tree.labels]
        return found[:1] + sorted(found[1:], key=self.coverage.order)

    def concept(
        self, iri: str, start: int, size: int, *, as_subject: bool = False
    ) -> ConceptDetails:
        """Pages that are mainly about the concept come before those that only mention it."""
        concepts, shares = ConceptReader(self._db), defaultdict[int, float](float)
        scores, subjects = self.results.scores(self.coverage.pages_under(iri)), set()
        for page, subject, share in concepts.shares(concepts.branch([iri])):
            shares[page] += share
            if subject == iri and page in scores:
                subjects.add(page)
        pages = sorted(
            subjects if as_subject else scores,
            key=lambda page: (-shares[page] * scores[page], -scores[page], page),
        )
        concept, shown = ConceptLookup(self._folder).describe(iri), pages[start : start + size]
        return ConceptDetails(
            concept.definition, concept.synonyms, self.describe(shown), len(subjects)
        )

    @cached_property
    def _marks(self) -> dict[str, bool]:
        return read_marks(self._folder)

    def _listed(self, page: StoredPage) -> ListedPage:
        concepts = ConceptReader(self._db)
        subjects = filter(None, (concepts.by_iri(iri) for iri, _ in self._pages.about(page.id)))
        about = [(concept.iri, concept.label) for concept in subjects][:MAX_SUBJECTS]
        title, mark = page.title or page.url, self._marks.get(page.url)
        return ListedPage(page.id, page.url, title, page.score, bool(page.relevant), mark, about)
