"""The pages that the user has marked as relevant or not."""

from semcrawl.crawl.folder import CrawlFolder
from semcrawl.crawl.frontier import Frontier
from semcrawl.crawl.store import Store


def learn_from_marks(folder: CrawlFolder, store: Store, frontier: Frontier) -> None:
    """Being written."""
