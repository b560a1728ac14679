"""Searches a crawl's pages by their words and by the concepts that they mention."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semcrawl.search.index import MATCH_END, MATCH_START, WORD_BREAK, SearchIndex
from semcrawl.search.senses import Sense, Senses
from semcrawl.search.terms import Term, branch, read_terms
from semcrawl.storage.folder import CrawlFolder

_TITLE_WEIGHT = 5.0
# Against 1 for any number of mentions, and 1 for being the page's only main concept:
_WORDS_WEIGHT = 0.5
_CONCEPT_IN_TITLE_WEIGHT = 0.5
_SUBCLASS_WEIGHT = 0.7
_PAGE_SCORE_WEIGHT = 0.2
_ENOUGH_MENTIONS = 2  # give half the credit that any number can
_SNIPPET_WORDS = 32
_AROUND_A_MENTION = 110  # characters
_SHOWN_CONCEPTS = 5


@dataclass(frozen=True)
class Hit:
    page: int
    url: str
    title: str
    score: float  # the page's own, for the topic
    relevant: bool
    concepts: tuple[str, ...]  # labels of the concepts by which it was found
    snippet: tuple[str, ...]  # plain text and matches in turn


@dataclass(frozen=True)
class Results:
    total: int
    hits: tuple[Hit, ...]
    senses: tuple[Sense, ...]


class _Naming(NamedTuple):
    concept: str
    mentions: int
    start: int
    end: int
    in_title: bool


def search(
    folder: CrawlFolder, text: str, *, sense: str = "", limit: int = 10, offset: int = 0
) -> Results:
    """Any text is a query. `sense` is a concept, a WordNet sense or "other"."""
    text, sense = (typed.encode(errors="replace").decode().strip() for typed in (text, sense))

    def read(db: sqlite3.Connection, index: sqlite3.Connection) -> Results:
        terms = read_terms(index, text)
        ranking, senses = _Ranking(db, index, terms), Senses(db, index, terms)
        found = set(ranking.merits)
        kept = senses.narrow(found, sense) if sense else found
        best = sorted(kept, key=lambda page: (-ranking.merits[page], page))
        hits = tuple(map(ranking.hit, best[offset : offset + limit]))
        return Results(len(kept), hits, tuple(senses.choices(found)))

    return SearchIndex.read(folder, read)


class _Ranking:
    def __init__(
        self, db: sqlite3.Connection, index: sqlite3.Connection, terms: Sequence[Term]
    ) -> None:
        self._db, self._index, self._terms = db, index, terms
        self._namings: dict[int, list[_Naming]] = defaultdict(list)
        by_term = [self._by_term(term) for term in terms]
        found = set.intersection(*map(set, by_term)) if terms else set()
        scores = db.execute(
            "SELECT id, score FROM page WHERE id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(found)),),
        )
        self.merits = {
            page: sum(merits[page] for merits in by_term) + _PAGE_SCORE_WEIGHT * score
            for page, score in scores
        }

    def hit(self, page: int) -> Hit:
        url, title, score, relevant = self._db.execute(
            "SELECT url, title, score, relevant FROM page JOIN url USING (id) WHERE id = ?", (page,)
        ).fetchone()
        namings = sorted(self._namings[page], key=lambda naming: -naming.mentions)
        labels = [
            label
            for iri in list(dict.fromkeys(n.concept for n in namings))[:_SHOWN_CONCEPTS]
            for (label,) in self._db.execute("SELECT label FROM concept WHERE iri = ?", (iri,))
        ]
        snippet = self._around_words(page)
        if len(snippet) < 2 and namings:
            snippet = self._around_mention(page, namings[0])
        snippet = [re.sub(r"\s+", " ", part) for part in snippet]
        return Hit(page, url, title, score, bool(relevant), tuple(labels), tuple(snippet))

    def _by_term(self, term: Term) -> dict[int, float]:
        words, concepts = self._by_words(term), self._by_concepts(term)
        return {page: words.get(page, 0) + concepts.get(page, 0) for page in {*words, *concepts}}

    def _by_words(self, term: Term) -> dict[int, float]:
        """BM25, scaled to the best page's, so that it can be added to the concepts' merit."""
        ranks = self._index.execute(
            "SELECT rowid, -bm25(words, ?, 1) FROM words WHERE words MATCH ?",
            (_TITLE_WEIGHT, term.expression),
        ).fetchall()
        best = max((rank for _, rank in ranks), default=1)
        return {page: _WORDS_WEIGHT * rank / best for page, rank in ranks}

    def _by_concepts(self, term: Term) -> dict[int, float]:
        if not term.concepts:
            return {}
        below = branch(self._db, term.concepts)
        weights = dict.fromkeys(below, _SUBCLASS_WEIGHT) | dict.fromkeys(term.concepts, 1.0)
        wanted = "concept IN (SELECT value FROM json_each(?))", (json.dumps(list(below)),)
        mentions: dict[int, float] = defaultdict(float)
        titled = set()
        for page, *row in self._index.execute(
            f"SELECT page, concept, mentions, start, end, in_title FROM naming WHERE {wanted[0]}",
            wanted[1],
        ):
            naming = _Naming(*row)
            self._namings[page].append(naming)
            mentions[page] += naming.mentions * weights[naming.concept]
            if naming.in_title:
                titled.add(page)
        merits = {
            page: count / (count + _ENOUGH_MENTIONS) + _CONCEPT_IN_TITLE_WEIGHT * (page in titled)
            for page, count in mentions.items()
        }
        for page, concept, share in self._db.execute(
            f"SELECT page, concept, share FROM about WHERE {wanted[0]}", wanted[1]
        ):
            if page in merits:
                merits[page] += share * weights[concept]
        return merits

    def _around_words(self, page: int) -> list[str]:
        row = self._index.execute(
            "SELECT snippet(words, 1, ?, ?, '…', ?) FROM words WHERE words MATCH ? AND rowid = ?",
            (
                *(MATCH_START, MATCH_END, _SNIPPET_WORDS),
                *(" OR ".join(term.expression for term in self._terms), page),
            ),
        ).fetchone()
        marked = row[0].replace(WORD_BREAK, "") if row else ""
        return re.split(f"[{MATCH_START}{MATCH_END}]", marked)

    def _around_mention(self, page: int, naming: _Naming) -> list[str]:
        (text,) = self._db.execute("SELECT text FROM content WHERE id = ?", (page,)).fetchone()
        before = text[: naming.start].rpartition("\n")[2]
        after = text[naming.end :]
        if len(before) > _AROUND_A_MENTION:
            before = "…" + before[-_AROUND_A_MENTION:].partition(" ")[2]
        if len(after) > _AROUND_A_MENTION:
            after = after[:_AROUND_A_MENTION].rpartition(" ")[0] + "…"
        return [before, text[naming.start : naming.end], after]
