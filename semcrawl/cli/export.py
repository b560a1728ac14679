"""Write a crawl out as RDF or OWL, as pages with their text, as a web archive, or to a store."""

import argparse
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import InputError
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.settings import DEFAULT_FOLDER

if TYPE_CHECKING:
    from semcrawl.graph.upload.uploading import Uploaded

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
_MAX_LISTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--crawl", default=DEFAULT_FOLDER, metavar="DIR", help="the crawl (default: %(default)s)")
    add("--format", choices=EXPORT_FORMATS, help="default: from the name of --output, else turtle")
    add("--output", metavar="FILE", help="write to this file")
    add("--all", action="store_true", help="put irrelevant pages in jsonl and csv too")
    add("--to", metavar="URL", help="load the graph into this SPARQL Graph Store endpoint")
    add("--ca-bundle", metavar="FILE", help="with --to: trust these certificate authorities")


def execute(args: argparse.Namespace) -> int:
    if args.to is not None:
        return _load_into_store(args)
    if args.ca_bundle:
        raise InputError("--ca-bundle is for a store's certificate, so it needs --to.")
    from semcrawl.graph.export.destination import destination, folder_of, format_for
    from semcrawl.graph.export.formats import export
    from semcrawl.storage.folder import CrawlFolder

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


def _load_into_store(args: argparse.Namespace) -> int:
    from rich.console import Console

    from semcrawl.graph.upload.store_address import StoreAddress
    from semcrawl.graph.upload.store_client import StoreClient
    from semcrawl.graph.upload.uploading import upload
    from semcrawl.storage.folder import CrawlFolder

    if args.output or args.format or args.all:
        raise InputError("--to loads the whole graph, so it takes no --output, --format or --all.")
    address, folder = StoreAddress.parse(args.to), CrawlFolder(args.crawl)
    folder.require_crawl()
    ca_bundle = Path(args.ca_bundle).expanduser() if args.ca_bundle else None
    with (
        closing(StoreClient(address, ca_bundle)) as store,
        Console(stderr=True).status("Connecting") as status,
    ):
        done = upload(folder, store, lambda so_far: status.update(f"{so_far.triples:,} triples"))
    _print_load(done, address.url)
    return 0


def _print_load(done: "Uploaded", url: str) -> None:
    from semcrawl.graph.safe_text import printable

    print(f"Sent {done.triples:,} triples to {url}. The crawl is in the graph <{done.graph}>.")
    if done.claim_graphs:
        print(f"Pages' claims are in graphs of their own: {done.claim_graphs:,}.")
    if done.removed:
        print(f"Graphs of claims that are no longer in the crawl were removed: {done.removed:,}.")
    left_out = [(graph, "The store has another graph of that name.") for graph in done.taken]
    left_out += done.refused.items()
    for graph, why in left_out[:_MAX_LISTED]:
        print(printable(f"Warning: The claims of {graph} were left out. {why}"), file=sys.stderr)
    if len(left_out) > _MAX_LISTED:
        print(f"Warning: So were those of {len(left_out) - _MAX_LISTED:,} more.", file=sys.stderr)
