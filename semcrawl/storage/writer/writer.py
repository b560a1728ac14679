"""The one writer of a crawl folder. All that it is given counts from the next commit, or never."""

import json
import secrets
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from semcrawl.errors import CrawlError
from semcrawl.files import naming_failures, sync_to_disk
from semcrawl.settings import Settings
from semcrawl.storage import migrations
from semcrawl.storage.database import Database, DatabaseError
from semcrawl.storage.folder import STAGED, CrawlFolder
from semcrawl.storage.manifest import manifest_text
from semcrawl.storage.readers.meta import MetaReader, StoredTopic
from semcrawl.storage.writer.commits import Committer
from semcrawl.storage.writer.compression import LONG_BODY, compress
from semcrawl.storage.writer.hosts import HostTable
from semcrawl.storage.writer.listings import ListingTable
from semcrawl.storage.writer.pages import PageTable
from semcrawl.storage.writer.queue import QueueTable
from semcrawl.storage.writer.urls import UrlTable
from semcrawl.threads import ThreadPool

_CACHE_KIB = 384 * 1024  # holds the indexes of a million URLs, which every page writes all over


@contextmanager
def open_writer(folder: CrawlFolder, new: Settings | None = None) -> Iterator["CrawlWriter"]:
    """With `new`, the folder is made for a crawl that has these settings."""
    with folder.locked():
        if new and folder.stored_settings():
            raise CrawlError(
                f"Another semcrawl has just begun a crawl in {folder.path}. Run the command "
                "again to go on with it, or choose another folder with --crawl."
            )
        if new:
            folder.create(new)
        if not folder.database.exists():
            migrations.create(folder.database)
        with closing(Database(folder.database)) as db, closing(CrawlWriter(folder, db)) as writer:
            yield writer


class CrawlWriter:
    """Readers that are given `db` see what has been written, committed or not."""

    def __init__(self, folder: CrawlFolder, db: Database) -> None:
        self.folder, self.db = folder, db
        db.script(
            "SELECT 1 FROM meta LIMIT 1; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; "
            f"PRAGMA cache_size = -{_CACHE_KIB};"
        )
        self._threads = ThreadPool()
        self._committer = Committer(db, self._threads)
        self._staged: dict[str, str] = {}
        self._clear_staged()
        if migrations.migrate(db):
            self.save_settings(folder.require_crawl())  # which gives the new format
        self.urls, self.queue = UrlTable(db), QueueTable(db)
        self.pages, self.hosts = PageTable(db), HostTable(db)
        self.listings = ListingTable(db)

    def save_meta(self, key: str, value: Any) -> None:
        self.db.write("REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def save_settings(self, settings: Settings) -> None:
        with self._staging(self.folder.manifest) as staged:
            staged.write_text(manifest_text(settings), encoding="utf-8")

    def save_ontology(self, turtle: Path) -> None:
        with self._staging(self.folder.ontology) as staged:
            shutil.copyfile(turtle, staged)

    def save_topic(
        self, topic: StoredTopic, tree: Iterable[tuple[str, str, str, Iterable[str]]]
    ) -> None:
        """`tree` has the IRI, label, role and parents of each concept."""
        self.db.write("DELETE FROM concept")
        self.db.write("DELETE FROM parent")
        rows = list(tree)
        self.db.write_each("INSERT INTO concept VALUES (?, ?, ?)", (row[:3] for row in rows))
        self.db.write_each(
            "INSERT OR IGNORE INTO parent VALUES (?, ?)",
            ((iri, parent) for iri, _, _, parents in rows for parent in parents),
        )
        self.save_meta("topic", topic._asdict())
        if MetaReader(self.db).crawl_id() is None:
            self.save_meta("id", uuid.uuid4().hex)

    def save_downloads(self, downloads: Mapping[str, bytes]) -> None:
        self.db.write_each("INSERT OR IGNORE INTO download VALUES (?, ?)", downloads.items())

    def compress_ahead(self, body: bytes) -> Future[bytes] | None:
        """On another core: a news page takes longer to compress than all else done with it."""
        return self._threads.submit(compress, body) if len(body) >= LONG_BODY else None

    @property
    def is_commit_due(self) -> bool:
        return self._committer.is_due

    def commit(self) -> None:
        self._committer.commit()
        if self._staged:
            self._staged = {}
            self.folder.put_staged_in_place(self.db)

    def close(self) -> None:
        """What hasn't been committed is dropped."""
        self._committer.wait()
        self._threads.close()
        if self._staged:
            with suppress(DatabaseError):  # the next writer clears up instead
                self.db.rollback()
                self._clear_staged()

    @contextmanager
    def _staging(self, file: Path) -> Iterator[Path]:
        """The file's next content waits beside it, and the transaction names it.

        So the commit alone decides: whoever opens the folder next can finish the renaming.
        """
        name = self._staged.setdefault(file.name, f"{file.name}.{secrets.token_hex(4)}{STAGED}")
        with naming_failures(file, staged := file.with_name(name)):
            yield staged
            sync_to_disk(staged)
        self.save_meta("staged", self._staged)

    def _clear_staged(self) -> None:
        self.folder.put_staged_in_place(self.db)
        for uncommitted in self.folder.staged_files():
            uncommitted.unlink(missing_ok=True)
