from contextlib import ExitStack, closing

import pytest

from tests.graph.crawls import Crawl
from tests.ui.servers import serving


@pytest.fixture
def crawl(tmp_path):
    """An empty crawl that the test writes to, as a run would."""
    crawl = Crawl(tmp_path / "crawl")
    with closing(crawl.db):
        yield crawl


@pytest.fixture
def start():
    """`start(folder)` gives the origin of a server that stops when the test ends."""
    with ExitStack() as servers:
        yield lambda folder, timeout=60: servers.enter_context(serving(folder, 0, timeout))[:-1]


@pytest.fixture
def origin(crawl, start):
    return start(crawl.folder)
