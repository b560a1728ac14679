"""A crawl folder seen as if it held only the pages that are new or changed since some time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.history import CHANGED_SINCE

_NARROWED = {"page": "id", "response": "id", "change": "url"}  # tables, and their URLs' ids


class RecentPages(CrawlFolder):
    """Temporary views hide the tables of the same names, so every reader and index is narrowed."""

    keeps_index = False

    def __init__(self, path: Path, since: float, index: Path) -> None:
        super().__init__(path)
        self._since, self.index = since, index

    def _connect_to_read(self) -> Database:
        db = super()._connect_to_read()
        db.write("PRAGMA query_only = OFF")
        db.write("CREATE TEMP TABLE recent (id INTEGER PRIMARY KEY)")
        db.write(f"INSERT INTO recent {CHANGED_SINCE}", self._since)
        for table, key in _NARROWED.items():
            # The plus keeps SQLite from going through them all to look one up.
            db.write(
                f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE +{key} IN recent"
            )
        db.write("PRAGMA query_only = ON")
        return db

    def owns(self, path: Path) -> bool:
        return CrawlFolder(self.path).owns(path)


@contextmanager
def recent_pages(folder: CrawlFolder, since: float) -> Iterator[CrawlFolder]:
    with TemporaryDirectory(prefix="semcrawl-", ignore_cleanup_errors=True) as index:
        yield RecentPages(folder.path, since, Path(index))
