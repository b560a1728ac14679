"""Show the mentions of an ontology's concepts in text, HTML, PDF or office files."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_setting_flags, given_settings
from semcrawl.settings import Settings
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.topic.annotation import AnnotatedDocument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file of any kind that `add` reads"
    )
    add_setting_flags(parser, only=("ontology", "roots", "reason"))
    parser.add_argument(
        "--show",
        choices=_VIEWS,
        default="mentions",
        help="each mention (the default), or the subjects of each file, the best first",
    )
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="print each mention's confidence, and leave out those under P, from 0 to 1",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.annotating import annotate_files

    records, lines = _VIEWS[args.show]
    settings = Settings(**given_settings(args))
    annotated = annotate_files(args.files, settings, args.min_confidence or 0.0)
    for file, document in zip(args.files, annotated, strict=True):
        if args.min_confidence is None:
            plain = [replace(each, confidence=None) for each in document.annotations]
            document = document._replace(annotations=plain)
        found = getattr(document, records)
        if args.json:
            for each in found:
                fields = {key: value for key, value in asdict(each).items() if value is not None}
                print(json.dumps({"file": file, **fields}))
            continue
        count = counted(len(found), args.show.removesuffix("s"))
        for line in (f"{file}: {count}, score {document.score:.2f}", *lines(document)):
            print(printable(line))
    return 0


def _mention_lines(document: "AnnotatedDocument") -> Iterator[str]:
    width = max((len(each.text) for each in document.annotations), default=0)
    for found in document.annotations:
        how = ", ".join(filter(None, [found.method, found.sense, "negated" * found.negated]))
        if found.confidence is not None:
            how += f", confidence {found.confidence:.2f}"
        span = f"{found.start}-{found.end}"
        yield f"  {span:>11}  {found.text:{width}}  {found.label}  ({how})"


def _subject_lines(document: "AnnotatedDocument") -> Iterator[str]:
    return (f"  {subject.score:.2f}  {subject.label}" for subject in document.subjects)


# For each choice of --show: the field that holds its records, and how people read them.
_VIEWS = {"mentions": ("annotations", _mention_lines), "subjects": ("subjects", _subject_lines)}
