from contextlib import closing

import pytest

from semcrawl.records import Reason
from tests.graph.crawls import Crawl


@pytest.fixture
def crawl(tmp_path):
    crawl = Crawl(tmp_path / "crawl")
    crawl.add("dengue", "All about dengue", "Now dengue is in Brazil.\nSo dengue spreads.")
    crawl.add("winter", "Winter", "Some have flu, and one has dengue.")
    crawl.add("lungs", "Lungs", "Café dust brings on asthma. 東京の大気汚染")
    crawl.add("dogs", "Dogs", "They get distemper.")
    crawl.add("chimney", "Chimneys", "An INFLUENZA of soot, as the poet has it.", score=0.1)
    crawl.add("hidden", "Hidden", "Secret dengue", flaw=Reason.NOINDEX)
    with closing(crawl.db):
        yield crawl
