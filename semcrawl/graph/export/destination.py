"""Where a command's output goes, and in which format."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from semcrawl.errors import InputError, WriteError
from semcrawl.files import replacing
from semcrawl.storage.folder import CrawlFolder

_NEVER_ONTOLOGIES = (".csv", ".tsv", ".jsonl", ".ndjson", ".srj", ".warc")


def format_for(output: str | None, endings: Mapping[str, str]) -> str | None:
    """The format that a file's name asks for; None for standard output."""
    if output in (None, "-"):
        return None
    for ending, format in endings.items():
        if str(output).lower().endswith(ending):
            return format
    raise InputError(
        f"The name {output} doesn't say which format to write. Give --format, or end the name "
        f"with one of {', '.join(endings)}."
    )


@contextmanager
def destination(output: str | None, folder: CrawlFolder | None = None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `output` only once it is complete."""
    if output is None or output == "-":
        with _writing_to("standard output"):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    path = Path(output).expanduser()
    if path.is_dir():
        raise InputError(f"{output} is a folder. Give --output the name of a file.")
    if not (parent := folder_of(output)):
        with _writing_to(output), path.open("wb") as stream:
            yield stream
        return
    check_output(path, folder)
    if not parent.is_dir():
        raise InputError(f"Can't write {output}: there is no folder {parent}.")
    with replacing(path.resolve(), keep=True) as partial, partial.open("wb") as stream:
        yield stream


def check_output(path: Path, folder: CrawlFolder | None = None) -> None:
    """Refuse a file or folder that is part of any crawl, or of the ontology of this one."""
    path = path.expanduser()
    around = map(CrawlFolder, [*path.absolute().parents, *path.resolve().parents])
    crawls = [crawl for crawl in around if os.path.isfile(crawl.database)]
    for crawl in [folder, *crawls] if folder else crawls:
        if crawl.owns(path):
            raise InputError(f"{path} is part of the crawl in {crawl.path}. Choose another name.")
    if folder and path.exists() and _belongs_to_ontology(path.resolve(), folder):
        raise InputError(f"{path} is part of your ontology. Choose another name.")


def folder_of(output: str | None) -> Path | None:
    """The folder that the output is written in; None for standard output, a device or a pipe."""
    if output is None or output == "-":
        return None
    path = Path(output).expanduser()
    return None if path.exists() and not path.is_file() else path.resolve().parent


@contextmanager
def _writing_to(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename or isinstance(error, BrokenPipeError):  # as after `| head`
            raise
        raise WriteError(f"Could not write to {name}: {error.strerror or error}.") from error


def _belongs_to_ontology(path: Path, folder: CrawlFolder) -> bool:
    if path.suffix.lower() in _NEVER_ONTOLOGIES:  # which spares reading a large ontology
        return False
    from semcrawl.graph.export.owl_files import CATALOG_NAME, ontology_files

    files = ontology_files(Path(folder.require_crawl().ontology))
    return path.name == CATALOG_NAME or any(f.is_file() and f.samefile(path) for f in files)
