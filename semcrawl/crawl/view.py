"""Shows a strategy the crawl's pages and links, as `strategies.view` describes them."""

from collections.abc import Iterator, Mapping, Sequence

from semcrawl.records import Anchor, Reason, Response
from semcrawl.storage.database import Database
from semcrawl.storage.readers.link_graph import LinkGraphReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.strategies.view import Outlink, SeenPage


class CrawlView(LinkGraphReader):
    def __init__(self, db: Database, examples: Mapping[str, str]) -> None:
        super().__init__(db)
        self._pages, self._responses = PageReader(db), ResponseReader(db)
        self._url_table, self._examples = UrlReader(db), examples

    def response(self, url_id: int) -> Response:
        return self._responses.response(url_id)

    def page(self, url_id: int, anchors: Sequence[Anchor], is_judged: bool) -> SeenPage:
        """A stored page whose links have been recorded. `anchors` count from the main text."""
        own, (page,) = self._url_table.by_id(url_id), self._pages.by_ids([url_id])
        aliases = self._url_table.aliases(url_id, duplicates=False)
        alias_ids = tuple(alias.id for alias in aliases)
        filed = (self._examples[one.url] for one in (own, *aliases) if one.url in self._examples)
        return SeenPage(
            url_id,
            own.url,
            alias_ids,
            None if own.via in alias_ids else own.via,
            own.depth,
            page.title,
            self._pages.text(url_id),
            is_judged,
            page.score,
            tuple(self._pages.about(url_id)),
            next(filed, None),
            self._outlinks(anchors, len(page.title) + 1),
            page.reason == Reason.LISTING,
        )

    def stored_pages(self) -> Iterator[SeenPage]:
        """The pages of earlier runs, in the order of fetching."""
        from semcrawl.web.documents.reading import read_document

        for page in list(self._pages.in_order()):
            has_links = bool(self._url_table.linked_from(page.id))
            anchors = read_document(self.response(page.id)).anchors if has_links else ()
            yield self.page(page.id, anchors, page.reason in (None, Reason.LISTING))

    def _outlinks(self, anchors: Sequence[Anchor], offset: int) -> tuple[Outlink, ...]:
        met = self._url_table.find_all(anchor.url for anchor in anchors)
        return tuple(
            Outlink(self.target(met[url]), url, text, title, start + offset if start >= 0 else -1)
            for url, text, title, start, *_ in anchors
            if url in met
        )
