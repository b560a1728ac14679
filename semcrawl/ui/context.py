"""What the views share: the crawls that are served, and the request's snapshot of its own."""

import re
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import Flask, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api.browsing import CoverageKeeper, Snapshot, before_english, in_languages
from semcrawl.api.correcting import Amendment, Corrector, Highlighter
from semcrawl.api.crawling import CrawlFolder
from semcrawl.api.sparql_service import SparqlService
from semcrawl.api.suggesting import Adviser
from semcrawl.api.updating import BackgroundUpdate
from semcrawl.api.workspace import Workspace, key_of
from semcrawl.ui.access import is_owner

_SECONDS_WORTH_WAITING = 20  # for a correction to be applied
_LANGUAGES_KEPT = 4
_PREFIXED = re.compile(r"(/crawls/[a-z0-9-]+)(/.*)?")


class Served(NamedTuple):
    folder: CrawlFolder
    keeper: Callable[[tuple[str, ...]], CoverageKeeper]  # for the labels in some languages
    adviser: Adviser
    sparql: SparqlService
    update: BackgroundUpdate
    corrector: Corrector
    highlighter: Highlighter


class Paging(NamedTuple):
    """The part of a list that the request asks for."""

    start: int
    size: int

    @classmethod
    def of_request(cls, size: int) -> "Paging":
        return cls(min(max(0, request.args.get("start", 0, int)), 10**9), size)

    def url(self, steps: int) -> str:
        start = max(0, self.start + steps * self.size)
        arguments = urlencode(request.args.to_dict(flat=False) | {"start": start}, doseq=True)
        return f"{request.script_root}{request.path}?{arguments}"


class Crawls:
    """The workspace's first crawl is at the top of the site. Each is under /crawls/KEY too."""

    def __init__(self, workspace: Workspace, timeout: float) -> None:
        self.workspace, self._timeout = workspace, timeout
        self._served: dict[str, Served] = {}
        self._first_key, self._lock = key_of(workspace.first), threading.Lock()

    def at(self, prefix: str) -> Served | None:
        key = prefix.rpartition("/")[2] or self._first_key
        folder = self.workspace.first if key == self._first_key else self.workspace.find(key)
        with self._lock:
            if folder and key not in self._served:
                self._served[key] = Served(
                    folder,
                    lru_cache(_LANGUAGES_KEPT)(lambda _: CoverageKeeper()),
                    Adviser(folder),
                    SparqlService(folder, self._timeout),
                    BackgroundUpdate(folder),
                    Corrector(folder),
                    Highlighter(folder),
                )
            return self._served.get(key)


def install(app: Flask, workspace: Workspace, timeout: float) -> None:
    """With the prefix as the script's name, `url_for` stays within the request's crawl."""
    respond = app.wsgi_app

    def respond_under_prefix(environ: dict[str, Any], start_response: Any) -> Any:
        if found := _PREFIXED.fullmatch(environ.get("PATH_INFO", "")):
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = found[1], found[2] or "/"
        return respond(environ, start_response)

    app.wsgi_app = respond_under_prefix  # type: ignore[method-assign]
    app.extensions["semcrawl"] = Crawls(workspace, timeout)
    app.teardown_appcontext(lambda _: g.pop("resources", ExitStack()).close())


def address_of(folder: CrawlFolder) -> str:
    return f"/crawls/{key_of(folder)}/"


def workspace() -> Workspace:
    crawls: Crawls = current_app.extensions["semcrawl"]
    return crawls.workspace


def served() -> Served:
    """The crawl that the request is about."""
    crawls: Crawls = current_app.extensions["semcrawl"]
    return crawls.at(request.script_root) or abort(404, "That crawl was moved or deleted.")


def shows_crawl() -> bool:
    """Whether the page has a crawl's menu. The start page and some errors have none."""
    if request.blueprint == "start" or (request.script_root and not is_owner()):
        return False
    found = current_app.extensions["semcrawl"].at(request.script_root)
    return bool(found and found.folder.has_crawl())


def labelled_folder() -> CrawlFolder:
    """With the concepts' labels in the languages that the browser asks for."""
    return in_languages(served().folder, _languages())


def _languages() -> tuple[str, ...]:
    return before_english([tag for tag, quality in request.accept_languages if quality])


def snapshot() -> Snapshot:
    """One consistent view for the whole request, beside a running crawl."""
    if "snapshot" not in g:
        folder, g.resources = labelled_folder(), ExitStack()
        keeper = served().keeper(_languages())
        g.snapshot = Snapshot(folder, g.resources.enter_context(folder.reading()), keeper)
    crawl: Snapshot = g.snapshot
    return crawl


def has_ontology() -> bool:
    return snapshot().has_ontology()


def corrected(amendment: Amendment) -> ResponseReturnValue:
    """Back to the view that sent it, once that can show its effect."""
    served().corrector.submit(amendment)
    served().corrector.wait(_SECONDS_WORTH_WAITING)
    is_own = (request.referrer or "").startswith(request.host_url)
    return redirect(request.referrer if is_own else url_for("corrections.index"), 303)


def correction_news() -> tuple[bool, str]:
    """Whether some are being applied, and what the last ones did."""
    return not served().corrector.wait(0), served().corrector.news()


def asked_since() -> str | None:
    return request.values.get("since", "").strip() or None
