"""Writing responses as WARC, and answering requests from a WARC file."""

import contextlib
import io
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from http.client import responses as status_phrases
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from urllib3 import HTTPHeaderDict, HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataException, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from semcrawl.errors import InputError
from semcrawl.records import Reason, Request, Response
from semcrawl.version import VERSION
from semcrawl.web.http.messages import (
    MAX_BODY_BYTES,
    MAX_HEAD_BYTES,
    headers_for,
    read_head,
    read_response,
    too_large,
)
from semcrawl.web.transport import PRODUCT_TOKEN, FetchError
from semcrawl.web.urls import normalize_url, target_of
from semcrawl.web.usage import TDM_PATH

_CHUNK_SIZE_LINE = re.compile(rb"[0-9A-Fa-f]+[ \t]*(?:;.*)?\r\n")
# warcio raises AttributeError and the like on records that stop halfway.
_DAMAGE = (
    ArchiveLoadFailed,
    StatusAndHeadersParserException,
    AttributeError,
    ValueError,
    zlib.error,
)


class _ExactHeaders(StatusAndHeaders):
    """Writes back the bytes that were received, where warcio would escape them."""

    def to_ascii_bytes(self, filter_func: Any = None) -> bytes:
        return f"{self.to_str(filter_func)}\r\n".encode("latin-1", "replace")


def write_warc(responses: Iterable[Response], stream: BinaryIO, *, compress: bool = True) -> int:
    """Write WARC 1.1 and return the number of responses. Bodies are stored decoded."""
    writer = WARCWriter(stream, gzip=compress, warc_version="1.1")
    about = {"software": f"{PRODUCT_TOKEN}/{VERSION}", "format": "WARC File Format 1.1"}
    writer.write_record(writer.create_warcinfo_record("", about))
    count = 0
    for response in responses:
        headers = headers_for(response.body, response.headers)
        status = f"{response.status} {status_phrases.get(response.status, 'Unknown')}"
        fetched = datetime.fromtimestamp(response.fetched_at, UTC)
        record = writer.create_warc_record(
            response.url,
            "response",
            payload=io.BytesIO(response.body),
            length=len(response.body),
            warc_headers_dict={"WARC-Date": fetched.strftime("%Y-%m-%dT%H:%M:%S.%fZ")},
            http_headers=_ExactHeaders(
                status,
                [(name, re.sub(r"[\r\n]+", " ", value)) for name, value in headers],
                protocol="HTTP/1.1",
            ),
        )
        writer.write_record(record)
        count += 1
    return count


class _RecordPosition(NamedTuple):
    rank: int
    offset: int
    body_offset: int | None  # another record's, for a revisit; None if that isn't in the file


class ReplayTransport:
    """Answers from an archive and never uses the network. Only offsets are kept in memory.

    Of several records for one URL, the last complete success is used, or else the last one.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[str, _RecordPosition] = {}
        self.is_damaged = False  # the file stops or goes wrong; what came before is usable
        try:
            # warcio prints a line for each block that it can't inflate.
            with path.open("rb") as file, contextlib.redirect_stderr(io.StringIO()):
                if file.read(4).startswith((b"WARC", b"\x1f\x8b")):
                    file.seek(0)
                    self._index(file)
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.") from None
        pages = (url for url in self._entries if target_of(url) not in ("/robots.txt", TDM_PATH))
        self.first_url: str = next(pages, "")
        if not self.first_url:
            raise InputError(f"{path} is not a WARC file, or holds no web pages.")

    def get(self, request: Request) -> Response:
        url = normalize_url(request.url)
        entry = self._entries.get(url or "")
        if entry is None and url and target_of(url) == "/robots.txt":
            return Response(request.url, 404, (("Content-Length", "0"),), b"", time.time())
        if entry is None:
            raise FetchError(Reason.NOT_ARCHIVED, f"not in {self._path.name}")
        if entry.body_offset is None:
            raise FetchError(Reason.NOT_ARCHIVED, "its content is in another archive")
        try:
            return self._replay(request.url, entry.offset, entry.body_offset)
        except OSError as error:
            raise InputError(f"Can't read {self._path}: {error.strerror}.") from None
        except FetchError as error:
            raise _damaged() if error.transient else error from None  # a retry would read the same
        except (*_DAMAGE, StopIteration, HTTPError, ChunkedDataException):
            raise _damaged() from None

    def close(self) -> None:
        """Nothing is held open: each request opens the file, so threads need no lock."""

    def _index(self, file: BinaryIO) -> None:
        originals: dict[str, int] = {}  # by record ID and by payload digest
        revisits = []
        for url, record, offset, rank in self._records(file):
            field = record.rec_headers.get_header
            if record.rec_type == "revisit":
                keys = (field("WARC-Refers-To"), field("WARC-Payload-Digest"))
                revisits.append((url, rank, offset, keys))
                self._offer(url, _RecordPosition(-1, offset, None))
                continue
            self._offer(url, _RecordPosition(rank, offset, offset))
            for key in filter(None, (field("WARC-Record-ID"), field("WARC-Payload-Digest"))):
                originals.setdefault(key, offset)
        for url, rank, offset, keys in revisits:
            original = next((originals[key] for key in keys if key in originals), None)
            if original is not None:
                self._offer(url, _RecordPosition(rank, offset, original))

    def _offer(self, url: str, entry: _RecordPosition) -> None:
        held = self._entries.get(url)
        if held is None or entry[:2] > held[:2]:
            self._entries[url] = entry

    def _records(self, file: BinaryIO) -> Iterator[tuple[str, ArcWarcRecord, int, int]]:
        records = WARCIterator(file, no_record_parse=True)
        whole_until = 0
        try:
            for record in records:
                url = normalize_url(record.rec_headers.get_header("WARC-Target-URI") or "")
                rank = _rank(record)
                offset = records.get_record_offset()  # reads to the record's end
                is_cut = record.length is None or record.raw_stream.limit > 0
                if not is_cut and (record.length or record.rec_type != "response"):
                    whole_until = records.offset
                if url and record.rec_type in ("response", "revisit"):
                    yield url, record, offset, 0 if is_cut else rank
        except _DAMAGE as error:
            if "non-chunked gzip" in str(error):
                raise InputError(
                    f"{self._path} was compressed as a whole, not record by record. "
                    "Unpack it, and give the .warc file."
                ) from None
        self.is_damaged = whole_until < file.seek(0, io.SEEK_END)

    def _replay(self, url: str, offset: int, body_offset: int) -> Response:
        block, fetched_at = self._block(body_offset)
        status, headers, body = _message(block)
        if offset != body_offset:
            block, fetched_at = self._block(offset)
            if block and (revisit := _message(block))[0] != 304:
                status, newer, _ = revisit
                for name in ("Content-Encoding", "Content-Length"):  # these describe the body
                    newer.discard(name)
                    if name in headers:
                        newer[name] = headers[name]
                headers = newer
        raw = HTTPResponse(io.BytesIO(body), headers, status, preload_content=False)
        return read_response(raw, url, fetched_at, MAX_BODY_BYTES)

    def _block(self, offset: int) -> tuple[bytes, float]:
        with self._path.open("rb") as file:
            file.seek(offset)
            record = next(WARCIterator(file, no_record_parse=True))
            field = record.rec_headers.get_header
            if record.length is None or (field("WARC-Truncated") and record.rec_type != "revisit"):
                raise _damaged()
            if record.length > MAX_BODY_BYTES + MAX_HEAD_BYTES:
                raise too_large(MAX_BODY_BYTES)
            block = record.raw_stream.read()
        if len(block) < record.length:
            raise _damaged()
        return block, datetime.fromisoformat(field("WARC-Date") or "").timestamp()


def _rank(record: ArcWarcRecord) -> int:
    """How much a record is to be preferred to others for the same URL."""
    if record.rec_type != "revisit" and record.rec_headers.get_header("WARC-Truncated"):
        return 0
    try:
        status, _ = read_head(record.raw_stream)
    except FetchError:
        return 0
    return 0 if status in (206, 304) else 2 if status < 300 else 1


def _message(block: bytes) -> tuple[int, HTTPHeaderDict, bytes]:
    """The status, headers and unchunked body of an archived response."""
    stream = io.BytesIO(block)
    try:
        status, lines = read_head(stream)
    except FetchError:
        raise _damaged() from None
    headers = HTTPHeaderDict()
    for line in lines[1:]:
        name, _, value = line.decode("latin-1").partition(":")
        headers.add(name, value.strip(" \t"))
    body = block[stream.tell() :]
    # Some archivers store the body unchunked, and keep the header.
    if "chunked" in headers.pop("Transfer-Encoding", "").lower():
        headers.discard("Content-Length")
        if _CHUNK_SIZE_LINE.match(body):
            without_trailers = re.sub(rb"\r\n0\r\n(?:[\w-]+:.*\r\n)+\r\n\Z", b"\r\n0\r\n\r\n", body)
            body = ChunkedDataReader(io.BytesIO(without_trailers), raise_exceptions=True).read()
    return status, headers, body


def _damaged() -> FetchError:
    return FetchError(Reason.BAD_RESPONSE, "its record in the archive is incomplete")
