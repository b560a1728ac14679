"""Taking turns to bring an index up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from semcrawl.errors import CrawlError
from semcrawl.storage.folder import CrawlFolder

MAX_WAIT_SECONDS = 60.0


class IndexBusyError(CrawlError):
    """The same request may succeed later."""


@contextmanager
def index_lock(folder: CrawlFolder, name: str, wait: float) -> Iterator[None]:
    """Hold it to change the index, but not to read it: a slow reader would hold up the rest."""
    folder.require_crawl()
    folder.index.mkdir(exist_ok=True)
    try:
        held = FileLock(folder.index / f"{name}.lock").acquire(timeout=wait)
    except Timeout:
        raise IndexBusyError(
            f"Another semcrawl is indexing the crawl in {folder.path}, and had not finished "
            f"after {wait:g} s. Try again when it has, or stop it."
        ) from None
    with held:
        yield
