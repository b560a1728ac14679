"""The file in a crawl folder that keeps the workers' tracebacks."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from semcrawl.child import MAX_TRACEBACK_SIZE, traceback_of

MAX_LOG_BYTES = 1_000_000  # then its older half is dropped


class WorkerLog:
    """Safe from any thread. It makes no folder, and its own failure never stops a crawl."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._lock, self._unwritten = path, threading.Lock(), b""

    def add(self, subject: str, error: BaseException | None) -> None:
        """`subject` is a page's URL or a worker's name. An error with no traceback says it all."""
        if self._path and error and (traceback := traceback_of(error)):
            heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {subject}: {error}"
            entry = f"{heading[:MAX_TRACEBACK_SIZE]}\n{traceback.strip()}\n\n"
            # A message can quote a page, and the log may be shown in a terminal.
            entry = "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in entry)
            with self._lock:
                self._unwritten = (self._unwritten + entry.encode())[-MAX_LOG_BYTES // 2 :]
            self.flush()

    def flush(self) -> None:
        """Entries wait for the crawl to begin: in an empty folder, the log would be in its way."""
        with self._lock, suppress(OSError):
            if not (self._path and self._unwritten and any(self._path.parent.iterdir())):
                return
            with self._path.open("a+b") as file:
                if file.tell() + len(self._unwritten) > MAX_LOG_BYTES:
                    file.seek(max(0, file.tell() - MAX_LOG_BYTES // 2))
                    self._unwritten = file.read().partition(b"\n\n")[2] + self._unwritten
                    file.truncate(0)
                file.write(self._unwritten)
            self._unwritten = b""
