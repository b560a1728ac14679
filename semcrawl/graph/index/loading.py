"""Filling an Oxigraph store from nothing."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse

from semcrawl.errors import CrawlError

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
    with ThreadPoolExecutor(1) as writer:
        writing: Future[None] | None = None
        for batch in _batches(pieces):
            if writing:
                writing.result()
            load = store.bulk_load if len(batch) > _BULK_CHARACTERS else store.load
            writing = writer.submit(load, batch, RdfFormat.N_QUADS, lenient=True)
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
