from tests.cli.conftest import example_site, here, inline_workers
from tests.ui.conftest import crawl

__all__ = ["crawl", "example_site", "here", "inline_workers"]
