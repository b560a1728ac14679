"""Ctrl-C and its kin."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)
]


@contextmanager
def calling_on_stop(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` in place of raising or dying, so that a crawl ends between two pages."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = STOP_SIGNALS if is_main else []
    previous = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
