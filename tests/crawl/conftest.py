import pytest

from semcrawl.crawl.fetch import health
from semcrawl.workers import interface
from tests.crawl.runs import InlinePool, Runs


@pytest.fixture
def real_crawl(tmp_path):
    """With worker processes."""
    return Runs(tmp_path / "crawl")


@pytest.fixture
def crawl(real_crawl, monkeypatch):
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
    monkeypatch.setattr(health, "_MAX_PAUSE", 0.05)
    return real_crawl


@pytest.fixture
def other_crawl(crawl, tmp_path):
    return Runs(tmp_path / "other")


@pytest.fixture
def proxy(serve, monkeypatch):
    """A server that answers for every http host. Its routes are whole URLs."""
    site = serve()
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    return site
