"""Looks a crawl's concepts up. Its database has only their labels, so an index holds the rest."""

import json
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from semcrawl.language_codes import standard_code
from semcrawl.ontology import lookup
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.follower import Follower
from semcrawl.storage.indexes.search import SearchIndex, fits_acronyms, name_key
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader

_SCHEMA = """
CREATE TABLE concept (
    iri TEXT PRIMARY KEY, label TEXT, definition TEXT, equivalents TEXT, spellings TEXT
);
CREATE TABLE name (concept TEXT, text TEXT, language TEXT, kind TEXT, key TEXT);
CREATE INDEX name_key ON name (key);
CREATE INDEX name_concept ON name (concept);
"""
_MEANS_THE_SAME = f"kind IN ('{NameKind.LABEL}', '{NameKind.EXACT}')"


class ConceptDescription(NamedTuple):
    definition: str
    synonyms: list[str]


class ConceptLookup:
    """Takes an IRI, a CURIE, a label or a synonym, by the rules of `ontology.lookup`."""

    def __init__(self, folder: CrawlFolder) -> None:
        self._folder = folder

    def find(self, text: str) -> str:
        """The concept's IRI. The error for none or several lists what may have been meant."""
        with self._folder.reading() as db:
            labels = ConceptReader(db).labels()
            labelled = {iri: Concept(iri, label) for iri, label in labels.items()}
            iri = lookup.match_concept(labelled, _prefixes(db), text)
        return iri or ConceptIndex.read(self._folder, lambda index: index.find(text))

    def candidates(self, text: str) -> list[Concept]:
        """A list to pick from, the likeliest first."""
        return ConceptIndex.read(self._folder, lambda index: index.candidates(text))

    def describe(self, iri: str) -> ConceptDescription:
        return ConceptIndex.read(self._folder, lambda index: index.describe(iri))


class ConceptIndex(Follower):
    name, schema, version, purpose = "concepts", _SCHEMA, 3, "searched"

    def find(self, text: str) -> str:
        prefixes = _prefixes(self.db)
        if iri := lookup.match_concept(self._concepts(text), prefixes, text):
            return iri
        called = self._called(text)
        iri = lookup.match_concept(self._concepts(text, called), prefixes, text, called)
        return iri or lookup.find_concept(self._concepts(), prefixes, text, called)

    def candidates(self, text: str) -> list[Concept]:
        called = self._called(text)
        concepts = self._concepts(text, called)
        return lookup.rank_concepts(concepts, _prefixes(self.db), text, called)

    def named(self, text: str, pages: SearchIndex) -> list[str]:
        """The concepts with this IRI, CURIE, label or exact synonym, singular or plural.

        And those that pages call so, as by WordNet's synonym or an abbreviation that they define.
        """
        query = f"SELECT concept, text FROM name WHERE key = ? AND {_MEANS_THE_SAME}"
        rows = self.index.rows(query, name_key(text))
        iris = json.dumps(list(lookup.as_iris(text, _prefixes(self.db))))
        found = self.index.column(
            "SELECT iri FROM concept WHERE iri IN (SELECT value FROM json_each(?))", iris
        )
        found += [concept for concept, name in rows if fits_acronyms(text, name)]
        return list(dict.fromkeys(found + pages.concepts_called(text)))

    def describe(self, iri: str) -> ConceptDescription:
        definition = self.index.value("SELECT definition FROM concept WHERE iri = ?", iri)
        query = f"SELECT DISTINCT text FROM name WHERE concept = ? AND {_MEANS_THE_SAME}"
        return ConceptDescription(definition or "", self.index.column(query, iri)[1:])

    def labels_in(self, languages: Sequence[str]) -> dict[str, str]:
        """By IRI, in the first of the languages in which the concept has one."""
        query = "SELECT concept, text, language FROM name WHERE kind = ? AND language != 'en'"
        rows = self.index.rows(f"{query} AND language != '' ORDER BY rowid DESC", NameKind.LABEL)
        codes = {tag: standard_code(tag) for tag in {row[2] for row in rows}}
        return {
            iri: text
            for language in reversed(languages)
            for iri, text, tag in rows
            if codes[tag] == language
        }

    def add_topic(self) -> None:
        from semcrawl.ontology.loading import load_ontology

        concepts = load_ontology(self.folder.ontology).concepts.values()
        self.index.write_each("INSERT INTO concept VALUES (?, ?, ?, ?, ?)", map(_row, concepts))
        self.index.write_each(
            "INSERT INTO name VALUES (?, ?, ?, ?, ?)",
            (
                (concept.iri, name.text, name.language, name.kind, name_key(name.text))
                for concept in concepts
                for name in _label_first(concept)
            ),
        )

    def replace(self, url_ids: Sequence[int]) -> None:
        """What pages call the concepts is in the `SearchIndex`."""

    def _called(self, text: str) -> list[str]:
        return SearchIndex.read(self.folder, partial(self.named, _storable(text).strip()))

    def _concepts(self, text: str = "", also: Sequence[str] = ()) -> dict[str, Concept]:
        """Those that `text` may mean, or all."""
        text = _storable(text)
        rows = self.index.rows(
            """SELECT iri, label, equivalents FROM concept
                WHERE instr(spellings, ?2) OR instr(spellings, replace(?2, ':', ' '))
                   OR iri IN (SELECT value FROM json_each(?1)) ORDER BY iri""",
            json.dumps([*lookup.as_iris(text.strip(), _prefixes(self.db)), *also]),
            lookup.fold_name(text),
        )
        return {
            iri: Concept(iri, label, self._names(iri), equivalents=tuple(equivalents.split()))
            for iri, label, equivalents in rows
        }

    def _names(self, iri: str) -> tuple[Name, ...]:
        rows = self.index.rows("SELECT text, language, kind FROM name WHERE concept = ?", iri)
        return tuple(Name(text, language, NameKind(kind)) for text, language, kind in rows)


def _storable(text: str) -> str:
    """SQLite refuses a lone surrogate."""
    return text.encode(errors="replace").decode()


def _row(concept: Concept) -> tuple[str, ...]:
    spellings = "\n".join(lookup.folded_spellings(concept))
    return concept.iri, concept.label, concept.definition, " ".join(concept.equivalents), spellings


def _label_first(concept: Concept) -> list[Name]:
    """The label may have been made from the IRI, and so be none of the names."""
    others = [name for name in concept.names if name.text != concept.label]
    return [Name(concept.label, "", NameKind.LABEL), *others]


def _prefixes(db: Database) -> dict[str, str]:
    topic = MetaReader(db).topic()
    return topic.prefixes if topic else {}
