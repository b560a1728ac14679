"""Compresses the bodies that the store keeps."""

import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

_LONG_BODY = 16_000  # bytes; a shorter one is done before another thread would wake


def pack(body: bytes) -> bytes:
    if len(body) >= _LONG_BODY:
        return zlib.compress(body, 1)
    # Setting up zlib's usual tables would take longer than the work.
    small = zlib.compressobj(1, wbits=13, memLevel=5)
    return small.compress(body) + small.flush()


class Packer:
    """A news page takes longer to compress than all else that the coordinator does with it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    def begin(self, body: bytes) -> Callable[[], bytes]:
        """The function gives the packed body. Work on a long one starts now, on another core."""
        if len(body) < _LONG_BODY:
            return partial(pack, body)
        return self._thread.submit(pack, body).result

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
