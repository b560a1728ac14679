"""What a report holds. The fields' names are those of its JSON, so they never change."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Edit:
    """A run of sentences that was replaced. One side is empty if it was only added or removed."""

    before: str
    after: str


@dataclass(frozen=True)
class PageVersion:
    first_seen: datetime
    replaced: datetime | None  # when it was found changed or gone; None for the present one
    title: str
    text: str
    edits: tuple[Edit, ...]  # that made it of the version before


@dataclass(frozen=True)
class ReportedPage:
    url: str
    title: str
    first_seen: datetime
    noticed: datetime  # when it was found, or found changed or gone
    relevant: bool  # whether it is in the harvest now
    published: str = ""
    about: tuple[str, ...] = ()  # labels, as are the concepts below
    summary: str = ""  # how its text begins
    edits: tuple[Edit, ...] = ()
    concepts_added: tuple[str, ...] = ()
    concepts_removed: tuple[str, ...] = ()


@dataclass(frozen=True)
class ConceptTrend:
    iri: str
    label: str
    trend: Literal["first", "rising"]
    pages: int  # new ones that mention it, and changed ones that have begun to
    pages_before: int


@dataclass(frozen=True)
class ReportedFact:
    subject: str
    property: str
    object: str
    status: Literal["new", "repeated", "gone"]
    evidence: str
    urls: tuple[str, ...]  # the first is that of the evidence


@dataclass(frozen=True)
class Period:
    start: datetime
    earlier: int  # relevant pages that were first seen in it, before the report's time
    new: int


@dataclass(frozen=True)
class Report:
    topic: str
    crawl: str  # its IRI
    since: datetime | None  # None if it covers the whole crawl
    until: datetime
    pages_before: int  # relevant ones
    new: tuple[ReportedPage, ...]
    changed: tuple[ReportedPage, ...]
    gone: tuple[ReportedPage, ...]
    concepts: tuple[ConceptTrend, ...]
    facts: tuple[ReportedFact, ...]
    timeline: tuple[Period, ...] = field(repr=False)

    @property
    def pages_now(self) -> int:
        """The new and changed pages that are relevant, of which `concepts` counts some."""
        return len(self.new) + sum(page.relevant for page in self.changed)

    def __bool__(self) -> bool:
        """Whether there is anything to tell."""
        return bool(self.new or self.changed or self.gone)

    def __str__(self) -> str:
        from semcrawl.report.text import report_text

        return report_text(self)

    def write(self, output: str | os.PathLike[str], format: str | None = None) -> None:
        """As text, json, atom or html. By default, the file's name says which."""
        from semcrawl.report.formats import write_report

        write_report(self, os.fspath(output), format)
