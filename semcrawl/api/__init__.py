"""Everything that a user can do, a module for each. Commands and the web page call only these.

`--help` loads only this file and `formats`: a command imports what it needs when it runs.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, TypedDict, Unpack

from semcrawl.errors import InputError
from semcrawl.settings import DEFAULT_FOLDER, DEFAULT_UPDATE_BUDGET

if TYPE_CHECKING:
    import rdflib

    from semcrawl.api.correcting import Corrected, Correction
    from semcrawl.api.crawling import Rescored, RunStats, Status
    from semcrawl.api.searching import SearchHit
    from semcrawl.api.since import Since
    from semcrawl.crawl.documents import Added
    from semcrawl.crawl.update.updater import UpdateSummary
    from semcrawl.graph.export.corpus import CorpusPage
    from semcrawl.graph.query.results import QueryResult
    from semcrawl.report.model import PageVersion, Report

FilePath = str | os.PathLike[str]


class RunOptions(TypedDict, total=False):
    """The flags of `semcrawl run`; see docs/reference/commands.md."""

    examples: FilePath
    query: str
    roots: Sequence[str]
    reason: bool
    fetch_imports: bool
    seeds: Sequence[str]
    search: str
    max_pages: int
    time_limit: float | None
    max_depth: int | None
    allow_hosts: Sequence[str]
    languages: Sequence[str]
    deny_hosts: Sequence[str]
    include_urls: Sequence[str]
    exclude_urls: Sequence[str]
    strategy: str
    classifier: str
    delay: float
    timeout: float
    contact: str
    allow_private: bool
    allow_reserved: bool
    ca_bundle: FilePath
    render: bool
    browser: FilePath
    replay: FilePath
    workers: int | None


class Crawl:
    """A crawl folder, which need not exist until `run` or `add`."""

    def __init__(self, folder: FilePath = DEFAULT_FOLDER) -> None:
        from semcrawl.storage.folder import CrawlFolder

        self._folder = CrawlFolder(os.fspath(folder))

    def run(
        self,
        ontology: FilePath | None = None,
        *,
        corrections: FilePath | None = None,
        retry_failed: bool = False,
        cluster: str | None = None,
        on_progress: Callable[["Status"], None] | None = None,
        **options: Unpack[RunOptions],
    ) -> "Status":
        """Start the crawl, or go on with it. Options that aren't given keep their stored values."""
        from semcrawl.api.crawling import run, watched_by

        given = dict(options) | _given(ontology=ontology)
        show = watched_by(on_progress)
        file = None if corrections is None else _path(corrections)
        return run(
            self._folder, given, show, corrections=file, retry_failed=retry_failed, cluster=cluster
        ).status

    def add(
        self,
        *paths: FilePath | Iterable[FilePath],
        ontology: FilePath | None = None,
        roots: Sequence[str] | None = None,
        reason: bool | None = None,
    ) -> "Added":
        """Take in files and folders, or what has changed in them. A new crawl needs an ontology."""
        from semcrawl.api.adding import add_paths

        options = {"roots": roots, "reason": reason}
        given = {name: value for name, value in options.items() if value is not None}
        return add_paths(self._folder, _names(paths), given | _given(ontology=ontology))

    def remove(self, *paths: FilePath | Iterable[FilePath]) -> list[str]:
        """Take documents, or folders of them, out of the crawl. Returns their URLs."""
        from semcrawl.api.adding import remove_documents

        return remove_documents(self._folder, _names(paths))

    def rescore(
        self,
        ontology: FilePath | None = None,
        *,
        examples: FilePath | None = None,
        query: str | None = None,
        languages: Iterable[str] | None = None,
        cluster: str | None = None,
    ) -> "Rescored":
        """Analyse the stored pages again, with no network."""
        from semcrawl.api.crawling import rescore

        given = _given(ontology=ontology, examples=examples, query=query)
        limit = {} if languages is None else {"languages": languages}
        return rescore(self._folder, given | limit, cluster=cluster).rescored

    def update(
        self,
        *,
        max_requests: int = DEFAULT_UPDATE_BUDGET,
        time_limit: float | None = None,
        on_progress: Callable[["Status"], None] | None = None,
    ) -> "UpdateSummary":
        """Look for new pages, and revisit those that are due."""
        from semcrawl.api.crawling import watched_by
        from semcrawl.api.updating import update

        show = watched_by(on_progress)
        return update(self._folder, show, max_requests=max_requests, time_limit=time_limit)

    def report(self, since: "Since" = None) -> "Report":
        """What is new, changed or gone. By default, what the last run found."""
        from semcrawl.api.reporting import report

        return report(self._folder, since)

    def versions(self, url: FilePath) -> list["PageVersion"]:
        """Each text that a page has had, the oldest first."""
        from semcrawl.api.reporting import versions

        return versions(self._folder, os.fspath(url))

    def status(self) -> "Status":
        from semcrawl.api.crawling import status

        return status(self._folder)

    def stats(self) -> "RunStats | None":
        """Where the time of the last run went, and what would help. None before any request."""
        from semcrawl.api.crawling import stats

        return stats(self._folder)

    def query(
        self, query: FilePath, *, concept: str | None = None, since: "Since" = None
    ) -> "QueryResult":
        """Run SPARQL, given as text, a file or the name of a saved query."""
        from semcrawl.api.querying import run_query
        from semcrawl.api.since import narrowed

        with narrowed(self._folder, since) as part:
            return run_query(part, os.fspath(query), concept=concept)

    def pages(self, *, all_pages: bool = False, since: "Since" = None) -> Iterator["CorpusPage"]:
        """The relevant pages, best first, each read when its turn comes."""
        from semcrawl.api.exporting import pages

        self._folder.require_crawl()
        return pages(self._folder, all_pages, since)

    def search(
        self, words: str, *, sense: str = "", limit: int = 10, since: "Since" = None
    ) -> list["SearchHit"]:
        """The best matches for words, names of concepts or quoted phrases."""
        from semcrawl.api.searching import hits_of, search

        if limit < 1:
            raise InputError(f"limit must be 1 or more, not {limit}.")
        return hits_of(search(self._folder, words, sense=sense, limit=limit, since=since))

    def export(
        self,
        output: FilePath,
        format: str | None = None,
        *,
        all_pages: bool = False,
        since: "Since" = None,
    ) -> None:
        """Write a file, whose name may give the format."""
        from semcrawl.api.exporting import export_crawl

        export_crawl(
            self._folder, os.fspath(output), format=format, all_pages=all_pages, since=since
        )

    def graph(self) -> "rdflib.Graph":
        """The crawl and its ontology, in memory."""
        from semcrawl.graph.export.formats import to_rdflib

        return to_rdflib(self._folder)

    def review(self, *, limit: int = 20) -> list["CorpusPage"]:
        """The pages whose marks would teach most, with their mentions."""
        from semcrawl.api.reviewing import review

        return review(self._folder, limit)

    def mark(
        self,
        pages: FilePath | Mapping[str, bool | None] | None = None,
        relevant: bool | None | EllipsisType = ...,
        *,
        file: FilePath | None = None,
    ) -> "Corrected":
        """A URL and its verdict, a mapping of them, or a CSV file. None takes a mark back."""
        from semcrawl.api.correcting import correct, marking, read_marks_file

        marks: Mapping[str, bool | None]
        if file is not None and pages is None and relevant is ...:
            marks = read_marks_file(_path(file))
        elif file is None and isinstance(pages, Mapping) and relevant is ...:
            marks = pages
        elif file is None and isinstance(pages, str | os.PathLike) and relevant is not ...:
            marks = {os.fspath(pages): relevant}
        else:
            raise InputError(
                "Give mark a URL with True, False or None, a mapping of them, or file=."
            )
        return correct(self._folder, marking(self._folder, marks.items()))

    def reject(
        self,
        *,
        mention: str | Sequence[str] | None = None,
        wording: str | Sequence[str] | None = None,
        entity: str | Sequence[str] | None = None,
        fact: tuple[str, str, str] | None = None,
        suggestion: str | Sequence[str] | None = None,
        page: FilePath | None = None,
        occurrence: int | None = None,
        concept: str | None = None,
    ) -> "Corrected":
        """One of the first five, as for `semcrawl reject`."""
        from semcrawl.api.correcting import correct, rejecting

        amendment = rejecting(
            self._folder,
            mention=mention,
            wording=wording,
            entity=entity,
            fact=fact,
            suggestion=suggestion,
            page=None if page is None else os.fspath(page),
            occurrence=occurrence,
            concept=concept,
        )
        return correct(self._folder, amendment)

    def merge(self, name: str, into: str) -> "Corrected":
        """Make one entity of two, each given by its name or IRI."""
        from semcrawl.api.correcting import correct, merging

        return correct(self._folder, merging(self._folder, name, into))

    def accept(
        self, *terms: str | Iterable[str], parent: str | None = None, synonym_of: str | None = None
    ) -> "Corrected":
        """Add terms to the topic: where they are suggested, or with a concept, any terms."""
        from semcrawl.api.correcting import accepting, correct

        return correct(self._folder, accepting(self._folder, _names(terms), parent, synonym_of))

    def corrections(self) -> list["Correction"]:
        """Marks too, the oldest first."""
        from semcrawl.api.correcting import list_corrections

        return list_corrections(self._folder)

    def undo(self, *ids: str | Iterable[str]) -> "Corrected":
        from semcrawl.api.correcting import correct, undoing

        return correct(self._folder, undoing(self._folder, _names(ids)))

    def export_corrections(self, output: FilePath) -> None:
        """As an OWL file, for Protégé or another crawl."""
        from semcrawl.api.correcting import export_corrections

        export_corrections(self._folder, os.fspath(output))

    def import_corrections(self, file: FilePath) -> "Corrected":
        from semcrawl.api.correcting import correct, importing

        return correct(self._folder, importing(self._folder, _path(file)))


def _given(**values: FilePath | None) -> dict[str, str]:
    return {name: os.fspath(value) for name, value in values.items() if value is not None}


def _path(file: FilePath) -> Path:
    return Path(file).expanduser()


def _names(given: Iterable[FilePath | Iterable[FilePath]]) -> list[str]:
    """A list of them, or what `Path.glob` gives, does as well as each by itself."""
    lists = ([each] if isinstance(each, str | os.PathLike) else each for each in given)
    return [os.fspath(name) for names in lists for name in names]
