"""Building many objects that all stay."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # links are short-lived tuples, in no cycles


@contextmanager
def collector_paused() -> Iterator[None]:
    """Else the garbage collector scans the growing heap again and again, and finds nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def rare_collections() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(max(_OBJECTS_BETWEEN_COLLECTIONS, thresholds[0]))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def skip_last_collections() -> None:
    """At exit, Python scans all that a command has loaded, several times."""
    atexit.register(gc.freeze)
