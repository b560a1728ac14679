"""What an expert can say that semcrawl got wrong. Crawl folders store these by their fields' names.

Each has a `subject`. A later correction of the same subject replaces the earlier one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeVar

TermRelation = Literal["subclass", "individual", "synonym"]


@dataclass(frozen=True)
class Mark:
    kind: ClassVar[str] = "mark"
    url: str
    is_relevant: bool

    @property
    def subject(self) -> str:
        return f"page {self.url}"


@dataclass(frozen=True)
class RejectedMention:
    """Found by its sentence, not its offset, so that it holds when the page is edited elsewhere."""

    kind: ClassVar[str] = "rejected-mention"
    url: str
    title: str  # by which the page is known after it has moved
    before: str  # the words, in their sentence
    words: str
    after: str
    concept: str  # an IRI; empty for the mention of an entity

    @property
    def subject(self) -> str:
        return f"mention {self.url} {self.concept} {self.before}[{self.words}]{self.after}"


@dataclass(frozen=True)
class RejectedWording:
    kind: ClassVar[str] = "rejected-wording"
    words: str
    concept: str

    @property
    def subject(self) -> str:
        return f"wording {self.concept} {self.words.casefold()}"


@dataclass(frozen=True)
class _OfEntity:
    name: str
    entity_kind: str  # empty for any: spaCy takes one name for a person here and a place there
    key: str

    @property
    def subject(self) -> str:
        return f"entity {self.entity_kind} {self.key}"


@dataclass(frozen=True)
class RejectedEntity(_OfEntity):
    kind: ClassVar[str] = "rejected-entity"


@dataclass(frozen=True)
class MergedEntity(_OfEntity):
    kind: ClassVar[str] = "merged-entity"
    into_name: str
    into_kind: str
    into_key: str
    concept: str  # the IRI of the other, if it is a country that the ontology has


@dataclass(frozen=True)
class RejectedFact:
    kind: ClassVar[str] = "rejected-fact"
    concept: str
    predicate: str
    value: str
    url: str  # of the page that doesn't state it; empty if none does

    @property
    def subject(self) -> str:
        return f"fact {self.concept} {self.predicate} {self.value} {self.url}"


@dataclass(frozen=True)
class _OfTerm:
    words: str

    @property
    def subject(self) -> str:
        return f"term {self.words.casefold()}"


@dataclass(frozen=True)
class AcceptedTerm(_OfTerm):
    kind: ClassVar[str] = "accepted-term"
    relation: TermRelation
    concept: str  # the parent, the type, or the concept that it is a synonym of
    language: str = "en"


@dataclass(frozen=True)
class RejectedSuggestion(_OfTerm):
    kind: ClassVar[str] = "rejected-suggestion"


AnyCorrection = (
    Mark
    | RejectedMention
    | RejectedWording
    | RejectedEntity
    | MergedEntity
    | RejectedFact
    | AcceptedTerm
    | RejectedSuggestion
)
KINDS: dict[str, type[AnyCorrection]] = {each.kind: each for each in AnyCorrection.__args__}

_Kind = TypeVar("_Kind")


class TermChanges(NamedTuple):
    """What is done to an ontology as it is read. Its file stays as it is."""

    added: Sequence[AcceptedTerm] = ()
    withdrawn: Sequence[AcceptedTerm] = ()  # from a crawl's copy, into which they were merged


def only(kind: type[_Kind], corrections: Iterable[AnyCorrection]) -> list[_Kind]:
    return [each for each in corrections if isinstance(each, kind)]
