"""List the strategies that --strategy takes."""

import argparse
import inspect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def execute(args: argparse.Namespace) -> int:
    from semcrawl.graph.safe_text import printable
    from semcrawl.strategies.catalogue import strategy_names

    for name in strategy_names():
        print(printable(f"{name:18} {_summary(name)}").rstrip())
    return 0


def _summary(name: str) -> str:
    from semcrawl.errors import InputError
    from semcrawl.strategies.catalogue import find_maker
    from semcrawl.strategies.choices import defaults_of

    try:
        maker = find_maker(name)
    except InputError as error:
        return str(error)
    summary = (inspect.getdoc(maker) or "").partition("\n")[0]
    options = ", ".join(defaults_of(maker))
    return f"{summary} [{options}]" if options else summary
