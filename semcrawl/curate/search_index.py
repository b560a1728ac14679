"""The search index: an SQLite file that follows the crawl's database, and can be deleted."""

import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from filelock import FileLock

from semcrawl.crawl.folder import CrawlFolder
from semcrawl.crawl.store import read_meta
from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.language.words import PUNCTUATION, fold, tokenize
from semcrawl.version import VERSION

T = TypeVar("T")

# Around the matches in a snippet, and between the characters of scripts that have no spaces.
MATCH_START, MATCH_END, WORD_BREAK = "\x02", "\x03", "\u200b"

_INDEX_VERSION = 1
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_RESERVED = re.compile(f"[\x00{MATCH_START}{MATCH_END}]")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sxzh])es|(?<![su])s|(?<=[sxzh])e)$")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (basis TEXT, revision INTEGER, revised_url TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');
-- The mentions of a page, counted by concept and wording, with the place of the first.
CREATE TABLE IF NOT EXISTS naming (
    page INTEGER, concept TEXT, key TEXT, sense TEXT, is_name INTEGER,
    mentions INTEGER, start INTEGER, end INTEGER, in_title INTEGER
);
CREATE INDEX IF NOT EXISTS naming_page ON naming (page);
CREATE INDEX IF NOT EXISTS naming_concept ON naming (concept);
CREATE INDEX IF NOT EXISTS naming_key ON naming (key);
CREATE TABLE IF NOT EXISTS name (key TEXT, concept TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS name_key ON name (key);
CREATE INDEX IF NOT EXISTS name_concept ON name (concept);
CREATE TABLE IF NOT EXISTS definition (concept TEXT PRIMARY KEY, text TEXT);
"""


def name_key(text: str) -> str:
    """The same for a name's spellings, singular or plural. It need not be a real word."""
    words = (fold(word) for word in tokenize(text).texts if word not in PUNCTUATION)
    return " ".join(_PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word)) for word in words)


def searchable(text: str) -> str:
    return _UNSPACED.sub(rf"{WORD_BREAK}\g<0>{WORD_BREAK}", _RESERVED.sub(" ", text))


def with_index(
    folder: CrawlFolder, read: Callable[[sqlite3.Connection, sqlite3.Connection], T]
) -> T:
    """Call `read` with the crawl's database and the index, which show the same moment."""
    path = folder.index / "search.sqlite"
    with closing(folder.connect_to_read()) as db:
        folder.index.mkdir(exist_ok=True)
        with FileLock(folder.index / "search.lock"):
            db.execute("BEGIN")
            for _ in range(2):
                try:
                    with closing(sqlite3.connect(path)) as index:
                        _catch_up(folder, db, index)
                        return read(db, index)
                except sqlite3.DatabaseError as error:
                    failure = error
                    path.unlink(missing_ok=True)
                    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    raise CrawlError(f"The crawl in {folder.path} can't be searched: {failure}.")


def prepare_index(folder: CrawlFolder) -> None:
    """Spare the first search the wait. It is that search's job to report a failure."""
    with suppress(SemcrawlError, sqlite3.Error, OSError):
        with_index(folder, lambda *_: None)


def describe_concept(folder: CrawlFolder, iri: str) -> tuple[str, list[str]]:
    """Its definition and its names, which the crawl's database doesn't hold."""

    def read(_: sqlite3.Connection, index: sqlite3.Connection) -> tuple[str, list[str]]:
        names = index.execute("SELECT DISTINCT text FROM name WHERE concept = ?", (iri,))
        return definition_of(index, iri), [text for (text,) in names]

    return with_index(folder, read)


def definition_of(index: sqlite3.Connection, iri: str) -> str:
    row = index.execute("SELECT text FROM definition WHERE concept = ?", (iri,)).fetchone()
    return row[0] if row else ""


def _catch_up(folder: CrawlFolder, db: sqlite3.Connection, index: sqlite3.Connection) -> None:
    index.executescript(_SCHEMA)
    topic = read_meta(db, "topic") or {}
    basis = json.dumps([_INDEX_VERSION, VERSION, read_meta(db, "id"), topic.get("digest")])
    (revision,) = db.execute("SELECT coalesce(max(revision), 0) FROM change").fetchone()
    held_basis, since, url = index.execute("SELECT * FROM state").fetchone() or ("", 0, None)
    is_usable = held_basis == basis and url == _url_at(db, since)  # else a backup was restored
    if is_usable and since == revision:
        return
    with index:
        if not is_usable:
            since = 0
            for table in ("words", "naming", "name", "definition"):
                index.execute(f"DELETE FROM {table}")
            if topic:
                _add_names(folder, index)
        for (page,) in db.execute("SELECT DISTINCT url FROM change WHERE revision > ?", (since,)):
            _replace_page(db, index, page)
        index.execute("DELETE FROM state")
        index.execute(
            "INSERT INTO state VALUES (?, ?, ?)", (basis, revision, _url_at(db, revision))
        )


def _url_at(db: sqlite3.Connection, revision: int) -> str | None:
    query = "SELECT max(url.url) FROM change JOIN url ON id = change.url WHERE revision = ?"
    url: str | None = db.execute(query, (revision,)).fetchone()[0]
    return url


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
