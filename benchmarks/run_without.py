"""`semcrawl run` with one part switched off: python run_without.py PART --ontology ..."""

import os
import sys

from semcrawl.cli.flags import given_settings
from semcrawl.cli.main import build_parser
from semcrawl.storage.folder import CrawlFolder
from semcrawl.topic.parts import Part


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from semcrawl.crawl.session import open_session

    args = build_parser().parse_args(["run", *sys.argv[2:]])
    without = frozenset({Part(sys.argv[1])})
    with open_session(CrawlFolder(args.crawl), given_settings(args), without=without) as session:
        session.crawl()


if __name__ == "__main__":
    main()
