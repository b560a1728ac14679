"""Show how a crawl stands, and why URLs were skipped or failed."""

import argparse

from semcrawl.cli.flags import add_crawl_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def execute(args: argparse.Namespace) -> int:
    import json
    from dataclasses import asdict

    from semcrawl.api import Crawl
    from semcrawl.cli.summary import print_status

    status = Crawl(args.crawl).status()
    if args.json:
        fields = {name: value for name, value in asdict(status).items() if name != "stopped"}
        print(json.dumps(fields | {"harvest": status.harvest}))
    else:
        print_status(status)
    return 0
