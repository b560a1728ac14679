"""Ask a crawl a question in SPARQL, or run a saved query."""

import argparse
import sys

from semcrawl.graph import DEFAULT_TIMEOUT, RESULT_FORMATS
from semcrawl.settings import DEFAULT_FOLDER, parse_duration

_ENDINGS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".srj": "json",
    ".ttl": "turtle",
    ".txt": "table",
}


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
    from semcrawl.graph.export.destination import destination, format_for
    from semcrawl.graph.query.running import run_query
    from semcrawl.graph.query.saved import listing
    from semcrawl.storage.folder import CrawlFolder

    if args.query is None:
        print(f"Saved queries:\n{listing()}\n")
        print("Run one with `semcrawl query NAME`. Narrow it to a branch with --concept LABEL.")
        return 0
    folder = CrawlFolder(args.crawl)
    format = args.format or format_for(args.output, _ENDINGS)
    timeout = parse_duration(args.timeout)
    with destination(args.output, folder) as stream:
        result = run_query(folder, args.query, concept=args.concept, timeout=timeout)
        result.write(stream, format)
    if not result and result.boolean is None:
        print("No results.", file=sys.stderr)
    return 0
