"""Ask a crawl a question in SPARQL, or run a saved query."""

import argparse
import sys

from semcrawl.api.formats import DEFAULT_TIMEOUT, RESULT_FORMATS
from semcrawl.cli.flags import add_since_flag, given_folder
from semcrawl.settings import DEFAULT_FOLDER, parse_duration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "query",
        nargs="?",
        metavar="QUERY",
        help="SPARQL text, a file, or a saved query's name; leave it out to list those",
    )
    add("--crawl", default=DEFAULT_FOLDER, metavar="DIR", help="the crawl (default: %(default)s)")
    add("--concept", help="the value of ?concept: an IRI, a CURIE, a label or a synonym")
    add_since_flag(parser)
    add(
        "--format",
        choices=RESULT_FORMATS,
        help="default: from the name of --output, else table, or turtle for a graph",
    )
    add("--output", metavar="FILE", help="write to this file")
    add(
        "--timeout",
        default=f"{DEFAULT_TIMEOUT:g}s",
        metavar="TIME",
        help="stop the query after this long (default: %(default)s)",
    )


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.querying import listing, write_answer

    if args.query is None:
        print(f"Saved queries:\n{listing()}\n")
        print("Run one with `semcrawl query NAME`. Narrow it to a branch with --concept LABEL.")
        return 0
    folder, timeout = given_folder(args), parse_duration(args.timeout)
    result = write_answer(
        folder,
        args.query,
        args.output,
        format=args.format,
        concept=args.concept,
        timeout=timeout,
        since=args.since,
    )
    if not result and result.boolean is None:
        print("No results.", file=sys.stderr)
    return 0
