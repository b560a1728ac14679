"""Analyse the stored pages again after the ontology was edited, with no network."""

import argparse

from semcrawl.cli.flags import add_cluster_flag, add_crawl_flag, add_setting_flags, given_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    add_setting_flags(parser, only=("ontology", "examples", "query"))
    add_cluster_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from semcrawl.cli.summary import print_rescored
    from semcrawl.crawl.session import open_session
    from semcrawl.storage.folder import CrawlFolder

    folder = CrawlFolder(args.crawl)
    folder.require_crawl()
    with open_session(
        folder, given_settings(args), args.transport, will_fetch=False, cluster=args.cluster
    ) as session:
        print_rescored(session.rescored or session.rescore(), most=None)
        if waiting := session.examples.waiting(session.db):
            print(f"Examples that the next `semcrawl run` will fetch: {len(waiting):,}.")
    return 0
