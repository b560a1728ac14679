"""The part of the graph that saved queries read, as SQLite tables that are indexed by concept."""

import json
import logging
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from semcrawl.facts.relations import read_relations
from semcrawl.graph.facts import StoredFacts
from semcrawl.graph.follower import Follower
from semcrawl.graph.index.changes import is_in_crawls_terms
from semcrawl.graph.index.loading import WORTH_A_NOTICE, read_ontology
from semcrawl.graph.iris import entity_iri, short_hash
from semcrawl.graph.pages import leading_to, page_behind, read_annotations, result_id
from semcrawl.storage.folder import CrawlFolder

PAGE_SHIFT = 24  # a sentence's id, shifted right by this, is its page's

_SCHEMA = """
-- Concepts, which have a role, and entities, which have a kind. A country may have both.
CREATE TABLE thing (
    id INTEGER PRIMARY KEY, iri TEXT UNIQUE, name TEXT, role TEXT, kind TEXT, key TEXT
);
CREATE INDEX thing_role ON thing (role) WHERE role IS NOT NULL;
CREATE TABLE parent (parent INTEGER, child INTEGER, PRIMARY KEY (parent, child)) WITHOUT ROWID;
CREATE INDEX parent_child ON parent (child);
-- A row if the ontology itself describes a concept in the crawl's terms. The rest is then empty.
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
    page INTEGER, subject INTEGER, property TEXT, object INTEGER, confidence REAL, evidence TEXT
);
CREATE INDEX fact_page ON fact (page);
CREATE INDEX fact_subject ON fact (subject);
CREATE INDEX fact_object ON fact (object);
"""
_DESCRIBE_ENTITIES = """
UPDATE thing SET (kind, key, name) = (
    SELECT kind, key, CASE WHEN thing.role IS NULL THEN name ELSE thing.name END
    FROM spelling WHERE spelling.thing = thing.id GROUP BY kind, key, name
    ORDER BY sum(uses) DESC, length(name) DESC, name LIMIT 1)
WHERE id IN (SELECT value FROM json_each(?)) AND id IN (SELECT thing FROM spelling)
"""

logger = logging.getLogger(__name__)


class SavedTables(Follower):
    name, schema, version, purpose = "saved-queries", _SCHEMA, 1, "queried"

    def __init__(self, folder: CrawlFolder, db: sqlite3.Connection, index: sqlite3.Connection):
        super().__init__(folder, db, index)
        self._relations = read_relations(folder.ontology)
        self._facts = StoredFacts(db, self._relations)
        self._ids: dict[str, int] = {}
        self._respelt: set[int] = set()

    def basis(self) -> object:
        ontology = self.folder.ontology
        size = ontology.stat().st_size if ontology.is_file() else None
        return [size, short_hash(repr(self._relations))]

    def add_topic(self) -> None:
        concepts = self.db.execute("SELECT iri, label, role FROM concept").fetchall()
        described = {f"<{iri}>" for iri, *_ in (*concepts, *self._relations)}
        for quad in read_ontology(self.folder.ontology):
            if is_in_crawls_terms(quad) and str(quad.subject) in described:
                self._insert("overlap", [(str(quad.subject),)])
                return
        self._insert("thing (iri, name, role)", concepts)
        parents = self.db.execute("SELECT parent, concept FROM parent")
        self._insert("parent", [tuple(map(self._id, pair)) for pair in parents])

    def replace(self, url_ids: Sequence[int]) -> None:
        if has_overlap(self.index):
            return
        if len(url_ids) >= 10 * WORTH_A_NOTICE:
            count = f"{len(url_ids):,}"
            logger.info("Indexing %s pages. Later saved queries won't have to wait.", count)
        is_new = not self.index.execute("SELECT 1 FROM state").fetchone()
        for url_id in url_ids:
            if not is_new:
                self._remove_page(url_id)
            self._add_page(url_id)
            self._follow_aliases(url_id)
        respelt = [json.dumps(list(self._respelt))]
        self.index.execute(
            "UPDATE thing SET kind = NULL WHERE id IN (SELECT value FROM json_each(?))", respelt
        )
        self.index.execute(_DESCRIBE_ENTITIES, respelt)

    def _remove_page(self, page: int) -> None:
        spelt = self.index.execute("SELECT thing FROM spelling WHERE page = ?", (page,))
        self._respelt.update(thing for (thing,) in spelt)
        self.index.execute("DELETE FROM page WHERE id = ?", (page,))
        for table in ("link", "about", "wording", "spelling", "fact"):
            self.index.execute(f"DELETE FROM {table} WHERE page = ?", (page,))
        bounds = page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT
        for table, key in (("sentence", "id"), ("mention", "sentence")):
            self.index.execute(f"DELETE FROM {table} WHERE {key} >= ? AND {key} < ?", bounds)

    def _add_page(self, page: int) -> None:
        db = self.db
        row = db.execute(
            """SELECT relevant, url, title, score, author, published
               FROM page JOIN url USING (id) WHERE id = ? AND reason IS NULL""",
            (page,),
        ).fetchone()
        if not row:
            return
        self._insert("link", db.execute("SELECT source, target FROM link WHERE source = ?", [page]))
        is_relevant, url, title, score, author, published = row
        if not is_relevant:
            return
        details = url, title or url, round(score, 6), author or None, published[:10] or None
        self._insert("page", [(page, *details)])
        about = db.execute("SELECT concept FROM about WHERE page = ?", (page,))
        self._insert("about", [(page, self._id(concept)) for (concept,) in about])
        self._add_mentions(page)
        self._add_spellings(page)
        facts = []
        for fact, evidence in self._facts.of_page(page):
            statement = self._id(fact.subject), self._names[fact.predicate], self._id(fact.object)
            facts.append((page, *statement, fact.confidence, evidence))
        self._insert("fact", facts)

    def _add_mentions(self, page: int) -> None:
        (text,) = self.db.execute("SELECT text FROM content WHERE id = ?", (page,)).fetchone()
        sentences: dict[tuple[int, int], int] = {}
        mentions = set()
        wordings: Counter[tuple[int, str, str, str]] = Counter()
        for start, end, iri, method, sense, negated, first, last in read_annotations(self.db, page):
            sentence = sentences.setdefault((first, last), (page << PAGE_SHIFT) + len(sentences))
            mentions.add((sentence, negated, thing := self._id(iri)))
            wordings[thing, text[start:end].lower(), method, sense] += 1
        self._insert("sentence", [(n, text[first:last]) for (first, last), n in sentences.items()])
        self._insert("mention", sorted(mentions))
        self._insert("wording", [(page, *wording, uses) for wording, uses in wordings.items()])

    def _add_spellings(self, page: int) -> None:
        query = "SELECT concept, kind, key, name FROM entity WHERE page = ?"
        spellings = Counter(
            (self._id(concept or entity_iri(kind, key)), kind, key, name)
            for concept, kind, key, name in self.db.execute(query, (page,))
        )
        self._respelt.update(spelling[0] for spelling in spellings)
        self._insert("spelling", [(page, *each, uses) for each, uses in spellings.items()])

    def _follow_aliases(self, changed: int) -> None:
        for url_id in (changed, *(alias for alias, _ in leading_to(self.db, changed))):
            self.index.execute("DELETE FROM alias WHERE id = ?", (url_id,))
            own, behind = page_behind(self.db, url_id)
            if behind and behind != own:
                self._insert("alias", [(url_id, result_id(self.db, behind))])

    @cached_property
    def _names(self) -> dict[str, str]:
        """Of the relations. One that is a concept too has the concept's."""
        names = {relation.iri: relation.label for relation in self._relations}
        query = "SELECT iri, label FROM concept WHERE iri IN (SELECT value FROM json_each(?))"
        return names | dict(self.db.execute(query, [json.dumps(list(names))]))

    def _id(self, iri: str) -> int:
        if iri not in self._ids:
            self.index.execute("INSERT OR IGNORE INTO thing (iri) VALUES (?)", (iri,))
            found = self.index.execute("SELECT id FROM thing WHERE iri = ?", (iri,))
            self._ids[iri] = found.fetchone()[0]
        return self._ids[iri]

    def _insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):
            places = ", ".join("?" * len(rows[0]))
            self.index.executemany(f"INSERT INTO {table} VALUES ({places})", rows)


def has_overlap(index: sqlite3.Connection) -> bool:
    return index.execute("SELECT 1 FROM overlap").fetchone() is not None
