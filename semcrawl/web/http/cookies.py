"""The cookies of one run, in bounded memory."""

import threading
from collections import OrderedDict
from email.message import Message
from http.cookiejar import CookieJar, DefaultCookiePolicy
from types import SimpleNamespace
from typing import Any
from urllib.request import Request

from semcrawl.web.urls import host_of, registrable_domain

MAX_COOKIE_DOMAINS = 2000
MAX_COOKIES_PER_DOMAIN = 50
MAX_COOKIE_BYTES = 4096
MAX_COOKIE_BYTES_PER_DOMAIN = 7000  # servers commonly refuse a header line over 8 KB


class Cookies:
    """A jar for each registrable domain, so that none can set a cookie for another."""

    def __init__(self) -> None:
        self._jars: OrderedDict[str, CookieJar] = OrderedDict()
        self._lock = threading.Lock()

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
            return
        headers = Message()
        for value in set_cookies:
            if len(value) <= MAX_COOKIE_BYTES:
                headers["Set-Cookie"] = value
        response: Any = SimpleNamespace(info=lambda: headers)
        domain = registrable_domain(host_of(url))
        with self._lock:
            jar = self._jars[domain] = self._jars.pop(domain, _new_jar())
            jar.extract_cookies(response, Request(url))
            _trim(jar)
            if len(self._jars) > MAX_COOKIE_DOMAINS:
                self._jars.popitem(last=False)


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
