"""The RDF index of a crawl folder: an Oxigraph store that follows the database.

Oxigraph allows no reader beside a writer, so a finished store is never written again. To catch
up, it is copied (by hard links), the copy is changed, and `current.json` is then pointed at it.
A crash at any moment leaves the last store in force. A reader holds a lease, which keeps its
store from being deleted.
"""

import json
import logging
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pyoxigraph import Quad, RdfFormat, Store, parse, serialize

from semcrawl.errors import CrawlError
from semcrawl.facts.relations import read_relations
from semcrawl.graph.follower import last_revision, revised_url
from semcrawl.graph.index.changes import CatchUp, could_be_removed
from semcrawl.graph.index.loading import WORTH_A_NOTICE, add_statements, read_ontology
from semcrawl.graph.iris import short_hash
from semcrawl.graph.statements import Statements
from semcrawl.storage.folder import CrawlFolder, replacing
from semcrawl.storage.store import read_meta

INDEX_VERSION = 3
_SHARED_STATEMENTS = "ontology-overlap.nt"
_UNCHECKED_FILES = ("LOG", "LOCK")
_SPARE_FILES = 150  # that small updates may add before the store is compacted
_FEW_PAGES = 50

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Generation:
    """A finished store, and what it was made from."""

    name: str
    basis: list[Any]
    revision: int
    revised_url: str | None
    files: dict[str, int]
    compact_size: int  # the number of files when it was last compacted


@contextmanager
def current_index(folder: CrawlFolder, *, damaged: Path | None = None) -> Iterator[Path]:
    """The folder of an up-to-date store, to be opened with `Store.read_only`.

    `damaged` names a store that turned out to be unreadable.
    """
    with ExitStack() as lease:
        with closing(folder.connect_to_read()) as db:
            folder.index.mkdir(exist_ok=True)
            with FileLock(folder.index / "update.lock"):
                try:
                    db.execute("BEGIN")
                    name = _updated(folder, db, damaged).name
                except sqlite3.DatabaseError as error:
                    raise CrawlError(f"{folder.database} can't be read: {error}.") from error
                lease.enter_context(FileLock(folder.index / f"{name}.{secrets.token_hex(6)}.lease"))
                _tidy(folder.index, name)
        yield folder.index / name


def _updated(folder: CrawlFolder, db: sqlite3.Connection, damaged: Path | None) -> _Generation:
    topic = read_meta(db, "topic") or {}
    size = folder.ontology.stat().st_size if folder.ontology.is_file() else None
    statements = Statements(db, read_relations(folder.ontology))
    relations = short_hash(repr(statements.relations))
    basis = [INDEX_VERSION, read_meta(db, "id"), topic.get("digest"), size, relations]
    revision = last_revision(db)
    last = _intact_generation(folder.index)
    if last and (
        last.basis != basis
        or folder.index / last.name == damaged
        or last.revised_url != revised_url(db, last.revision)
    ):
        last = None
    if last and last.revision == revision:
        return last
    _tidy(folder.index, last.name if last else "")
    path = folder.index / f"store-{secrets.token_hex(6)}"
    if last and _is_worth_keeping(db, last) and _caught_up(statements, last, path):
        compact_size = last.compact_size
    else:
        path = folder.index / f"store-{secrets.token_hex(6)}"
        _build(folder, statements, path)
        compact_size = len(_files(path))
    if len(_files(path)) > 2 * compact_size + _SPARE_FILES:
        Store(path).optimize()
        compact_size = len(_files(path))
    made = _Generation(
        path.name, basis, revision, revised_url(db, revision), _files(path), compact_size
    )
    with replacing(folder.index / "current.json") as partial:
        partial.write_text(json.dumps(asdict(made)), encoding="utf-8")
    return made


def _build(folder: CrawlFolder, statements: Statements, path: Path) -> None:
    (pages,) = statements.db.execute("SELECT count(*) FROM page").fetchone()
    if pages >= WORTH_A_NOTICE:
        logger.info("Indexing %s pages. Later queries won't have to wait for this.", f"{pages:,}")
    store = Store(path)
    overlap: list[Quad] = []

    def ontology() -> Iterator[Quad]:
        for quad in read_ontology(folder.ontology):
            if could_be_removed(quad):
                overlap.append(quad)
            yield quad

    store.bulk_extend(ontology())
    serialize(overlap, path / _SHARED_STATEMENTS, RdfFormat.N_QUADS)
    add_statements(store, statements.everything())
    store.flush()
    store.optimize()


def _caught_up(statements: Statements, last: _Generation, path: Path) -> bool:
    """False if the last store is damaged."""
    source = path.with_name(last.name)
    try:
        Store.read_only(str(source)).backup(path)
        shutil.copyfile(source / _SHARED_STATEMENTS, path / _SHARED_STATEMENTS)
        store = Store(path)
        CatchUp(store, statements).since(last.revision)
        store.extend(parse(path=path / _SHARED_STATEMENTS, format=RdfFormat.N_QUADS))
        store.flush()
    except (OSError, RuntimeError, SyntaxError):
        logger.debug("Could not update the index", exc_info=True)
        return False
    return True


def _is_worth_keeping(db: sqlite3.Connection, last: _Generation) -> bool:
    """Removing a page costs several times what adding one does, so after a rescore, start anew."""
    (replaced,) = db.execute(
        """SELECT count(DISTINCT url) FROM change
           WHERE revision <= ?1 AND url IN (SELECT url FROM change WHERE revision > ?1)""",
        (last.revision,),
    ).fetchone()
    (pages,) = db.execute("SELECT count(*) FROM page").fetchone()
    return bool(replaced <= _FEW_PAGES + pages // 5)


def _intact_generation(index: Path) -> _Generation | None:
    try:
        last = _Generation(**json.loads((index / "current.json").read_bytes()))
        return last if last.files.items() <= _files(index / last.name).items() else None
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def _files(store: Path) -> dict[str, int]:
    names = (name for name in os.listdir(store) if not name.startswith(_UNCHECKED_FILES))
    return {name: (store / name).stat().st_size for name in names}


def _tidy(index: Path, current: str) -> None:
    """Delete leases that nobody holds, and then the old or unfinished stores that have none."""
    in_use = {current}
    for lease in index.glob("*.lease"):
        try:
            with FileLock(lease, timeout=0):
                pass
        except Timeout:
            in_use.add(lease.name.partition(".")[0])
        else:
            with suppress(OSError):
                lease.unlink()
    for store in index.glob("store-*"):
        if store.is_dir() and store.name not in in_use:
            shutil.rmtree(store, ignore_errors=True)
