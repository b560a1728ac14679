import pytest

from semcrawl.topic.compile.cache import prepare_topic
from tests.crawl.conftest import crawl, real_crawl  # noqa: F401
from tests.crawl.pages import FEVERS


@pytest.fixture(scope="session")
def topic():
    return prepare_topic(FEVERS)


@pytest.fixture
def log(tmp_path):
    """In a folder that holds a crawl."""
    (tmp_path / "crawl.json").touch()
    return tmp_path / "workers.log"
