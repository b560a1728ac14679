"""List the strategies that --strategy takes."""

import argparse

from semcrawl.api.formats import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.strategies import strategy_summaries

    for name, summary in strategy_summaries().items():
        print(printable(f"{name:18} {summary}").rstrip())
    return 0
