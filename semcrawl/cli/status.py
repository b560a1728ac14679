"""Show how a crawl stands, and why URLs were skipped or failed."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag

if TYPE_CHECKING:
    from semcrawl.crawl.examples import ExampleProgress as Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def execute(args: argparse.Namespace) -> int:
    import json
    from dataclasses import asdict

    from semcrawl.api import Crawl
    from semcrawl.cli.summary import print_status

    status, examples = Crawl(args.crawl).status(), _examples(args.crawl)
    if args.json:
        fields = {name: value for name, value in asdict(status).items() if name != "stopped"}
        fields |= {"examples": asdict(examples)} if examples else {}
        print(json.dumps(fields | {"harvest": status.harvest}))
    else:
        print_status(status)
        if examples:
            print(*map(printable, examples.lines()), sep="\n")
    return 0


def _examples(path: str) -> "Progress | None":
    from semcrawl.api import CrawlFolder

    folder = CrawlFolder(path)
    if not folder.require_crawl().examples:
        return None
    from semcrawl.crawl.examples import Examples

    with closing(folder.connect_to_read()) as db:
        db.execute("BEGIN")
        examples = Examples.held(db)
        examples.collect(db)
        return examples.progress(db)
