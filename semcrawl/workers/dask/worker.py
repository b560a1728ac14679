"""What runs in a Dask worker: for each run of a crawl, a pool with a process for each thread.

Analysis is not safe on threads, and a thread that hangs can't be ended. In processes, a page can't
take the Dask worker down with it, and the models' memory is given back when the run ends.
"""

import gc
import hashlib
import importlib.util
import pickle
import queue
import threading
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import SemcrawlError, SetupError
from semcrawl.language.data import SPACY_MODEL, data_folder
from semcrawl.records import Page, Response
from semcrawl.workers.pool import Result, TopicSource, WorkerPool

if TYPE_CHECKING:
    from semcrawl.topic.topic import Topic

LEASE = 600.0  # seconds for which a run is kept with no word from its coordinator

_ANALYSIS_CODE = (
    "records.py",
    "ontology/**/*.py",
    "language/**/*.py",
    "topic/**/*.py",
    "web/**/*.py",
)
_EMBEDDING_DATA = ("minilm-2", "word-vectors-2", "background-2")
_TRIAL = Response("http://semcrawl.invalid/", 200, (("Content-Type", "text/plain"),), b"Ready.", 0)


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


class _Run:
    def __init__(self, name: str, topic: PackedTopic, threads: int) -> None:
        self.pool = WorkerPool(topic, threads)
        self.is_wanted, self.has_ended = True, threading.Event()
        threading.Thread(target=self._expire, args=(name,), daemon=True).start()

    def analyse(self, responses: list[Response]) -> list[Result | None]:
        """Side by side. None for those that the run's end overtakes."""
        answers: list[queue.SimpleQueue[Result]] = [queue.SimpleQueue() for _ in responses]
        for response, answer in zip(responses, answers, strict=True):
            self.pool.send(response, answer.put)
        return list(map(self._wait_for, answers))

    def _wait_for(self, answer: "queue.SimpleQueue[Result]") -> Result | None:
        while not self.has_ended.is_set():
            try:
                return answer.get(timeout=0.2)
            except queue.Empty:
                pass
        return None

    def _expire(self, name: str) -> None:
        while not self.has_ended.wait(LEASE):
            if not self.is_wanted:
                end(name)
            self.is_wanted = False


_runs: dict[str, _Run] = {}


def code_digest() -> str:
    """Two checkouts can have one version number. Line endings differ between systems."""
    package = Path(__file__).parents[2]
    files = (file for pattern in _ANALYSIS_CODE for file in package.glob(pattern))
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"".join(texts)).hexdigest()


def begin(name: str, topic: PackedTopic, threads: int) -> None:
    end(name)
    _runs[name] = _Run(name, topic, threads)


def try_out(name: str) -> str:
    """Why this worker can't analyse pages, if it can't."""
    run = _runs.get(name)
    result = run.analyse([_TRIAL])[0] if run else None
    if isinstance(result, Page):
        return ""
    end(name)
    return _cause(result or "it was restarted")


def analyse(name: str, responses: list[bytes]) -> list[tuple[str, bytes | str]]:
    run = _runs.get(name)
    results = run.analyse(list(map(pickle.loads, responses))) if run else [None] * len(responses)
    return list(map(_answer, results))


def _answer(result: Result | None) -> tuple[str, bytes | str]:
    """A pickled "page"; or why the page "failed", the worker is "unfit" or the run "unknown"."""
    if isinstance(result, Page):
        return "page", pickle.dumps(result)
    if result is None:
        return "unknown", ""
    return "failed" if isinstance(result, str) else "unfit", _cause(result)


def renew(name: str) -> None:
    if run := _runs.get(name):
        run.is_wanted = True


def end(name: str) -> None:
    if run := _runs.pop(name, None):
        run.has_ended.set()
        run.pool.close()


def _cause(problem: str | SemcrawlError) -> str:
    return str(problem).removeprefix("A worker could not start: ").rstrip(".")
