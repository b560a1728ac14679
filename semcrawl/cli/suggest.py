"""Propose new subclasses, individuals and synonyms from a crawl, as an OWL file for Protégé."""

import argparse
import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import InputError

if TYPE_CHECKING:
    from semcrawl.api.suggesting import Suggestion, Suggestions

_DEFAULT_OUTPUT = "suggestions.owl"
_RELATIONS = {"subclass": "subclass of", "individual": "individual of", "synonym": "synonym of"}
_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    add = parser.add_argument
    add("--output", metavar="FILE", help=f"the OWL file to write (default: {_DEFAULT_OUTPUT})")
    add("--limit", type=int, default=100, metavar="N", help="keep the best N (default: 100)")
    add("--json", action="store_true", help="print JSON, and write a file only with --output")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.suggesting import suggest

    if args.json and args.output == "-":
        raise InputError("--json prints to standard output. Give --output the name of a file.")
    output = args.output or (None if args.json else _DEFAULT_OUTPUT)
    found = suggest(given_folder(args), args.limit, output)
    if args.json:
        _print_json(found)
    elif output != "-":
        _print_summary(found)
    if output not in (None, "-"):
        print(f"Wrote {output}. Open it in Protégé: it imports your ontology.", file=sys.stderr)
    return 0


def _print_json(found: "Suggestions") -> None:
    suggestions = [asdict(item) for item in found.items]
    uncovered = [{"iri": iri, "label": label} for iri, label in found.uncovered]
    print(json.dumps({"suggestions": suggestions, "uncovered": uncovered}, indent=2))


def _term(item: "Suggestion") -> str:
    return item.text if item.language == "en" else f"{item.text} @{item.language}"


def _print_summary(found: "Suggestions") -> None:
    from semcrawl.api.querying import format_table

    rows = [
        [f"{item.score:.2f}", _term(item), f"{_RELATIONS[item.kind]} {item.concept_label}"]
        for item in found.items[:_SHOWN]
    ]
    if rows:
        cells = [list(map(printable, row)) for row in rows]
        print(format_table(["score", "term", "proposed as"], cells, fit=sys.stdout.isatty()))
    else:
        print("The crawl's relevant pages suggest nothing new. A longer crawl may.")
    if len(found.items) > _SHOWN:
        print(f"The file has {len(found.items) - _SHOWN:,} more, and the evidence for each.")
    if found.uncovered:
        labels = printable("; ".join(label for _, label in found.uncovered[:_SHOWN]))
        more = "; ..." if len(found.uncovered) > _SHOWN else ""
        print(f"Concepts that no page covered ({len(found.uncovered):,}): {labels}{more}")
