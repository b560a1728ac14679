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
from functools import partial
from typing import IO, Any, cast

from semcrawl.crawl.pool import start_module
from semcrawl.crawl.worker import answer_channel
from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.records import Request, Response
from semcrawl.web.transport import Transport

Answer = Response | SemcrawlError

_ENDED = "The process that makes requests has ended. Run the same command again to go on."


class Courier:
    """A Transport that hands its requests to one which `make` makes in the other process."""

    def __init__(self, make: Callable[[], Transport]) -> None:
        self._process = start_module(__name__)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._waiting: dict[int, queue.SimpleQueue[Answer]] = {}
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

    def close(self) -> None:
        self._process.kill()
        self._listener.join()
        with self._lock, contextlib.suppress(OSError), self._process:
            pass

    def _ask(self, question: object) -> Response:
        box: queue.SimpleQueue[Answer] = queue.SimpleQueue()
        with self._lock:
            if self._has_ended:
                raise CrawlError(_ENDED)
            self._waiting[number := next(self._numbers)] = box
            with contextlib.suppress(OSError):  # the listener answers for a process that has died
                self._requests.write(pickle.dumps((number, question)))
                self._requests.flush()
        if isinstance(answer := box.get(), SemcrawlError):
            raise answer
        return answer

    def _listen(self) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                number, answer = pickle.load(self._answers)
                self._waiting.pop(number).put(answer)
        with self._lock:
            self._has_ended = True
        for box in self._waiting.values():
            box.put(CrawlError(_ENDED))


def serve() -> None:
    """Until its input closes, so that it doesn't outlive a coordinator that was killed."""
    send, lock = answer_channel(), threading.Lock()
    jobs: queue.SimpleQueue[tuple[int, Request]] = queue.SimpleQueue()
    idle = threading.Semaphore(0)

    def work() -> None:
        while True:
            number, request = jobs.get()
            answer = _outcome(partial(transport.get, request))
            idle.release()
            with lock:
                send((number, answer))

    number, make = pickle.load(sys.stdin.buffer)
    transport = _outcome(make)
    send((number, transport if isinstance(transport, SemcrawlError) else None))
    while True:
        jobs.put(pickle.load(sys.stdin.buffer))
        if not idle.acquire(blocking=False):
            threading.Thread(target=work, daemon=True).start()


def _outcome(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except SemcrawlError as error:
        return error
    except Exception as error:
        return CrawlError(f"A request could not be made: {type(error).__name__}: {error}")


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(0)
