"""The Transport that uses the network."""

import http.client
import re
import ssl
import threading
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from requests import PreparedRequest
from requests.structures import CaseInsensitiveDict
from urllib3.exceptions import HTTPError

from semcrawl.certificates import context_factory
from semcrawl.records import Reason, Request, Response
from semcrawl.web.http.addresses import looks_private, refusal
from semcrawl.web.http.attempt import Attempt, current_attempt
from semcrawl.web.http.connections import GuardedAdapter
from semcrawl.web.http.cookies import Cookies
from semcrawl.web.http.messages import MAX_BODY_BYTES, cut_short, read_response
from semcrawl.web.http.proxies import Proxy, configured_proxies
from semcrawl.web.transport import FetchError, user_agent
from semcrawl.web.urls import host_of, normalize_url, origin_of

_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.9,*/*;q=0.8"
_ORIGIN_AND_TARGET = re.compile(r"([^/?#]*//[^/?#]*)?/?([^#]*)")
_UNSENDABLE = re.compile(r"[^!-~]+")
_TUNNEL_REFUSED = re.compile(r"Tunnel connection failed: (\d{3})")
_PROXY_LOGIN = "the proxy wants a user name and password: give http://user:password@host:port"


class HttpTransport:
    """GETs over pooled connections. `timeout` covers a whole request, from look-up to last byte."""

    def __init__(
        self,
        *,
        contact: str = "",
        ca_bundle: Path | None = None,
        cookie_file: Path | None = None,
        timeout: float = 60,
        max_bytes: int = MAX_BODY_BYTES,
    ) -> None:
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._headers = {
            "User-Agent": user_agent(contact),
            "Accept": _ACCEPT,
            "Accept-Encoding": "gzip, deflate",
        }
        self._closed = threading.Event()
        self._last_resolved: list[str] = []
        self._cookies = Cookies(cookie_file)
        self._proxies = configured_proxies()
        new_context = context_factory(ca_bundle)
        self._adapters = {
            proxy: GuardedAdapter(proxy, new_context) for proxy in {None, *self._proxies.values()}
        }
        self._route = lru_cache(maxsize=10_000)(self._find_route)

    def get(self, request: Request) -> Response:
        written_origin, target = _split(request.url)
        origin, proxy = self._route(written_origin)
        url = origin + target
        forwarded = proxy is not None and origin.startswith("http:")
        attempt = Attempt(
            url if forwarded else target,
            request.allow_private,
            self._timeout,
            self._max_bytes,
            self._closed,
            self._last_resolved,
        )
        attempt.seconds_left()
        if proxy and not request.allow_private:
            host = host_of(origin)
            if attempt.wait_for(lambda: looks_private(host)):
                raise refusal(host)
        token = current_attempt.set(attempt)
        try:
            response = self._exchange(request, url, self._adapters[proxy])
        except (OSError, HTTPError, http.client.HTTPException, ValueError) as error:
            raise explain_failure(error) from None
        finally:
            current_attempt.reset(token)
        if forwarded and response.status == 407:
            raise FetchError(Reason.PROXY, _PROXY_LOGIN)
        return response

    def close(self) -> None:
        self._closed.set()
        self._cookies.save()
        for adapter in self._adapters.values():
            adapter.close()

    def _find_route(self, written_origin: str) -> tuple[str, Proxy | None]:
        url = normalize_url(written_origin)
        if url is None:
            raise FetchError(Reason.CONNECTION, "not a valid http or https URL")
        origin = origin_of(url)
        proxy = self._proxies.get(origin.partition(":")[0])
        return origin, proxy if proxy and proxy.serves(origin) else None

    def _exchange(self, request: Request, url: str, adapter: GuardedAdapter) -> Response:
        prepared = PreparedRequest()
        prepared.method, prepared.url = "GET", url
        prepared.headers = CaseInsensitiveDict(self._headers)
        prepared.headers["Host"] = url.split("/", 3)[2]
        if cookie := self._cookies.header_for(url):
            prepared.headers["Cookie"] = cookie
        prepared.headers.update(request.headers)
        raw = adapter.send(prepared, stream=True, timeout=self._timeout).raw
        try:
            self._cookies.remember(url, raw.headers.getlist("Set-Cookie"))
            return read_response(raw, request.url, time.time(), self._max_bytes)
        finally:
            raw.close()  # drops the connection, unless the body was read to its end
            raw.release_conn()


def _split(url: str) -> tuple[str, str]:
    """The origin as written, and the target with only what HTTP can't carry escaped."""
    origin, rest = _ORIGIN_AND_TARGET.findall(url)[0]
    return origin, "/" + _UNSENDABLE.sub(lambda text: quote(text[0], errors="replace"), rest)


def explain_failure(error: BaseException) -> FetchError:
    """Word it from the innermost cause: the layers above quote URLs and object addresses."""
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return FetchError(Reason.CERTIFICATE, getattr(cause, "verify_message", str(cause)))
    cause = causes[-1]
    if isinstance(cause, TimeoutError):
        return FetchError(Reason.TIMEOUT, "no answer in time", transient=True)
    if isinstance(cause, ssl.SSLError):
        cut_off = isinstance(cause, ssl.SSLEOFError | ssl.SSLZeroReturnError)
        return FetchError(Reason.CONNECTION, f"TLS failed: {cause.reason}", transient=cut_off)
    if tunnel := _TUNNEL_REFUSED.match(str(cause)):
        status = int(tunnel[1])
        detail = _PROXY_LOGIN if status == 407 else f"the proxy answered {status}"
        return FetchError(Reason.PROXY, detail, transient=status >= 500)
    if isinstance(cause, OSError):
        return FetchError(Reason.CONNECTION, cause.strerror or "the connection broke", True)
    if any(isinstance(cause, http.client.IncompleteRead) for cause in causes):
        return cut_short()
    return FetchError(Reason.BAD_RESPONSE, f"malformed HTTP ({type(cause).__name__})")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        wrapped = (part for part in error.args if isinstance(part, BaseException))
        error = next(wrapped, None) or error.__cause__
