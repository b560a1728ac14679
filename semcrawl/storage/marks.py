"""The pages that the user has marked as relevant or not."""

from semcrawl.corrections import Mark, only
from semcrawl.storage.corrections import read_dated_marks
from semcrawl.storage.folder import CrawlFolder


def read_marks(folder: CrawlFolder) -> dict[str, bool]:
    """Whether each marked URL is relevant."""
    return {mark.url: mark.is_relevant for mark in only(Mark, read_dated_marks(folder))}


def read_mark_times(folder: CrawlFolder) -> dict[str, float]:
    """When each URL was marked."""
    return {each.url: at for each, at in read_dated_marks(folder).items() if isinstance(each, Mark)}
