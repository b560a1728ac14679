"""Revisit the relevant pages, and update or retire those that changed or vanished."""

import argparse

from semcrawl.cli.flags import add_crawl_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import exit_status, print_rescored, print_status
    from semcrawl.crawl.session import open_session
    from semcrawl.crawl.status import Stop
    from semcrawl.storage.folder import CrawlFolder

    folder = CrawlFolder(args.crawl)
    folder.require_crawl()
    with open_session(folder, {}, args.transport) as session:
        if session.rescored:
            print_rescored(session.rescored)
        with progress_display(session.topic.title, None) as show:
            status = session.refresh(show)
    counts = session.outcomes.refreshed
    kinds = ("unchanged", "changed", "moved", "vanished", "unavailable")
    print(f"Revisited {counts.total():,} pages: {', '.join(f'{counts[k]:,} {k}' for k in kinds)}.")
    if status.stopped in (Stop.INTERRUPTED, Stop.TIME_LIMIT):
        print("The refresh was cut short. Run it again to revisit the rest.")
    print_status(status)
    return exit_status(status) or int(0 < counts.total() == counts["unavailable"])
