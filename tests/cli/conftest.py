import os
import re
import subprocess

import pytest

from semcrawl.workers import interface
from tests.commands import COMMAND
from tests.crawl.runs import InlinePool


@pytest.fixture(scope="session")
def example_site():
    """The host and port at which `semcrawl demo --serve` is running."""
    arguments = [*COMMAND, "demo", "--serve", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder. One core is in view, as each worker takes seconds to start."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    return tmp_path


@pytest.fixture
def inline_workers(monkeypatch):
    """For a test whose own process loads the models anyway. The demo's test has real workers."""
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
