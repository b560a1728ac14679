"""The pages whose marks would teach most."""

from collections.abc import Collection

from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.pages import PageReader, StoredPage


def review_queue(
    folder: CrawlFolder, db: Database, limit: int, skipped: Collection[int] = ()
) -> list[StoredPage]:
    marks = read_marks(folder)
    pages = (
        p for p in PageReader(db).results_by_id() if p.url not in marks and p.id not in skipped
    )
    return sorted(pages, key=lambda page: abs(page.score - 0.5))[:limit]
