"""Crawl for an ontology's topic or for pages like some examples, or go on with an earlier crawl."""

import argparse
import gc
import os
from pathlib import Path

from semcrawl.cli import flags
from semcrawl.cli.contact import settings_with_contact


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_crawl_flag(parser)
    flags.add_setting_flags(parser)
    flags.add_cluster_flag(parser)
    flags.add_seeds_flag(parser)
    text = "take over those that `semcrawl corrections --export` wrote"
    parser.add_argument("--corrections", type=Path, metavar="FILE", help=text)
    parser.add_argument(
        "--retry-failed", action="store_true", help="queue the URLs that failed again"
    )
    flags.add_stats_flag(parser)


def execute(args: argparse.Namespace) -> int:
    _spare_the_processor()
    from semcrawl.api import crawling
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import exit_status, print_rescored, print_stats, print_summary

    status, settings, learned = crawling.run(
        flags.given_folder(args),
        settings_with_contact(args),
        progress_display,
        seed_files=args.seed_files,
        corrections=args.corrections,
        retry_failed=args.retry_failed,
        cluster=args.cluster,
        transport=args.transport,
        on_rescored=print_rescored,
    )
    if learned:
        print(learned)
    if args.stats:
        print_stats(crawling.stats(flags.given_folder(args)))
        print()
    print_summary(status, settings, args.crawl)
    return exit_status(status)


def _spare_the_processor() -> None:
    """Choices for the whole process, which the library can't make for a user's program."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin after each small product
    gc.set_threshold(20_000)
