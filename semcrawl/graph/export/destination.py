"""Where the commands that query and export write, and in which format."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from semcrawl.errors import InputError
from semcrawl.storage.folder import CrawlFolder, replacing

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
def destination(output: str | None, folder: CrawlFolder) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `output` only once it is complete."""
    if output is None or output == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(output).expanduser()
    if path.is_dir():
        raise InputError(f"{output} is a folder. Give --output the name of a file.")
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"Can't write {output}: there is no folder {path.parent}.")
    if path in {own.resolve() for own in (folder.database, folder.manifest, folder.ontology)}:
        raise InputError(f"{output} is part of the crawl. Give --output another name.")
    if path.exists() and _belongs_to_ontology(path, folder):
        raise InputError(f"{output} is part of your ontology. Give --output another name.")
    with replacing(path) as partial, partial.open("wb") as stream:
        yield stream


def folder_of(output: str | None) -> Path | None:
    """The folder that the output is written in; None for standard output, a device or a pipe."""
    if output is None or output == "-":
        return None
    path = Path(output).expanduser()
    return None if path.exists() and not path.is_file() else path.resolve().parent


def _belongs_to_ontology(path: Path, folder: CrawlFolder) -> bool:
    if path.suffix.lower() in _NEVER_ONTOLOGIES:  # which spares reading a large ontology
        return False
    from semcrawl.graph.export.owl_files import CATALOG_NAME, ontology_files

    files = ontology_files(Path(folder.require_crawl().ontology))
    return path.name == CATALOG_NAME or any(f.is_file() and f.samefile(path) for f in files)
