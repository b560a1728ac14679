"""Say that two names are one person, organisation or place."""

import argparse

from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the entity that goes: its name or IRI")
    parser.add_argument("into", metavar="INTO", help="the one that stays, and gets its mentions")
    add_crawl_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.correcting import merging

    folder = given_folder(args)
    return correct_and_tell(folder, merging(folder, args.name, args.into))
