"""The user's example pages: which they are, which are yet to be fetched, and what they said."""

import logging
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import CrawlError
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.status import StatusReader
from semcrawl.storage.readers.urls import UrlReader, UrlRecord
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.topic.compile.example_tree import ExampleTree, Sample, name_of_file
from semcrawl.topic.compile.training import prepare_example_topic
from semcrawl.web.seeds.bookmarks import Bookmark
from semcrawl.web.seeds.lists import read_url_file
from semcrawl.web.urls import origin_of

if TYPE_CHECKING:
    from semcrawl.crawl.frontier.frontier import Frontier

_READABLE = (None, Reason.DUPLICATE, Reason.OTHER_LANGUAGE, Reason.LISTING)
_MAX_LISTED = 5
_WAITING = "not fetched yet"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExampleProgress:
    read: int
    unread: dict[str, str]  # each URL, with the reason

    def lines(self) -> list[str]:
        total, more = self.read + len(self.unread), len(self.unread) - _MAX_LISTED
        lines = [f"Examples read: {self.read:,} of {total:,}."]
        lines += [f"  {url}: {why}" for url, why in islice(self.unread.items(), _MAX_LISTED)]
        return lines + [f"  and {more:,} more, which `semcrawl status --json` lists"] * (more > 0)

    def report(self, settings: Settings, spent: int, *, is_news: bool) -> None:
        """Refuses to go on if there is no topic."""
        is_spent = spent >= settings.max_pages
        if not (self.read or settings.ontology or settings.query):
            advice = "Mend the file, or check the network and run again with --retry-failed."
            lines = ["No example could be read, so there is no topic.", *self.lines()[1:]]
            raise CrawlError("\n".join([*lines, advice + " Raise --max-pages too." * is_spent]))
        if is_news:
            log.log(logging.WARNING if self.unread else logging.INFO, "%s", "\n".join(self.lines()))
        if is_news and is_spent:
            log.warning("The examples used up the budget: they count towards --max-pages.")


@dataclass
class Examples:
    """An example's text is kept as it was first fetched, so no `refresh` moves the topic."""

    name: str = ""
    bookmarks: list[Bookmark] = field(default_factory=list)
    samples: dict[str, Sample] = field(default_factory=dict)  # by the URL in the user's file

    @classmethod
    def held(cls, db: Database) -> "Examples":
        held = MetaReader(db).get("examples")
        if not held:
            return cls()
        bookmarks = [Bookmark(url, tuple(folders)) for url, folders in held["bookmarks"]]
        return cls(held["name"], bookmarks, {u: Sample(*s) for u, s in held["samples"].items()})

    def save(self, writer: CrawlWriter) -> None:
        if self != Examples.held(writer.db):
            writer.save_meta("examples", vars(self))

    @property
    def urls(self) -> list[str]:
        return self.tree().in_turns()

    def tree(self, query: str = "") -> ExampleTree:
        return ExampleTree(self.bookmarks, query or self.name)

    def topic(self, query: str) -> CompiledTopic:
        return prepare_example_topic(self.tree(query), self.samples, query)

    def concepts(self, topic: CompiledTopic, has_ontology: bool) -> dict[str, str]:
        """Each URL's concept, or "". In an ontology, that is the one named like its folder."""
        if not has_ontology:
            tree = self.tree()
            paths = sorted(tree.urls, key=len)
            return {
                url: tree.iri(path) if path else "" for path in paths for url in tree.urls[path]
            }
        found = dict.fromkeys(self.urls, "")
        if any(folders for _, folders in self.bookmarks):
            iris = {
                label.casefold(): iri for iri, label, role, _ in topic.tree() if role == "topic"
            }
            for url, folders in self.bookmarks:
                for name in folders:
                    found[url] = iris.get(name.casefold(), found[url])
        return found

    def waiting(self, db: Database) -> list[UrlRecord]:
        """The queued URLs that are examples, or that examples redirect to."""
        ends = self._ends(db).values()
        return list({end.id: end for end in ends if end.state == State.QUEUED}.values())

    def put_off(self, db: Database, frontier: "Frontier") -> None:
        """Those that a run left waiting are no part of a refresh, and must heed the budget."""
        for waiting in self.waiting(db):
            frontier.queues.remove(waiting.id, origin_of(waiting.url))
            frontier.enqueue([frontier.lead(waiting.id)], FIRST)

    def collect(self, db: Database) -> None:
        """Keep the text of those that have been fetched since the last time."""
        pages = PageReader(db)
        for url, end in self._ends(db).items():
            if end.reason in _READABLE and (page := pages.by_id(end.id)):
                self.samples[url] = Sample.of(page.title, pages.text(page.id), page.language)

    def progress(self, db: Database) -> ExampleProgress:
        unread = dict.fromkeys((url for url in self.urls if url not in self.samples), _WAITING)
        for url, end in self._ends(db).items():
            otherwise = _WAITING if end.state == State.QUEUED else Reason.NOT_A_DOCUMENT
            unread[url] = end.reason or StatusReader(db).trouble_of(end.host) or otherwise
        return ExampleProgress(len(self.samples), dict(sorted(unread.items(), key=_waiting_last)))

    def _ends(self, db: Database) -> dict[str, UrlRecord]:
        """Where each example that has no sample leads, in the order of `urls`."""
        wanted = [url for url in self.urls if url not in self.samples]
        urls = UrlReader(db)
        met = urls.find_all(wanted)
        return {url: urls.final(met[url], duplicates=False) for url in wanted if url in met}


def load_examples(settings: Settings, db: Database | None, is_given: bool) -> Examples:
    """From the user's file or, if that is gone, as the crawl last read it."""
    if not settings.examples:
        return Examples()
    file, held = Path(settings.examples), Examples.held(db) if db else Examples()
    if held.bookmarks and not is_given and not file.exists():
        log.info("%s is gone, so the crawl's own list of the examples is used.", file)
        examples = held
    else:
        examples = Examples(name_of_file(file), read_url_file(file))
        kept = set(examples.urls)
        examples.samples = {url: s for url, s in held.samples.items() if url in kept}
        if held.samples and not examples.samples and not settings.ontology:
            raise CrawlError(
                f"{file} has none of the examples that this crawl has learned from. Give it a "
                "folder of its own with --crawl DIR, or add the new pages to the earlier ones."
            )
    if db:
        examples.collect(db)
    return examples


def _waiting_last(unread: tuple[str, str]) -> bool:
    return unread[1] == _WAITING
