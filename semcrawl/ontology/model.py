"""What semcrawl takes from an ontology."""

from dataclasses import dataclass
from enum import StrEnum


class NameKind(StrEnum):
    LABEL = "label"
    EXACT = "exact"
    NARROW = "narrow"
    BROAD = "broad"
    RELATED = "related"


@dataclass(frozen=True, slots=True)
class Name:
    """A label or synonym, as the ontology spells it."""

    text: str
    language: str  # a lower-case primary subtag such as "en"; empty when untagged
    kind: NameKind


@dataclass(frozen=True, slots=True)
class Concept:
    """A class, SKOS concept or individual. The steering fields hold only its own annotations."""

    iri: str
    label: str  # for display; never empty
    names: tuple[Name, ...] = ()
    definition: str = ""
    parents: tuple[str, ...] = ()  # never cyclic
    equivalents: tuple[str, ...] = ()
    is_individual: bool = False
    seeds: tuple[str, ...] = ()
    weight: float | None = None
    senses: tuple[str, ...] = ()
    entity_types: tuple[str, ...] = ()
    excluded: bool = False
    required: bool = False
    context_only: bool = False
