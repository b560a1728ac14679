"""Show how a crawl stands, and why URLs were skipped or failed."""

import argparse
import json
from dataclasses import asdict

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag, add_stats_flag, given_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_stats_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api import crawling
    from semcrawl.cli.summary import print_stats, print_status

    folder = given_folder(args)
    status, examples = crawling.status(folder), crawling.example_progress(folder)
    stats = crawling.stats(folder)
    if args.json:
        fields = {name: value for name, value in asdict(status).items() if name != "stopped"}
        fields |= {"examples": asdict(examples)} if examples else {}
        fields |= {"stats": stats and asdict(stats)} if args.stats else {}
        print(json.dumps(fields | {"harvest": status.harvest}))
    else:
        print_status(status)
        if examples:
            print(*map(printable, examples.lines()), sep="\n")
        if args.stats:
            print()
            print_stats(stats)
    return 0
