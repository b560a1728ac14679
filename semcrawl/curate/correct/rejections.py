"""Finds the mention, wording, entity or fact that a user names, or says what might be meant."""

import difflib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from semcrawl.corrections import (
    MergedEntity,
    RejectedEntity,
    RejectedFact,
    RejectedMention,
    RejectedSuggestion,
    RejectedWording,
)
from semcrawl.curate.correct.highlights import Highlighter
from semcrawl.curate.correct.marks import find_page
from semcrawl.errors import InputError
from semcrawl.facts.model import Relation
from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader
from semcrawl.graph.iris import entity_iri
from semcrawl.ontology.lookup import fold_name
from semcrawl.ontology.source import quoted
from semcrawl.ontology.terms import split_iri
from semcrawl.records import Mention
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptLookup
from semcrawl.storage.indexes.search import name_key
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.corrections import AppliedCorrections, EntityName, OccurrenceReader
from semcrawl.storage.readers.pages import PageReader, StoredPage

MAX_WORDING_LENGTH = 200

_MAX_LISTED = 20
_PAGES_SAMPLED = 200  # for the concepts that a wording is taken for

log = logging.getLogger(__name__)


def clean_words(text: str) -> str:
    words = " ".join(text.split())
    if len(words) > MAX_WORDING_LENGTH:
        raise InputError(f"{quoted(words)} is longer than {MAX_WORDING_LENGTH} characters.")
    if not (words.isprintable() and any(map(str.isalnum, words))):
        raise InputError(f"{quoted(words)} is no word or phrase.")
    return words


class Rejector:
    """Each method gives a correction for one view of a crawl, and saves nothing."""

    def __init__(self, folder: CrawlFolder, db: Database, highlighter: Highlighter) -> None:
        self._folder, self._db, self._highlighter = folder, db, highlighter
        self._pages, self._occurrences = PageReader(db), OccurrenceReader(db)

    def mention(
        self, words: str, url: str, occurrence: int | None = None, start: int | None = None
    ) -> RejectedMention:
        """`occurrence` counts the mentions with these words from 1. `start` is an offset."""
        page, wanted = self._page(url), fold_name(words)
        text = self._pages.text(page.id)
        spans = {(each.start, each.end): each for each in self._all_mentions(page)}
        found = [
            mention
            for (first, last), mention in sorted(spans.items())
            if fold_name(text[first:last]) == wanted and start in (None, first)
        ]
        if not found:
            advice = did_you_mean(words, (text[first:last] for first, last in spans))
            raise InputError(f"{page.url} has no mention {quoted(words)}.{advice}")
        if not 1 <= (number := 1 if occurrence is None else occurrence) <= len(found) or (
            found[1:] and not occurrence
        ):
            sentences = (text[each.sentence_start : each.sentence_end] for each in found)
            listed = _listed([f"{n}. {sentence}" for n, sentence in enumerate(sentences, 1)])
            raise InputError(f"Choose a mention of {quoted(words)} with --occurrence N:{listed}")
        first, last, concept, _, _, _, opening, ending, _ = found[number - 1]
        parts = text[opening:first], text[first:last], text[last:ending]
        return RejectedMention(page.url, page.title, *parts, concept)

    def wording(self, words: str, concept: str | None = None) -> RejectedWording:
        """With no concept, the one that pages' words were taken for."""
        words = clean_words(words)
        iri = ConceptLookup(self._folder).find(concept) if concept else None
        taken_for = Counter(islice(self._concepts_called(words), _PAGES_SAMPLED))
        if iri:
            if iri not in taken_for:
                log.warning("No relevant page has that wording for the concept so far.")
            return RejectedWording(words, iri)
        if len(taken_for) == 1:
            return RejectedWording(words, *taken_for)
        if not taken_for:
            raise InputError(
                f"No relevant page has {quoted(words)} as a mention. To reject it all the same, "
                "name the concept with --concept."
            )
        labels = ConceptReader(self._db).labels()
        listed = _listed([f"{each} ({labels.get(each)})" for each, _ in taken_for.most_common()])
        raise InputError(f"{quoted(words)} is taken for several. Give one with --concept:{listed}")

    def entity(self, name: str) -> RejectedEntity:
        kind, found = self._correctable(name, self._entities)
        return RejectedEntity(found.name, kind, found.key)

    def merge(self, name: str, into: str) -> MergedEntity:
        entities = self._entities
        (kind, found), other = self._correctable(name, entities), self._named(into, entities)[0]
        if self._named(name, entities) == [other]:
            raise InputError(f"{quoted(name)} and {quoted(into)} are one entity already.")
        return MergedEntity(found.name, kind, found.key, other.name, *other[:3])

    def fact(self, statement: Sequence[str], url: str | None = None) -> RejectedFact:
        """`statement` names a subject, a property and an object."""
        if isinstance(statement, str) or len(statement) != 3:
            raise InputError("A fact has three parts: its subject, its property and its object.")
        relations = read_relations(self._folder.ontology)
        concept, value = map(ConceptLookup(self._folder).find, statement[::2])
        fact = concept, _relation(relations, statement[1]), value
        page = self._page(url) if url else None
        pages = [page] if page else self._pages.by_ids(self._occurrences.of_both(concept, value))
        reader = AnnotationReader(self._db, relations)
        if not any(each[2:5] == fact for one in pages for each in reader.of(one).facts):
            raise InputError(
                f"{page.url if page else 'The crawl'} has no fact {quoted(' '.join(statement))}. "
                "`semcrawl query facts` lists those that there are."
            )
        return RejectedFact(*fact, page.url if page else "")

    def suggestion(self, term: str) -> RejectedSuggestion:
        """Working the suggestions out may take minutes, so only a slip of the pen is caught."""
        words = clean_words(term)
        if not any(self._pages_with(words)):
            raise InputError(f"No page has {quoted(words)}, so it was never suggested.")
        return RejectedSuggestion(words)

    def _page(self, url: str) -> StoredPage:
        found = find_page(self._db, url)
        if found.is_result and (page := self._pages.by_id(found.id)):
            return page
        raise InputError(f"{found.url} is no result. `semcrawl explain URL` says why.")

    def _all_mentions(self, page: StoredPage) -> Iterator[Mention]:
        """Those of entities have no concept, and give way to a concept's with the same words."""
        for entity in self._pages.entities(page.id):
            yield Mention(entity.start, entity.end, "", "", "", *entity[-3:])
        yield from self._highlighter.mentions(self._db, page)

    def _pages_with(self, words: str) -> Iterator[int]:
        """Whatever their endings."""
        stems = [word[: max(3, len(word) - 3)] for word in fold_name(words).split()]
        for url_id, _, text in self._occurrences.texts():
            if all(map(text.casefold().replace("’", "'").__contains__, stems)):
                yield url_id

    def _concepts_called(self, words: str) -> Iterator[str]:
        """Each once for a page."""
        key = name_key(words)
        for url_id in self._pages_with(words):
            text, mentions = self._pages.text(url_id), self._pages.mentions(url_id)
            yield from {m.concept for m in mentions if name_key(text[m.start : m.end]) == key}

    @cached_property
    def _entities(self) -> list[tuple[str, EntityName | None]]:
        """Each spelling, the commonest first, with what it stands for since earlier corrections."""
        corrections = AppliedCorrections(self._db)
        return [(each.name, corrections.entity(each)) for each in self._occurrences.entities()]

    def _named(self, text: str, entities: list[tuple[str, EntityName | None]]) -> list[EntityName]:
        wanted, iri = fold_name(text), text.strip(" <>")
        named = [
            entity
            for name, entity in entities
            if fold_name(name) == wanted or (entity and iri == entity_iri(*entity[:3]))
        ]
        if found := list({each[:2]: each for each in reversed(named) if each}.values()):
            return sorted(found, key=named.index)
        if named:
            raise InputError(f"{quoted(text)} is rejected already.")
        advice = did_you_mean(text, (name for name, entity in entities if entity))
        raise InputError(
            f"The crawl has no person, organisation, place or date {quoted(text)}.{advice}"
        )

    def _correctable(
        self, text: str, entities: list[tuple[str, EntityName | None]]
    ) -> tuple[str, EntityName]:
        """With its kind if an IRI named it. A name stands for every kind that it was taken for."""
        found = next((each for each in self._named(text, entities) if not each.concept), None)
        if found is None:
            raise InputError(
                f"{quoted(text)} is a concept of your ontology. Reject its wording or a mention."
            )
        if "://" in text:
            return found.kind, found
        if fold_name(found.name) != fold_name(text):
            raise InputError(
                f"{quoted(text)} is merged into {quoted(found.name)}. Undo that first."
            )
        return "", found


def _relation(relations: Sequence[Relation], text: str) -> str:
    for relation in relations:
        names = relation.label, relation.iri, split_iri(relation.iri)[1]
        if fold_name(text.strip("<>")) in map(fold_name, names):
            return relation.iri
    known = ", ".join(quoted(relation.label) for relation in relations[:_MAX_LISTED]) or "none"
    raise InputError(f"The ontology has no property {quoted(text)} for facts. It has {known}.")


def did_you_mean(text: str, names: Iterable[str]) -> str:
    by_key, wanted = {fold_name(name): name for name in names}, fold_name(text)
    close = [key for key in by_key if f" {wanted} " in f" {key} "][:3]
    close += difflib.get_close_matches(wanted, by_key, cutoff=0.7)
    shown = dict.fromkeys(quoted(by_key[key]) for key in close)
    return f" Did you mean {' or '.join(shown)}?" if shown else ""


def _listed(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _MAX_LISTED:,} more"] if lines[_MAX_LISTED:] else []
    return "".join(f"\n  {line}" for line in [*lines[:_MAX_LISTED], *more])
