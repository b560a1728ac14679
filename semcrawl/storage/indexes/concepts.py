"""Looks a crawl's concepts up. Its database has only their labels, so an index holds the rest."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.language.words import PUNCTUATION, fold, tokenize
from semcrawl.ontology import lookup
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.follower import Follower
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader

_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sxzh])es|(?<![su])s|(?<=[sxzh])e)$")
_SCHEMA = """
CREATE TABLE concept (
    iri TEXT PRIMARY KEY, label TEXT, definition TEXT, equivalents TEXT, spellings TEXT
);
CREATE TABLE name (concept TEXT, text TEXT, language TEXT, kind TEXT, key TEXT);
CREATE INDEX name_key ON name (key);
CREATE INDEX name_concept ON name (concept);
-- WordNet's synonyms that pages have used, such as "flu".
CREATE TABLE wordnet_name (concept TEXT, text TEXT, key TEXT, UNIQUE (concept, text));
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


def name_key(text: str) -> str:
    """The same for a name's spellings, singular or plural. It need not be a real word."""
    words = (fold(word) for word in tokenize(text).texts if word not in PUNCTUATION)
    return " ".join(_PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word)) for word in words)


class ConceptIndex(Follower):
    name, schema, version, purpose = "concepts", _SCHEMA, 2, "searched"

    def find(self, text: str) -> str:
        prefixes = _prefixes(self.db)
        iri = lookup.match_concept(self._concepts(text), prefixes, text)
        return iri or lookup.find_concept(self._concepts(), prefixes, text)

    def candidates(self, text: str) -> list[Concept]:
        concepts = self._concepts(text)
        ranked = lookup.rank_concepts(concepts, _prefixes(self.db), text)
        ranked += [concepts[iri] for iri in self.named(text)]
        return list({concept.iri: concept for concept in ranked}.values())

    def named(self, text: str) -> list[str]:
        """The concepts with this label or exact synonym, in any spelling, singular or plural."""
        query = f"SELECT DISTINCT concept FROM name WHERE key = ? AND {_MEANS_THE_SAME}"
        return self.index.column(query, name_key(text))

    def describe(self, iri: str) -> ConceptDescription:
        definition = self.index.value("SELECT definition FROM concept WHERE iri = ?", iri)
        query = f"SELECT DISTINCT text FROM name WHERE concept = ? AND {_MEANS_THE_SAME}"
        return ConceptDescription(definition or "", self.index.column(query, iri)[1:])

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
        """A word stays a synonym when the page that used it is gone."""
        senses = self.db.rows(
            """SELECT DISTINCT concept, sense FROM mention
               WHERE page IN (SELECT value FROM json_each(?)) AND method = 'wordnet-synonym'""",
            json.dumps(url_ids),
        )
        words = [(iri, sense.partition("%")[0].replace("_", " ")) for iri, sense in senses]
        self.index.write_each(
            "INSERT OR IGNORE INTO wordnet_name VALUES (?, ?, ?)",
            ((iri, word, name_key(word)) for iri, word in words),
        )

    def _concepts(self, text: str = "") -> dict[str, Concept]:
        """Those that `text` may mean, or all."""
        text = text.encode(errors="replace").decode()  # SQLite refuses a lone surrogate
        iris = [*lookup.as_iris(text.strip(), _prefixes(self.db)), *self.named(text)]
        rows = self.index.rows(
            """SELECT iri, label, equivalents FROM concept
               WHERE instr(spellings, ?1) OR instr(spellings, replace(?1, ':', ' '))
                  OR iri IN (SELECT concept FROM wordnet_name WHERE instr(text, ?1))
                  OR iri IN (SELECT value FROM json_each(?2)) ORDER BY iri""",
            lookup.fold_name(text),
            json.dumps(iris),
        )
        return {
            iri: Concept(iri, label, self._names(iri), equivalents=tuple(equivalents.split()))
            for iri, label, equivalents in rows
        }

    def _names(self, iri: str) -> tuple[Name, ...]:
        """WordNet's give way to the ontology's, of whichever concept."""
        rows = self.index.rows(
            """SELECT text, language, kind FROM name WHERE concept = ?1
               UNION ALL SELECT text, 'en', ?2 FROM wordnet_name
               WHERE concept = ?1 AND key NOT IN (SELECT key FROM name)""",
            iri,
            NameKind.RELATED,
        )
        return tuple(Name(text, language, NameKind(kind)) for text, language, kind in rows)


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
