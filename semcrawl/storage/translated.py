"""A crawl folder seen as if its concepts had their labels in a reader's languages."""

from collections.abc import Sequence
from itertools import takewhile

from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptIndex

MAX_LANGUAGES = 5


class TranslatedFolder(CrawlFolder):
    """A temporary table hides the one of the same name, so every reader gives the new labels."""

    def __init__(self, folder: CrawlFolder, labels: dict[str, str]) -> None:
        super().__init__(folder.path)
        self._labels = labels

    def _connect_to_read(self) -> Database:
        db = super()._connect_to_read()
        db.script(
            """PRAGMA query_only = OFF;
               CREATE TEMP TABLE concept (iri TEXT PRIMARY KEY, label TEXT, role TEXT);
               INSERT INTO temp.concept SELECT iri, label, role FROM main.concept; BEGIN"""
        )
        db.write_each("UPDATE temp.concept SET label = ?2 WHERE iri = ?1", self._labels.items())
        db.script("PRAGMA query_only = ON")  # which commits
        return db


def before_english(tags: Sequence[str]) -> tuple[str, ...]:
    """Of a reader's languages, the preferred first. The stored labels are the English ones."""
    codes = takewhile(lambda code: code != ENGLISH, map(standard_code, tags[:MAX_LANGUAGES]))
    return tuple(dict.fromkeys(codes))


def in_languages(folder: CrawlFolder, languages: Sequence[str]) -> CrawlFolder:
    """A concept that has a label in none of them keeps its own."""
    if not languages or not folder.ontology.is_file():
        return folder
    labels = ConceptIndex.read(folder, lambda index: index.labels_in(languages))
    return TranslatedFolder(folder, labels) if labels else folder
