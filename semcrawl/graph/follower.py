"""An SQLite file in `index/` that follows the crawl's database, and can be deleted."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import ClassVar, TypeVar

from filelock import FileLock

from semcrawl.errors import CrawlError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.store import read_meta
from semcrawl.version import VERSION

T = TypeVar("T")

_STATE = "CREATE TABLE state (basis TEXT, revision INTEGER, revised_url TEXT);"
_CACHE_KIB = 128 * 1024


class Follower:
    """A subclass gives the tables and fills them. It has `db` and `index` to work with."""

    name: ClassVar[str]
    schema: ClassVar[str]
    version: ClassVar[int]  # of what is put in the tables
    purpose: ClassVar[str]  # "the crawl can't be ..."

    def __init__(self, folder: CrawlFolder, db: sqlite3.Connection, index: sqlite3.Connection):
        self.folder, self.db, self.index = folder, db, index

    def basis(self) -> object:
        """JSON data. When it changes, or the topic does, the file is made anew."""
        return None

    def add_topic(self) -> None:
        raise NotImplementedError

    def replace(self, url_ids: Sequence[int]) -> None:
        """These URLs have changed. Each may be a page now, have been one, both or neither."""
        raise NotImplementedError

    @classmethod
    def read(
        cls, folder: CrawlFolder, reader: Callable[[sqlite3.Connection, sqlite3.Connection], T]
    ) -> T:
        """Call `reader` with the crawl's database and the file, which show the same moment."""
        path = folder.index / f"{cls.name}.sqlite"
        with closing(folder.connect_to_read()) as db:
            folder.index.mkdir(exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                db.execute("BEGIN")
                for _ in range(2):
                    try:
                        with closing(sqlite3.connect(path)) as index:
                            if cls(folder, db, index)._catch_up():
                                return reader(db, index)
                        failure = "its index could not be replaced"
                    except sqlite3.DatabaseError as error:
                        failure = str(error)
                    _delete(path)
        raise CrawlError(f"The crawl in {folder.path} can't be {cls.purpose}: {failure}.")

    def _catch_up(self) -> bool:
        """False if the file is of no use."""
        db, index = self.db, self.index
        index.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        if not index.execute("SELECT 1 FROM sqlite_master").fetchone():
            index.executescript(f"BEGIN; {_STATE} {self.schema} COMMIT;")
        topic = (read_meta(db, "topic") or {}).get("digest")
        basis = json.dumps([self.version, VERSION, read_meta(db, "id"), topic, self.basis()])
        revision = last_revision(db)
        state = index.execute("SELECT * FROM state").fetchone()
        held_basis, since, url = state or (basis, 0, None)
        if held_basis != basis or url != revised_url(db, since):
            return False
        if not state or since != revision:
            changed = db.execute("SELECT url FROM change WHERE revision > ?", (since,))
            with index:
                if topic and not state:
                    self.add_topic()
                self.replace(sorted({url_id for (url_id,) in changed}))
                index.execute("DELETE FROM state")
                index.execute(
                    "INSERT INTO state VALUES (?, ?, ?)",
                    (basis, revision, revised_url(db, revision)),
                )
        return True


def last_revision(db: sqlite3.Connection) -> int:
    revision: int = db.execute("SELECT coalesce(max(revision), 0) FROM change").fetchone()[0]
    return revision


def revised_url(db: sqlite3.Connection, revision: int) -> str | None:
    """If it isn't the one that it was, the database has been rolled back or restored."""
    query = "SELECT max(url.url) FROM change JOIN url ON id = change.url WHERE revision = ?"
    url: str | None = db.execute(query, (revision,)).fetchone()[0]
    return url


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
