"""The cookies of a crawl, in bounded memory."""

import copy
import threading
from collections import OrderedDict
from collections.abc import Iterator
from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.request import Request

from semcrawl.web.http.cookie_file import CookieFile, SiteCookie
from semcrawl.web.urls import host_of, registrable_domain

MAX_COOKIE_DOMAINS = 2000
MAX_COOKIES_PER_DOMAIN = 50
MAX_COOKIE_BYTES = 4096
MAX_COOKIE_BYTES_PER_DOMAIN = 7000  # servers commonly refuse a header line over 8 KB

_Name = tuple[str, str, str]  # domain, path and name


class Cookies:
    """A jar for each registrable domain, so that none can set a cookie for another."""

    def __init__(self, file: Path | None = None) -> None:
        self._jars: OrderedDict[str, CookieJar] = OrderedDict()
        self._lock = threading.Lock()
        self._file = CookieFile(file, self._everything) if file else None
        for domain, cookie in self._file.read() if self._file else ():
            self._jar_for(domain).set_cookie(cookie)
        for jar in self._jars.values():
            jar.clear_expired_cookies()
            _trim(jar)

    def header_for(self, url: str) -> str | None:
        if not self._jars:
            return None
        domain = registrable_domain(host_of(url))
        with self._lock:
            if domain not in self._jars:
                return None
            self._jars.move_to_end(domain)
            request = Request(url)
            self._jars[domain].add_cookie_header(request)
        return request.get_header("Cookie")

    def remember(self, url: str, set_cookies: list[str]) -> None:
        if not set_cookies:
            self.save()
            return
        headers = Message()
        for value in set_cookies:
            if len(value) <= MAX_COOKIE_BYTES:
                headers["Set-Cookie"] = value
        response: Any = SimpleNamespace(info=lambda: headers)
        domain = registrable_domain(host_of(url))
        with self._lock:
            jar = self._jar_for(domain)
            before = _by_name(jar)
            jar.extract_cookies(response, Request(url))
            _trim(jar)
            if self._file:
                self._file.save((domain, cookie) for cookie in _changes(before, _by_name(jar)))

    def save(self) -> None:
        """Write what was set while the file could not be written."""
        if self._file:
            with self._lock:
                self._file.save()

    def _jar_for(self, domain: str) -> CookieJar:
        jar = self._jars.pop(domain) if domain in self._jars else _new_jar()
        self._jars[domain] = jar
        if len(self._jars) > MAX_COOKIE_DOMAINS:
            self._jars.popitem(last=False)
        return jar

    def _everything(self) -> Iterator[SiteCookie]:
        return ((domain, cookie) for domain, jar in self._jars.items() for cookie in jar)


def _by_name(jar: CookieJar) -> dict[_Name, Cookie]:
    return {(cookie.domain, cookie.path, cookie.name): cookie for cookie in jar}


def _changes(before: dict[_Name, Cookie], after: dict[_Name, Cookie]) -> Iterator[Cookie]:
    """A cookie that is gone is given as one that has expired."""
    for name, cookie in after.items():
        if name not in before or vars(before[name]) != vars(cookie):
            yield cookie
    for name in before.keys() - after.keys():
        gone = copy.copy(before[name])
        gone.value, gone.expires = "", 1
        yield gone


def _new_jar() -> CookieJar:
    return CookieJar(
        DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
    )


def _trim(jar: CookieJar) -> None:
    """The jar is emptied and refilled, since removing a cookie leaves its path behind."""
    cookies = list(jar)[-MAX_COOKIES_PER_DOMAIN:]
    sizes = [len(f"{cookie.name}={cookie.value}; {cookie.path}") for cookie in cookies]
    while sum(sizes) > MAX_COOKIE_BYTES_PER_DOMAIN:
        del cookies[0], sizes[0]
    jar.clear()
    for cookie in cookies:
        jar.set_cookie(cookie)
