"""Runs a semcrawl command, and kills it or fails its writes at a chosen write. Needs Linux.

The kernel stops the command after each change that it makes in a watched folder (F_NOTIFY, with
SIGSTOP as the signal). So an interruption can fall between two writes of one commit.
"""

import fcntl
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from semcrawl.cli.main import main

NAMING = "making, renaming or deleting a file"
LOG = "writing a commit to the log"
_PHASES = {  # by the file that was just written
    r"crawl\.sqlite-wal": LOG,
    r"crawl\.sqlite": "copying the log to the database",
    r"crawl\.sqlite-shm": "opening the database",
    r".*crawl\.sqlite.*": "writing a new database",
    r".*(crawl\.json|ontology\.ttl).*": "writing crawl.json or ontology.ttl",
    r".*export.*": "writing the export",
}
_CHANGES = fcntl.DN_MODIFY | fcntl.DN_CREATE | fcntl.DN_DELETE | fcntl.DN_RENAME
_MAX_SECONDS = 600


class Command:
    """Forked from this process, which has imported everything, unless it `is_real`."""

    def __init__(self, arguments: Sequence[object], is_real: bool) -> None:
        words = list(map(str, arguments))
        self._output, written = os.pipe()
        self._status: int | None = None
        self.file: Path | None = None  # the one that it last wrote
        sys.stdout.flush()
        self.pid = os.fork()
        if self.pid:
            os.close(written)
            os.waitpid(self.pid, os.WUNTRACED)
            return
        status = 99
        try:
            os.setpgid(0, 0)
            os.dup2(written, 1)
            os.dup2(written, 2)
            # The old streams may take themselves for files, which can seek.
            sys.stdout = sys.stderr = os.fdopen(written, "w", buffering=1, encoding="utf-8")
            signal.alarm(_MAX_SECONDS)
            os.kill(os.getpid(), signal.SIGSTOP)
            if is_real:
                os.execv(sys.executable, [sys.executable, "-m", "semcrawl", *words])
            status = main(words)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    def writes(self, folders: Sequence[Path]) -> Iterator[str]:
        """The phase of each write, with the command stopped just after it."""
        watches = [os.open(folder, os.O_RDONLY) for folder in folders]
        try:
            for watch in watches:
                fcntl.fcntl(watch, fcntl.F_SETOWN, self.pid)
                fcntl.fcntl(watch, fcntl.F_SETSIG, signal.SIGSTOP)
                fcntl.fcntl(watch, fcntl.F_NOTIFY, _CHANGES | fcntl.DN_MULTISHOT)
            while True:
                os.kill(self.pid, signal.SIGCONT)
                status = os.waitpid(self.pid, os.WUNTRACED)[1]
                if not os.WIFSTOPPED(status):
                    self._status = status
                    return
                yield self._phase(folders)
        finally:
            for watch in watches:
                os.close(watch)

    def run_for(self, seconds: float) -> None:
        os.kill(self.pid, signal.SIGCONT)
        time.sleep(seconds)

    def kill(self) -> None:
        """With its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)

    def limit_files(self, size: int) -> None:
        resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (size, size))

    def end(self) -> tuple[int, str]:
        """Its exit status, and what it printed."""
        if self._status is None:
            os.kill(self.pid, signal.SIGCONT)
        with open(self._output, encoding="utf-8") as output:
            printed = output.read()
        if self._status is None:
            self._status = os.waitpid(self.pid, 0)[1]
        return os.waitstatus_to_exitcode(self._status), printed

    def _phase(self, folders: Sequence[Path]) -> str:
        """A write's first argument is the file's descriptor; a rename's is an address."""
        self.file = None
        with suppress(OSError, IndexError):
            call = Path(f"/proc/{self.pid}/syscall").read_text("ascii").split()
            file = Path(f"/proc/{self.pid}/fd/{int(call[1], 16)}").readlink()
            for pattern, phase in _PHASES.items():
                if file.parent in folders and re.fullmatch(pattern, file.name):
                    self.file = file
                    return phase
        return NAMING


@contextmanager
def small_disk() -> Iterator[Path]:
    """A folder, which is a file system of its own if this user may mount one."""
    with tempfile.TemporaryDirectory(prefix="semcrawl-kills-") as name:
        mount = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", name]
        is_mounted = not subprocess.run(mount, capture_output=True).returncode
        try:
            yield Path(name).resolve()
        finally:
            if is_mounted:
                subprocess.run(["umount", "--lazy", name], check=True)


def fill(disk: Path, spare: int) -> None:
    assert disk.is_mount()
    with (disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - spare)
