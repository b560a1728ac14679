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
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pyoxigraph import Quad, RdfFormat, Store, parse, serialize

from semcrawl.errors import WriteError
from semcrawl.facts.model import Relation
from semcrawl.files import replacing
from semcrawl.graph.index.changes import CatchUp, could_be_removed
from semcrawl.graph.index.loading import WORTH_A_NOTICE, add_statements, read_ontology
from semcrawl.graph.iris import short_hash
from semcrawl.graph.statements import CrawlGraph
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.lock import MAX_WAIT_SECONDS, index_lock
from semcrawl.storage.readers.changes import ChangeLog, Revision

INDEX_VERSION = 9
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

    @property
    def seen(self) -> Revision:
        return Revision(self.revision, self.revised_url)


@contextmanager
def current_index(
    folder: CrawlFolder, *, damaged: Path | None = None, wait: float = MAX_WAIT_SECONDS
) -> Iterator[Path]:
    """The folder of an up-to-date store, to be opened with `Store.read_only`.

    `damaged` names a store that turned out to be unreadable.
    """
    with ExitStack() as lease:
        with index_lock(folder, "update", wait), folder.reading() as db:
            try:
                name = _updated(folder, CrawlGraph(folder, db), ChangeLog(db), damaged).name
            except OSError as error:
                raise WriteError(
                    f"Could not write the index in {folder.index}: {error}."
                ) from error
            lease.enter_context(FileLock(folder.index / f"{name}.{secrets.token_hex(6)}.lease"))
            _tidy(folder.index, name)
        yield folder.index / name


def ontology_basis(folder: CrawlFolder, relations: Sequence[Relation]) -> list[object]:
    """What an index takes from the crawl's copy of the ontology, besides the topic."""
    size = folder.ontology.stat().st_size if folder.ontology.is_file() else None
    return [size, short_hash(repr(relations))]


def _updated(
    folder: CrawlFolder, graph: CrawlGraph, log: ChangeLog, damaged: Path | None
) -> _Generation:
    digest = graph.topic and graph.topic.digest
    basis = [INDEX_VERSION, graph.crawl_id, digest, *ontology_basis(folder, graph.relations)]
    last = _intact_generation(folder.index)
    if last and (last.basis != basis or folder.index / last.name == damaged):
        last = None
    if last and last.seen == log.latest():
        return last
    _tidy(folder.index, last.name if last else "")
    if last and (path := _caught_up(folder.index / last.name, graph, log, last.seen)):
        compact_size = last.compact_size
    else:
        path = _build(folder, graph)
        compact_size = len(_files(path))
    if len(_files(path)) > 2 * compact_size + _SPARE_FILES:
        Store(path).optimize()
        compact_size = len(_files(path))
    made = _Generation(path.name, basis, *log.latest(), _files(path), compact_size)
    with replacing(folder.index / "current.json") as partial:
        partial.write_text(json.dumps(asdict(made)), encoding="utf-8")
    return made


def _build(folder: CrawlFolder, graph: CrawlGraph) -> Path:
    if (pages := graph.pages.count()) >= WORTH_A_NOTICE and folder.keeps_index:
        logger.info("Indexing %s pages. Later queries won't have to wait for this.", f"{pages:,}")
    store = Store(path := folder.index / _new_name())
    overlap: list[Quad] = []

    def ontology() -> Iterator[Quad]:
        for quad in read_ontology(folder.ontology):
            if could_be_removed(quad):
                overlap.append(quad)
            yield quad

    store.bulk_extend(ontology())
    serialize(overlap, path / _SHARED_STATEMENTS, RdfFormat.N_QUADS)
    add_statements(store, graph.everything())
    store.flush()
    store.optimize()
    return path


def _caught_up(source: Path, graph: CrawlGraph, log: ChangeLog, seen: Revision) -> Path | None:
    """An up-to-date copy of a store. None if it is damaged, or better built anew."""
    changed = log.since(seen)
    # Removing a page costs several times what adding one does, so after a rescore, start anew.
    if changed is None or log.count_changed_again(seen) > _FEW_PAGES + graph.pages.count() // 5:
        return None
    path = source.with_name(_new_name())
    try:
        Store.read_only(str(source)).backup(path)
        shutil.copyfile(source / _SHARED_STATEMENTS, path / _SHARED_STATEMENTS)
        store = Store(path)
        CatchUp(store, graph).replace(changed)
        store.extend(parse(path=path / _SHARED_STATEMENTS, format=RdfFormat.N_QUADS))
        store.flush()
    except (OSError, RuntimeError, SyntaxError):
        logger.debug("Could not update the index", exc_info=True)
        return None
    return path


def _new_name() -> str:
    return f"store-{secrets.token_hex(6)}"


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
