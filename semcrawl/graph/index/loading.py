"""Filling an Oxigraph store from nothing."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse

from semcrawl.errors import CrawlError
from semcrawl.threads import ThreadPool

WORTH_A_NOTICE = 200  # pages

_BATCH_CHARACTERS = 50_000_000
_BULK_CHARACTERS = 2_000_000  # each bulk load leaves new files, which is wasteful for a few pages


def read_ontology(path: Path) -> Iterator[Quad]:
    try:
        yield from parse(path=path, format=RdfFormat.TURTLE)
    except (OSError, SyntaxError) as error:
        raise CrawlError(
            f"The crawl's copy of its ontology, {path}, can't be read ({error}). "
            "Restore that file, or crawl again into a new folder."
        ) from None


def add_statements(store: Store, pieces: Iterable[str]) -> None:
    """Load N-Quads in bounded memory: one batch is written while the next is made."""
    writing: Future[None] | None = None
    with closing(ThreadPool(1)) as writer:
        try:
            for batch in _batches(pieces):
                if writing:
                    writing.result()
                load = store.bulk_load if len(batch) > _BULK_CHARACTERS else store.load
                writing = writer.submit(partial(load, batch, RdfFormat.N_QUADS, lenient=True))
        finally:  # nothing may go on writing once the index's lock is released
            if writing:
                writing.result()


def _batches(pieces: Iterable[str]) -> Iterator[bytes]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece.encode())
        size += len(piece)
        if size > _BATCH_CHARACTERS:
            yield b"".join(batch)
            batch, size = [], 0
    yield b"".join(batch)
