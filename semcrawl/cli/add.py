"""Add your own files and folders to the crawl: PDF, office documents, HTML, Markdown and text."""

import argparse
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag, add_setting_flags, given_folder, given_settings
from semcrawl.errors import InputError

if TYPE_CHECKING:
    from semcrawl.api.adding import Added

_MAX_LISTED = 10
_Item = TypeVar("_Item")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder of them")
    add_crawl_flag(parser)
    add_setting_flags(parser, only=("ontology", "roots", "reason"))
    text = "take these out of the crawl instead; the files stay as they are"
    parser.add_argument("--remove", action="store_true", help=text)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.adding import add_paths, remove_documents
    from semcrawl.cli.summary import print_rescored

    folder, given = given_folder(args), given_settings(args)
    if args.remove:
        if given:
            raise InputError("--remove takes no --ontology, --root or --reason.")
        print(f"Documents taken out of the crawl: {len(remove_documents(folder, args.paths)):,}.")
        return 0
    added = add_paths(folder, args.paths, given, track=_tracked, on_rescored=print_rescored)
    _print_added(added)
    return 0 if added.new or added.changed or added.moved or added.unchanged else 1


def _tracked(items: Sequence[_Item]) -> Iterable[_Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, "Reading", console=console, transient=True, disable=not console.is_terminal)


def _print_added(added: "Added") -> None:
    from semcrawl.api.adding import place_of

    print(
        f"Documents: {len(added.new):,} new, {len(added.changed):,} changed, "
        f"{len(added.moved):,} moved, {len(added.unchanged):,} unchanged."
    )
    if taken := len(added.new) + len(added.changed) + len(added.moved):
        print(f"Relevant: {taken - len(added.left_out):,} of the {taken:,} taken in.")
    _print_list(
        "Kept, but not in the harvest (to overrule a verdict: `semcrawl mark PATH --yes`)",
        [f"{place_of(url)} ({reason})" for url, reason in added.left_out.items()],
    )
    _print_list(
        "Kept, though their files are gone (to take one out: `semcrawl add --remove PATH`)",
        list(map(place_of, added.missing)),
    )
    _print_list("Could not be read", list(added.failed))
    _print_list("Skipped, as files of other kinds", added.skipped)


def _print_list(heading: str, names: list[str]) -> None:
    if names:
        print(f"{heading}:", *(f"  {printable(name)}" for name in names[:_MAX_LISTED]), sep="\n")
    if len(names) > _MAX_LISTED:
        print(f"  and {len(names) - _MAX_LISTED:,} more")
