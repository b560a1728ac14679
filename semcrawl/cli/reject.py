"""Say that a mention, a wording, an entity, a fact or a suggestion is wrong."""

import argparse

from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder

_NAMES = ("mention", "wording", "entity", "fact", "suggestion", "page", "concept", "occurrence")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    what = parser.add_mutually_exclusive_group(required=True).add_argument
    what("--mention", metavar="WORDS", help="one mention, on the page that --page names")
    what("--wording", metavar="WORDS", help="these words as a name of a concept, on every page")
    what("--entity", metavar="NAME", help="a person, organisation, place or date, on every page")
    text = "a subject, a property and an object; on every page, or the one that --page names"
    what("--fact", nargs=3, metavar="TERM", help=text)
    what("--suggestion", metavar="TERM", help="a term that is never to be suggested again")
    add = parser.add_argument
    add("--page", metavar="URL", help="the page of the mention or fact")
    add("--occurrence", type=int, metavar="N", help="which mention, if the page has several")
    add("--concept", metavar="CONCEPT", help="the concept, if the wording is taken for several")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.correcting import rejecting

    folder, given = given_folder(args), {name: getattr(args, name) for name in _NAMES}
    return correct_and_tell(folder, rejecting(folder, **given))
