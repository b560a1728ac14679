"""Say that a mention, a wording, an entity, a fact or a suggestion is wrong."""

import argparse
from functools import partial

from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder

_NAMES = ("mention", "wording", "entity", "fact", "suggestion", "page", "concept", "occurrence")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    what = partial(parser.add_mutually_exclusive_group(required=True).add_argument, action="extend")
    what("--mention", nargs="+", metavar="WORDS", help="on the page that --page names")
    what("--wording", nargs="+", metavar="WORDS", help="as a name of a concept, on every page")
    what("--entity", nargs="+", metavar="NAME", help="a person, organisation, place or date")
    text = "a subject, a property and an object; on every page, or the one that --page names"
    what("--fact", nargs=3, metavar="TERM", help=text)
    what("--suggestion", nargs="+", metavar="TERM", help="never to be suggested again")
    add = parser.add_argument
    add("--page", metavar="URL", help="the page of the mention or fact")
    add("--occurrence", type=int, metavar="N", help="which mention, if the page has several")
    add("--concept", metavar="CONCEPT", help="the concept, if the wording is taken for several")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.correcting import rejecting

    folder, given = given_folder(args), {name: getattr(args, name) for name in _NAMES}
    return correct_and_tell(folder, rejecting(folder, **given))
