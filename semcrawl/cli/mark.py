"""Say that pages are relevant or not. The verdicts on the other pages learn from it."""

import argparse
from pathlib import Path

from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder
from semcrawl.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="*", metavar="URL", help="pages of the crawl")
    add_crawl_flag(parser)
    answers = parser.add_mutually_exclusive_group()
    for flag, verdict, text in (
        ("--yes", True, "they are relevant"),
        ("--no", False, "they are not relevant"),
        ("--clear", None, "take their marks back"),
    ):
        answers.add_argument(
            flag,
            dest="verdict",
            action="store_const",
            const=verdict,
            default=argparse.SUPPRESS,
            help=text,
        )
    text = "a CSV file with the columns url and relevant; or URLs, for --yes, --no or --clear"
    parser.add_argument("--file", type=Path, metavar="FILE", help=text)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api import correcting

    folder, is_answered = given_folder(args), "verdict" in args
    if not (args.urls or args.file) or (args.urls and not is_answered):
        raise InputError("Give a URL with --yes, --no or --clear, or a CSV file with --file.")
    if is_answered:
        urls = [*args.urls, *(correcting.read_urls(args.file) if args.file else ())]
        verdicts = dict.fromkeys(urls, args.verdict)
    else:
        verdicts = dict(correcting.read_marks_file(args.file))
    return correct_and_tell(folder, correcting.marking(folder, verdicts.items()))
