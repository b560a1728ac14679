"""The search index: each page's words, and its mentions by wording."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from semcrawl.errors import SemcrawlError
from semcrawl.graph.follower import Follower
from semcrawl.language.words import PUNCTUATION, fold, tokenize
from semcrawl.storage.folder import CrawlFolder

# Around the matches in a snippet, and between the characters of scripts that have no spaces.
MATCH_START, MATCH_END, WORD_BREAK = "\x02", "\x03", "\u200b"

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_RESERVED = re.compile(f"[\x00{MATCH_START}{MATCH_END}]")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sxzh])es|(?<![su])s|(?<=[sxzh])e)$")
_SCHEMA = """
CREATE VIRTUAL TABLE words
    USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');
-- The mentions of a page, counted by concept and wording, with the place of the first.
CREATE TABLE naming (
    page INTEGER, concept TEXT, key TEXT, sense TEXT, is_name INTEGER,
    mentions INTEGER, start INTEGER, end INTEGER, in_title INTEGER
);
CREATE INDEX naming_page ON naming (page);
CREATE INDEX naming_concept ON naming (concept);
CREATE INDEX naming_key ON naming (key);
CREATE TABLE name (key TEXT, concept TEXT, text TEXT);
CREATE INDEX name_key ON name (key);
CREATE INDEX name_concept ON name (concept);
CREATE TABLE definition (concept TEXT PRIMARY KEY, text TEXT);
"""


def name_key(text: str) -> str:
    """The same for a name's spellings, singular or plural. It need not be a real word."""
    words = (fold(word) for word in tokenize(text).texts if word not in PUNCTUATION)
    return " ".join(_PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word)) for word in words)


def searchable(text: str) -> str:
    return _UNSPACED.sub(rf"{WORD_BREAK}\g<0>{WORD_BREAK}", _RESERVED.sub(" ", text))


class SearchIndex(Follower):
    name, schema, version, purpose = "search", _SCHEMA, 1, "searched"

    def add_topic(self) -> None:
        _add_names(self.folder, self.index)

    def replace(self, url_ids: Sequence[int]) -> None:
        for url_id in url_ids:
            _replace_page(self.db, self.index, url_id)


def prepare_index(folder: CrawlFolder) -> None:
    """Spare the first search the wait. It is that search's job to report a failure."""
    with suppress(SemcrawlError, sqlite3.Error, OSError):
        SearchIndex.read(folder, lambda *_: None)


def describe_concept(folder: CrawlFolder, iri: str) -> tuple[str, list[str]]:
    """Its definition and its names, which the crawl's database doesn't hold."""

    def read(_: sqlite3.Connection, index: sqlite3.Connection) -> tuple[str, list[str]]:
        names = index.execute("SELECT DISTINCT text FROM name WHERE concept = ?", (iri,))
        return definition_of(index, iri), [text for (text,) in names]

    return SearchIndex.read(folder, read)


def definition_of(index: sqlite3.Connection, iri: str) -> str:
    row = index.execute("SELECT text FROM definition WHERE concept = ?", (iri,)).fetchone()
    return row[0] if row else ""


def _add_names(folder: CrawlFolder, index: sqlite3.Connection) -> None:
    from semcrawl.ontology.loading import load_ontology
    from semcrawl.ontology.model import NameKind

    for iri, concept in load_ontology(folder.ontology).concepts.items():
        same = [n.text for n in concept.names if n.kind in (NameKind.LABEL, NameKind.EXACT)]
        index.executemany(
            "INSERT INTO name VALUES (?, ?, ?)",
            ((name_key(text), iri, text) for text in dict.fromkeys([concept.label, *same])),
        )
        if concept.definition:
            index.execute("INSERT INTO definition VALUES (?, ?)", (iri, concept.definition))


def _replace_page(db: sqlite3.Connection, index: sqlite3.Connection, page: int) -> None:
    index.execute("DELETE FROM words WHERE rowid = ?", (page,))
    index.execute("DELETE FROM naming WHERE page = ?", (page,))
    row = db.execute(
        "SELECT text FROM content JOIN url USING (id) WHERE id = ? AND reason IS NULL", (page,)
    ).fetchone()
    if row is None:
        return
    title, _, body = searchable(row[0]).partition("\n")
    index.execute("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", (page, title, body))
    title_end = len(row[0].partition("\n")[0])
    places: dict[tuple[str, str, str, bool], list[tuple[int, int]]] = {}
    for start, end, concept, sense, method in db.execute(
        "SELECT start, end, concept, sense, method FROM mention WHERE page = ? "
        "ORDER BY start < ?, start",  # a snippet is better taken from the body than the title
        (page, title_end),
    ):
        # "Poodle" is evidence for the concept of a dog, but a search for it isn't one for dogs.
        is_name = method in ("label", "synonym", "wordnet-synonym", "abbreviation")
        wording = (concept, name_key(row[0][start:end]), sense, is_name)
        places.setdefault(wording, []).append((start, end))
    index.executemany(
        "INSERT INTO naming VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (page, *wording, len(spans), *spans[0], spans[-1][0] < title_end)
            for wording, spans in places.items()
        ),
    )
