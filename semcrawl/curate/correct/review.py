"""The pages whose marks would teach most."""

from collections.abc import Collection

from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.pages import PageReader, StoredPage


def review_queue(
    folder: CrawlFolder, db: Database, limit: int, skipped: Collection[int] = ()
) -> list[StoredPage]:
    from semcrawl.crawl.verdicts import most_instructive

    passed = {page.url: False for page in PageReader(db).by_ids(skipped)}
    return most_instructive(db, passed | read_marks(folder), limit)
