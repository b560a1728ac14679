"""List a crawl's marks and other corrections, undo them, or move them to another crawl."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from semcrawl.api.formats import printable
from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the list as JSON")
    add("--undo", nargs="+", action="extend", metavar="ID", help="take these back")
    add("--export", metavar="FILE", help="write them as OWL, for Protégé or another crawl")
    add("--import", dest="source", type=Path, metavar="FILE", help="add those of such a file")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api import correcting

    folder = given_folder(args)
    if args.undo:
        return correct_and_tell(folder, correcting.undoing(folder, args.undo))
    if args.source:
        return correct_and_tell(folder, correcting.importing(folder, args.source))
    if args.export is not None:
        count = correcting.export_corrections(folder, args.export)
        if args.export != "-":
            print(
                f"Wrote {args.export}, which imports your ontology. Corrections: {count:,}.",
                file=sys.stderr,
            )
        return 0
    listed = correcting.list_corrections(folder)
    if args.json:
        records = [
            asdict(each) | {"made_at": each.made_at.isoformat(timespec="seconds")}
            for each in listed
        ]
        print(json.dumps(records, indent=2))
        return 0
    for each in listed:
        print(f"{each.id}  {each.made_at.astimezone():%Y-%m-%d}  {printable(each.description)}")
    if not listed:
        print("There are no corrections yet. `semcrawl review` is a good way to begin.")
    return 0
