"""No known page hangs or crashes the analysis, so these stand in for one in a real worker."""

import os
import signal
import time
from typing import NamedTuple

from semcrawl.records import Response
from tests.crawl.pages import irrelevant

HTML = (("Content-Type", "text/html"),)
HARMLESS = Response("http://site.test/", 200, HTML, irrelevant("home").encode(), 0)


class Mishap(NamedTuple):
    """Sent as a response. It does what its URL says when the analysis first looks into it."""

    url: str

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        globals()[self.url.rpartition("/")[2]]()


def mishaps(*names):
    return [Mishap(f"http://site.test/{name}") for name in names]


def raises():
    raise ValueError("no such \x1b[2J glyph")


def lacks_a_library():
    raise ImportError("No module named 'spacy'")


def crashes():
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.raise_signal(signal.SIGSEGV)


def is_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def hangs():
    time.sleep(600)


class DamagedTopic:
    def load(self):
        raise EOFError("Ran out of input")
