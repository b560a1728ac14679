"""Write a starter ontology from a WordNet word or sense, an indented list, or bookmarks."""

import argparse
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable

if TYPE_CHECKING:
    from semcrawl.api.starting import Outline

MAX_SHOWN = 20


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
    from semcrawl.api.starting import write_starter

    source = " ".join(args.source) if args.source else None
    output, outline = write_starter(
        source, args.examples, args.output, depth=args.depth, seeds=args.seeds
    )
    print(printable(f"Wrote {output}. Concepts: {len(outline):,}."))
    _print_tree(outline)
    name = _argument(str(output))
    print(f"\nNext, edit it in Protégé, then:\n  semcrawl check {name}")
    beside = f" --examples {_argument(args.examples)}" if args.examples else ""
    print(f"  semcrawl run --ontology {name}{beside}")
    return 0


def _argument(path: str) -> str:
    return printable(f'"{path}"' if " " in path else path)


def _print_tree(outline: "Outline") -> None:
    """So that a list that was misread is seen at once."""
    children: dict[str | None, list[str]] = {}
    for key, entry in outline.items():
        children.setdefault(entry.parents[0] if entry.parents else None, []).append(key)
    waiting = [(key, 1) for key in reversed(children.get(None, []))]
    shown = 0
    while waiting and shown < MAX_SHOWN:
        key, level = waiting.pop()
        print("  " * level + printable(outline[key].described()))
        waiting += [(child, level + 1) for child in reversed(children.get(key, []))]
        shown += 1
    if shown < len(outline):
        print(f"  and {len(outline) - shown:,} more")
    for entry in outline.values():
        for names, target in entry.properties:
            print(printable(f"  {entry.label} -> {' | '.join(names)} -> {outline[target].label}"))
