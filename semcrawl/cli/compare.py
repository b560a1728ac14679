"""Run several strategies on the same seeds and budget, and chart their harvests."""

import argparse
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.cli.flags import add_setting_flags, given_settings
from semcrawl.errors import InputError
from semcrawl.settings import Settings

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from semcrawl.crawl.status import Status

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
    parser.add_argument(
        "--seeds",
        dest="seed_files",
        action="append",
        default=[],
        metavar="FILE",
        help="seeds from a list, a CSV file or a browser's bookmarks (repeatable)",
    )


def execute(args: argparse.Namespace) -> int:
    from semcrawl.cli.main import INTERRUPTED
    from semcrawl.compare.comparison import run_trials
    from semcrawl.compare.labels import read_labels
    from semcrawl.compare.results import ResultsFolder, table_rows
    from semcrawl.compare.standings import rank_trials
    from semcrawl.crawl.status import Stop
    from semcrawl.graph.query.table import format_table
    from semcrawl.web.seeds.lists import read_seed_file

    given, folder = given_settings(args), ResultsFolder(Path(args.output))
    for file in args.seed_files:
        given["seeds"] = [*given.get("seeds", ()), *read_seed_file(Path(file))]
    labels = read_labels(Path(args.labels)) if args.labels else None
    if labels is not None and not any(labels.values()):
        raise InputError(
            f"{args.labels} labels no page as relevant. Write yes in its label column."
        )
    trials, strategies = [], _strategies(args.strategies or list(USUAL))
    running = run_trials(strategies, given, folder, _display, args.transport)
    with closing(running), _each_notice_once():
        for trial in running:
            if trial.stopped is Stop.INTERRUPTED:
                print("Interrupted. The pages fetched are kept for the next time.", file=sys.stderr)
                return INTERRUPTED
            print(f"{trial.strategy}: {len(trial.fetched):,} pages.", file=sys.stderr)
            trials.append(trial)
    standings = rank_trials(trials, labels)
    judged_by = "the topic's verdicts" if labels is None else "your labels"
    header, *rows = table_rows(standings)
    print(f"\n{format_table(header, rows, fit=False)}")
    folder.write(trials, standings, judged_by)
    print(f"Judged by {judged_by}. The table is {folder.table}, and the chart {folder.chart}.")
    if labels is None:
        print(
            "The default strategy learns from those verdicts, so they favour it. For a fair test, "
            f"write yes or no\nin {folder.pages}, and run this again with --labels. "
            "No page is fetched twice."
        )
    elif any(standing.unlabelled for standing in standings):
        print("Unlabelled pages count as irrelevant.")
    return 0


def _strategies(written: list[str]) -> list[str]:
    """Commas part names too, except among a strategy's options."""
    from semcrawl.strategies.catalogue import strategy_names

    known, chosen = strategy_names(), list[str]()
    for text in written:
        first = len(chosen)
        for part in filter(None, re.split(r"\s*,\s*", text.strip())):
            if ":" in "".join(chosen[first:][-1:]) and part.partition(":")[0] not in known:
                chosen[-1] += f",{part}"
            else:
                chosen += known if part == "all" else [part]
    return list(dict.fromkeys(chosen)) or list(USUAL)


def _display(strategy: str, budget: int) -> "AbstractContextManager[Callable[[Status], None]]":
    from semcrawl.cli.progress import progress_display

    return (
        progress_display(strategy, budget) if sys.stderr.isatty() else nullcontext(lambda _: None)
    )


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
