"""The user's crawls, as the start page lists them, and the place for new ones."""

import hashlib
import json
import os
import re
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

from semcrawl.api.jobs import CrawlJob
from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.storage.folder import CrawlFolder

HOME = "~/semcrawl-crawls"


class Workspace:
    """Those in `home`, in the current folder, and wherever the user has opened one."""

    def __init__(self, first: CrawlFolder) -> None:
        self.first, self.home = first, Path(os.path.expanduser(HOME))
        self._elsewhere = self.home / "other-crawls.json"
        self._known: dict[str, CrawlFolder] = {}
        self._lock = threading.Lock()

    def folders(self) -> dict[str, CrawlFolder]:
        """By their keys."""
        near = [path for parent in (self.home, Path()) for path in _subfolders(parent)]
        found = [self.first, *map(CrawlFolder, near), *map(CrawlFolder, self._opened())]
        return {key_of(folder): folder for folder in reversed(found) if is_begun(folder)}

    def with_jobs(self) -> list[CrawlFolder]:
        return [folder for folder in self.folders().values() if CrawlJob(folder).is_running()]

    def find(self, key: str) -> CrawlFolder | None:
        if key not in self._known:
            self._known |= self.folders()
        return self._known.get(key)

    def open(self, path: str) -> CrawlFolder:
        """A crawl that is anywhere, which is listed from now on."""
        folder = CrawlFolder(Path(os.path.expanduser(path)).resolve())
        if not is_begun(folder):
            raise InputError(f"There is no crawl in {folder.path}.")
        with self._lock:
            if key_of(folder) not in self.folders():
                self.home.mkdir(parents=True, exist_ok=True)
                with replacing(self._elsewhere) as partial:
                    partial.write_text(json.dumps([*self._opened(), str(folder.path)]), "utf-8")
        return folder

    def new_folder(self, title: str) -> CrawlFolder:
        """An empty one."""
        with self._lock:
            path = self.unused_path(title)
            path.mkdir()
        return CrawlFolder(path)

    def unused_path(self, title: str, ending: str = "") -> Path:
        """In `home`, and named after the title."""
        self.home.mkdir(parents=True, exist_ok=True)
        name = "-".join(re.findall(r"[^\W_]+", title.lower()))[:50] or "topic"
        paths = (self.home / f"{name}{f'-{n}' if n > 1 else ''}{ending}" for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def _opened(self) -> list[str]:
        with suppress(OSError, ValueError, TypeError):
            return list(map(str, json.loads(self._elsewhere.read_bytes())))
        return []


def key_of(folder: CrawlFolder) -> str:
    """Names it in an address, alike at every launch."""
    path = folder.path.resolve()
    name = "-".join(re.findall(r"[a-z0-9]+", path.name.lower()))[:40] or "crawl"
    return f"{name}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:6]}"


def is_begun(folder: CrawlFolder) -> bool:
    """It may have no crawl yet: its topic is being compiled, or that has failed."""
    return folder.has_crawl() or CrawlJob(folder).record() is not None or folder.is_busy()


def _subfolders(parent: Path) -> list[Path]:
    with suppress(OSError), os.scandir(parent) as entries:
        return [Path(entry.path).absolute() for entry in entries if os.path.isdir(entry)]
    return []
