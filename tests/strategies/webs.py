"""Crawls a small web one page at a time, so that only the strategy decides the order."""

from semcrawl.crawl.session import open_session
from semcrawl.storage.folder import CrawlFolder
from tests.crawl.pages import FEVERS
from tests.crawl.runs import InlinePool


def crawl_order(site, folder, strategy, *, seeds=("/",), **settings):
    """The paths requested by this run, in order. The same folder again resumes the crawl."""
    given = {"ontology": str(FEVERS), "strategy": strategy, "delay": 0, **settings}
    given["seeds"] = [site.url(path) for path in seeds]
    before = len(site.paths)
    with open_session(CrawlFolder(folder), given, workers=InlinePool, concurrency=1) as session:
        session.crawl()
    return site.paths[before:]
