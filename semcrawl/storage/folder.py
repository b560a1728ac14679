"""A crawl folder: its files, and the way in for readers."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from semcrawl.errors import BusyError, CrawlError
from semcrawl.files import PARTIAL, is_locked, replacing
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.manifest import manifest_text, not_a_crawl, read_manifest
from semcrawl.storage.migrations import stand_in_for_missing_tables
from semcrawl.storage.readers.meta import MetaReader

STAGED = ".staged"  # ends the name of a file that waits for a commit

_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "run.lock", "crawl.cookies", "job"}


class CrawlFolder:
    keeps_index = True

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self.manifest = self.path / "crawl.json"
        self.database = self.path / "crawl.sqlite"
        self.ontology = self.path / "ontology.ttl"  # with its imports merged in
        self.marks = self.path / "marks.json"
        self.corrections = self.path / "corrections.json"
        self.cookies = self.path / "crawl.cookies"
        self.log = self.path / "workers.log"
        self.index = self.path / "index"  # can be deleted: the next query builds it again
        self.job = self.path / "job"  # how a run that the web page started stands

    def create(self, settings: Settings) -> None:
        with replacing(self.manifest) as partial:
            partial.write_text(manifest_text(settings), encoding="utf-8")

    def stored_settings(self) -> Settings | None:
        """None where a new crawl may begin. Anything else that isn't a crawl is refused."""
        if not self.manifest.is_file():
            if self.path.exists() and (
                not self.path.is_dir() or not all(map(_is_litter, self.path.iterdir()))
            ):
                raise not_a_crawl(self.path)
            return None
        if self.staged_files() and self.database.is_file():
            with closing(Database(self.database)) as db:
                self.put_staged_in_place(db)
        return read_manifest(self.manifest)

    def has_crawl(self) -> bool:
        """Sound or not."""
        return os.path.isfile(self.manifest) and os.path.isfile(self.database)

    def require_crawl(self) -> Settings:
        settings = self.stored_settings()
        if settings is None or not self.database.is_file():
            raise CrawlError(
                f"There is no crawl in {self.path}. Start one with `semcrawl run --ontology FILE`, "
                "or name its folder with --crawl."
            )
        return settings

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view for the readers, also beside a running crawl."""
        with closing(self._connect_to_read()) as db:
            db.write("BEGIN")
            yield db

    def _connect_to_read(self) -> Database:
        self.require_crawl()
        db = Database(self.database, isolation_level=None)
        try:
            stand_in_for_missing_tables(db)
            db.script("SELECT 1 FROM meta LIMIT 1; PRAGMA query_only = ON")
        except CrawlError:
            db.close()
            raise
        return db

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock if the process is killed."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / "run.lock").acquire(timeout=0.1)
        except Timeout:
            raise BusyError(
                f"Another semcrawl is already running in {self.path}. Wait for it or stop it, "
                "or choose another folder with --crawl."
            ) from None
        with held:
            yield

    @contextmanager
    def announced(self) -> Iterator[None]:
        """Let others see that a crawl is coming, while nothing may be written in its folder."""
        from filelock import FileLock

        with ExitStack() as resources:
            with suppress(OSError):  # as when another run has announced it
                self._announcement.parent.mkdir(parents=True, exist_ok=True)
                resources.push(lock := FileLock(self._announcement, timeout=0.1))
                lock.acquire()
                resources.callback(_remove, self._announcement)
            yield

    def is_busy(self) -> bool:
        """Whether some process is writing to it, or preparing its first run."""
        return is_locked(self.path / "run.lock") or is_locked(self._announcement)

    @property
    def _announcement(self) -> Path:
        from semcrawl.language.data import data_folder

        name = hashlib.sha256(os.fsencode(self.path.resolve())).hexdigest()[:16]
        return data_folder() / "new-crawls" / f"{name}.lock"

    def owns(self, path: Path) -> bool:
        """Whether writing there could harm the crawl, by whatever name or link it is reached."""
        place = path.expanduser().resolve()
        files = [self.manifest, self.database, self.ontology, self.cookies, self.log]
        files += [self.marks, self.corrections]
        for each in (place, *place.parents):
            if _is_same(each, self.index) or _is_same(each, self.job):
                return True
            if _is_same(each.parent, self.path):
                name = each.name.casefold()  # as some systems do
                # A name also stands for its -wal, its .staged copies and the like.
                is_own = any(f"{name}.".startswith((f"{f.name}.", f"{f.name}-")) for f in files)
                if is_own or name in ("index", "job") or name.endswith((".lock", PARTIAL)):
                    return True
        return any(_is_same(place, file) for file in files)

    def staged_files(self) -> list[Path]:
        return list(self.path.glob(f"*.*.*{STAGED}"))

    def put_staged_in_place(self, db: Database) -> None:
        """Finish the last commit: its writer may have been killed before it renamed these."""
        names = MetaReader(db).get("staged") or {}
        for staged in self.staged_files():
            for file in (self.ontology, self.manifest):
                if names.get(file.name) == staged.name:
                    with suppress(FileNotFoundError):  # another process was quicker
                        staged.replace(file)


def _is_litter(entry: Path) -> bool:
    """What a system leaves in any folder, or a run that ended before it made its crawl."""
    is_ours = entry.name.lstrip(".").startswith(("crawl.json.", "crawl.cookies."))
    return entry.name in _LITTER or (is_ours and entry.suffix == PARTIAL)


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows can't while it is held, and does so on release
        lock.unlink()


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
