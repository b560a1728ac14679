"""Add suggested terms, or your own, to a crawl's topic. Your ontology's file is not changed."""

import argparse

from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("terms", nargs="+", metavar="TERM", help="as `semcrawl suggest` shows it")
    add_crawl_flag(parser)
    place = parser.add_mutually_exclusive_group().add_argument
    place("--parent", metavar="CONCEPT", help="put it under this concept, not the suggested one")
    place("--synonym-of", metavar="CONCEPT", help="make it another name for this concept")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.correcting import accepting

    folder = given_folder(args)
    return correct_and_tell(folder, accepting(folder, args.terms, args.parent, args.synonym_of))
