"""Look for new pages, and revisit those that are due. This is the command to schedule."""

import argparse
import logging
import sys

from semcrawl.cli import INTERRUPTED
from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import CrawlError
from semcrawl.settings import DEFAULT_UPDATE_BUDGET, parse_duration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_crawl_flag(parser)
    add(
        "--max-requests",
        type=int,
        default=DEFAULT_UPDATE_BUDGET,
        metavar="N",
        help="this update's own budget of URLs (default: %(default)s)",
    )
    add("--time-limit", metavar="TIME", help="stop this update after this long: 90s, 20m, 2h")
    add("--quiet", action="store_true", help="print only warnings and errors")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.crawling import Stop, watched_by
    from semcrawl.api.updating import update
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import crawl_flag, print_rescored

    if args.quiet:
        logging.getLogger("semcrawl").setLevel(logging.WARNING)
    done = update(
        given_folder(args),
        progress_display if sys.stderr.isatty() and not args.quiet else watched_by(None),
        max_requests=args.max_requests,
        time_limit=None if args.time_limit is None else parse_duration(args.time_limit),
        transport=args.transport,
        on_rescored=None if args.quiet else print_rescored,
    )
    if done.has_failed:
        raise CrawlError(str(done))
    if not args.quiet:
        print(done)
        if done.new or done.changed or done.gone:
            print(f"See what they are with `semcrawl report{crawl_flag(args.crawl)}`.")
    return INTERRUPTED if done.stopped is Stop.INTERRUPTED else 0
