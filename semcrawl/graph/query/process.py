"""Runs one query in a process of its own. Oxigraph has no time-out, so a kill stops a query."""

import io
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from semcrawl.child import Child, ChildError
from semcrawl.errors import CrawlError, QueryError
from semcrawl.graph.query.limits import (
    MAX_ANSWER_BYTES,
    MAX_MEMORY_BYTES,
    too_hungry,
    too_large,
    too_slow,
)
from semcrawl.graph.query.sparql import bind_concept, check
from semcrawl.graph.safe_text import printable
from semcrawl.threads import ThreadPool


class DamagedIndexError(CrawlError):
    """Oxigraph can't read the index, which must be built again."""


class _Question(NamedTuple):
    store: str
    text: str
    prefixes: dict[str, str]
    concept: str | None


def query_index(
    index: Path, text: str, prefixes: Mapping[str, str], concept: str | None, timeout: float
) -> bytes:
    """SPARQL results as JSON, or N-Triples. Raises QueryError or DamagedIndexError."""
    with closing(Child(_start, _explain)) as child:
        answer = child.submit(_Question(str(index), text, dict(prefixes), concept))
        try:
            data: bytes = answer.result(timeout)
        except TimeoutError:
            raise too_slow(timeout) from None
    return data


def _explain(error: ChildError) -> QueryError:
    return QueryError(
        f"The query stopped its process ({printable(str(error))}). "
        "It may be nested too deeply, or need more memory than there is."
    )


def _start() -> Callable[[_Question], bytes]:
    return _answer_within_limits


def _answer_within_limits(question: _Question) -> bytes:
    answer, inherited = io.BytesIO(), _peak_memory()
    query = ThreadPool().submit(_write_answer, question, answer)
    while not wait([query], 0.05).done:
        if answer.tell() > MAX_ANSWER_BYTES:
            raise too_large()
        if _peak_memory() - inherited - answer.tell() > MAX_MEMORY_BYTES:
            raise too_hungry()
    try:
        query.result()
    except (OSError, RuntimeError, SyntaxError) as error:
        if "corrupt" in str(error).lower() or question.store in str(error):
            raise DamagedIndexError(str(error)) from None
        raise QueryError(f"The query can't be run: {error}") from None
    return answer.getvalue()


def _write_answer(question: _Question, output: io.BytesIO) -> None:
    index, text, prefixes, concept = question
    check(text, prefixes)
    if concept:
        text = bind_concept(text, concept)
        try:
            check(text, prefixes)
        except QueryError:
            raise QueryError("This query sets ?concept itself, so --concept can't.") from None
    try:
        store = Store.read_only(index)
    except (OSError, RuntimeError) as error:
        raise DamagedIndexError(str(error)) from None
    answer: Any = store.query(text, prefixes=prefixes)
    is_graph = isinstance(answer, QueryTriples)
    try:
        answer.serialize(output, RdfFormat.N_TRIPLES if is_graph else QueryResultsFormat.JSON)
    finally:
        del answer  # Oxigraph's results may be dropped only by the thread that made them


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
