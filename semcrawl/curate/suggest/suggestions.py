"""Proposes subclasses, individuals and synonyms that a crawl found and its ontology lacks."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from semcrawl.curate.suggest.assessment import Kind, Verdict, is_new_term, weigh
from semcrawl.curate.suggest.evidence import Clue, ClueFinder, StoredPage
from semcrawl.curate.suggest.placement import Placer
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.errors import InputError
from semcrawl.graph.iris import short_hash
from semcrawl.graph.pages import one_view, read_mentions
from semcrawl.ontology.loading import load_ontology
from semcrawl.records import Entity
from semcrawl.storage.folder import CrawlFolder

MAX_PAGES = 2000
MAX_TAGGED_SENTENCES = 10_000
MAX_EVIDENCE = 3
MIN_SCORE = 0.15

_wordnet_lock = threading.Lock()  # NLTK's reader is not thread-safe, and the web page has threads


@dataclass(frozen=True)
class Evidence:
    sentence: str
    url: str


@dataclass(frozen=True)
class Suggestion:
    id: str  # the same for as long as the kind, the term and the concept are
    kind: Kind
    text: str
    concept: str  # the IRI of the parent, the type, or the concept that it is a synonym of
    concept_label: str
    score: float  # from 0 to 1
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Suggestions:
    items: list[Suggestion]  # best first
    uncovered: list[tuple[str, str]]  # the IRI and label of each concept that no page covers


def suggest(folder: CrawlFolder, limit: int = 100) -> Suggestions:
    if limit < 1:
        raise InputError(f"--limit must be 1 or more, not {limit}.")
    with one_view(folder) as db, _wordnet_lock:
        known = Terminology(load_ontology(folder.ontology), db)
        placer = Placer(known)
        verdicts = [weigh(clues, placer) for clues in _clues_by_term(db, known).values()]
        good = [verdict for verdict in verdicts if verdict and verdict.score >= MIN_SCORE]
        good.sort(key=lambda verdict: (-round(verdict.score, 6), verdict.text))
        distinct: dict[str, Verdict] = {}
        for verdict in good:
            distinct.setdefault(verdict.synset or verdict.text, verdict)
        items = [_suggestion(verdict, known) for verdict in list(distinct.values())[:limit]]
        return Suggestions(items, _uncovered(db))


def _clues_by_term(db: sqlite3.Connection, known: Terminology) -> dict[str, list[Clue]]:
    terms: dict[str, list[Clue]] = defaultdict(list)
    allowance = MAX_TAGGED_SENTENCES
    for page in _best_pages(db):
        finder = ClueFinder(known, page)
        for clue in finder.clues(allowance):
            if known.can_grow(clue.concept) and is_new_term(clue.text, known):
                terms[known.key(clue.text)].append(clue)
        allowance -= finder.tagged
    return terms


def _best_pages(db: sqlite3.Connection) -> Iterator[StoredPage]:
    for page, url in db.execute(
        """SELECT id, url FROM page JOIN url USING (id)
           WHERE relevant AND reason IS NULL AND language IN ('', 'en')
           ORDER BY score DESC, url LIMIT ?""",
        (MAX_PAGES,),
    ):
        (text,) = db.execute("SELECT text FROM content WHERE id = ?", (page,)).fetchone()
        entities = db.execute(
            f"SELECT {', '.join(Entity._fields)} FROM entity WHERE page = ? ORDER BY start", (page,)
        )
        (about,) = db.execute(
            "SELECT concept FROM about WHERE page = ? ORDER BY share DESC, concept", (page,)
        ).fetchone() or ("",)
        mentions = read_mentions(db, page)
        yield StoredPage(url, text, mentions, [Entity(*row) for row in entities], about)


def _suggestion(verdict: Verdict, known: Terminology) -> Suggestion:
    sentences: dict[str, str] = {}
    for clue in verdict.clues:
        sentences.setdefault(clue.sentence, clue.url)
    return Suggestion(
        short_hash(f"{verdict.kind} {known.key(verdict.text)} {verdict.concept}"),
        verdict.kind,
        verdict.text,
        verdict.concept,
        known.concepts[verdict.concept].label,
        round(verdict.score, 3),
        tuple(Evidence(*each) for each in sentences.items())[:MAX_EVIDENCE],
    )


def _uncovered(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """The topic's concepts that no relevant page mentions, nor anything under them."""
    return db.execute(
        """WITH RECURSIVE covered (iri) AS (
               SELECT concept FROM mention JOIN url ON id = page WHERE reason IS NULL
               UNION SELECT parent FROM parent JOIN covered ON concept = iri)
           SELECT iri, label FROM concept WHERE role = 'topic' AND iri NOT IN covered
           ORDER BY label COLLATE NOCASE, iri"""
    ).fetchall()
