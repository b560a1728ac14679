"""Writing a file so that it appears whole or not at all, and telling whether it has changed."""

import glob
import hashlib
import os
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from semcrawl.errors import WriteError

PARTIAL = ".partial"  # ends the name of a file that is being written

_MAX_STEM = 50  # characters of a name that its temporary file repeats; systems allow 255 bytes

_looking = threading.Lock()  # else one look at a lock would take another for its holder


@contextmanager
def replacing(path: Path, *, private: bool = False, keep: bool = False) -> Iterator[Path]:
    """Write to the temporary file that this yields, which then takes the place of `path`.

    Only the user can read a `private` file. With `keep`, a finished file that can't take that
    place is saved beside it.
    """
    stem, token = f".{path.name[:_MAX_STEM]}.", secrets.token_hex(4)
    for abandoned in path.parent.glob(f"{glob.escape(stem)}*{PARTIAL}"):
        with suppress(OSError):
            with _held(abandoned, 0):
                pass
            abandoned.unlink()
    partial = path.with_name(f"{stem}{token}{PARTIAL}")
    try:
        with naming_failures(path, partial):
            with _held(partial, os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666):
                yield partial
                sync_to_disk(partial)
                if sys.platform != "win32":  # which can't rename an open file
                    _put_in_place(partial, path, token if keep else "")
            if sys.platform == "win32":
                _put_in_place(partial, path, token if keep else "")
    finally:
        with suppress(OSError):
            partial.unlink()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> tuple[float, int]:
    """When it was last written, and its size. Zeros if it is missing."""
    with suppress(OSError):
        return (found := path.stat()).st_mtime, found.st_size
    return 0, 0


def is_locked(path: Path) -> bool:
    """This holds the lock for an instant, so whoever wants it must be willing to wait that long."""
    from filelock import FileLock, Timeout

    if not os.path.isfile(path):
        return False
    try:
        with _looking, FileLock(path, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def sync_to_disk(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


@contextmanager
def naming_failures(path: Path, temporary: Path) -> Iterator[None]:
    """The system names no file when a write fails, or else names the temporary one."""
    try:
        yield
    except OSError as error:
        if error.filename and str(temporary) not in map(str, (error.filename, error.filename2)):
            raise
        was_left = " The earlier file is as it was." if os.path.isfile(path) else ""
        raise WriteError(f"Could not write {path}: {error.strerror or error}.{was_left}") from error


@contextmanager
def _held(path: Path, flags: int, mode: int = 0o666) -> Iterator[None]:
    """A hold tells a file in the making from one that a killed process left behind."""
    descriptor = os.open(path, os.O_RDWR | flags, mode)
    try:
        if sys.platform != "win32":  # where a file that is open can't be deleted
            import fcntl

            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                if not flags:  # else the file system has no locks, and writing needs none
                    raise
        yield
    finally:
        os.close(descriptor)


def _put_in_place(partial: Path, path: Path, rescue_token: str) -> None:
    try:
        partial.replace(path)
    except OSError as error:
        if not rescue_token:
            raise
        name, dot, endings = path.name.partition(".")
        kept = partial.rename(path.with_name(f"{name}-{rescue_token}{dot}{endings}"))
        raise WriteError(
            f"Could not replace {path}: {error.strerror}. If it is open in another program, such "
            f"as Excel, close it there. The new file was saved as {kept}."
        ) from error
