"""Compresses the bodies that a crawl keeps."""

import zlib

LONG_BODY = 16_000  # bytes; a shorter one is done before another thread would wake


def compress(body: bytes) -> bytes:
    if len(body) >= LONG_BODY:
        return zlib.compress(body, 1)
    # Setting up zlib's usual tables would take longer than the work.
    small = zlib.compressobj(1, wbits=13, memLevel=5)
    return small.compress(body) + small.flush()
