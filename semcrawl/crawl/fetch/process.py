"""Makes a run's requests in another process, and so on another core.

Requests are a third of the coordinator's work, and their threads hold up the one that decides.
"""

import contextlib
import itertools
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import IO, cast

from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.records import Request, Response
from semcrawl.threads import ThreadPool
from semcrawl.web.transport import Transport
from semcrawl.workers.pool import start_module
from semcrawl.workers.process import answer_channel

Answer = Response | SemcrawlError

_ENDED = "The process that makes requests has ended. Run the same command again to go on."


class FetchProcess:
    """A Transport that hands its requests to one which `make` makes in the other process."""

    def __init__(self, make: Callable[[], Transport]) -> None:
        self._process = start_module(__name__)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._waiting: dict[int, Callable[[Answer], None]] = {}
        self._numbers, self._lock, self._has_ended = itertools.count(), threading.Lock(), False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        try:
            self._ask(make)
        except BaseException:
            self.close()
            raise

    def get(self, request: Request) -> Response:
        return self._ask(request)

    def submit(self, request: Request) -> Future[Response]:
        """As `get`, but no thread waits."""
        future: Future[Response] = Future()
        self._send(
            request,
            lambda a: future.set_exception(a) if isinstance(a, Exception) else future.set_result(a),
        )
        return future

    def _send(self, question: object, deliver: Callable[[Answer], None]) -> None:
        """As `get`, but no thread waits. `deliver` must be quick, and may run on any thread."""
        with self._lock:
            if not self._has_ended:
                self._waiting[number := next(self._numbers)] = deliver
                with contextlib.suppress(OSError):  # the listener answers for a dead process
                    self._requests.write(pickle.dumps((number, question)))
                    self._requests.flush()
                return
        deliver(CrawlError(_ENDED))

    def close(self) -> None:
        self._process.kill()
        self._listener.join()
        with self._lock, contextlib.suppress(OSError), self._process:
            pass

    def _ask(self, question: object) -> Response:
        box: queue.SimpleQueue[Answer] = queue.SimpleQueue()
        self._send(question, box.put)
        if isinstance(answer := box.get(), SemcrawlError):
            raise answer
        return answer

    def _listen(self) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                number, answer = pickle.load(self._answers)
                self._waiting.pop(number)(answer)
        with self._lock:
            self._has_ended = True
        for deliver in self._waiting.values():
            deliver(CrawlError(_ENDED))


def serve() -> None:
    """Until its input closes, so that it doesn't outlive a coordinator that was killed."""
    send, lock, threads = answer_channel(), threading.Lock(), ThreadPool()

    def answer(number: int, outcome: object) -> None:
        if isinstance(outcome, BaseException) and not isinstance(outcome, SemcrawlError):
            cause = f"{type(outcome).__name__}: {outcome}"
            outcome = CrawlError(f"A request could not be made: {cause}")
        with lock:
            send((number, outcome))

    number, make = pickle.load(sys.stdin.buffer)
    try:
        transport = make()
    except Exception as error:
        return answer(number, error)
    answer(number, None)
    while True:
        number, request = pickle.load(sys.stdin.buffer)
        threads.submit(transport.get, request).add_done_callback(
            partial(lambda n, done: answer(n, done.exception() or done.result()), number)
        )


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(0)
