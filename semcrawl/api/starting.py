"""Writing a starter ontology from a WordNet word or sense, an indented list, or bookmarks."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from semcrawl.curate.init import starter
from semcrawl.curate.init.outline import Outline
from semcrawl.errors import InputError
from semcrawl.graph.export.destination import destination
from semcrawl.graph.safe_text import printable
from semcrawl.web.seeds.lists import parse_seed

__all__ = ["Outline", "write_starter"]

_FILE_NAME = re.compile(r".*(?:[/\\].*|\.(?:txt|md|csv|tsv|docx?|xlsx?|rtf|owl))", re.IGNORECASE)


def write_starter(
    source: str | None,
    bookmarks: str | None,
    output: str | None,
    *,
    depth: int | None,
    seeds: Sequence[str],
) -> tuple[Path, Outline]:
    """Returns the new file, which replaces none, and its concepts."""
    seeds = list(map(parse_seed, seeds))
    if (source is not None) == bool(bookmarks):
        raise InputError("Give one of these: a word, a sense, a list of terms, or --examples FILE.")
    if not bookmarks:
        outline, title = _read_source(source or "", depth)
    elif depth is not None:
        raise InputError("--depth is for a WordNet sense: bookmarks are taken whole.")
    else:
        outline, title = starter.outline_from_bookmarks(Path(bookmarks).expanduser())
    path = Path(output or f"{starter.file_name(title)}.owl").expanduser()
    _write_new(path, starter.to_rdf_xml(outline, title, seeds))
    return path, outline


def _read_source(source: str, depth: int | None) -> tuple[Outline, str]:
    path = Path(os.path.expanduser(source))
    if os.path.isfile(path):
        if depth is not None:
            raise InputError("--depth is for a WordNet sense: a list is taken whole.")
        outline = starter.outline_from_list(path)
    elif _FILE_NAME.fullmatch(source):
        raise InputError(f"There is no file {source}.")
    elif depth is not None and depth < 0:
        raise InputError(f"--depth must be 0 or more, not {depth}.")
    else:
        outline = starter.outline_from_wordnet(source, depth)
    roots = [entry.label for entry in outline.values() if not entry.parents]
    return outline, roots[0].partition(" (")[0] if len(roots) == 1 else printable(path.stem)


def _write_new(path: Path, content: bytes) -> None:
    if os.path.lexists(path) and not path.is_dir():
        raise InputError(
            f"{path} exists already, and was left as it is. Name another file with --output."
        )
    with destination(os.path.join(os.curdir, path) if path.name == "-" else str(path)) as stream:
        stream.write(content)
