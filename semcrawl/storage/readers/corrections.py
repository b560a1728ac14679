"""The corrections that the database has followed, and what they make of entities and facts.

The rows of entities stay as analysis wrote them, so a correction is undone with no new analysis.
"""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from semcrawl.corrections import (
    AnyCorrection,
    MergedEntity,
    RejectedEntity,
    RejectedFact,
    RejectedMention,
    RejectedWording,
    only,
)
from semcrawl.records import Mention
from semcrawl.storage.corrections import from_record
from semcrawl.storage.database import Database
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.urls import UrlReader


class EntityName(NamedTuple):
    kind: str
    key: str
    concept: str  # the IRI of a country that the ontology has as a concept, or ""
    name: str


class AppliedCorrections:
    """As they were when first asked for. Marks are not among them."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @cached_property
    def all(self) -> list[AnyCorrection]:
        return list(map(from_record, MetaReader(self._db).get("corrections") or ()))

    @cached_property
    def entity_keys(self) -> set[str]:
        """Of the entities that are rejected or merged, and of those that others are merged into."""
        return {key for _, key in (*self._of_entities, *self._targets)}

    def entity(self, found: EntityName) -> EntityName | None:
        """None if it is rejected."""
        seen = set()
        while found.key in self.entity_keys and found not in seen:
            seen.add(found)
            own, of_any_kind = (found.kind, found.key), ("", found.key)
            correction = self._of_entities.get(own) or self._of_entities.get(of_any_kind)
            if isinstance(correction, RejectedEntity):
                return None
            found = _target(correction) if correction else self._targets.get(own, found)
        return found

    def of_earlier_version(self, text: str, mentions: Iterable[Mention]) -> list[Mention]:
        """Those that stand. A version is never analysed again, so this goes by the plain words."""

        def stands(it: Mention) -> bool:
            words, sentence = text[it.start : it.end], text[it.sentence_start : it.sentence_end]
            keys = (it.concept, _singular(words)), (it.concept, words, sentence)
            return self._rejected_words.isdisjoint(keys)

        return list(filter(stands, mentions))

    def rejects_fact(self, url: str, concept: str, predicate: str, value: str) -> bool:
        if not (pages := self._pages_of_facts.get((concept, predicate, value))):
            return False
        if "" in pages or url in pages:
            return True
        urls = UrlReader(self._db)  # the page may have moved since
        return any(urls.final(known).url == url for known in urls.find_all(pages).values())

    @cached_property
    def _rejected_words(self) -> set[tuple[str, ...]]:
        wordings, mentions = only(RejectedWording, self.all), only(RejectedMention, self.all)
        return {
            *((it.concept, _singular(it.words)) for it in wordings),
            *((it.concept, it.words, it.before + it.words + it.after) for it in mentions),
        }

    @cached_property
    def _of_entities(self) -> dict[tuple[str, str], RejectedEntity | MergedEntity]:
        own = (each for each in self.all if isinstance(each, RejectedEntity | MergedEntity))
        return {(each.entity_kind, each.key): each for each in own}

    @cached_property
    def _targets(self) -> dict[tuple[str, str], EntityName]:
        """Each keeps the name under which the user chose it, however most pages spell it."""
        return {(one.kind, one.key): one for one in map(_target, only(MergedEntity, self.all))}

    @cached_property
    def _pages_of_facts(self) -> dict[tuple[str, str, str], set[str]]:
        pages: dict[tuple[str, str, str], set[str]] = {}
        for fact in only(RejectedFact, self.all):
            pages.setdefault((fact.concept, fact.predicate, fact.value), set()).add(fact.url)
        return pages


def _singular(words: str) -> str:
    return words.casefold().rstrip("es")


def _target(merged: MergedEntity) -> EntityName:
    return EntityName(merged.into_kind, merged.into_key, merged.concept, merged.into_name)


class OccurrenceReader:
    """Finds the pages that a correction bears on, by their rows as analysis wrote them."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of_entities(self, keys: Iterable[str]) -> list[tuple[int, EntityName]]:
        query = """SELECT DISTINCT page, kind, key, concept, name FROM entity
                   WHERE key IN (SELECT value FROM json_each(?))"""
        rows = self._db.rows(query, json.dumps(list(keys)))
        return [(page, EntityName(*name)) for page, *name in rows]

    def of_both(self, concept: str, other: str) -> list[int]:
        query = "SELECT page FROM mention WHERE concept = ?"
        return self._db.column(f"{query} INTERSECT {query}", concept, other)

    def titled(self, titles: Iterable[str]) -> list[int]:
        query = "SELECT id FROM page WHERE title IN (SELECT value FROM json_each(?))"
        return self._db.column(query, json.dumps(list(titles)))

    def texts(self) -> Iterator[tuple[int, str, str]]:
        """Each page's id, language and text."""
        return self._db.stream("SELECT id, language, text FROM page JOIN content USING (id)")

    def entities(self) -> list[EntityName]:
        """Every spelling, the commonest first."""
        rows = self._db.rows(
            """SELECT kind, key, concept, name FROM entity
               GROUP BY kind, key, concept, name ORDER BY count(*) DESC, kind, name"""
        )
        return list(map(EntityName._make, rows))
