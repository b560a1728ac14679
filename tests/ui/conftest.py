import time
from contextlib import ExitStack, closing

import pytest

from semcrawl.api import contact, workspace
from semcrawl.api.jobs import CrawlJob
from semcrawl.storage.folder import CrawlFolder
from tests.graph.crawls import Crawl
from tests.ui.servers import serving


@pytest.fixture
def crawl(tmp_path):
    """An empty crawl that the test writes to, as a run would."""
    crawl = Crawl(tmp_path / "crawl")
    with closing(crawl.db):
        yield crawl


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Where new crawls go. No job outlives the test, and the user's contact is left alone."""
    monkeypatch.setattr(workspace, "HOME", str(home := tmp_path / "home"))
    monkeypatch.setattr(contact, "_file", lambda: tmp_path / "contact.txt")
    monkeypatch.chdir(tmp_path)
    yield home
    for job in (CrawlJob(CrawlFolder(path.parent)) for path in tmp_path.rglob("job")):
        job.pause()
        while job.is_running():
            time.sleep(0.05)


@pytest.fixture
def start():
    """`start(folder)` gives the origin of a server that stops when the test ends."""
    with ExitStack() as servers:
        yield lambda folder, timeout=60: servers.enter_context(serving(folder, 0, timeout))[:-1]


@pytest.fixture
def origin(crawl, start):
    return start(crawl.folder)
