"""Run several strategies on the same seeds and budget, and chart their harvests."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields

from semcrawl.cli import INTERRUPTED
from semcrawl.cli.contact import settings_with_contact
from semcrawl.cli.flags import add_seeds_flag, add_setting_flags
from semcrawl.settings import Settings
from semcrawl.wording import counted

USUAL = ("semantic", "shark", "best-first", "breadth-first")
_UNEQUAL = {"strategy", "time_limit", "workers"}  # these would favour a strategy, or do nothing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strategy",
        "--strategies",
        dest="strategies",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"the strategies to compare, or all (default: {' '.join(USUAL)})",
    )
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="judge by your own labels: a list of the relevant URLs, or a table with yes and no",
    )
    parser.add_argument(
        "--output",
        default="comparison",
        metavar="DIR",
        help="the folder for the table and the chart (default: %(default)s)",
    )
    add_setting_flags(parser, only={setting.name for setting in fields(Settings)} - _UNEQUAL)
    add_seeds_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.comparing import compare_strategies
    from semcrawl.api.crawling import watched_by
    from semcrawl.api.querying import format_table
    from semcrawl.api.strategies import split_strategies
    from semcrawl.cli.progress import progress_display

    with _each_notice_once():
        done = compare_strategies(
            split_strategies(args.strategies or ()) or USUAL,
            settings_with_contact(args),
            args.output,
            seed_files=args.seed_files,
            labels_file=args.labels,
            display=progress_display if sys.stderr.isatty() else watched_by(lambda _: None),
            on_trial=lambda name, n: print(f"{name}: {counted(n, 'page')}.", file=sys.stderr),
            transport=args.transport,
        )
    if done is None:
        print("Interrupted. The pages fetched are kept for the next time.", file=sys.stderr)
        return INTERRUPTED
    (header, *rows), files = done.table, done.files
    print(f"\n{format_table(header, rows, fit=False)}")
    print(f"Judged by {done.judged_by}. The table is {files.table}, and the chart {files.chart}.")
    if not args.labels:
        print(
            "The default strategy learns from those verdicts, so they favour it. For a fair test, "
            f"write yes or no\nin {files.pages}, and run this again with --labels. "
            "No page is fetched twice."
        )
    elif done.has_unlabelled:
        print("Unlabelled pages count as irrelevant.")
    return 0


@contextmanager
def _each_notice_once() -> Iterator[None]:
    """Every crawl of a comparison would give the same warnings."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        before = len(said)
        said.add(record.getMessage())
        return len(said) > before

    handlers = list(logging.getLogger("semcrawl").handlers)
    for handler in handlers:
        handler.addFilter(is_new)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_new)
