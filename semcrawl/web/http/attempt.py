"""One request in progress: its deadline, its allowance of bytes, and its cancellation."""

import contextvars
import io
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeVar

from semcrawl.records import Reason
from semcrawl.threads import ThreadPool
from semcrawl.web.http.messages import MAX_HEAD_BYTES, too_large
from semcrawl.web.transport import FetchError

# Waits are cut into slices, since no portable call wakes a thread that is blocked on a socket.
_SLICE_SECONDS = 0.1
_Result = TypeVar("_Result")


@dataclass(slots=True)
class Attempt:
    target: str  # what follows GET, byte for byte
    allow_private: bool
    timeout: float
    max_bytes: int
    cancelled: threading.Event
    last_resolved: list[str]  # at most one name, shared by the requests of a transport
    started: float = field(default_factory=time.monotonic)
    received: int = 0

    def seconds_left(self) -> float:
        """Raises FetchError when there are none."""
        if self.cancelled.is_set():
            raise FetchError(Reason.CONNECTION, "the request was cancelled", transient=True)
        left = self.started + self.timeout - time.monotonic()
        if left <= 0:
            raise FetchError(Reason.TIMEOUT, f"not done in {self.timeout:g} s", transient=True)
        return left

    def wait_for(
        self, work: Callable[[], _Result], discard: Callable[[], None] = lambda: None
    ) -> _Result:
        """Run what can't be interrupted, such as a name look-up, on a thread that can be left.

        `discard` is called when work that was left has ended.
        """
        with closing(ThreadPool(1)) as thread:
            future = thread.submit(contextvars.copy_context().run, work)
        try:
            while not future.done():
                wait([future], min(_SLICE_SECONDS, self.seconds_left()))
        except BaseException:
            future.add_done_callback(lambda _: discard())
            raise
        return future.result()


# requests and urllib3 have no way to hand a value down to the connection.
current_attempt: contextvars.ContextVar[Attempt] = contextvars.ContextVar("current_attempt")


class AttemptReader(io.RawIOBase):
    """A socket's bytes, for as long as the current attempt's limits hold."""

    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._attempt = current_attempt.get()
        self._hold = sock.makefile("rb", 0)  # http.client closes sockets that it still reads

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        attempt = self._attempt
        while True:
            self._socket.settimeout(min(_SLICE_SECONDS, attempt.seconds_left()))
            try:
                count = self._socket.recv_into(buffer, len(buffer))
            except TimeoutError:
                continue
            attempt.received += count
            if attempt.received > attempt.max_bytes + MAX_HEAD_BYTES:
                raise too_large(attempt.max_bytes)
            return count

    def close(self) -> None:
        self._hold.close()
        super().close()
