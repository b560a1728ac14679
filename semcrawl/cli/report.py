"""Say what is new, changed or gone since the last run: pages, concepts and facts."""

import argparse
import sys

from semcrawl.api.formats import REPORT_FORMATS
from semcrawl.cli.flags import add_crawl_flag, add_since_flag, given_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, subject = parser.add_argument, parser.add_mutually_exclusive_group()
    add_crawl_flag(parser)
    add_since_flag(subject, "look back to then, not to the start of the last run")
    subject.add_argument("--versions", metavar="URL", help="show each version of this page")
    add("--format", choices=REPORT_FORMATS, help="default: from the name of --output, else text")
    add("--output", metavar="FILE", help="write to this file")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.reporting import report, versions, write_report

    folder = given_folder(args)
    found = report(folder, args.since) if args.versions is None else versions(folder, args.versions)
    write_report(found, args.output, args.format, folder)
    if args.output not in (None, "-") and sys.stderr.isatty():  # cron mails whatever is printed
        print(f"Wrote {args.output}.", file=sys.stderr)
    return 0
