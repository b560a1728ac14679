"""What runs in a Dask worker: for each run of a crawl, a pool with a process for each thread.

Analysis is not safe on threads, and a thread that hangs can't be ended. In processes, a page can't
take the Dask worker down with it, and the models' memory is given back when the run ends.
"""

import gc
import hashlib
import importlib.util
import pickle
import weakref
import zlib
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import SemcrawlError, SetupError
from semcrawl.language.data import SPACY_MODEL, data_folder
from semcrawl.records import Page, Response
from semcrawl.workers.pool import WORKER_DIED, WorkerPool
from semcrawl.workers.process import TopicSource

if TYPE_CHECKING:
    from semcrawl.topic.topic import Topic

_PACKAGE = Path(__file__).parents[2]
_ANALYSIS_FOLDERS = ("workers", "topic", "ontology", "language", "web")
_EMBEDDING_DATA = ("minilm-2", "word-vectors-2", "background-2")
_TRIAL = Response("http://semcrawl.invalid/", 200, (("Content-Type", "text/plain"),), b"Ready.", 0)

Outcome = bytes | SemcrawlError  # a pickled page, which only the coordinator need unpickle


@dataclass(frozen=True)
class PackedTopic:
    """A topic that needs none of the coordinator's files."""

    data: bytes

    @classmethod
    def of(cls, source: TopicSource) -> "PackedTopic":
        return cls(zlib.compress(pickle.dumps(source.load()), 1))

    def load(self) -> "Topic":
        gc.disable()  # else it scans the growing heap again and again
        try:
            topic: Topic = pickle.loads(zlib.decompress(self.data))
        finally:
            gc.enable()
        _require_language_data(topic)
        return topic


def _require_language_data(topic: "Topic") -> None:
    """It isn't fetched on first use here: a whole cluster would download it, unseen."""
    needed = [] if importlib.util.find_spec(SPACY_MODEL) else [SPACY_MODEL]
    if topic.embedding_similarity is not None:
        needed += _EMBEDDING_DATA
    missing = [name for name in needed if not (data_folder() / name).is_dir()]
    if missing:
        raise SetupError(
            f"it lacks language data ({', '.join(missing)}) in {data_folder()}. "
            "Run `semcrawl setup` there, and start the worker again"
        )


def analysis_code() -> list[Path]:
    folders = (_PACKAGE / name for name in _ANALYSIS_FOLDERS)
    return [*_PACKAGE.glob("*.py"), *(file for folder in folders for file in folder.rglob("*.py"))]


def code_digest() -> str:
    """Two checkouts can have one version number. Line endings differ between systems."""
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in analysis_code())
    return hashlib.sha256(b"".join(texts)).hexdigest()


class RunLease:
    """A Dask actor, which Dask drops when its client has gone. The run's processes end with it."""

    def __init__(self, run: str, topic: PackedTopic, threads: int) -> None:
        pool = WorkerPool(topic, threads)
        try:
            pool.submit(_TRIAL).result()
        except BaseException:
            pool.close()
            raise
        _pools[key := (_own_address(), run)] = pool
        weakref.finalize(self, _end, key, pool)


_pools: dict[tuple[str, str], WorkerPool] = {}  # several Dask workers can share a process


def _own_address() -> str:
    from distributed import get_worker

    return str(get_worker().address)


def _end(key: tuple[str, str], pool: WorkerPool) -> None:
    if _pools.get(key) is pool:
        del _pools[key]
    pool.close()


def analyse(run: str, responses: list[bytes]) -> tuple[str, list[Outcome] | None]:
    """This worker's address, and no outcomes if it doesn't have the run's topic.

    A process's death is raised, so that Dask can try again.
    """
    address = _own_address()
    if not (pool := _pools.get((address, run))):
        return address, None
    futures = [pool.submit(pickle.loads(response)) for response in responses]
    outcomes = list(map(_outcome, futures))
    return address, outcomes if _pools.get((address, run)) is pool else None


def _outcome(future: Future[Page]) -> Outcome:
    try:
        return pickle.dumps(future.result())
    except SemcrawlError as error:
        if str(error) == WORKER_DIED:
            raise
        return error
