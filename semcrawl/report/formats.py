"""Writes a report as text, JSON, an Atom feed or one HTML file."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from semcrawl.errors import InputError
from semcrawl.graph.export.destination import destination, format_for
from semcrawl.graph.iris import page_iri, short_hash
from semcrawl.graph.safe_text import escape_controls, printable
from semcrawl.graph.statements import timestamp
from semcrawl.report import REPORT_FORMATS, text
from semcrawl.report.edits import word_by_word
from semcrawl.report.model import PageVersion, Report
from semcrawl.storage.folder import CrawlFolder

STYLE_SHEET = Path(__file__).with_name("static") / "report.css"

_ENDINGS = {
    ".txt": "text",
    ".json": "json",
    ".atom": "atom",
    ".xml": "atom",
    ".html": "html",
    ".htm": "html",
}
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def write_report(
    report: Report | Sequence[PageVersion],
    output: str | None,
    format: str | None,
    folder: CrawlFolder | None = None,
) -> None:
    """To a file, whose name may give the format, or else to standard output."""
    content = written(report, format or format_for(output, _ENDINGS) or "text")
    with destination(output, folder) as stream:
        stream.write(content)


def written(report: Report | Sequence[PageVersion], format: str) -> bytes:
    if format not in REPORT_FORMATS:
        raise InputError(f'"{format}" is not one of the formats {", ".join(REPORT_FORMATS)}.')
    is_report = isinstance(report, Report)
    if format == "json":
        data = json.dumps(report, ensure_ascii=False, indent=1, default=_as_json)
        content = escape_controls(data)
    elif format == "text":
        content = str(report) if isinstance(report, Report) else text.versions_text(report)
    elif is_report:
        template = _templates().get_template(f"report.{format}")
        content = template.render(report=report, link=page_iri, style=_style())
    else:
        raise InputError("A page's versions are written as text or json.")
    return f"{content}\n".encode(errors="replace")


def report_html(report: Report, link: Callable[[str], str]) -> Markup:
    """For a page that has the style sheet. `link` gives the address that a page's title opens."""
    return Markup(_templates().get_template("body.html").render(report=report, link=link))


def versions_html(versions: Sequence[PageVersion]) -> Markup:
    return Markup(_templates().get_template("versions.html").render(versions=versions))


def _style() -> Markup:
    return Markup(STYLE_SHEET.read_text("utf-8"))


def _as_json(value: Any) -> Any:
    return _in_utc(value) if isinstance(value, datetime) else asdict(value)


def _in_utc(moment: datetime) -> str:
    return timestamp(moment.timestamp())


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("semcrawl.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        finalize=_as_text,
    )
    templates.globals.update(fact_titles=text.FACT_TITLES)
    templates.filters.update(
        number="{:,}".format,
        counted=text.counted,
        extent=text.extent,
        headline=text.headline,
        local=text.local_time,
        utc=_in_utc,
        hash=short_hash,
        word_by_word=word_by_word,
    )
    return templates


def _as_text(value: Any) -> Any:
    """Escaping leaves the characters that XML forbids, and those that reverse the text."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return _NOT_IN_XML.sub("\ufffd", printable(value)) if is_plain else value
