"""Running SPARQL on a crawl."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from semcrawl.errors import CrawlError, QueryError
from semcrawl.graph import DEFAULT_TIMEOUT
from semcrawl.graph.index.store import current_index
from semcrawl.graph.prefixes import prefixes_of
from semcrawl.graph.query.limits import too_slow
from semcrawl.graph.query.process import Status
from semcrawl.graph.query.results import QueryResult
from semcrawl.graph.query.saved import query_text
from semcrawl.graph.query.saved_answers import saved_answer
from semcrawl.graph.safe_text import printable
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.concepts import ConceptLookup

__all__ = ["QueryResult", "run_query", "run_sparql"]


def run_query(
    folder: CrawlFolder, query: str, *, concept: str | None = None, timeout: float = DEFAULT_TIMEOUT
) -> QueryResult:
    """Run SPARQL text, a file, or a saved query. `concept` gives ?concept its value."""
    return run_sparql(folder, query_text(os.fspath(query)), concept=concept, timeout=timeout)


def run_sparql(
    folder: CrawlFolder, text: str, *, concept: str | None = None, timeout: float = DEFAULT_TIMEOUT
) -> QueryResult:
    """As `run_query`, but `text` is never taken for a file's name, so a server can pass it on.

    Safe from several threads and beside a running crawl. `timeout` leaves out indexing, and
    bounds the wait for another process that is indexing.
    """
    if not 0 < timeout < math.inf:
        raise QueryError(f"The time-out must be a number of seconds above 0, not {timeout}.")
    prefixes = prefixes_of(folder)
    iri = None if concept is None else ConceptLookup(folder).find(concept)
    if answer := saved_answer(folder, text, iri, timeout):
        return QueryResult(answer, prefixes)
    damaged = None
    for _ in range(2):
        with current_index(folder, damaged=damaged, wait=timeout) as index:
            request = {"index": str(index), "text": text, "prefixes": prefixes, "concept": iri}
            status, answer, complaint = _ask_worker(request, timeout)
        if status == Status.ANSWERED:
            return QueryResult(answer, prefixes)
        if status == Status.REFUSED:
            raise QueryError(complaint)
        if status != Status.DAMAGED_INDEX:
            last_words = printable(complaint.strip().rpartition("\n")[2])
            raise QueryError(
                f"The query stopped its process ({last_words or f'status {status}'}). "
                "It may be nested too deeply, or need more memory than there is."
            )
        damaged = index
    raise CrawlError(f"The index in {folder.index} can't be read, even when new: {complaint}")


def _ask_worker(request: Mapping[str, object], timeout: float) -> tuple[int, bytes, str]:
    # -P keeps the user's own files, such as a json.py in this folder, from being imported.
    command = [sys.executable, "-P", "-m", "semcrawl.graph.query.process"]
    paths = [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[3])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    with TemporaryFile() as answer, TemporaryFile() as complaint:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=answer, stderr=complaint, env=environment
        ) as worker:
            try:
                assert worker.stdin
                with suppress(OSError):  # it has ended, and its status says why
                    worker.stdin.write(json.dumps(request).encode() + b"\n")
                    worker.stdin.flush()
                status = worker.wait(timeout)
            except subprocess.TimeoutExpired:
                raise too_slow(timeout) from None
            finally:
                worker.kill()
        answer.seek(0)
        complaint.seek(0)
        data = answer.read() if status == Status.ANSWERED else b""
        return status, data, complaint.read().decode(errors="replace")
