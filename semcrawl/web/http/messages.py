"""Reading one HTTP response, from a socket or an archive, within limits."""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError

from semcrawl.records import Reason, Response
from semcrawl.web.compression import GZIP_SIGNATURE, inflate
from semcrawl.web.transport import FetchError

MAX_BODY_BYTES = 64 * 1024 * 1024  # a sitemap may be 50 MB
MAX_ERROR_BODY_BYTES = 1024 * 1024
MAX_HEAD_BYTES = 256 * 1024
MAX_HEADER_LINES = 99  # http.client refuses more

_MAX_CODINGS = 5
_CHUNK_BYTES = 256 * 1024
_SNIFFED_BYTES = 1024
_STATUS_LINE = re.compile(rb"HTTP/\d(?:\.\d)? +([1-9]\d\d)\b")
_HEADER_LINE = re.compile(rb"([!-9;-~]+)[ \t]*:")
_CODING_HEADERS = frozenset({"content-encoding", "transfer-encoding", "content-length"})
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_A_DOCUMENT = re.compile(
    rb"""\x89PNG | \xff\xd8\xff | GIF8[79]a | II\*\0 | MM\0\* | BM.{4}\0{4} | \0\0\x01\0 | 8BPS
       | RIFF | ID3 | OggS | fLaC | FLV\x01 | \xff[\xf1\xf2\xf3\xfb] | .{4}ftyp | \x1aE\xdf\xa3
       | PK[\x03\x05\x07] | Rar!\x1a | 7z\xbc\xaf | BZh\d | \xfd7zXZ | \x28\xb5\x2f\xfd
       | .{257}ustar | \x7fELF | MZ.\0 | \xd0\xcf\x11\xe0 | wOF[F2] | \0asm""",
    re.VERBOSE | re.DOTALL,
)
# A zip file whose first part is one that Word, PowerPoint or OpenDocument files begin with.
_OFFICE_DOCUMENT = re.compile(
    rb"""PK\x03\x04 .{26} (?: \[Content_Types\]\.xml | (?:_rels|docProps|customXml|word|ppt)/
       | mimetype (?!application/epub) | (?:content|meta|settings|styles)\.xml )""",
    re.VERBOSE | re.DOTALL,
)
_OFFICE_TYPES = ("wordprocessingml", "presentationml", "opendocument")
_MARKUP_OR_UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?[\s\0]*<[\0!?A-Za-z]")
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<svg\b")
_MEDIA_TYPES = ("image/", "audio/", "video/", "font/")


def read_head(stream: IO[bytes]) -> tuple[int, list[bytes]]:
    """The status, and the status line and header lines in a form that http.client can read.

    Left to itself it takes "103 Early Hints" for the answer, loses every header after a
    malformed one, and gives up at a hundred headers. Browsers do none of these.
    """
    lines: list[bytes] = []
    status, room = 0, MAX_HEAD_BYTES
    while True:
        line = stream.readline(room)
        room -= len(line)
        if not room:
            raise FetchError(Reason.TOO_LARGE, f"over {MAX_HEAD_BYTES:,} bytes of headers")
        if not line:
            raise FetchError(Reason.CONNECTION, "closed without an answer", transient=True)
        line = line.rstrip(b"\r\n").replace(b"\r", b" ").replace(b"\0", b" ")
        if not line:
            if status >= 200:
                return status, _within_count(lines)
            lines = []
        elif not lines:
            status = _status(line)
            lines.append(b"HTTP/1.1 %d" % status if line[5:6] != b"1" else line)
        elif line.startswith((b" ", b"\t")):
            lines[-1] += b" " + line.strip()
        elif name := _HEADER_LINE.match(line):
            lines.append(name[1] + b":" + line[name.end() :])


def _status(line: bytes) -> int:
    if match := _STATUS_LINE.match(line):
        return int(match[1])
    raise FetchError(Reason.BAD_RESPONSE, "the answer is not HTTP")


def _within_count(lines: list[bytes]) -> list[bytes]:
    """Of too many headers, repeats such as the hundredth Link go first."""
    if len(lines) <= 1 + MAX_HEADER_LINES:
        return lines
    first = {line.partition(b":")[0].lower(): i for i, line in reversed(list(enumerate(lines)))}
    firsts = set(first.values())
    kept = sorted(range(len(lines)), key=lambda i: i not in firsts)[: 1 + MAX_HEADER_LINES]
    return [lines[i] for i in sorted(kept)]


def read_response(raw: HTTPResponse, url: str, fetched_at: float, max_bytes: int) -> Response:
    """Raises FetchError for a body that is too large, cut off or binary."""
    if 200 <= raw.status < 300:
        body = _read_document(raw, max_bytes)
    else:
        body = _read_error_page(raw, min(max_bytes, MAX_ERROR_BODY_BYTES))
    return Response(url, raw.status, headers_for(body, raw.headers.iteritems()), body, fetched_at)


def headers_for(body: bytes, received: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """The received headers, made true of a body that is free of codings."""
    kept = [pair for pair in received if pair[0].lower() not in _CODING_HEADERS]
    return (*kept, ("Content-Length", str(len(body))))


def _read_document(raw: HTTPResponse, max_bytes: int) -> bytes:
    declared = raw.headers.get("Content-Type", "").lower()
    if (raw.length_remaining or 0) > max_bytes:
        raise _unsupported() if declared.startswith(_MEDIA_TYPES) else too_large(max_bytes)
    body = bytearray()
    try:
        for chunk in _decoded(raw, max_bytes):
            at_start = len(body) < _SNIFFED_BYTES
            body += chunk
            if at_start and _is_no_document(bytes(body[:_SNIFFED_BYTES]), declared):
                raise _unsupported()
            if len(body) > max_bytes:
                raise too_large(max_bytes)
        if body.startswith(GZIP_SIGNATURE):  # a sitemap, which is stored as it is
            _check_whole(bytes(body), max_bytes)
    except EOFError:
        raise cut_short() from None
    except zlib.error:
        raise FetchError(Reason.BAD_RESPONSE, "the body can't be decompressed") from None
    return bytes(body)


def _read_error_page(raw: HTTPResponse, max_bytes: int) -> bytes:
    """As much as can be had: the status and headers of a redirect or an error hold anyway."""
    body = bytearray()
    try:
        for chunk in _decoded(raw, max_bytes):
            body += chunk
            if len(body) > max_bytes:
                break
    except (HTTPError, FetchError, EOFError, zlib.error):
        pass
    return bytes(body[:max_bytes])


def _decoded(raw: HTTPResponse, max_bytes: int) -> Iterator[bytes]:
    """A coding that isn't one, such as "utf-8", is ignored."""
    chunks: Iterator[bytes] = iter(partial(raw.read1, _CHUNK_BYTES, decode_content=False), b"")
    codings = raw.headers.get("Content-Encoding", "").lower().replace(",", " ").split()
    if len(codings) > _MAX_CODINGS:
        raise FetchError(Reason.BAD_RESPONSE, f"compressed more than {_MAX_CODINGS} times over")
    for coding in reversed(codings):
        if coding in ("gzip", "x-gzip", "deflate"):
            chunks = inflate(_within(chunks, max_bytes + MAX_HEAD_BYTES), coding)
        elif coding in ("br", "zstd", "compress"):
            raise FetchError(Reason.BAD_RESPONSE, f"compressed with {coding}, which wasn't offered")
    return chunks


def _within(chunks: Iterable[bytes], max_bytes: int) -> Iterator[bytes]:
    """Of codings within codings, a middle one can be huge though the first and last are small."""
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > max_bytes:
            raise too_large(max_bytes)
        yield chunk


def _check_whole(gzipped: bytes, max_bytes: int) -> None:
    """One that inflates past the limit is left for its reader to refuse."""
    for piece in inflate([gzipped]):
        if (max_bytes := max_bytes - len(piece)) < 0:
            return


def _is_no_document(start: bytes, declared: str) -> bool:
    if start.startswith(GZIP_SIGNATURE):  # a gzipped sitemap, or an archive
        try:
            return _is_binary(zlib.decompressobj(31).decompress(start, _SNIFFED_BYTES), "")
        except zlib.error:
            return True
    if _OFFICE_DOCUMENT.match(start):
        return "spreadsheetml" in declared
    if start.startswith(b"PK") and any(kind in declared for kind in _OFFICE_TYPES):
        return False
    return _is_binary(start, declared) or ("svg" in declared and _SVG.match(start) is not None)


def _is_binary(start: bytes, declared: str) -> bool:
    # Text can begin like a format ("ID3 is an algorithm"), so a signature isn't enough.
    if not _BINARY_BYTE.search(start):
        return False
    if _NOT_A_DOCUMENT.match(start):
        return True
    if _MARKUP_OR_UTF16.match(start) or b"%PDF-" in start:
        return False
    return not (declared.startswith("text/") or "ml" in declared or "pdf" in declared)


def _unsupported() -> FetchError:
    return FetchError(Reason.UNSUPPORTED_TYPE, "an image, archive, recording or other binary file")


def cut_short() -> FetchError:
    return FetchError(Reason.CONNECTION, "the answer was cut short", transient=True)


def too_large(max_bytes: int) -> FetchError:
    return FetchError(Reason.TOO_LARGE, f"over {max_bytes:,} bytes")
