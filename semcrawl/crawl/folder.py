"""A crawl folder: its files, its format version, its settings and its lock."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from semcrawl.crawl.schema import SCHEMA
from semcrawl.errors import CrawlError
from semcrawl.settings import Settings

FORMAT = 1
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "crawl.json.partial", "run.lock"}


class CrawlFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self.manifest = self.path / "crawl.json"
        self.database = self.path / "crawl.sqlite"
        self.ontology = self.path / "ontology.ttl"  # with its imports merged in
        self.index = self.path / "index"  # can be deleted: the next query builds it again

    def stored_settings(self) -> Settings | None:
        """None where a new crawl may begin. Anything else that isn't a crawl is refused."""
        if not self.manifest.is_file():
            if self.path.exists() and (
                not self.path.is_dir() or {entry.name for entry in self.path.iterdir()} - _LITTER
            ):
                raise self._not_a_crawl()
            return None
        try:
            manifest = json.loads(self.manifest.read_text(encoding="utf-8-sig"))
            if manifest["semcrawl_format"] > FORMAT:
                raise CrawlError(
                    f"{self.path} was written by a newer semcrawl (format "
                    f"{manifest['semcrawl_format']}; this one reads up to {FORMAT}). "
                    "Upgrade semcrawl to open it."
                )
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

    def connect_to_write(self) -> sqlite3.Connection:
        if not self.database.exists():
            with replacing(self.database) as partial:
                empty = sqlite3.connect(partial)
                empty.executescript(f"PRAGMA journal_mode = OFF; {SCHEMA}")
                empty.close()
        db = sqlite3.connect(self.database, timeout=30)
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -131072;"
        )
        return db

    def connect_to_read(self) -> sqlite3.Connection:
        """Safe beside a running crawl. `BEGIN` on it gives one consistent view."""
        self.require_crawl()
        db = sqlite3.connect(self.database, timeout=30, isolation_level=None)
        db.execute("PRAGMA query_only = ON")
        return db

    def _not_a_crawl(self, why: str = "") -> CrawlError:
        return CrawlError(
            f"{self.path} is not a crawl folder{why}, so it was left untouched. "
            "Name a new or empty folder with --crawl."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this yields: `path` then appears whole or not at all."""
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
