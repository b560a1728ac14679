"""Downloads one file of language data: with progress, through proxies, and on from where it broke.

Not through the crawler's client, which keeps a body in memory and within a page's limits.
"""

import hashlib
import logging
import socket
import ssl
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPSHandler, Request, build_opener

from semcrawl.version import VERSION

_PAUSES = (0.5, 2, 5)  # seconds before each further try that follows one with no progress
_SECONDS_BETWEEN_LINES = 5
_WORTH_RETRYING = (408, 416, 429, 500, 502, 503, 504)

log = logging.getLogger(__name__)


def download(url: str, scratch: Path, sha256: str | None = None, *, timeout: float = 60) -> Path:
    """The file, in `scratch`. What has arrived of it waits beside that folder for the next run.

    Raises an OSError whose text is for the user.
    """
    address = urlsplit(url)
    name = PurePosixPath(address.path).name
    partial = scratch.parent / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.download"
    pauses = list(_PAUSES)
    most = _size(partial)
    with progress(f"Downloading {name}") as show:
        while True:
            try:
                _continue(url, partial, timeout, show, is_pinned=bool(sha256))
                break
            except (OSError, HTTPException) as error:
                cause = error.reason if type(error) is URLError else error
                if _size(partial) > most:
                    most, pauses = _size(partial), list(_PAUSES)
                if not pauses or _is_final(cause, has_begun=most > 0):
                    raise OSError(f"{address.hostname}: {_in_words(cause)}") from error
                time.sleep(pauses.pop(0))
    partial.with_suffix(".etag").unlink(missing_ok=True)
    file = partial.replace(scratch / name)
    with file.open("rb") as content:
        if sha256 and hashlib.file_digest(content, "sha256").hexdigest() != sha256:
            raise OSError(f"{address.hostname}: what it sent is not {name}, by its checksum")
    return file


def _continue(
    url: str, partial: Path, timeout: float, show: Callable[[int, int], None], *, is_pinned: bool
) -> None:
    """A part is kept only if a checksum or an ETag can tell that the rest is of the same file."""
    note = partial.with_suffix(".etag")
    etag = note.read_text("utf-8") if note.exists() else ""
    start = _size(partial) if is_pinned or etag else 0
    try:
        reply = _request(url, start, timeout)
    except HTTPError as error:
        if error.code == 416:  # the part is no shorter than the file
            partial.unlink(missing_ok=True)
        raise
    if reply.status == 206 and not is_pinned and reply.headers["ETag"] != etag:
        reply.close()
        reply = _request(url, 0, timeout)
    with reply, partial.open("ab" if reply.status == 206 else "wb") as output:
        note.write_text(reply.headers["ETag"] or "", "utf-8")
        total = output.tell() + reply.length if reply.length else 0
        while chunk := reply.read1(1 << 20):
            output.write(chunk)
            show(output.tell(), total)
        if output.tell() < total:
            raise IncompleteRead(b"")


def _request(url: str, start: int, timeout: float) -> HTTPResponse:
    """urllib takes its proxies from the environment, or else from the system's settings."""
    from semcrawl.certificates import context_factory

    headers = {"User-Agent": f"semcrawl/{VERSION}"}
    if start:
        headers["Range"] = f"bytes={start}-"
    opener = build_opener(HTTPSHandler(context=context_factory(None)()))
    reply: HTTPResponse = opener.open(Request(url, headers=headers), timeout=timeout)
    return reply


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _is_final(cause: object, *, has_begun: bool) -> bool:
    if isinstance(cause, HTTPError):
        return cause.code not in _WORTH_RETRYING
    if isinstance(cause, socket.gaierror):  # offline or blocked, unless it worked a moment ago
        return not has_begun
    return isinstance(cause, ssl.SSLCertVerificationError)


def _in_words(cause: object) -> str:
    match cause:
        case HTTPError():
            return f"it answers {cause.code} {cause.reason}".strip()
        case socket.gaierror():
            return "no such host can be found"
        case ssl.SSLCertVerificationError():
            return "its certificate isn't trusted; SSL_CERT_FILE can name your organisation's"
        case TimeoutError():
            return "it doesn't answer"
        case IncompleteRead():
            return "the connection keeps breaking"
    return getattr(cause, "strerror", None) or str(cause)


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the bytes done and in all, 0 if unknown. A bar, or lines in a log."""
    if sys.stderr and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        columns = (*Progress.get_default_columns(), DownloadColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(title, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total or None)
        return
    due = 0.0

    def show(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            share = f": {done / total:.0%} of {total / 1e6:.1f} MB" if total else ""
            log.info("%s%s", title, share)

    yield show
