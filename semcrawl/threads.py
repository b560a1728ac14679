"""Threads for work that waits on the network."""

import queue
import threading
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")


class Threads:
    """As many as there is work for at once.

    Not an executor: Python waits for an executor's threads at exit, however slow the host.
    """

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._idle: queue.SimpleQueue[None] = queue.SimpleQueue()  # a token for each
        self._count = 0

    def start(
        self, work: Callable[[], Answer], deliver: Callable[[Answer | BaseException], None]
    ) -> None:
        """`deliver` is called on the same thread as `work`, with what that returned or raised."""

        def run() -> None:
            outcome: Answer | BaseException
            try:
                outcome = work()
            except BaseException as error:
                outcome = error
            self._idle.put(None)
            deliver(outcome)

        try:
            self._idle.get_nowait()
        except queue.Empty:
            self._count += 1
            threading.Thread(target=self._serve, daemon=True).start()
        self._waiting.put(run)

    def close(self) -> None:
        """Each ends when its work does. No more may be started."""
        for _ in range(self._count):
            self._waiting.put(None)

    def _serve(self) -> None:
        while run := self._waiting.get():
            run()
