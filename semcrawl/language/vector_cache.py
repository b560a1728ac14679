"""Keeps the vectors of texts in the user's cache, so that a compile embeds only what is new."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from semcrawl.language.data import data_folder
from semcrawl.language.embeddings import DIMENSIONS, Vectors

MAX_VECTORS = 50_000  # 100 MB; the oldest go first

log = logging.getLogger(__name__)


def remembered_vectors(
    model: str, texts: Sequence[str], encode: Callable[[list[str]], Vectors]
) -> Vectors:
    """A row for each text. `model` names all but the text that its vector depends on."""
    keys = {text: _key(model, text) for text in texts}
    known: dict[str, bytes] = {}
    with _database() as db:
        for text, key in keys.items():
            if row := db.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone():
                known[text] = row[0]
    if new := [text for text in keys if text not in known]:
        known.update(zip(new, map(np.ndarray.tobytes, encode(new)), strict=True))
        with _database() as db:
            rows = [(keys[text], known[text]) for text in new]
            db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            oldest = "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?"
            db.execute(oldest, [MAX_VECTORS])
    joined = bytearray().join(known[text] for text in texts)
    return np.frombuffer(joined, np.float32).reshape(-1, DIMENSIONS)


def _key(model: str, text: str) -> bytes:
    return hashlib.sha256(f"{model}\n{text}".encode(errors="replace")).digest()[:16]


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """A cache that can't be used costs only time."""
    try:
        db = _opened(str(_path()))
    except (OSError, sqlite3.Error) as error:
        log.debug("The cache of vectors can't be opened: %s", error)
        db = _opened(":memory:")
    try:
        with closing(db), db:
            yield db
    except sqlite3.Error as error:
        log.debug("The cache of vectors can't be used: %s", error)


def _path() -> Path:
    folder = data_folder() / "text-vectors"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / "vectors.sqlite"


def _opened(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
    return db
