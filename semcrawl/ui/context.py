"""What the views share: the crawl that is served, and the request's snapshot of it."""

from contextlib import ExitStack
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Flask, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from semcrawl.api.browsing import CoverageKeeper, Snapshot
from semcrawl.api.correcting import Amendment, Corrector, Highlighter
from semcrawl.api.crawling import CrawlFolder
from semcrawl.api.sparql_service import SparqlService
from semcrawl.api.suggesting import Adviser
from semcrawl.api.updating import BackgroundUpdate

_SECONDS_WORTH_WAITING = 20  # for a correction to be applied


class Served(NamedTuple):
    folder: CrawlFolder
    keeper: CoverageKeeper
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
        arguments = request.args.to_dict() | {"start": max(0, self.start + steps * self.size)}
        return f"{request.path}?{urlencode(arguments)}"


def install(app: Flask, folder: CrawlFolder, timeout: float) -> None:
    adviser, sparql = Adviser(folder), SparqlService(folder, timeout)
    app.extensions["semcrawl"] = Served(
        folder,
        CoverageKeeper(),
        adviser,
        sparql,
        BackgroundUpdate(folder),
        Corrector(folder),
        Highlighter(folder),
    )
    app.teardown_appcontext(lambda _: g.pop("resources", ExitStack()).close())


def served() -> Served:
    crawl: Served = current_app.extensions["semcrawl"]
    return crawl


def snapshot() -> Snapshot:
    """One consistent view for the whole request, beside a running crawl."""
    if "snapshot" not in g:
        folder, g.resources = served().folder, ExitStack()
        g.snapshot = Snapshot(folder, g.resources.enter_context(folder.reading()), served().keeper)
    crawl: Snapshot = g.snapshot
    return crawl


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
