"""A crawl's corrections in plain words, each with an id by which it is undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from semcrawl import corrections as kinds
from semcrawl.corrections import AnyCorrection
from semcrawl.errors import InputError
from semcrawl.facts.relations import read_relations
from semcrawl.graph.iris import short_hash
from semcrawl.ontology.source import quoted
from semcrawl.ontology.terms import split_iri
from semcrawl.storage.corrections import Dated, read_corrections, read_dated_marks
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader

_RELATIONS = {"subclass": "a kind of", "individual": "an example of", "synonym": "another name for"}


@dataclass(frozen=True)
class Correction:
    id: str
    kind: str  # see docs/reference/corrections.md
    description: str
    made_at: datetime


def all_corrections(folder: CrawlFolder) -> Dated:
    """Marks too, the oldest first."""
    folder.require_crawl()
    both = read_dated_marks(folder) | read_corrections(folder)
    return dict(sorted(both.items(), key=lambda dated: dated[1]))


def correction_id(correction: AnyCorrection) -> str:
    return short_hash(correction.subject, 5)


def with_ids(folder: CrawlFolder, ids: Sequence[str]) -> Dated:
    held = all_corrections(folder)
    by_id = {correction_id(each): each for each in held}
    for each in ids:
        if each not in by_id:
            raise InputError(
                f"There is no correction {quoted(each)}. `semcrawl corrections` lists them."
            )
    return {by_id[each]: held[by_id[each]] for each in ids}


class Describer:
    def __init__(self, folder: CrawlFolder) -> None:
        self._folder = folder

    def listed(self, corrections: Dated) -> list[Correction]:
        return [
            Correction(
                correction_id(each), each.kind, self.words(each), datetime.fromtimestamp(at, UTC)
            )
            for each, at in corrections.items()
        ]

    def words(self, it: AnyCorrection) -> str:
        match it:
            case kinds.Mark():
                return f"{it.url} is {'' if it.is_relevant else 'not '}relevant"
            case kinds.RejectedMention():
                thing = self._label(it.concept) if it.concept else "a name"
                quote = f"{_last_words(it.before)}[{it.words}]{_last_words(it.after[::-1])[::-1]}"
                return f'"{quote}" on {it.url} is no mention of {thing}'
            case kinds.RejectedWording():
                return f'"{it.words}" never means {self._label(it.concept)}'
            case kinds.RejectedEntity():
                return (
                    f'"{it.name}" is no {it.entity_kind or "person, organisation, place or date"}'
                )
            case kinds.MergedEntity():
                return f'"{it.name}" is the {it.into_kind} "{it.into_name}"'
            case kinds.RejectedFact():
                ends = self._label(it.concept), self._label(it.value)
                fact = f" {self._property(it.predicate)} ".join(ends)
                return f'"{fact}" is no fact' + (f" of {it.url}" if it.url else "")
            case kinds.AcceptedTerm():
                return f'"{it.words}" is {_RELATIONS[it.relation]} {self._label(it.concept)}'
            case kinds.RejectedSuggestion():
                return f'"{it.words}" is not to be suggested'

    @cached_property
    def _labels(self) -> dict[str, str]:
        with self._folder.reading() as db:
            return ConceptReader(db).labels()

    @cached_property
    def _properties(self) -> dict[str, str]:
        return {each.iri: each.label for each in read_relations(self._folder.ontology)}

    def _label(self, iri: str) -> str:
        return self._labels.get(iri) or split_iri(iri)[1]

    def _property(self, iri: str) -> str:
        return self._properties.get(iri) or split_iri(iri)[1]


def _last_words(text: str) -> str:
    words = text.split(" ")
    return "…" * (len(words) > 5) + " ".join(words[-5:])
