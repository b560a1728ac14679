from tests.cli.conftest import example_site, here, inline_workers

__all__ = ["example_site", "here", "inline_workers"]
