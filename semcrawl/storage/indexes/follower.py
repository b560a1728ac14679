"""An SQLite file in `index/` that follows the crawl's database, and can be deleted."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import ClassVar, Self, TypeVar

from semcrawl.errors import CrawlError
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.lock import MAX_WAIT_SECONDS, index_lock
from semcrawl.storage.readers.changes import ChangeLog, Revision
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.version import VERSION

T = TypeVar("T")

_STATE = "CREATE TABLE state (basis TEXT, revision INTEGER, revised_url TEXT);"
_CACHE_KIB = 128 * 1024
_BAD_STATEMENT = (0, sqlite3.SQLITE_ERROR)  # as opposed to a full disk, which has its own message


class Follower:
    """A subclass gives the tables, and fills `index` from `db`."""

    name: ClassVar[str]
    schema: ClassVar[str]
    version: ClassVar[int]  # of what is put in the tables
    purpose: ClassVar[str]  # "the crawl can't be ..."

    def __init__(self, folder: CrawlFolder, db: Database, index: Database) -> None:
        self.folder, self.db, self.index = folder, db, index
        self.is_new = False  # whether the tables are being filled from nothing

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
        cls, folder: CrawlFolder, reader: Callable[[Self], T], wait: float = MAX_WAIT_SECONDS
    ) -> T:
        """Catch up, and call `reader` while `db` and `index` show the same moment.

        If the file turns out to be damaged, it is made anew and `reader` is called again.
        """
        path = folder.index / f"{cls.name}.sqlite"
        for is_damaged in (False, True):
            try:
                with ExitStack() as views:
                    with index_lock(folder, cls.name, wait):
                        if is_damaged:
                            _delete(path)
                        follower = cls._open(folder, path, views)
                    return reader(follower)
            except DatabaseError as error:
                if error.path != path or not (error.is_damage or error.code in _BAD_STATEMENT):
                    raise
                cause = error.__cause__
                if not error.is_damage:
                    break
        raise CrawlError(
            f"The crawl in {folder.path} can't be {cls.purpose}: {cause}. Delete {folder.index} "
            "and try again: it is made anew, and nothing is lost."
        ) from cause

    @classmethod
    def _open(cls, folder: CrawlFolder, path: Path, views: ExitStack) -> Self:
        db = views.enter_context(folder.reading())
        while True:
            index = views.enter_context(closing(Database(path, isolation_level=None)))
            follower = cls(folder, db, index)
            if follower._catch_up():
                break
            index.close()
            _delete(path)
        # Others may now catch up while this view is read. A first filling is quicker without WAL.
        index.script("PRAGMA journal_mode = WAL; BEGIN; SELECT 1 FROM state;")
        return follower

    def _catch_up(self) -> bool:
        """False if the file follows another crawl, topic or history."""
        index, log = self.index, ChangeLog(self.db)
        index.script(f"PRAGMA cache_size = -{_CACHE_KIB}; PRAGMA synchronous = NORMAL;")
        tables = index.column("SELECT name FROM sqlite_master")
        self.is_new = not tables
        if self.is_new:
            index.script(f"BEGIN; {_STATE} {self.schema}")
            seen = Revision()
            if MetaReader(self.db).topic():
                self.add_topic()
        else:
            state = "SELECT revision, revised_url FROM state WHERE basis = ?"
            if "state" not in tables or not (row := index.row(state, self._whole_basis())):
                return False
            seen = Revision._make(row)
            if seen == log.latest():
                return True
            index.write("BEGIN")
        if (changed := log.since(seen)) is None:
            return False
        self.replace(changed)
        index.write("DELETE FROM state")
        index.write("INSERT INTO state VALUES (?, ?, ?)", self._whole_basis(), *log.latest())
        index.commit()
        return True

    def _whole_basis(self) -> str:
        meta = MetaReader(self.db)
        topic = meta.topic()
        tables = self.index.column("SELECT sql FROM sqlite_master ORDER BY name")
        origin = [meta.crawl_id(), topic and topic.digest]
        return json.dumps([VERSION, self.version, tables, origin, self.basis()])


def _delete(path: Path) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
