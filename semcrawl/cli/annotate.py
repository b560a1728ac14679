"""Show the mentions of an ontology's concepts in text, HTML, PDF or office files."""

import argparse
import json
from dataclasses import asdict

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_setting_flags, given_settings
from semcrawl.settings import Settings
from semcrawl.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file of any kind that `add` reads"
    )
    add_setting_flags(parser, only=("ontology", "roots", "reason"))
    parser.add_argument("--json", action="store_true", help="print a JSON object for each mention")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.annotating import annotate_files

    annotated = annotate_files(args.files, Settings(**given_settings(args)))
    for file, (score, annotations) in zip(args.files, annotated, strict=True):
        if args.json:
            for annotation in annotations:
                print(json.dumps({"file": file, **asdict(annotation)}))
            continue
        print(printable(f"{file}: {counted(len(annotations), 'mention')}, score {score:.2f}"))
        width = max((len(annotation.text) for annotation in annotations), default=0)
        for found in annotations:
            how = ", ".join(filter(None, [found.method, found.sense, "negated" * found.negated]))
            span = f"{found.start}-{found.end}"
            print(printable(f"  {span:>11}  {found.text:{width}}  {found.label}  ({how})"))
    return 0
