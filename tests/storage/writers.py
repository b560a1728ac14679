from contextlib import contextmanager
from tempfile import TemporaryDirectory

from semcrawl.corrections import Mark
from semcrawl.settings import Settings
from semcrawl.storage.corrections import save_corrections
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.writer.writer import open_writer


@contextmanager
def new_writer():
    with TemporaryDirectory() as path, open_writer(CrawlFolder(path), new=Settings()) as writer:
        yield writer


def save_mark(folder, url, is_relevant):
    """None takes the mark back."""
    if is_relevant is None:
        save_corrections(folder, undone=[Mark(url, True)])
    else:
        save_corrections(folder, [Mark(url, is_relevant)])
