"""Crawling and rescoring in a process that outlives the web page and its server.

The two talk only through the crawl's `job` folder, so a server that is started later takes over.
"""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from semcrawl.api.demo import is_demo
from semcrawl.crawl.status import Rescored
from semcrawl.errors import BusyError, CrawlError
from semcrawl.files import is_locked, replacing
from semcrawl.storage.folder import CrawlFolder

MAX_PAUSE_SECONDS = 30  # for a job to make way for the next

_starting = threading.Lock()


@dataclass
class JobRecord:
    """What the job is to do, and what it has done so far."""

    given: dict[str, Any] = field(default_factory=dict)  # settings
    title: str = ""  # for as long as there is no crawl to tell
    rescores: bool = False  # each of these two is cleared when it is done
    crawls: bool = False
    retries_failed: bool = False
    is_example: bool = False  # the job serves the example site to itself
    is_fetching: bool = False
    notice: str = ""  # the latest that a command would have printed
    warnings: list[str] = field(default_factory=list)  # the first few
    stopped: str = ""  # a Stop
    problem: str = ""
    pages: int = 0  # that the crawl had when the job ended
    moved: list[int] = field(default_factory=list)  # how many joined and left, if it rescored


class CrawlJob:
    """The one that is running in a folder, or else the last."""

    def __init__(self, folder: CrawlFolder) -> None:
        self.folder = folder
        self.lock, self.pause_request = folder.job / "job.lock", folder.job / "pause"
        self.log = folder.job / "errors.log"
        self._record, self._rescored = folder.job / "job.json", folder.job / "rescored.json"

    def is_running(self) -> bool:
        return is_locked(self.lock)

    def record(self) -> JobRecord | None:
        with suppress(OSError, ValueError, TypeError):
            return JobRecord(**json.loads(self._record.read_bytes()))
        return None

    def is_on_example_site(self) -> bool:
        return (self.record() or JobRecord()).is_example or is_demo(self.folder)

    def save_record(self, record: JobRecord) -> None:
        with replacing(self._record) as partial:
            partial.write_text(json.dumps(asdict(record)), encoding="utf-8")

    def rescored(self) -> Rescored | None:
        """What the latest rescore of any job did."""
        with suppress(OSError, ValueError, TypeError):
            return Rescored(*json.loads(self._rescored.read_bytes()))
        return None

    def save_rescored(self, rescored: Rescored) -> None:
        with replacing(self._rescored) as partial:
            partial.write_text(json.dumps(rescored), encoding="utf-8")

    def pause(self) -> None:
        """Doesn't wait."""
        if self.is_running():
            self.pause_request.touch()

    def start(self, record: JobRecord) -> None:
        """In place of one that is running. Returns when the new process holds the lock."""
        with _starting:
            self._make_way()
            self.folder.job.mkdir(exist_ok=True)
            self.pause_request.unlink(missing_ok=True)
            process, has_begun = self._spawn(), b""
            assert process.stdin and process.stdout
            with process.stdout, suppress(OSError):
                with process.stdin:
                    process.stdin.write(json.dumps(asdict(record)).encode())
                has_begun = process.stdout.read(1)
            threading.Thread(target=process.wait, daemon=True).start()  # which leaves no zombie
        if not has_begun:
            raise CrawlError(f"The crawl could not be started. {self.log} may say why.")

    def _make_way(self) -> None:
        self.pause()
        give_up = time.monotonic() + MAX_PAUSE_SECONDS
        while self.is_running():
            if time.monotonic() > give_up:
                raise BusyError("The crawl is still pausing. Try again in a moment.")
            time.sleep(0.1)

    def _spawn(self) -> "subprocess.Popen[bytes]":
        """Apart from our terminal, so that neither Ctrl-C nor closing it ends the job."""
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "semcrawl.api.job_process",
                    self.folder.path.resolve(),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": _import_path()},
                start_new_session=True,
                creationflags=flags,
            )


def _import_path() -> str:
    return os.pathsep.join(filter(None, sys.path))
