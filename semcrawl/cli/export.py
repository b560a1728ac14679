"""Write a crawl out as RDF or OWL, as pages with their text, or as a web archive."""

import argparse
import sys

from semcrawl.errors import InputError
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.settings import DEFAULT_FOLDER

_ENDINGS = {
    ".ttl": "turtle",
    ".jsonld": "jsonld",
    ".rdf": "rdfxml",
    ".owl": "owl",
    ".xml": "rdfxml",
    ".nq": "nquads",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".warc": "warc",
    ".warc.gz": "warc",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--crawl", default=DEFAULT_FOLDER, metavar="DIR", help="the crawl (default: %(default)s)")
    add("--format", choices=EXPORT_FORMATS, help="default: from the name of --output, else turtle")
    add("--output", metavar="FILE", help="write to this file")
    add("--all", action="store_true", help="put irrelevant pages in jsonl and csv too")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.crawl.folder import CrawlFolder
    from semcrawl.graph.destination import destination, folder_of, format_for
    from semcrawl.graph.export import export

    folder = CrawlFolder(args.crawl)
    folder.require_crawl()
    format = args.format or format_for(args.output, _ENDINGS) or "turtle"
    compress = not (args.output or "").lower().endswith(".warc")
    beside = folder_of(args.output)
    with destination(args.output, folder) as stream:
        if format == "warc" and stream.isatty():
            raise InputError("A WARC archive is not text. Add --output crawl.warc.gz.")
        export(folder, format, stream, all_pages=args.all, compress=compress, beside=beside)
    if args.output not in (None, "-"):
        print(f"Wrote {args.output}.", file=sys.stderr)
    return 0
