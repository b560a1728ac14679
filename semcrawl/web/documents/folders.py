"""Finds the documents among the files and folders that the user names."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.web.documents.local_files import MEDIA_TYPES
from semcrawl.web.urls import file_url

MAX_FILES = 100_000  # at one time

_LOCK_FILES = ("~$", ".~lock.")  # which Word and LibreOffice keep beside an open file
_OLD_ENDINGS = (".doc", ".ppt", ".rtf")  # not read, but the user would miss them unless told


@dataclass
class FoundFiles:
    files: dict[str, Path] = field(default_factory=dict)  # by URL
    folders: list[str] = field(default_factory=list)  # the URLs of those that were named
    skipped: list[str] = field(default_factory=list)  # files of other kinds
    failed: dict[str, str] = field(default_factory=dict)  # folders, each with a message


def find_files(paths: Iterable[str], is_left_out: Callable[[Path], bool]) -> FoundFiles:
    """A file that is named is taken whatever its ending. `is_left_out` is asked of each folder."""
    found = FoundFiles()
    for path in [each for typed in paths for each in _expanded(typed)]:
        if is_folder := path.is_dir():
            found.folders.append(file_url(path).rstrip("/") + "/")
        for file in _walk(path, is_left_out, found) if is_folder else [path]:
            if not file.name.startswith(_LOCK_FILES):
                found.files.setdefault(file_url(file), file)
            if len(found.files) > MAX_FILES:
                raise InputError(
                    f"{path} brings the documents to more than the limit of {MAX_FILES:,}. "
                    "Add a folder at a time."
                )
    return found


def _expanded(typed: str) -> list[Path]:
    """Windows' shells leave `~` and `*` to the program."""
    name = os.path.expanduser(typed)
    if matches := [name] if os.path.exists(name) else "*" in name and sorted(glob.glob(name)):
        return list(map(Path, matches))
    if typed.lower().startswith(("http://", "https://")):
        raise InputError(f"{typed} is a web address. Crawl it with `semcrawl run --seed URL`.")
    raise InputError(f'There is no file or folder "{typed}".')


def _walk(top: Path, is_left_out: Callable[[Path], bool], found: FoundFiles) -> Iterator[Path]:
    """In the order of their names. A link to a folder isn't followed, so there are no circles."""

    def note(error: OSError) -> None:
        found.failed[error.filename] = f"Can't read {error.filename}: {error.strerror}."

    for folder, inner, names in os.walk(top, onerror=note):
        if is_left_out(Path(folder)):
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if file.suffix.lower() in (*MEDIA_TYPES, *_OLD_ENDINGS):
                yield file
            elif not file.name.startswith(_LOCK_FILES):
                found.skipped.append(str(file))
