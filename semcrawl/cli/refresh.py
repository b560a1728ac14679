"""Revisit the relevant pages, and update or retire those that changed or vanished."""

import argparse

from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api import crawling
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import exit_status, print_rescored, print_status

    folder = given_folder(args)
    status, counts = crawling.refresh(
        folder, progress_display, transport=args.transport, on_rescored=print_rescored
    )
    kinds = ("unchanged", "changed", "moved", "vanished", "unavailable")
    outcomes = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)
    print(f"Revisited {counted(counts.total(), 'page')}: {outcomes}.")
    if status.stopped and status.stopped.is_early:
        print("The refresh was cut short. Run it again to revisit the rest.")
    print_status(status)
    return exit_status(status) or int(0 < counts.total() == counts["unavailable"])
