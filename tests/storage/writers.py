from contextlib import contextmanager
from tempfile import TemporaryDirectory

from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.writer.writer import open_writer


@contextmanager
def new_writer():
    with TemporaryDirectory() as path, open_writer(CrawlFolder(path), new=Settings()) as writer:
        yield writer
