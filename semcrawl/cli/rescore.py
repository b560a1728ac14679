"""Analyse the stored pages again after the ontology was edited, with no network."""

import argparse

from semcrawl.cli.flags import (
    add_cluster_flag,
    add_crawl_flag,
    add_setting_flags,
    given_folder,
    given_settings,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    add_setting_flags(parser, only=("ontology", "examples", "query", "languages"))
    add_cluster_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api import crawling
    from semcrawl.cli.summary import print_rescored

    rescored, waiting = crawling.rescore(
        given_folder(args),
        given_settings(args),
        cluster=args.cluster,
        transport=args.transport,
    )
    print_rescored(rescored, most=None)
    if waiting:
        print(f"Examples that the next `semcrawl run` will fetch: {waiting:,}.")
    return 0
