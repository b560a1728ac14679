"""Undoing gzip and deflate piece by piece. urllib3's decoders take a cut-off stream for whole."""

import zlib
from collections.abc import Iterable, Iterator

GZIP_SIGNATURE = b"\x1f\x8b"

_MAX_INPUT_BYTES = 16 * 1024
_MAX_PIECE_BYTES = 256 * 1024


def inflate(chunks: Iterable[bytes], coding: str = "gzip") -> Iterator[bytes]:
    """Raises EOFError if the stream is cut off, and zlib.error if it is damaged.

    What follows the stream's end is ignored, as browsers do, unless it is another gzip member.
    """
    stream, data, has_ended, is_first = None, b"", False, True
    for chunk in _in_small_pieces(chunks):
        data = b"" if has_ended else data + chunk
        while stream or len(data) >= 2:
            if stream is None:
                if not is_first and (coding == "deflate" or not data.startswith(GZIP_SIGNATURE)):
                    data, has_ended = b"", True
                    break
                stream, is_first = zlib.decompressobj(_window_bits(coding, data)), False
            if piece := stream.decompress(data, _MAX_PIECE_BYTES):
                yield piece
            if stream.eof:
                data, stream = stream.unused_data, None
            elif not (data := stream.unconsumed_tail) and len(piece) < _MAX_PIECE_BYTES:
                break
    if stream or (data and (is_first or (coding != "deflate" and data == GZIP_SIGNATURE[:1]))):
        raise EOFError("the compressed data is cut off")


def _in_small_pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """What is left over is copied after every member, and a file may have a million."""
    for chunk in chunks:
        for start in range(0, len(chunk), _MAX_INPUT_BYTES):
            yield chunk[start : start + _MAX_INPUT_BYTES]


def _window_bits(coding: str, start: bytes) -> int:
    if coding != "deflate":
        return zlib.MAX_WBITS | 16
    # Some servers leave out the header of RFC 1950.
    has_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
