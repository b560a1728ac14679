"""Write a crawl out as RDF or OWL, as pages or passages, as a web archive, or to a store."""

import argparse
import sys
from typing import TYPE_CHECKING

from semcrawl.api.formats import EXPORT_FORMATS, printable
from semcrawl.cli.flags import add_since_flag, given_folder
from semcrawl.errors import InputError
from semcrawl.settings import DEFAULT_FOLDER

if TYPE_CHECKING:
    from semcrawl.api.uploading import Uploaded

_MAX_LISTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--crawl", default=DEFAULT_FOLDER, metavar="DIR", help="the crawl (default: %(default)s)")
    add("--format", choices=EXPORT_FORMATS, help="default: from the name of --output, else turtle")
    add("--output", metavar="FILE", help="write to this file")
    add("--all", action="store_true", help="put irrelevant pages in jsonl, passages and csv too")
    add_since_flag(parser)
    add("--to", metavar="URL", help="load the graph into this SPARQL Graph Store endpoint")
    add("--ca-bundle", metavar="FILE", help="with --to: trust these certificate authorities")


def execute(args: argparse.Namespace) -> int:
    if args.to is not None:
        return _load_into_store(args)
    if args.ca_bundle:
        raise InputError("--ca-bundle is for a store's certificate, so it needs --to.")
    from semcrawl.api.exporting import export_crawl

    export_crawl(
        given_folder(args), args.output, format=args.format, all_pages=args.all, since=args.since
    )
    if args.output not in (None, "-"):
        print(f"Wrote {args.output}.", file=sys.stderr)
    return 0


def _load_into_store(args: argparse.Namespace) -> int:
    from rich.console import Console

    from semcrawl.api.uploading import StoreAddress, upload_crawl

    if args.output or args.format or args.all or args.since is not None:
        raise InputError(
            "--to loads the whole graph, so it takes no --output, --format, --all or --since."
        )
    address, folder = StoreAddress.parse(args.to), given_folder(args)
    with Console(stderr=True).status("Connecting") as status:
        done = upload_crawl(
            folder, address, args.ca_bundle, lambda sent: status.update(f"{sent.triples:,} triples")
        )
    _print_load(done, address.url)
    return 0


def _print_load(done: "Uploaded", url: str) -> None:
    print(f"Sent {done.triples:,} triples to {url}. The crawl is in the graph <{done.graph}>.")
    if count := done.structured_data_graphs:
        print(f"Pages' claims are in graphs of their own: {count:,}.")
    if done.removed:
        print(f"Graphs of claims that are no longer in the crawl were removed: {done.removed:,}.")
    left_out = [(graph, "The store has another graph of that name.") for graph in done.taken]
    left_out += done.refused.items()
    for graph, why in left_out[:_MAX_LISTED]:
        print(printable(f"Warning: The claims of {graph} were left out. {why}"), file=sys.stderr)
    if len(left_out) > _MAX_LISTED:
        print(f"Warning: So were those of {len(left_out) - _MAX_LISTED:,} more.", file=sys.stderr)
