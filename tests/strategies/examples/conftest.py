import pytest

from tests.crawl.conftest import crawl, real_crawl  # noqa: F401
from tests.strategies.examples.library import library


@pytest.fixture
def site(serve):
    return serve(library())


@pytest.fixture
def listed(site, tmp_path):
    """`listed("/a", "/b")` writes those pages of the site to one and the same file."""

    def write(*paths):
        file = tmp_path / "examples.txt"
        lines = (path if "://" in path else site.url(path) for path in paths)
        file.write_text("\n".join(lines), encoding="utf-8")
        return file

    return write
