"""Asks for the user's contact, where there is someone to ask."""

import argparse
import sys
from collections.abc import Mapping
from typing import Any

from semcrawl.cli.flags import given_folder, given_settings


def settings_with_contact(args: argparse.Namespace) -> Mapping[str, Any]:
    from semcrawl.api.contact import with_contact

    is_terminal = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    folder = given_folder(args) if "crawl" in args else None
    return with_contact(given_settings(args), folder, _ask if is_terminal else None)


def _ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)  # standard output may be a file
    return sys.stdin.readline()
