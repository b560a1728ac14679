"""What `check` reports. No library is imported here, so a kept report loads at once."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby


@dataclass(frozen=True)
class Choice:
    sense: str  # a key, to paste into the annotation "WordNet sense"
    gloss: str


@dataclass(frozen=True)
class SenseReport:
    concept: str  # an IRI
    label: str
    name: str  # the label or synonym that is ambiguous
    sense: str | None  # None when the concept has no WordNet sense
    gloss: str | None
    settled: bool  # by a pinned sense or an entity type
    share: float  # of the name's uses in everyday English that fit the topic
    rival: str  # the commonest meaning that doesn't fit, or ""
    adds: tuple[str, ...]  # some of the words that WordNet adds to the concept's names
    choices: tuple[Choice, ...]


class FindingKind(StrEnum):
    """In order of importance."""

    BAD_SEED = "bad-seed"
    UNMEETABLE = "unmeetable-requirement"
    MISSING_IMPORT = "missing-import"
    FILE = "file"
    UNMATCHABLE = "unmatchable"
    AMBIGUOUS = "ambiguous"
    NO_SEEDS = "no-seeds"
    UNUSED_NAME = "unused-name"
    SHARED_NAME = "shared-name"
    OTHER_LANGUAGE = "other-language"
    ACRONYM = "acronym"
    LONG_NAME = "long-name"


_HEADINGS = {
    "bad-seed": "Seeds that would stop a crawl",
    "unmeetable-requirement": "Requirements that no page can meet",
    "missing-import": "Missing imports",
    "file": "Faults in the file",
    "unmatchable": "Concepts that can't match",
    "ambiguous": "Dangerously ambiguous names",
    "no-seeds": "No seeds",
    "unused-name": "Names that aren't used",
    "shared-name": "Names that two concepts share",
    "other-language": "Concepts with no English name",
    "acronym": "Very short names",
    "long-name": "Very long names",
}


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    problem: str
    advice: str
    concept: str = ""  # an IRI
    label: str = ""
    choices: tuple[Choice, ...] = ()  # the senses that could be pinned


@dataclass(frozen=True)
class Checkup:
    file: str
    title: str
    classes: int  # as Protégé counts them
    concepts: int  # classes, SKOS concepts and individuals, without the deprecated ones
    topic_concepts: int  # those that can make a page relevant
    has_vocabulary: bool  # whether Protégé will offer the steering annotations
    seeds: list[str]
    page_links: list[str]  # with no seeds: where a crawl would start
    searches: list[str]  # and what it would search for
    missing_imports: list[str]
    findings: list[Finding]  # the most important first
    senses: list[SenseReport]

    def by_heading(self) -> dict[str, list[Finding]]:
        kinds = groupby(self.findings, key=lambda finding: finding.kind)
        return {_HEADINGS[kind]: list(findings) for kind, findings in kinds}
