"""What the views share: the crawl that is served, and the request's view of its database."""

import sqlite3
import threading
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Flask, current_app, g, request

from semcrawl.storage.folder import CrawlFolder
from semcrawl.ui.adviser import Adviser
from semcrawl.ui.coverage import Coverage, CoverageKeeper

MAX_QUERIES = 4  # at once


@dataclass(frozen=True)
class Served:
    folder: CrawlFolder
    timeout: float
    keeper: CoverageKeeper
    adviser: Adviser
    query_slots: threading.Semaphore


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
    slots = threading.Semaphore(MAX_QUERIES)
    app.extensions["semcrawl"] = Served(folder, timeout, CoverageKeeper(), Adviser(folder), slots)
    app.teardown_appcontext(_close_database)


def served() -> Served:
    crawl: Served = current_app.extensions["semcrawl"]
    return crawl


def database() -> sqlite3.Connection:
    """One consistent view for the whole request, beside a running crawl."""
    if "db" not in g:
        g.db = served().folder.connect_to_read()
        g.db.execute("BEGIN")
    db: sqlite3.Connection = g.db
    return db


def coverage() -> Coverage:
    return served().keeper.current(database())


def _close_database(_: BaseException | None) -> None:
    if "db" in g:
        g.pop("db").close()
