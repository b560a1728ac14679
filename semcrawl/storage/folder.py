"""A crawl folder: its files, its format version, its settings and its lock."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from semcrawl.errors import CrawlError
from semcrawl.files import PARTIAL, replacing
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.schema import SCHEMA

FORMAT = 1
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "run.lock"}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class CrawlFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self.manifest = self.path / "crawl.json"
        self.database = self.path / "crawl.sqlite"
        self.ontology = self.path / "ontology.ttl"  # with its imports merged in
        self.marks = self.path / "marks.json"
        self.cookies = self.path / "cookies.txt"
        self.log = self.path / "workers.log"
        self.index = self.path / "index"  # can be deleted: the next query builds it again

    def owns(self, path: Path) -> bool:
        """Whether writing there could harm the crawl, by whatever name or link it is reached."""
        place = path.expanduser().resolve()
        files = [self.manifest, self.database, self.ontology, self.marks, self.cookies, self.log]
        for each in (place, *place.parents):
            if _is_same(each, self.index):
                return True
            if _is_same(each.parent, self.path):
                # A name also stands for its -wal, .lock and the like. Some systems ignore case.
                name = each.name.casefold()
                is_own = name.startswith(tuple(file.name for file in files))
                if is_own or name == self.index.name or name.endswith((".lock", PARTIAL)):
                    return True
        return any(_is_same(place, file) for file in files)

    def stored_settings(self) -> Settings | None:
        """None where a new crawl may begin. Anything else that isn't a crawl is refused."""
        if not self.manifest.is_file():
            if self.path.exists() and (
                not self.path.is_dir() or not all(map(_is_litter, self.path.iterdir()))
            ):
                raise self._not_a_crawl()
            return None
        try:
            manifest = json.loads(self.manifest.read_text(encoding="utf-8-sig"))
            if manifest["semcrawl_format"] > FORMAT:
                found = manifest["semcrawl_format"]
                raise self._newer(f"format {found}; this one reads up to {FORMAT}")
            if unknown := manifest["settings"].keys() - {each.name for each in fields(Settings)}:
                raise self._newer(f"its crawl.json has the setting {min(unknown)!r}")
            stored: dict[str, Any] = {
                name: tuple(value) if isinstance(value, list) else value
                for name, value in manifest["settings"].items()
            }
            return Settings(**stored)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._not_a_crawl(" (its crawl.json is damaged, or not semcrawl's)") from error

    def require_crawl(self) -> Settings:
        settings = self.stored_settings()
        if settings is None or not self.database.is_file():
            raise CrawlError(
                f"There is no crawl in {self.path}. Start one with `semcrawl run --ontology FILE`, "
                "or name its folder with --crawl."
            )
        return settings

    def save_settings(self, settings: Settings) -> None:
        manifest = {"semcrawl_format": FORMAT, "settings": asdict(settings)}
        with replacing(self.manifest) as partial:
            partial.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock if the process is killed."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "run.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise CrawlError(
                f"Another semcrawl is already running in {self.path}. Wait for it or stop it, "
                "or choose another folder with --crawl."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def connect_to_write(self) -> Database:
        if not self.database.exists():
            with replacing(self.database) as partial, closing(sqlite3.connect(partial)) as empty:
                empty.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {SCHEMA} COMMIT;")
        return self._open(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; "
            "PRAGMA cache_size = -131072; PRAGMA wal_autocheckpoint = 8000;"
        )

    def connect_to_read(self) -> Database:
        """Safe beside a running crawl. `BEGIN` on it gives one consistent view."""
        self.require_crawl()
        db = self._open("PRAGMA query_only = ON")
        db.isolation_level = None
        return db

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view for the readers, also beside a running crawl."""
        with closing(self.connect_to_read()) as db:
            db.write("BEGIN")
            yield db

    def database_error(self, error: sqlite3.Error) -> CrawlError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            return CrawlError(
                f"{self.database} can't be read: {error}. Restore it from a backup, or start "
                "again in another folder with --crawl."
            )
        return CrawlError(
            f"Could not write to {self.database} ({error}). What was saved before is safe: "
            "if the disk is full, free some space and run the same command again."
        )

    def _newer(self, sign: str) -> CrawlError:
        return CrawlError(
            f"{self.path} was written by a newer semcrawl ({sign}). Upgrade semcrawl to open it."
        )

    def _open(self, pragmas: str) -> Database:
        db = Database(self.database)
        try:
            db.executescript(f"SELECT 1 FROM meta LIMIT 1; {pragmas}")
        except sqlite3.Error as error:
            db.close()
            raise self.database_error(error) from error
        return db

    def _not_a_crawl(self, why: str = "") -> CrawlError:
        return CrawlError(
            f"{self.path} is not a crawl folder{why}, so it was left untouched. "
            "Name a new or empty folder with --crawl."
        )


def _is_litter(entry: Path) -> bool:
    return entry.name in _LITTER or ("crawl.json" in entry.name and entry.suffix == PARTIAL)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
