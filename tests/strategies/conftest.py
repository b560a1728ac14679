import pytest

from tests.crawl.pages import irrelevant
from tests.strategies.webs import crawl_order


@pytest.fixture
def order(serve, tmp_path_factory):
    """What is fetched after the seeds. A path with no route is an irrelevant page."""

    def crawl(strategy, seeds, others=None, **settings):
        site = serve({**seeds, **(others or {}), "*": lambda asked: irrelevant(asked.path)})
        folder = tmp_path_factory.mktemp("order") / "crawl"
        paths = crawl_order(site, folder, strategy, seeds=seeds, **settings)
        assert paths[: len(seeds)] == list(seeds)
        return [path[1:] for path in paths[len(seeds) :]]

    return crawl
