"""The results as a corpus: pages with their text, for Python and the exports that aren't RDF."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from semcrawl.graph.export.passages import Passage, cut_passages, shifted
from semcrawl.graph.iris import page_iri
from semcrawl.records import Annotation, Heading, Mention, annotation_of
from semcrawl.storage.database import Database
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.urls import UrlReader


@dataclass(frozen=True)
class CorpusPage:
    """A crawled page or an added document. Only a relevant one has `about` and mentions."""

    iri: str
    url: str
    title: str
    score: float
    relevant: bool
    about: dict[str, str]  # the main concepts' labels by IRI, the chief one first
    language: str
    author: str
    published: str
    fetched_at: datetime
    first_seen: datetime
    changed_at: datetime | None
    media_type: str
    other_urls: tuple[str, ...]
    usage_terms: tuple[str, ...]
    text: str = field(repr=False)  # without the title
    mentions: tuple[Annotation, ...] = field(repr=False)
    title_mentions: tuple[Annotation, ...] = field(repr=False)
    _headings: tuple[Heading, ...] = field(repr=False)

    def passages(self) -> list[Passage]:
        return list(cut_passages(self.url, self.text, self._headings, self.mentions))


def read_corpus(
    db: Database, all_pages: bool, *, with_mentions: bool = True
) -> Iterator[CorpusPage]:
    """The best first, each read when its turn comes."""
    pages, labels = PageReader(db), ConceptReader(db).labels()
    for page in pages.results(only_relevant=not all_pages):
        mentions = pages.mentions(page.id) if with_mentions and page.relevant else []
        yield corpus_page(db, page, mentions, labels)


def corpus_page(
    db: Database, page: StoredPage, mentions: list[Mention], labels: dict[str, str]
) -> CorpusPage:
    pages, urls = PageReader(db), UrlReader(db)
    whole = pages.text(page.id)
    text = whole.removeprefix(page.title + "\n")
    origin = len(whole) - len(text)
    found = [annotation_of(each, whole, labels.get(each.concept, "")) for each in mentions]
    about = pages.about(page.id) if page.relevant else []
    times = HistoryReader(db).times(page.id)
    assert times
    is_changed = times.changed_at > times.first_seen
    return CorpusPage(
        iri=page_iri(page.url),
        url=page.url,
        title=page.title,
        score=round(page.score, 6),
        relevant=bool(page.relevant),
        about={iri: labels.get(iri, iri) for iri, _ in about},
        language=page.language,
        author=page.author,
        published=page.published,
        fetched_at=datetime.fromtimestamp(page.fetched_at, UTC),
        first_seen=datetime.fromtimestamp(times.first_seen, UTC),
        changed_at=datetime.fromtimestamp(times.changed_at, UTC) if is_changed else None,
        media_type=page.media_type,
        other_urls=tuple(alias.url for alias in urls.aliases(page.id)),
        usage_terms=tuple(pages.usage_terms(page.id)),
        text=text,
        mentions=tuple(shifted(each, origin) for each in found if each.start >= origin),
        title_mentions=tuple(each for each in found if each.end <= origin),
        _headings=tuple(pages.headings(page.id)),
    )
