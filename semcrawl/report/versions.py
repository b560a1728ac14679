"""The versions of one page."""

from datetime import UTC, datetime

from semcrawl.errors import InputError
from semcrawl.report.edits import edits_between
from semcrawl.report.model import PageVersion
from semcrawl.storage.database import Database
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.urls import UrlReader


def page_versions(db: Database, url: str) -> list[PageVersion]:
    """The oldest first. Of a page that is gone, even the last has been replaced."""
    urls, history = UrlReader(db), HistoryReader(db)
    known = urls.find(url)
    url_id = urls.final(known, duplicates=False).id if known else 0
    texts: list[tuple[float, float | None, str]] = [
        (version.since, version.until, version.text) for version in history.versions(url_id)
    ]
    if times := history.times(url_id):
        texts.append((times.changed_at, None, PageReader(db).text(url_id)))
    if not texts:
        raise InputError(f"The crawl has never held a page at {url}.")
    versions = []
    for number, (since, until, text) in enumerate(texts):
        title, _, body = text.partition("\n")
        edits = edits_between(texts[number - 1][2], text) if number else ()
        replaced = None if until is None else as_datetime(until)
        versions.append(PageVersion(as_datetime(since), replaced, title, body, edits))
    return versions


def as_datetime(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
