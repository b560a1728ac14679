"""The meanings that a search can be narrowed to: concepts, WordNet senses, and the rest."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from semcrawl.errors import InputError
from semcrawl.ontology.lookup import find_concept
from semcrawl.ontology.model import Concept
from semcrawl.search.glosses import SENSE_KEY, SYNSET_NAME, find_synset
from semcrawl.search.index import definition_of, name_key
from semcrawl.search.terms import Term, branch
from semcrawl.storage.store import read_meta

OTHER = "other"


@dataclass(frozen=True)
class Sense:
    id: str  # what `--sense` takes: a concept's IRI, a WordNet synset's name, or "other"
    kind: str  # "concept", "wordnet" or "other"
    label: str
    gloss: str
    pages: int


class Senses:
    def __init__(
        self, db: sqlite3.Connection, index: sqlite3.Connection, terms: Sequence[Term]
    ) -> None:
        self._db, self._index, self._terms = db, index, terms

    def choices(self, found: set[int]) -> list[Sense]:
        """Those that would leave any of the pages found."""
        counted = [
            Sense(name, kind, label, gloss, len(self.narrow(found, name)))
            for name, kind, label, gloss in dict.fromkeys(self._candidates())
        ]
        counted = [sense for sense in counted if sense.pages]
        return counted if any(sense.kind != OTHER for sense in counted) else []

    def narrow(self, found: set[int], sense: str) -> set[int]:
        if sense == OTHER:
            named = [self._pages_of(term) for term in self._terms]
            named = [pages for pages in named if pages]
            return found - set.intersection(*named) if named else found
        if SENSE_KEY.fullmatch(sense) or SYNSET_NAME.fullmatch(sense):
            if not (synset := find_synset(sense)):
                raise InputError(
                    f'WordNet has no sense "{sense}". Leave it out to see the choices.'
                )
            return found & self._pages_with("sense", synset.keys)
        return found & self._pages_with("concept", branch(self._db, self._concepts(sense)))

    def _candidates(self) -> Iterator[tuple[str, str, str, str]]:
        for iri in (iri for term in self._terms for iri in term.concepts):
            for (label,) in self._db.execute("SELECT label FROM concept WHERE iri = ?", (iri,)):
                yield iri, "concept", label, definition_of(self._index, iri)
        for term in self._terms:
            for (key,) in self._index.execute(
                "SELECT DISTINCT sense FROM naming WHERE key = ? AND sense != ''", (term.key,)
            ).fetchall():
                if synset := find_synset(key):
                    yield synset.name, "wordnet", synset.name, synset.gloss
        yield OTHER, OTHER, "other", "another meaning, or a page that is off the topic"

    def _pages_of(self, term: Term) -> set[int]:
        below = branch(self._db, term.concepts) if term.concepts else ()
        return self._pages_with("concept", below) | self._pages_with("key", [term.key])

    def _pages_with(self, column: str, values: Collection[str]) -> set[int]:
        rows = self._index.execute(
            f"SELECT DISTINCT page FROM naming WHERE {column} IN (SELECT value FROM json_each(?))",
            (json.dumps(list(values)),),
        )
        return {page for (page,) in rows}

    def _concepts(self, name: str) -> list[str]:
        if self._db.execute("SELECT 1 FROM concept WHERE iri = ?", (name,)).fetchone():
            return [name]
        named = self._index.execute("SELECT concept FROM name WHERE key = ?", (name_key(name),))
        if found := [iri for (iri,) in named]:
            return found
        rows = self._db.execute("SELECT iri, label FROM concept")
        prefixes = (read_meta(self._db, "topic") or {}).get("prefixes", {})
        return [find_concept({iri: Concept(iri, label) for iri, label in rows}, prefixes, name)]
