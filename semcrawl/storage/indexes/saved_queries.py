"""The part of the graph that saved queries read, as tables that are indexed by concept."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from semcrawl.records import Mention
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.follower import Follower
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.urls import UrlReader

_PAGE_SHIFT = 24  # a sentence's id, shifted right by this, is its page's
_STEPS_BETWEEN_CHECKS = 100_000

_SCHEMA = """
-- Concepts, which have a role, and entities, which have a kind. A country may have both.
CREATE TABLE thing (
    id INTEGER PRIMARY KEY, iri TEXT UNIQUE, name TEXT, role TEXT, kind TEXT, key TEXT
);
CREATE INDEX thing_role ON thing (role) WHERE role IS NOT NULL;
CREATE TABLE parent (parent INTEGER, child INTEGER, PRIMARY KEY (parent, child)) WITHOUT ROWID;
CREATE INDEX parent_child ON parent (child);
-- A row if the ontology itself describes a concept in the crawl's terms.
CREATE TABLE overlap (iri TEXT);

-- Of all results. An alias is another URL of one.
CREATE TABLE link (page INTEGER, target INTEGER, PRIMARY KEY (page, target)) WITHOUT ROWID;
CREATE INDEX link_target ON link (target);
CREATE TABLE alias (id INTEGER PRIMARY KEY, page INTEGER);
CREATE INDEX alias_page ON alias (page);

-- Of relevant results.
CREATE TABLE page (
    id INTEGER PRIMARY KEY, url TEXT, title TEXT, score REAL, author TEXT, published TEXT
);
CREATE TABLE about (page INTEGER, thing INTEGER, PRIMARY KEY (page, thing)) WITHOUT ROWID;
CREATE INDEX about_thing ON about (thing);
CREATE TABLE sentence (id INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE mention (
    sentence INTEGER, negated INTEGER, thing INTEGER, PRIMARY KEY (sentence, negated, thing)
) WITHOUT ROWID;
CREATE INDEX mention_thing ON mention (thing, negated);
CREATE TABLE wording (
    page INTEGER, thing INTEGER, words TEXT, method TEXT, sense TEXT, uses INTEGER,
    PRIMARY KEY (page, thing, words, method, sense)
) WITHOUT ROWID;
CREATE INDEX wording_thing ON wording (thing, words, method, sense, uses);
CREATE TABLE spelling (
    page INTEGER, thing INTEGER, kind TEXT, key TEXT, name TEXT, uses INTEGER,
    PRIMARY KEY (page, thing, kind, key, name)
) WITHOUT ROWID;
CREATE INDEX spelling_thing ON spelling (thing, kind, key, name, uses);
CREATE TABLE fact (
    page INTEGER, subject INTEGER, predicate INTEGER, object INTEGER, confidence REAL,
    denied INTEGER, property TEXT, evidence TEXT
);
CREATE INDEX fact_page ON fact (page);
CREATE INDEX fact_subject ON fact (subject, object, denied);
CREATE INDEX fact_object ON fact (object);
CREATE TABLE event (
    page INTEGER, concept INTEGER, location INTEGER, date TEXT, number REAL, unit TEXT,
    sentence TEXT
);
CREATE INDEX event_page ON event (page);
CREATE INDEX event_concept ON event (concept);
CREATE INDEX event_location ON event (location);

-- A place's id is a thing's. It is within each of the ontology's places that it is or lies in.
CREATE TABLE location (
    id INTEGER PRIMARY KEY, key TEXT, place TEXT, level TEXT, country_key TEXT, country TEXT,
    region TEXT, latitude REAL, longitude REAL
);
CREATE TABLE within (thing INTEGER, location INTEGER, PRIMARY KEY (thing, location)) WITHOUT ROWID;
"""
_DESCRIBE_ENTITIES = """
UPDATE thing SET (kind, key, name) = (
    SELECT kind, key, CASE WHEN thing.role IS NULL THEN name ELSE thing.name END
    FROM spelling WHERE spelling.thing = thing.id GROUP BY kind, key, name
    ORDER BY sum(uses) DESC, length(name) DESC, name LIMIT 1)
WHERE id IN (SELECT value FROM json_each(?)) AND id IN (SELECT thing FROM spelling)
"""
# What each of `queries/*.sql` may select from, besides the tables. :concept is an IRI or NULL.
# CROSS JOIN fixes the order of a join, so that each starts from the concepts.
COMMON_TABLES = f"""
WITH RECURSIVE under (id) AS (
    SELECT id FROM thing WHERE iri = :concept
    UNION SELECT child FROM under JOIN parent ON parent = id),
asked AS (
    SELECT id, iri, name FROM thing WHERE :concept IS NULL AND role = 'topic'
    UNION ALL SELECT id, iri, name FROM under CROSS JOIN thing USING (id)
    WHERE role IN ('topic', (SELECT role FROM thing WHERE iri = :concept))),
mentioning AS (
    SELECT * FROM page WHERE :concept IS NULL
    UNION ALL SELECT * FROM page
    WHERE id IN (
        SELECT sentence >> {_PAGE_SHIFT} FROM mention WHERE thing IN under AND negated = 0
        UNION ALL SELECT page FROM about WHERE thing IN under)),
said AS (
    SELECT asked.*, negated, sentence, sentence >> {_PAGE_SHIFT} AS page
    FROM asked CROSS JOIN mention ON thing = asked.id),
claimed AS (
    SELECT * FROM fact WHERE subject IN (SELECT id FROM asked) OR object IN (SELECT id FROM asked)),
occurred AS (
    SELECT event.*, thing.name AS what, location.* FROM event
        CROSS JOIN thing ON thing.id = concept CROSS JOIN location ON location.id = location
    WHERE concept IN (SELECT id FROM asked) OR (+role = 'topic'
        AND location IN (SELECT location FROM asked CROSS JOIN within ON thing = asked.id))),
together AS (
    SELECT said.id AS own, said.name AS own_name, said.sentence, page, thing.*
    FROM said CROSS JOIN mention USING (sentence, negated) CROSS JOIN thing ON thing.id = thing
    WHERE negated = 0 AND thing != said.id)
"""


class Spelling(NamedTuple):
    iri: str
    kind: str
    key: str
    name: str


class FactRow(NamedTuple):
    subject: str  # this and the next two are IRIs
    predicate: str
    object: str
    confidence: float
    denied: bool
    property: str  # the predicate's name
    evidence: str


class LocationRow(NamedTuple):
    key: str
    name: str
    level: str
    country_key: str | None
    country: str | None
    region: str | None
    latitude: float | None
    longitude: float | None
    within: Sequence[str]  # IRIs


class EventRow(NamedTuple):
    concept: str  # an IRI
    location: LocationRow
    date: str | None
    number: float | None
    unit: str | None
    sentence: str


class SavedQueryTables(Follower):
    """A subclass adds what only the graph knows: entities' IRIs, facts and events."""

    name, schema, version, purpose = "saved-queries", _SCHEMA, 2, "queried"

    def __init__(self, folder: CrawlFolder, db: Database, index: Database) -> None:
        super().__init__(folder, db, index)
        self._pages, self._urls = PageReader(db), UrlReader(db)
        self._ids: dict[str, int] = {}
        self._respelt: set[int] = set()

    @contextmanager
    def select(
        self, sql: str, concept: str | None, timeout: float
    ) -> Iterator[tuple[list[str], Iterator[Any]]]:
        """The names of a saved query's columns, and its rows. Raises TimeoutError."""
        deadline = time.monotonic() + timeout
        self.index.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CHECKS)
        try:
            with closing(self.index.execute(COMMON_TABLES + sql, {"concept": concept})) as rows:
                yield [name for name, *_ in rows.description], rows
        except sqlite3.Error as cause:
            if (error := DatabaseError(self.index.path, cause)).code != sqlite3.SQLITE_INTERRUPT:
                raise error from cause
            # Ctrl-C is raised in the handler, and sqlite3 swallows it.
            raise TimeoutError if time.monotonic() > deadline else KeyboardInterrupt from None

    def has_overlap(self) -> bool:
        return self.index.row("SELECT 1 FROM overlap") is not None

    def add_overlap(self, iri: str) -> None:
        self._insert("overlap", [(iri,)])

    def add_topic(self) -> None:
        concepts = ConceptReader(self.db)
        self._insert("thing (iri, name, role)", concepts.all())
        self._ids = dict(self.index.rows("SELECT iri, id FROM thing"))
        edges = [(self._id(parent), self._id(child)) for child, parent in concepts.edges()]
        self._insert("parent", edges)

    def replace(self, url_ids: Sequence[int]) -> None:
        for url_id in url_ids:
            if not self.is_new:
                self._remove_page(url_id)
            if (page := self._pages.by_id(url_id)) and page.reason is None:
                self._add_page(page)
            self._follow_aliases(url_id)
        respelt = json.dumps(list(self._respelt))
        self.index.write(
            "UPDATE thing SET kind = NULL WHERE id IN (SELECT value FROM json_each(?))", respelt
        )
        self.index.write(_DESCRIBE_ENTITIES, respelt)

    def annotate(self, page: StoredPage) -> None:
        """Add a relevant page's mentions, spellings, facts and events."""
        raise NotImplementedError

    def add_mentions(self, page: int, text: str, found: Iterable[Mention]) -> None:
        sentences: dict[tuple[int, int], int] = {}
        mentions = set()
        wordings: Counter[tuple[int, str, str, str]] = Counter()
        for start, end, iri, method, sense, negated, first, last, _ in found:
            sentence = sentences.setdefault((first, last), (page << _PAGE_SHIFT) + len(sentences))
            mentions.add((sentence, negated, thing := self._id(iri)))
            wordings[thing, text[start:end].lower(), method, sense] += 1
        self._insert("sentence", [(n, text[first:last]) for (first, last), n in sentences.items()])
        self._insert("mention", sorted(mentions))
        self._insert("wording", [(page, *wording, uses) for wording, uses in wordings.items()])

    def add_spellings(self, page: int, spellings: Iterable[Spelling]) -> None:
        rows = []
        for (iri, kind, key, name), uses in Counter(spellings).items():
            self._respelt.add(thing := self._id(iri))
            rows.append((page, thing, kind, key, name, uses))
        self._insert("spelling", rows)

    def add_facts(self, page: int, facts: Iterable[FactRow]) -> None:
        self._insert("fact", [(page, *map(self._id, fact[:3]), *fact[3:]) for fact in facts])

    def add_event(self, page: int, event: EventRow) -> None:
        *place, within = event.location
        location = self._id(event.location.key)
        if not self.index.row("SELECT 1 FROM location WHERE id = ?", location):
            self._insert("location", [(location, *place)])
            self._insert("within", [(self._id(iri), location) for iri in within])
        self._insert("event", [(page, self._id(event.concept), location, *event[2:])])

    def _add_page(self, page: StoredPage) -> None:
        self._insert("link", [(page.id, target) for target in self._pages.link_targets(page.id)])
        if page.relevant:
            details = round(page.score, 6), page.author or None, page.published[:10] or None
            self._insert("page", [(page.id, page.url, page.title or page.url, *details)])
            about = self._pages.about(page.id)
            self._insert("about", [(page.id, self._id(iri)) for iri, _ in about])
            self.annotate(page)

    def _remove_page(self, page: int) -> None:
        self._respelt.update(self.index.column("SELECT thing FROM spelling WHERE page = ?", page))
        self.index.write("DELETE FROM page WHERE id = ?", page)
        for table in ("link", "about", "wording", "spelling", "fact", "event"):
            self.index.write(f"DELETE FROM {table} WHERE page = ?", page)
        bounds = page << _PAGE_SHIFT, (page + 1) << _PAGE_SHIFT
        for table, key in (("sentence", "id"), ("mention", "sentence")):
            self.index.write(f"DELETE FROM {table} WHERE {key} >= ? AND {key} < ?", *bounds)

    def _follow_aliases(self, changed: int) -> None:
        for url in (self._urls.by_id(changed), *self._urls.aliases(changed)):
            self.index.write("DELETE FROM alias WHERE id = ?", url.id)
            if (final := self._urls.final(url)).is_result and final != url:
                self._insert("alias", [(url.id, final.id)])

    def _id(self, iri: str) -> int:
        if iri not in self._ids:
            self.index.write("INSERT OR IGNORE INTO thing (iri) VALUES (?)", iri)
            self._ids[iri] = self.index.value("SELECT id FROM thing WHERE iri = ?", iri)
        return self._ids[iri]

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            places = ", ".join("?" * len(rows[0]))
            self.index.write_each(f"INSERT INTO {table} VALUES ({places})", rows)
