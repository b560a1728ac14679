"""The process that runs one query. Oxigraph has no time-out, so a query is stopped by a kill.

It reads a line of JSON from standard input, and writes the answer to standard output: SPARQL
results as JSON, or N-Triples. With any other exit status than 0, standard error says why.
"""

import json
import os
import sys
import threading
import time
from enum import IntEnum
from typing import Any, NoReturn

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from semcrawl.errors import QueryError
from semcrawl.graph.query.limits import MAX_ANSWER_BYTES, MAX_MEMORY_BYTES, too_hungry, too_large
from semcrawl.graph.query.sparql import bind_concept, check


class Status(IntEnum):
    ANSWERED = 0
    REFUSED = 70
    DAMAGED_INDEX = 71


def main() -> NoReturn:
    request = json.loads(sys.stdin.buffer.readline())
    for watch in (_watch_parent, _watch_size):
        threading.Thread(target=watch, daemon=True).start()
    try:
        _answer(**request)
    except QueryError as error:
        _leave(Status.REFUSED, str(error))
    except (OSError, RuntimeError, SyntaxError) as error:
        if "corrupt" in str(error).lower() or request["index"] in str(error):
            _leave(Status.DAMAGED_INDEX, str(error))
        _leave(Status.REFUSED, f"The query can't be run: {error}")
    _leave(Status.ANSWERED)


def _answer(index: str, text: str, prefixes: dict[str, str], concept: str | None) -> None:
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
        _leave(Status.DAMAGED_INDEX, str(error))
    answer: Any = store.query(text, prefixes=prefixes)
    is_graph = isinstance(answer, QueryTriples)
    answer.serialize(
        sys.stdout.buffer, RdfFormat.N_TRIPLES if is_graph else QueryResultsFormat.JSON
    )
    sys.stdout.buffer.flush()


def _watch_parent() -> None:
    """The parent keeps standard input open, so a query never outlives it."""
    os.read(sys.stdin.fileno(), 1)
    _leave(Status.REFUSED)


def _watch_size() -> None:
    inherited = _peak_memory()
    while True:
        time.sleep(0.05)
        if os.fstat(sys.stdout.fileno()).st_size > MAX_ANSWER_BYTES:
            _leave(Status.REFUSED, str(too_large()))
        if _peak_memory() - inherited > MAX_MEMORY_BYTES:
            _leave(Status.REFUSED, str(too_hungry()))


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _leave(status: Status, message: str = "") -> NoReturn:
    os.write(sys.stderr.fileno(), message.encode(errors="replace"))
    os._exit(status)


if __name__ == "__main__":
    main()
