"""Write a starter ontology from a WordNet word or sense, an indented list, or bookmarks."""

import argparse
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import InputError
from semcrawl.graph.safe_text import printable

if TYPE_CHECKING:
    from semcrawl.curate.init.outline import Outline

MAX_SHOWN = 20

_FILE_NAME = re.compile(r".*(?:[/\\].*|\.(?:txt|md|csv|tsv|docx?|xlsx?|rtf|owl))", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="*",
        metavar="WORD|SENSE|FILE",
        help="a noun, a sense such as virus.n.01, or a text file with a term on each line",
    )
    parser.add_argument(
        "--examples",
        metavar="FILE",
        help="a browser's exported bookmarks: folders become concepts, and pages their seeds",
    )
    parser.add_argument(
        "--output", metavar="FILE", help="the new file (default: the subject's name with .owl)"
    )
    parser.add_argument(
        "--depth",
        type=int,
        metavar="N",
        help="the levels of WordNet to take (default: as many as fit in 500 concepts)",
    )
    parser.add_argument(
        "--seed",
        dest="seeds",
        action="append",
        default=[],
        metavar="URL",
        help="a page for crawls to start from (repeatable)",
    )


def execute(args: argparse.Namespace) -> int:
    from semcrawl.curate.init.starter import file_name, outline_from_bookmarks, to_rdf_xml
    from semcrawl.web.seeds.lists import parse_seed

    seeds = list(map(parse_seed, args.seeds))
    if bool(args.source) == bool(args.examples):
        raise InputError("Give one of these: a word, a sense, a list of terms, or --examples FILE.")
    if args.examples and args.depth is not None:
        raise InputError("--depth is for a WordNet sense: bookmarks are taken whole.")
    if args.examples:
        outline, title = outline_from_bookmarks(Path(args.examples).expanduser())
    else:
        outline, title = _read_source(" ".join(args.source), args.depth)
    output = Path(args.output or f"{file_name(title)}.owl").expanduser()
    _write_new(output, to_rdf_xml(outline, title, seeds))
    print(printable(f"Wrote {output}. Concepts: {len(outline):,}."))
    _print_tree(outline)
    name = _argument(str(output))
    print(f"\nNext, edit it in Protégé, then:\n  semcrawl check {name}")
    beside = f" --examples {_argument(args.examples)}" if args.examples else ""
    print(f"  semcrawl run --ontology {name}{beside}")
    return 0


def _argument(path: str) -> str:
    return printable(f'"{path}"' if " " in path else path)


def _read_source(source: str, depth: int | None) -> tuple["Outline", str]:
    from semcrawl.curate.init.starter import outline_from_list, outline_from_wordnet

    path = Path(os.path.expanduser(source))
    if os.path.isfile(path):
        if depth is not None:
            raise InputError("--depth is for a WordNet sense: a list is taken whole.")
        outline = outline_from_list(path)
    elif _FILE_NAME.fullmatch(source):
        raise InputError(f"There is no file {source}.")
    elif depth is not None and depth < 0:
        raise InputError(f"--depth must be 0 or more, not {depth}.")
    else:
        outline = outline_from_wordnet(source, depth)
    roots = [entry.label for entry in outline.values() if not entry.parents]
    return outline, roots[0].partition(" (")[0] if len(roots) == 1 else printable(path.stem)


def _write_new(path: Path, content: bytes) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --output the name of a file.")
    try:
        file = path.open("xb")
    except FileExistsError:
        raise InputError(
            f"{path} exists already, and was left as it is. Name another file with --output."
        ) from None
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _print_tree(outline: "Outline") -> None:
    """So that a list that was misread is seen at once."""
    children: dict[str | None, list[str]] = {}
    for key, entry in outline.items():
        children.setdefault(entry.parents[0] if entry.parents else None, []).append(key)
    waiting = [(key, 1) for key in reversed(children.get(None, []))]
    shown = 0
    while waiting and shown < MAX_SHOWN:
        key, level = waiting.pop()
        print("  " * level + printable(" | ".join([outline[key].label, *outline[key].synonyms])))
        waiting += [(child, level + 1) for child in reversed(children.get(key, []))]
        shown += 1
    if shown < len(outline):
        print(f"  and {len(outline) - shown:,} more")
