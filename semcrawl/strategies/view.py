"""What a strategy may know of a crawl: its topic, its pages and its link graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from semcrawl.records import Response


class Outlink(NamedTuple):
    target: int  # the id of the URL, or of the one that it is known to redirect to
    url: str
    text: str
    title: str
    start: int  # where `text` starts in the page's text; -1 for a link outside the main text


@dataclass(frozen=True, slots=True)
class SeenPage:
    """A page that was fetched, as a strategy reads it."""

    id: int
    url: str
    aliases: tuple[int, ...]  # the ids of the URLs that redirect to it
    via: int | None  # the page that first led here; None for a seed or an example
    depth: int
    title: str
    text: str  # the title, a line break, and the main text with one block to a line
    is_judged: bool  # False for an empty page, a duplicate and the like, whose links still count
    score: float  # the topic's, from 0 to 1; 0.5 or more is relevant
    about: tuple[tuple[str, float], ...]  # main concepts, with their share of the evidence
    example_of: str | None  # for one of the user's examples, its concept's IRI or ""
    links: tuple[Outlink, ...]  # in document order
    is_listing: bool = False  # a page of a section, a tag, an author or an archive

    def around(self, link: Outlink, characters: int) -> str:
        """The text on both sides of a link in the main text, without the link's own."""
        if link.start < 0:
            return ""
        end = link.start + len(link.text)
        before = self.text[max(0, link.start - characters) : link.start]
        return f"{before} {self.text[end : end + characters]}"


class LinkGraph(Protocol):
    """The links of the pages fetched so far, by URL id, with known redirects followed."""

    def edges(self) -> list[tuple[int, int]]: ...

    def parents(self, url_id: int) -> list[int]: ...

    def children(self, url_id: int) -> list[int]: ...

    def best_queued(self, count: int) -> list[int]:
        """The ids of the leads with the greatest priorities, whatever their hosts."""

    def queued_under(self, prefix: str) -> list[tuple[int, str]]:
        """The id and URL of each lead whose URL starts like this."""

    def response(self, url_id: int) -> Response:
        """What the server sent for a fetched page, for a strategy that reads markup."""


class Branch(NamedTuple):
    """A concept of the topic."""

    iri: str
    label: str
    parents: tuple[str, ...]


@dataclass(frozen=True)
class CrawlContext:
    """What a strategy is told before its first page."""

    graph: LinkGraph
    concepts: Callable[[], Sequence[Branch]]  # read on demand: an ontology may be large
    examples: Mapping[str, str] = field(default_factory=dict)  # URL to concept IRI, or to ""
    query: str = ""
    has_ontology: bool = True  # False if the concepts were made from the examples or the query
    classifier: str = ""  # what --classifier names, in place of a strategy's own
