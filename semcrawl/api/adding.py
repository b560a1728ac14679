"""Adding the user's own documents to a crawl, and taking them out again."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import quote

from semcrawl.errors import InputError
from semcrawl.records import is_local
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.documents import DocumentReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.textio import read_bytes
from semcrawl.web.urls import UPLOADED, file_url, place_of

if TYPE_CHECKING:
    from semcrawl.crawl.documents import Added, GivenFile
    from semcrawl.crawl.status import Rescored

__all__ = ["Added", "add_paths", "add_uploads", "list_documents", "place_of", "remove_documents"]

# Takes the files, and gives them back as it shows the progress.
Tracker = Callable[[Sequence["GivenFile"]], Iterable["GivenFile"]]


def add_paths(
    folder: CrawlFolder,
    paths: Sequence[str],
    given: Mapping[str, Any],
    *,
    track: Tracker = iter,
    on_rescored: Callable[["Rescored"], None] | None = None,
) -> "Added":
    """A path that doesn't exist is refused before anything is written."""
    from semcrawl.crawl.documents import GivenFile
    from semcrawl.crawl.session import open_session
    from semcrawl.web.documents.folders import find_files

    if not (folder.stored_settings() or given.get("ontology")):
        raise InputError(
            f"There is no crawl in {folder.path}. To begin one with these documents, add "
            "--ontology FILE. Or name its folder with --crawl."
        )
    found = find_files(paths, lambda each: os.path.isfile(CrawlFolder(each).database))
    if not (found.files or found.failed):
        raise InputError(
            f"There are no documents in {', '.join(paths) or 'an empty list of paths'}. These are "
            "read: PDF, Word (.docx), PowerPoint (.pptx), OpenDocument, HTML, Markdown and .txt."
        )
    files = [GivenFile(str(path), url, partial(_read, path)) for url, path in found.files.items()]
    with open_session(folder, given, will_fetch=False) as session:
        if session.rescored and on_rescored:
            on_rescored(session.rescored)
        added = session.add(track(files), found.folders)
    added.failed.update(found.failed)
    added.skipped.extend(found.skipped)
    return added


def add_uploads(folder: CrawlFolder, uploads: Iterable[tuple[str, IO[bytes]]]) -> "Added":
    """Each is a name and its content. The name is only its identity, and no path is opened."""
    from semcrawl.crawl.documents import GivenFile
    from semcrawl.crawl.session import open_session

    folder.require_crawl()
    streams = {name.replace("\\", "/").rpartition("/")[2][-255:]: each for name, each in uploads}
    files = [
        GivenFile(name, UPLOADED + quote(name, errors="replace"), partial(_receive, name, stream))
        for name, stream in streams.items()
        if name.strip(".")
    ]
    if not files:
        raise InputError("Choose the files to add first.")
    with open_session(folder, {}, will_fetch=False) as session:
        return session.add(files, ())


def remove_documents(folder: CrawlFolder, names: Sequence[str]) -> list[str]:
    """Files and folders, by path or URL, whether or not they still exist. Returns the URLs."""
    from semcrawl.crawl.session import open_session

    folder.require_crawl()
    if "" in names:  # which as a path would be the current folder
        raise InputError("An empty name is no document.")
    addresses = [name if is_local(name) else file_url(Path(name)) for name in names]
    with open_session(folder, {}, will_fetch=False) as session:
        return session.remove(addresses)


def list_documents(folder: CrawlFolder, start: int, size: int) -> tuple[int, list[StoredPage]]:
    """How many there are, and a part of them in the order of their URLs."""
    with folder.reading() as db:
        reader = DocumentReader(db)
        pages = PageReader(db).by_ids(reader.ids(size, start))
        return reader.count(), sorted(pages, key=lambda page: page.url)


def _read(path: Path) -> bytes:
    from semcrawl.web.documents.local_files import MAX_FILE

    if os.path.exists(path) and not os.path.isfile(path):  # a pipe would never end
        raise InputError(f"Can't read {path}: it is not an ordinary file.")
    return read_bytes(path, MAX_FILE)


def _receive(name: str, stream: IO[bytes]) -> bytes:
    from semcrawl.web.documents.local_files import MAX_FILE

    if len(body := stream.read(MAX_FILE + 1)) > MAX_FILE:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE >> 20} MiB. Split it.")
    return body
