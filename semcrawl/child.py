"""The one way to run our own code in another process: questions go in, and answers come out.

A child is a fresh interpreter on every system. Unlike multiprocessing's, it doesn't import the
user's script, which so needs no `__main__` guard. It ends when its input closes, so it doesn't
outlive a parent that was killed.
"""

import itertools
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import IO, Any, NoReturn, cast

from semcrawl.errors import SemcrawlError
from semcrawl.libraries import loading_error
from semcrawl.signals import STOP_SIGNALS

MAX_TRACEBACK_SIZE = 16_000  # its end is kept

_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class ChildError(SemcrawlError):
    """The child raised something other than a SemcrawlError. Its traceback is the note."""


class ChildEndedError(ChildError):
    """The child ended before it answered. The end of its standard error is the note."""


class Child:
    """Calls `start()` in a new process, and then what that returned with each question.

    Questions are answered in turn, unless the function returns a Future. Whatever passes must
    pickle. A SemcrawlError arrives as it is, and a ChildError as what `explain` makes of it.
    """

    def __init__(
        self,
        start: Callable[[], Callable[[Any], Any]],
        explain: Callable[[ChildError], SemcrawlError] = lambda error: error,
    ) -> None:
        self._explain = explain
        self._numbers, self._lock = itertools.count(), threading.Lock()
        self._waiting: dict[int, Future[Any]] = {}
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._ending: ChildEndedError | None = None
        self._last_words = b""
        self.started: Future[None] = self.submit(start)
        environment = os.environ | dict.fromkeys(_ONE_THREAD, "1")
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        self.process = subprocess.Popen(
            # -P keeps the user's own files, such as a json.py in this folder, from being imported.
            [sys.executable, "-P", "-c", "import semcrawl.child; semcrawl.child.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )
        self._threads = [
            threading.Thread(target=task, daemon=True)
            for task in (self._read_errors, self._write_questions, self._read_answers)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, question: object) -> Future[Any]:
        """Never waits. The future's callbacks must be quick: they hold up other answers."""
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        data = pickle.dumps(question)
        with self._lock:
            if not self._ending:
                self._waiting[number := next(self._numbers)] = future
                self._outbox.put(pickle.dumps((number, data)))
                return future
        self._fail(future, self._ending)
        return future

    def close(self) -> None:
        """Ends it at once. What is unanswered fails."""
        self.process.kill()
        if threading.current_thread() not in self._threads:
            self._threads[-1].join(5)

    def _write_questions(self) -> None:
        """On a thread, since a pipe holds less than a page."""
        with suppress(OSError), cast(IO[bytes], self.process.stdin) as pipe:
            while message := self._outbox.get():
                pipe.write(message)
                if self._outbox.empty():
                    pipe.flush()

    def _read_errors(self) -> None:
        with cast(IO[bytes], self.process.stderr) as pipe:
            while more := os.read(pipe.fileno(), MAX_TRACEBACK_SIZE):
                self._last_words = (self._last_words + more)[-MAX_TRACEBACK_SIZE:]

    def _read_answers(self) -> None:
        # Whatever goes wrong with the pipe, nobody must wait for ever.
        with suppress(Exception), cast(IO[bytes], self.process.stdout) as pipe:
            while True:
                self._settle(*pickle.load(pipe))
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)  # for a status of its own
        self.process.kill()
        status = self.process.wait()
        self._outbox.put(b"")
        self._threads[0].join(1)
        words = self._last_words.decode(errors="replace").strip()
        ending = ChildEndedError(words.rpartition("\n")[2] or f"status {status}")
        ending.add_note(f"The process ended with status {status}.\n{words}")
        with self._lock:
            self._ending = ending
        while self._waiting:
            self._fail(self._waiting.pop(next(iter(self._waiting))), ending)

    def _settle(self, number: int, answer: object, error: SemcrawlError | None) -> None:
        future = self._waiting.pop(number)
        if error:
            self._fail(future, error)
        else:
            future.set_result(answer)

    def _fail(self, future: Future[Any], error: SemcrawlError) -> None:
        future.set_exception(self._explain(error) if isinstance(error, ChildError) else error)


def traceback_of(error: BaseException) -> str:
    """What a child process said of this error, if it came from one."""
    return "\n".join(getattr(error, "__notes__", ()))


def with_traceback(error: SemcrawlError, cause: BaseException) -> SemcrawlError:
    """As text, which crosses to other processes without the libraries that it names."""
    is_ours = isinstance(cause, SemcrawlError)
    text = traceback_of(cause) if is_ours else "".join(traceback.format_exception(cause))
    error.__notes__ = [text[-MAX_TRACEBACK_SIZE:]] if text else []
    return error


def serve() -> None:
    """The child's side."""
    for stop in STOP_SIGNALS:  # they reach every process of the group; the parent decides
        signal.signal(stop, signal.SIG_IGN)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library reads or prints must stay out of the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    questions: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_read_questions, args=(incoming, questions), daemon=True).start()
    send = partial(_send, outgoing, threading.Lock())
    number, data = questions.get()
    try:
        respond = pickle.loads(data)()
    except Exception as error:
        send(number, None, error)
        os._exit(1)
    send(number, None, None)
    while True:
        _answer(respond, send, *questions.get())


def _read_questions(pipe: IO[bytes], questions: "queue.SimpleQueue[tuple[int, bytes]]") -> NoReturn:
    try:
        while True:
            questions.put(pickle.load(pipe))
    finally:
        os._exit(0)  # even in mid-answer, and with no time spent on unloading models


def _answer(
    respond: Callable[[Any], Any], send: Callable[..., None], number: int, data: bytes
) -> None:
    def send_outcome(done: Future[Any]) -> None:
        error = done.exception()
        send(number, None if error else done.result(), error)

    try:
        answer = respond(pickle.loads(data))
    except Exception as error:
        send(number, None, error)
    else:
        if isinstance(answer, Future):
            answer.add_done_callback(send_outcome)
        else:
            send(number, answer, None)


def _send(
    pipe: IO[bytes], lock: threading.Lock, number: int, answer: object, error: BaseException | None
) -> None:
    try:
        message = pickle.dumps((number, answer, error and _portable(error)))
    except Exception as problem:
        message = pickle.dumps((number, None, _portable(problem)))
    with lock:
        pipe.write(message)
        pipe.flush()


def _portable(error: BaseException) -> SemcrawlError:
    if isinstance(error, ImportError):
        return with_traceback(loading_error(error), error)
    if not isinstance(error, SemcrawlError):
        return with_traceback(ChildError(f"{type(error).__name__}: {error}"), error)
    error.__cause__ = error.__context__ = None  # Dask would have them pickled too
    return error.with_traceback(None)
