"""Serving the bundled example site on loopback, and crawling it."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from semcrawl.api import crawling
from semcrawl.bundled import bundled_folder
from semcrawl.errors import CrawlError, InputError
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.threads import ThreadPool

SITE = bundled_folder("examples") / "site"
NEXT_WEEK = bundled_folder("examples") / "next-week"  # the pages that are new or changed by then

_BUDGET = 45
# On so small a site, a second worker would spend the budget while the first loads its models.
_SETTINGS = {"max_pages": _BUDGET, "delay": 0.0, "workers": 1}


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class _NextWeekHandler(_QuietHandler):
    def translate_path(self, path: str) -> str:
        usual = Path(super().translate_path(path))
        later = NEXT_WEEK / (usual / "index.html" if path.endswith("/") else usual).relative_to(
            SITE
        )
        if not os.path.isfile(later):
            return super().translate_path(path)
        del self.headers["If-Modified-Since"]  # both weeks' files were installed at one time
        return str(later)


@contextmanager
def serving(
    folder: Path, port: int = 0, advice: str = "Choose another port.", *, next_week: bool = False
) -> Iterator[str]:
    """Yields the URL of the folder's index.html."""
    if not 0 <= port <= 65535:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.")
    handler = partial(_NextWeekHandler if next_week else _QuietHandler, directory=folder)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise CrawlError(
            f"Can't serve the example site on port {port} ({error.strerror}). {advice}"
        ) from error
    with server, closing(ThreadPool()) as threads:
        threads.submit(server.serve_forever, 0.05)
        try:
            yield f"http://127.0.0.1:{server.server_port}/index.html"
        finally:
            server.shutdown()


def crawl_site(
    folder: CrawlFolder, display: Callable[[str, str, int | None], Any]
) -> crawling.Status:
    """For health.owl. `display` takes the site's URL before what `crawling.run` gives it."""
    ontology = str(bundled_folder("ontologies") / "health.owl")
    if folder.stored_settings() and not is_demo(folder):
        raise CrawlError(
            f"{folder.path} holds another crawl. Give the demo its own with --crawl DIR."
        )
    with serving_for(folder, "Start afresh with --crawl DIR.") as seed:
        given = {"ontology": ontology, "seeds": [seed], **_SETTINGS}
        return crawling.run(folder, given, partial(display, seed)).status


def serving_for(
    folder: CrawlFolder, advice: str = "Try again later.", *, next_week: bool = False
) -> AbstractContextManager[str]:
    """A crawl that goes on needs the same URLs as before."""
    stored = folder.stored_settings()
    port = urlsplit(stored.seeds[0]).port if stored and stored.seeds else None
    return serving(SITE, port or 0, advice, next_week=next_week)


def is_demo(folder: CrawlFolder) -> bool:
    stored = folder.stored_settings() or Settings()
    seeds = [(seed.hostname, seed.path) for seed in map(urlsplit, stored.seeds)]
    return seeds == [("127.0.0.1", "/index.html")] and stored.max_pages == _BUDGET
