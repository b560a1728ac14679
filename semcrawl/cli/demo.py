"""Crawl the bundled example site on this computer, and run a query on the harvest."""

import argparse

from semcrawl.cli.flags import add_crawl_flag

DEMO_FOLDER = "demo-crawl"
_BUDGET = 45
# On so small a site, a second worker would spend the budget while the first loads spaCy.
_SETTINGS = {"max_pages": _BUDGET, "delay": 0.0, "workers": 1}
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


def execute(args: argparse.Namespace) -> int:
    return _crawl_and_query(args) if args.serve is None else _serve(args.serve)


def _serve(port: int) -> int:
    import contextlib
    import time

    from semcrawl.api.demo import serving
    from semcrawl.bundled import bundled_folder

    with (
        serving(bundled_folder("examples") / "site", port) as url,
        contextlib.suppress(KeyboardInterrupt),
    ):
        print(f"The example site is at {url}. Press Ctrl-C to stop.", flush=True)
        while True:
            time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but no other wait
    return 0


def _crawl_and_query(args: argparse.Namespace) -> int:
    import sys

    from semcrawl.api import CrawlFolder
    from semcrawl.api.demo import earlier_port, serving
    from semcrawl.api.querying import run_query
    from semcrawl.bundled import bundled_folder
    from semcrawl.cli.progress import progress_display
    from semcrawl.cli.summary import crawl_flag, exit_status, print_status
    from semcrawl.crawl.session import open_session

    folder = CrawlFolder(args.crawl)
    ontology = bundled_folder("ontologies") / "health.owl"
    site, afresh = bundled_folder("examples") / "site", "Start afresh with --crawl DIR."
    with serving(site, earlier_port(folder), afresh) as seed:
        given = {"ontology": str(ontology), "seeds": [seed], **_SETTINGS}
        with open_session(folder, given) as session:
            print(
                f"Crawling the example site, a town magazine at {seed}, for health.owl.", flush=True
            )
            with progress_display(session.topic.title, _BUDGET) as show:
                status = session.crawl(show)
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
    width = max(map(len, steps))
    print("\nNext:", *(f"  {step:{width}}   # {what}" for step, what in steps.items()), sep="\n")
    return exit_status(status)
