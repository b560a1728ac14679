"""Takes the user's own documents in, by the way that a fetched page goes, and out again."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.visit import Visit
from semcrawl.errors import AnalysisError, InputError
from semcrawl.records import Page, Reason, Response
from semcrawl.storage.readers.documents import DIGEST_HEADER, DocumentReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.documents.local_files import file_response, require_readable
from semcrawl.web.urls import place_of
from semcrawl.workers.interface import Workers, analyse_in_order

_AHEAD_PER_WORKER = 2  # few, since a file may be large

log = logging.getLogger(__name__)


class GivenFile(NamedTuple):
    name: str  # as the user knows it
    url: str
    read: Callable[[], bytes]  # may raise InputError


@dataclass(frozen=True)
class Added:
    """What became of the documents, by URL, and of the files that gave none, by path."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # of the harvest, each with the reason
    missing: list[str] = field(default_factory=list)  # kept, though their files are gone
    failed: dict[str, str] = field(default_factory=dict)  # each with a message
    skipped: list[str] = field(default_factory=list)  # in a folder, and of another kind


class DocumentIntake:
    """One command's work. What it has committed is unchanged for the next, if it is cut short."""

    def __init__(self, writer: CrawlWriter, frontier: Frontier) -> None:
        self._writer, self._frontier = writer, frontier
        self._held = DocumentReader(writer.db).by_url()
        self._names: dict[str, str] = {}  # by URL
        self._by_digest: dict[str, list[str]] = {}
        for url, held in self._held.items():
            self._by_digest.setdefault(held.digest, []).append(url)
        self.added = Added()

    def take(
        self,
        files: Iterable[GivenFile],
        workers: Workers,
        store: Callable[[Visit, Response, Page], None],
    ) -> None:
        for response, page in analyse_in_order(workers, self._changed(files), _AHEAD_PER_WORKER):
            name = self._names[response.url]
            try:
                checked = _usable(name, page)
            except InputError as error:
                self._fail(name, error)
                continue
            # Only here, so that an `add` which finds nothing doesn't empty the next report.
            self._writer.pages.history.begin_run("add", response.fetched_at)
            lead = self._frontier.add_document(response.url)
            store(Visit(lead, 0), response, checked)
            if response.url in self._held:
                self.added.changed.append(response.url)
            elif self._follows_move(response, lead.id):
                self.added.moved.append(response.url)
            else:
                self.added.new.append(response.url)
            if self._writer.is_commit_due:
                self._writer.commit()

    def conclude(self, folders: Sequence[str]) -> Added:
        """Once the verdicts are final. `folders` has the URLs of those that were looked through."""
        added, pages = self.added, PageReader(self._writer.db)
        for url in (*added.new, *added.changed, *added.moved):
            if (page := pages.find(url)) and (page.reason or not page.relevant):
                added.left_out[url] = page.reason or "off-topic"
        within = (url for url in self._held if url.startswith(tuple(folders)))
        added.missing.extend(url for url in within if url not in self._names and _is_gone(url))
        return added

    def remove(self, addresses: Iterable[str]) -> list[str]:
        """The documents at these URLs, or in the folders there. Their files stay."""
        urls: dict[str, None] = {}
        for address in addresses:
            folder = address.rstrip("/") + "/"
            within = (url for url in self._held if url.startswith(folder))
            if not (found := [address] if address in self._held else sorted(within)):
                raise InputError(f"No document was added from {place_of(address)}.")
            urls |= dict.fromkeys(found)
        pages = self._writer.pages
        pages.history.begin_run("add")
        for url in urls:
            url_id = self._held.pop(url).id
            pages.retire(url_id, time.time())
            pages.save_response(url_id, Response(url, 410, (), b"", time.time()))
            self._frontier.settle(self._frontier.lead(url_id), State.FAILED, Reason.VANISHED)
        return list(urls)

    def _changed(self, files: Iterable[GivenFile]) -> Iterator[Response]:
        """By their bytes: a copy or a sync gives a file a new time, and an edit may keep it."""
        for name, url, read in files:
            self._names[url] = name
            try:
                response = file_response(name, url, read())
            except InputError as error:
                self._fail(name, error)
                continue
            digest = sha256(response.body).hexdigest()
            if url in self._held and self._held[url].digest == digest:
                self.added.unchanged.append(url)
            else:
                yield replace(response, headers=(*response.headers, (DIGEST_HEADER, digest)))

    def _follows_move(self, response: Response, heir: int) -> bool:
        """If the same file was added from where it no longer is, that URL leads here from now."""
        twins = self._by_digest.get(response.header(DIGEST_HEADER), [])
        while twins and not _is_gone(twins[-1]):
            twins.pop()
        if not twins:
            return False
        old = twins.pop()
        url_id, pages = self._held.pop(old).id, self._writer.pages
        pages.history.move(url_id, heir)
        pages.discard(url_id)
        pages.save_redirect(url_id, Response(old, 301, (), b"", response.fetched_at))
        self._frontier.settle(self._frontier.lead(url_id), State.REDIRECTED, same_as=heir)
        return True

    def _fail(self, name: str, error: InputError) -> None:
        log.warning("%s", error)
        self.added.failed[name] = str(error)


def _usable(name: str, page: Page | AnalysisError) -> Page:
    if isinstance(page, AnalysisError):
        raise InputError(f"Can't read {name}: {page}.")
    require_readable(name, page.document)
    if page.flaw is Reason.EMPTY:
        raise InputError(f"Can't read {name}: it holds no text. If it is a scan, it needs OCR.")
    from semcrawl.topic.analysis import MAX_CHARACTERS  # a crawl's own process needs none of it

    if page.document.is_cut or len(page.text) >= MAX_CHARACTERS:
        log.warning(
            "%s is past the limits of length, so only its first %s characters are read. Split it.",
            *(name, f"{len(page.text):,}"),
        )
    return page


def _is_gone(url: str) -> bool:
    """An upload had no place that it could have left."""
    return url.startswith("file:///") and not os.path.exists(place_of(url))
