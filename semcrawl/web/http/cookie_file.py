"""Keeps cookies from run to run, in the standard library's LWP format.

Each change is appended at once, since a run may end with a kill. A later line overrides an
earlier one, and the file is written afresh when it has doubled.
"""

import copy
import io
import os
import string
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http.cookiejar import Cookie, LWPCookieJar
from pathlib import Path
from urllib.parse import quote, unquote

from semcrawl.errors import WriteError
from semcrawl.files import replacing

SiteCookie = tuple[str, Cookie]  # with the registrable domain that set it

_HEADER = "#LWP-Cookies-2.0\n"
_MIN_APPENDED_BYTES = 64 * 1024  # before the file is written afresh
_MAX_EXPIRY = 2**33  # the format has no years past 9999
_RETRY_SECONDS = 10
_PLAIN = string.punctuation.replace("%", "")


class CookieFile:
    """`everything` gives all the cookies now held. No failure to read or write stops a crawl."""

    def __init__(self, path: Path, everything: Callable[[], Iterable[SiteCookie]]) -> None:
        self._path, self._everything = path, everything
        self._room = 0  # none at first: an earlier run may have left half a line
        self._is_behind, self._retry_at = False, 0.0

    def read(self) -> Iterator[SiteCookie]:
        """In the order of writing. An expired cookie deletes its namesake."""
        with suppress(OSError), self._path.open(encoding="latin-1") as file:
            for line in file:
                yield from _parse(line)

    def save(self, changes: Iterable[SiteCookie] = ()) -> None:
        """Also catches up with what could not be saved before."""
        if lines := _lines(changes):
            self._room -= len(lines)
            self._is_behind = self._is_behind or self._room < 0 or not self._append(lines)
        # A new crawl makes requests before it has a folder.
        if self._is_behind and time.monotonic() >= self._retry_at and self._path.parent.is_dir():
            self._rewrite()

    def _append(self, lines: bytes) -> bool:
        try:
            with open(os.open(self._path, os.O_WRONLY | os.O_APPEND), "wb") as file:
                file.write(lines)
        except OSError:
            return False
        return True

    def _rewrite(self) -> None:
        content = _HEADER.encode() + _lines(self._everything())
        try:
            with replacing(self._path, private=True) as partial:
                partial.write_bytes(content)
        except (OSError, WriteError):
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        else:
            self._is_behind, self._room = False, max(len(content), _MIN_APPENDED_BYTES)


def _lines(cookies: Iterable[SiteCookie]) -> bytes:
    """Escaped, and without the server's other attributes, which the format would write raw."""
    text = ""
    for site, held in cookies:
        cookie, jar = copy.copy(held), LWPCookieJar()
        cookie.name = quote(held.name, safe="")
        cookie.value = held.value and quote(held.value, _PLAIN)
        cookie.path = quote(held.path, _PLAIN)
        cookie.expires = held.expires and min(held.expires, _MAX_EXPIRY)
        cookie.comment = cookie.comment_url = None
        vars(cookie)["_rest"] = {"site": site}
        jar.set_cookie(cookie)
        text += jar.as_lwp_str()
    return text.encode("ascii", "replace")


def _parse(line: str) -> Iterator[SiteCookie]:
    """Line by line, since the library gives up a whole file at the first damage."""
    jar = LWPCookieJar()
    with suppress(OSError), warnings.catch_warnings(action="ignore"):
        jar._really_load(io.StringIO(_HEADER + line), "", True, True)  # type: ignore[attr-defined]
    for cookie in jar:
        site = cookie.get_nonstandard_attr("site")
        if site and cookie.path and cookie.version is not None:  # the last field of a whole line
            cookie.name, cookie.path = unquote(cookie.name), unquote(cookie.path)
            cookie.value = cookie.value and unquote(cookie.value)
            yield site, cookie
