"""Crawl the bundled example site on this computer, and run a query on the harvest."""

import argparse
import sys
import time
from contextlib import suppress
from typing import Any

from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import InputError

DEMO_FOLDER = "demo-crawl"
_QUESTION = "where-and-when"
_CONCEPT = "dengue"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser, DEMO_FOLDER)
    parser.add_argument(
        "--serve",
        type=int,
        metavar="PORT",
        help="only serve the site, until Ctrl-C, so that you can read it and crawl it yourself",
    )
    text = "with --serve: the site as it is a week later, to try `semcrawl update` on"
    parser.add_argument("--next-week", action="store_true", help=text)


def execute(args: argparse.Namespace) -> int:
    if args.next_week and args.serve is None:
        raise InputError("--next-week needs --serve PORT.")
    return _crawl_and_query(args) if args.serve is None else _serve(args.serve, args.next_week)


def _serve(port: int, next_week: bool) -> int:
    from semcrawl.api.demo import SITE, serving

    with serving(SITE, port, next_week=next_week) as url, suppress(KeyboardInterrupt):
        print(f"The example site is at {url}. Press Ctrl-C to stop.", flush=True)
        while True:
            time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but no other wait
    return 0


def _crawl_and_query(args: argparse.Namespace) -> int:
    from semcrawl.api.demo import crawl_site
    from semcrawl.api.querying import run_query
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import crawl_flag, exit_status, print_next, print_status

    def display(seed: str, title: str, budget: int | None) -> Any:
        print(f"Crawling the example site, a town magazine at {seed}, for health.owl.", flush=True)
        return progress_display(title, budget)

    folder = given_folder(args)
    status = crawl_site(folder, display)
    print_status(status)
    where = crawl_flag(args.crawl)
    print(f"\nDengue: where and when?\n$ semcrawl query {_QUESTION} --concept {_CONCEPT}{where}\n")
    run_query(folder, _QUESTION, concept=_CONCEPT).write(sys.stdout)
    steps = {
        f"semcrawl serve{where}": "explore this crawl in your browser",
        f"semcrawl query top-pages{where}": "the most relevant pages",
        "semcrawl query": "the other saved queries",
        "semcrawl run --ontology health.owl": "crawl the real web",
    }
    print_next(list(steps.items()))
    return exit_status(status)
