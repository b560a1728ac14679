"""What semcrawl takes from an ontology."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.files import replacing

if TYPE_CHECKING:
    from pyoxigraph import Triple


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
    not_called: tuple[str, ...] = field(default=(), repr=False)  # stored digests are of the repr


@dataclass(frozen=True, slots=True)
class Ontology:
    """An ontology file with its imports."""

    iri: str  # of the ontology, else of its concept scheme; may be empty
    title: str
    concepts: dict[str, Concept] = field(repr=False)  # in order of IRI
    class_count: int = 0  # as Protégé counts: deprecated classes too, but not owl:Thing
    seeds: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # to which it limits the harvest
    prefixes: dict[str, str] = field(default_factory=dict)  # the default one is under ""
    warnings: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # the IRIs that were looked for, found or not
    missing_imports: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    triples: Sequence["Triple"] = field(default=(), repr=False, compare=False)

    def write_turtle(self, path: Path) -> None:
        """Write one self-contained file: imports merged, inferences included."""
        from pyoxigraph import RdfFormat, serialize

        with replacing(path) as partial:
            serialize(self.triples, partial, RdfFormat.TURTLE, prefixes=self.prefixes)
