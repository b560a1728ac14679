"""Fetch the language data now, which otherwise happens on first use."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.setting_up import fetch_language_data

    print(f"The language data is ready in {fetch_language_data()}.")
    return 0
