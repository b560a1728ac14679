"""Runs the commands in this process, and reads what they stored."""

import io
import sqlite3
from concurrent.futures import Future
from contextlib import closing, redirect_stderr, redirect_stdout
from functools import cache

from semcrawl.cli.main import main
from semcrawl.graph.query.running import run_query
from semcrawl.storage.folder import CrawlFolder
from semcrawl.topic.analysis import Analyser
from tests.commands import COMMAND
from tests.crawl.pages import FEVERS


class InlinePool:
    """The real analysis without its processes, which take seconds to start."""

    topics = {}

    def __init__(self, topic, size, log=None):
        self.size, self.key = 2, (topic.key, *topic.rejections)
        self.topics[self.key] = topic

    @staticmethod
    @cache
    def analyser(key):
        return Analyser(InlinePool.topics[key].load())

    def submit(self, response):
        future = Future()
        future.set_result(self.analyser(self.key).analyse(response))
        return future

    def close(self):
        pass


class Runs:
    """The commands, on one crawl folder."""

    def __init__(self, path):
        self.path, self.folder = path, CrawlFolder(path)

    def command(self, *arguments, status=0, transport=None):
        """All that it printed."""
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            code = main([*map(str, arguments), "--crawl", str(self.path)], transport=transport)
        assert code == status, printed.getvalue()
        return printed.getvalue()

    def start(self, site, *flags, **options):
        return self.command(*self._first(site), *flags, **options)

    def resume(self, *flags, **options):
        return self.command("run", *flags, **options)

    def process_arguments(self, site, *flags):
        flags = [*self._first(site), "--workers", 1, "--crawl", self.path, *flags]
        return [*COMMAND, *map(str, flags)]

    def sql(self, query, *values):
        with self.folder.reading() as db:
            return db.execute(query, values).fetchall()

    def change(self, statement, *values):
        with closing(sqlite3.connect(self.folder.database)) as db, db:
            db.execute(statement, values)

    def sparql(self, query):
        return [tuple(row.values()) for row in run_query(self.folder, query)]

    def reasons(self, site):
        """By path; None for a result, a redirect or a queued URL."""
        return dict(self._by_path(site, "SELECT url, reason FROM url"))

    def results(self, site, condition="1"):
        query = f"SELECT url FROM url JOIN page USING (id) WHERE reason IS NULL AND {condition}"
        return {path for (path,) in self._by_path(site, query)}

    def harvest(self, site):
        return self.results(site, "relevant")

    @property
    def spent(self):
        return self.sql("SELECT count(*) FROM url WHERE counted")[0][0]

    def _by_path(self, site, query):
        return [(url.removeprefix(site.origin), *rest) for url, *rest in self.sql(query)]

    def _first(self, site):
        return ["run", "--ontology", FEVERS, "--seed", site.url(), "--delay", 0]
