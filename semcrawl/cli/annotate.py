"""Show an ontology's mentions, subjects or facts in text, HTML, PDF or office files."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_setting_flags, given_settings
from semcrawl.settings import Settings
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.api.annotating import AnnotatedFile

Shown = Sequence[tuple[Any, str]]  # each record, with how people read it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file of any kind that `add` reads"
    )
    add_setting_flags(parser, only=("ontology", "roots", "reason"))
    parser.add_argument(
        "--show",
        choices=_VIEWS,
        default="mentions",
        help="each mention (the default); or, the best first, the subjects of each file, the facts "
        "that it states or those that it denies",
    )
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="print each mention's confidence, and leave out what has under P, from 0 to 1",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.annotating import annotate_files

    settings = Settings(**given_settings(args))
    annotated = annotate_files(args.files, settings, args.min_confidence or 0.0)
    for name, file in zip(args.files, annotated, strict=True):
        found = _VIEWS[args.show](file, args)
        if args.json:
            for record, _ in found:
                fields = {key: value for key, value in asdict(record).items() if value is not None}
                print(json.dumps({"file": name, **fields}))
            continue
        count = counted(len(found), args.show.removesuffix("s"))
        print(printable(f"{name}: {count}, score {file.document.score:.2f}"))
        for _, line in found:
            print(printable(f"  {line}"))
    return 0


def _mentions(file: "AnnotatedFile", args: argparse.Namespace) -> Shown:
    annotations, shown = file.document.annotations, []
    width = max((len(each.text) for each in annotations), default=0)
    for found in annotations:
        how = ", ".join(filter(None, [found.method, found.sense, "negated" * found.negated]))
        if args.min_confidence is None:
            found = replace(found, confidence=None)
        elif found.confidence is not None:
            how += f", confidence {found.confidence:.2f}"
        span = f"{found.start}-{found.end}"
        shown.append((found, f"{span:>11}  {found.text:{width}}  {found.label}  ({how})"))
    return shown


def _subjects(file: "AnnotatedFile", _: argparse.Namespace) -> Shown:
    return [(each, f"{each.score:.2f}  {each.label}") for each in file.document.subjects]


def _claims(file: "AnnotatedFile", args: argparse.Namespace) -> Shown:
    return [
        (each, f'{each.confidence:.2f}  {file.in_words(each)}  "{" ".join(each.evidence.split())}"')
        for each in file.claims(denied=args.show == "denials")
    ]


_VIEWS = {"mentions": _mentions, "subjects": _subjects, "facts": _claims, "denials": _claims}
