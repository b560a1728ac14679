"""Fetch the language data now, which otherwise happens on first use."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text = "also fetch what this language needs, such as es (repeatable)"
    parser.add_argument("--language", action="append", default=[], metavar="CODE", help=text)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.setting_up import fetch_language_data

    print(f"The language data is ready in {fetch_language_data(args.language)}.")
    return 0
