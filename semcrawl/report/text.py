"""A report, or a page's versions, for a terminal or the body of a mail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import TypeVar

from semcrawl.graph.safe_text import printable
from semcrawl.report.model import (
    ConceptTrend,
    Edit,
    PageVersion,
    Report,
    ReportedFact,
    ReportedPage,
)
from semcrawl.wording import counted

MAX_LISTED = 25
MAX_EDITS = 5
MAX_EDIT_LENGTH = 400
FACT_TITLES = {
    "new": "New facts",
    "gone": "Facts that no page states any longer",
    "repeated": "Facts that were stated again",
}

T = TypeVar("T")


def report_text(report: Report) -> str:
    first, rising = ([c for c in report.concepts if c.trend == t] for t in ("first", "rising"))
    lines = [f"{report.topic}: {headline(report)}."]
    lines += _section("New pages", report.new, _page)
    lines += _section("Changed pages", report.changed, _page)
    lines += _section("Pages that are gone", report.gone, _page)
    lines += _section("Concepts seen for the first time", first, partial(_concept, report))
    lines += _section("Concepts on the rise", rising, partial(_concept, report))
    for status, title in FACT_TITLES.items():
        lines += _section(title, [fact for fact in report.facts if fact.status == status], _fact)
    return _joined(lines)


def versions_text(versions: Sequence[PageVersion]) -> str:
    lines = []
    for number, version in enumerate(versions, 1):
        how = "First seen" if number == 1 else "Changed"
        lines.append(f"{number}. {how} {local_time(version.first_seen)}: {version.title}")
        lines += (f"   {line}" for line in _edits(version.edits))
    if gone := versions[-1].replaced:
        lines.append(f"Gone since {local_time(gone)}.")
    return _joined(lines)


def headline(report: Report) -> str:
    when = f"since {local_time(report.since)}" if report.since else "since the crawl began"
    if not report:
        return f"nothing is new, changed or gone {when}"
    new, changed, gone = len(report.new), len(report.changed), len(report.gone)
    return f"{counted(new, 'new page')}, {changed:,} changed and {gone:,} gone {when}"


def extent(concept: ConceptTrend, report: Report) -> str:
    if concept.trend == "first":
        return counted(concept.pages, "page")
    now, before = counted(report.pages_now, "page"), report.pages_before
    return f"{concept.pages:,} of {now}, up from {concept.pages_before:,} of {before:,}"


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _section(title: str, items: Sequence[T], show: Callable[[T], Iterable[str]]) -> Iterator[str]:
    if items:
        yield from ("", f"{title} ({len(items):,})")
    for item in items[:MAX_LISTED]:
        first, *rest = show(item)
        yield from (f"  {first}", *(f"    {line}" for line in rest))
    if len(items) > MAX_LISTED:
        yield f"  and {len(items) - MAX_LISTED:,} more. --format json has them all."


def _page(page: ReportedPage) -> Iterator[str]:
    yield _cut(page.title) + (f"  [{', '.join(page.about)}]" if page.about else "")
    yield page.url
    if page.edits and not page.relevant:
        yield "It has left the harvest."
    yield from _edits(page.edits[:MAX_EDITS], _cut)
    if len(page.edits) > MAX_EDITS:
        yield f"and {counted(len(page.edits) - MAX_EDITS, 'more edit')}"
    if page.concepts_added:
        yield f"Now mentions: {', '.join(page.concepts_added)}"
    if page.concepts_removed:
        yield f"No longer mentions: {', '.join(page.concepts_removed)}"


def _edits(edits: Sequence[Edit], cut: Callable[[str], str] = str) -> Iterator[str]:
    for edit in edits:
        sides = ("-", edit.before), ("+", edit.after)
        yield from (f"{sign} {cut(text)}" for sign, text in sides if text)


def _concept(report: Report, concept: ConceptTrend) -> Iterator[str]:
    yield f"{concept.label}: {extent(concept, report)}"


def _fact(fact: ReportedFact) -> Iterator[str]:
    more = f" and {counted(len(fact.urls) - 1, 'other page')}" if fact.urls[1:] else ""
    yield f"{fact.subject} — {fact.property} — {fact.object}"
    yield from (f'"{_cut(fact.evidence)}"', fact.urls[0] + more)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_EDIT_LENGTH else text[:MAX_EDIT_LENGTH] + "…"


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
