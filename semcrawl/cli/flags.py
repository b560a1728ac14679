"""Command-line flags for the settings, made from their declarations."""

import argparse
from collections.abc import Collection
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from semcrawl.errors import InputError
from semcrawl.settings import DEFAULT_FOLDER, Settings, parse_duration

if TYPE_CHECKING:
    from semcrawl.api.crawling import CrawlFolder


def add_crawl_flag(parser: argparse.ArgumentParser, default: str = DEFAULT_FOLDER) -> None:
    parser.add_argument(
        "--crawl", default=default, metavar="DIR", help="the crawl's folder (default: %(default)s)"
    )


def add_stats_flag(parser: argparse.ArgumentParser) -> None:
    text = "say where the run's time went, and which setting would help"
    parser.add_argument("--stats", action="store_true", help=text)


def add_cluster_flag(parser: argparse.ArgumentParser) -> None:
    """Not a stored setting: a scheduler can run code here, so no crawl folder may choose one."""
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="analyse pages on this Dask scheduler's workers"
    )


def add_since_flag(
    parser: argparse._ActionsContainer, text: str = "only the pages that are new or changed since"
) -> None:
    examples = "2026-03-01, 7d, 12h, or last for the last run"
    parser.add_argument("--since", metavar="DATE", help=f"{text}: {examples}")


def add_seeds_flag(parser: argparse.ArgumentParser) -> None:
    text = "seeds from a list, a CSV file or a browser's bookmarks (repeatable)"
    parser.add_argument(
        "--seeds", dest="seed_files", action="append", default=[], metavar="FILE", help=text
    )


def add_setting_flags(parser: argparse.ArgumentParser, only: Collection[str] | None = None) -> None:
    """A flag that isn't given leaves no trace, so the stored setting holds."""
    for setting in fields(Settings):
        if only is not None and setting.name not in only:
            continue
        text, options = setting.metadata["help"], dict[str, Any]()
        if isinstance(setting.default, bool):
            options["action"] = argparse.BooleanOptionalAction
        else:
            options["metavar"] = setting.metadata["metavar"]
            options["type"] = _TYPES.get(options["metavar"], str)
            if isinstance(setting.default, tuple):
                options["action"], text = "append", f"{text} (repeatable)"
            elif setting.default:
                text = f"{text} (default: {setting.default})"
        parser.add_argument(
            setting.metadata["flag"],
            dest=setting.name,
            default=argparse.SUPPRESS,
            help=text,
            **options,
        )


def given_folder(args: argparse.Namespace) -> "CrawlFolder":
    from semcrawl.api.crawling import CrawlFolder

    return CrawlFolder(args.crawl)


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {s.name: getattr(args, s.name) for s in fields(Settings) if s.name in args}


def _duration(text: str) -> float:
    try:
        return parse_duration(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


_TYPES = {"N": int, "SECONDS": float, "TIME": _duration}
