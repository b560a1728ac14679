"""Show the mentions of an ontology's concepts in text, HTML or PDF files."""

import argparse
from pathlib import Path

from semcrawl.cli.flags import add_setting_flags, given_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a text, HTML or PDF file")
    add_setting_flags(parser, only=("ontology", "roots", "reason"))
    parser.add_argument("--json", action="store_true", help="print a JSON object for each mention")


def execute(args: argparse.Namespace) -> int:
    import json
    from dataclasses import asdict

    from semcrawl.errors import InputError
    from semcrawl.graph.safe_text import printable
    from semcrawl.ontology.locating import find_ontology
    from semcrawl.settings import Settings
    from semcrawl.topic.annotation import Annotator
    from semcrawl.topic.compile.cache import prepare_topic
    from semcrawl.web.documents.reading import read_file

    settings = Settings(**given_settings(args))
    if not settings.ontology:
        raise InputError("Name the ontology with --ontology FILE.")
    ontology = find_ontology(settings.ontology)
    documents = [read_file(Path(file)) for file in args.files]
    annotator = Annotator(prepare_topic(ontology, settings.roots, reason=settings.reason).load())
    for file, document in zip(args.files, documents, strict=True):
        score, annotations = annotator.annotate(document)
        if args.json:
            for annotation in annotations:
                print(json.dumps({"file": file, **asdict(annotation)}))
            continue
        print(printable(f"{file}: {len(annotations)} mentions, score {score:.2f}"))
        width = max((len(annotation.text) for annotation in annotations), default=0)
        for found in annotations:
            how = ", ".join(filter(None, [found.method, found.sense, "negated" * found.negated]))
            span = f"{found.start}-{found.end}"
            print(printable(f"  {span:>11}  {found.text:{width}}  {found.label}  ({how})"))
    return 0
