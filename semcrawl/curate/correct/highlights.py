"""The mentions on any judged page. The database has only those of the relevant ones."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.crawl.corrections import accepted_terms, with_rejections
from semcrawl.errors import SemcrawlError
from semcrawl.records import Document, Mention
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.corrections import AppliedCorrections
from semcrawl.storage.readers.meta import MetaReader, StoredTopic
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.topic.compile.cache import CompiledTopic, prepare_topic

if TYPE_CHECKING:
    from semcrawl.topic.analysis import Analyser


class Highlighter:
    """Keeps the crawl's topic loaded for as long as it stays the same."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._loaded: tuple[object, Analyser] | None = None

    def mentions(self, db: Database, page: StoredPage) -> list[Mention]:
        pages, held = PageReader(db), MetaReader(db).topic()
        if page.relevant or page.reason or held is None:
            return pages.mentions(page.id)
        text = pages.text(page.id)
        document = Document(
            title=page.title, text=text[len(page.title) + 1 :], language=page.language
        )
        with self._lock:
            analyser = self._analyser(db, held)
            if (lexicon := analyser.topic.lexicon(page.language)) is None:
                return []
            return analyser.mentions(analyser.study(document, text, lexicon, url=page.url))

    def _analyser(self, db: Database, held: StoredTopic) -> "Analyser":
        from semcrawl.topic.analysis import Analyser

        corrections = AppliedCorrections(db).all
        if not self._loaded or self._loaded[0] != (held, corrections):
            topic = with_rejections(self._compiled(db, held), corrections).load()
            self._loaded = (held, corrections), Analyser(topic, recognize=lambda _: ())
        return self._loaded[1]

    def _compiled(self, db: Database, held: StoredTopic) -> CompiledTopic:
        """From the user's file while that is the crawl's, since it is compiled already."""
        settings, terms = self._folder.require_crawl(), accepted_terms(AppliedCorrections(db).all)
        if not settings.ontology:
            from semcrawl.crawl.examples import Examples

            return Examples.held(db).topic(settings.query)
        if not settings.fetch_imports and (file := Path(settings.ontology)).is_file():
            with suppress(SemcrawlError):
                topic = prepare_topic(file, settings.roots, reason=settings.reason, terms=terms)
                if topic.digest == held.concepts:
                    return topic
        return prepare_topic(self._folder.ontology, held.roots)
