"""Connections for requests that check the address they use and obey the current Attempt."""

import errno
import http.client
import io
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

from semcrawl.records import Reason
from semcrawl.web.http.addresses import is_name, is_private, refusal
from semcrawl.web.http.attempt import AttemptReader, current_attempt
from semcrawl.web.http.messages import read_head
from semcrawl.web.http.proxies import Proxy
from semcrawl.web.transport import FetchError
from semcrawl.web.urls import host_of

# At full speed, about this many hosts are asked while one waits out its delay. A new connection
# costs three times what a request does, and far more with TLS.
MAX_POOLED_ORIGINS = 1024
MAX_IDLE_PER_ORIGIN = 8
NEXT_ADDRESS_SECONDS = 10.0

_OPEN_FILES_PER_ORIGIN = 4  # leaves three quarters for requests in flight, and all else
_NO_NETWORK = frozenset({errno.ENETUNREACH, errno.ENETDOWN})


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **options: Any) -> None:
        super().__init__(sock, *args, **options)
        self.fp.close()
        self.fp = io.BufferedReader(AttemptReader(sock), 64 * 1024)

    def begin(self) -> None:
        stream = self.fp
        _, lines = read_head(stream)
        self.fp = io.BytesIO(b"\r\n".join([*lines, b"", b""]))  # type: ignore[assignment]
        try:
            super().begin()
        finally:
            self.fp = stream


class _Connection(HTTPConnection):
    response_class = _TimedResponse
    _leads_to_private = False

    def connect(self) -> None:
        current_attempt.get().wait_for(super().connect, discard=self.close)

    def _new_conn(self) -> socket.socket:
        if self.proxy is not None:
            return _connect_to_proxy(self._dns_host, self.port)
        sock, address = _connect(self._dns_host, self.port, current_attempt.get().allow_private)
        self._leads_to_private = is_private(address)
        return sock

    def request(self, method: str, url: str, *args: Any, **options: Any) -> None:
        attempt = current_attempt.get()
        if self.sock is not None and self._leads_to_private and not attempt.allow_private:
            raise refusal(self.host)  # an earlier request, which was allowed, left it open
        # urllib3 has escaped `url` again, and to a server ?f[0] and ?f%5B0%5D may differ.
        super().request(method, attempt.target, *args, **options)


class _SecureConnection(_Connection, HTTPSConnection):
    def __init__(self, *args: Any, new_context: Callable[[], ssl.SSLContext], **options: Any):
        super().__init__(*args, **options)
        self.ssl_context = new_context()
        if self.proxy_config is not None:
            self.proxy_config = self.proxy_config._replace(ssl_context=new_context())


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class GuardedAdapter(HTTPAdapter):
    """Sends through one proxy, or none.

    Used without a Session, which would read .netrc, rewrite the URL and double the CPU time.
    """

    def __init__(self, proxy: Proxy | None, new_context: Callable[[], ssl.SSLContext]) -> None:
        super().__init__(_poolable_origins(), MAX_IDLE_PER_ORIGIN)
        self._proxy = proxy
        self._pools: PoolManager = self.proxy_manager_for(proxy.url) if proxy else self.poolmanager
        self._pools.pool_classes_by_scheme = {
            "http": _Pool,
            "https": lambda *args, **options: _SecurePool(
                *args, new_context=new_context, **options
            ),
        }

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        return self._proxy.headers if self._proxy else {}

    def get_connection_with_tls_context(
        self, request: PreparedRequest, *args: Any, **options: Any
    ) -> HTTPConnectionPool:
        scheme, _, authority, _ = str(request.url).split("/", 3)
        port = authority.rpartition("]")[2].partition(":")[2]
        if port == "0":  # urllib3 would use the default port
            raise FetchError(Reason.CONNECTION, "port 0 can't be connected to")
        return self._pools.connection_from_host(
            host_of(str(request.url)), int(port) if port else None, scheme[:-1]
        )

    def cert_verify(self, *args: Any, **options: Any) -> None:
        """Each connection's own context verifies. requests would add certifi's roots to it."""

    def request_url(self, *args: Any, **options: Any) -> str:
        return "/"  # the connection sends the attempt's target instead

    def build_response(self, req: PreparedRequest, resp: Any) -> Response:
        response = Response.__new__(Response)  # only `raw` is read, and the rest costs time
        response.raw = resp
        return response


def _poolable_origins() -> int:
    """macOS gives a process 256 open files and Linux 1,024, until it asks for more."""
    if sys.platform == "win32":
        return MAX_POOLED_ORIGINS
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES_PER_ORIGIN * MAX_POOLED_ORIGINS
    if most != resource.RLIM_INFINITY:
        wanted = min(wanted, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        wanted = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(1, wanted // _OPEN_FILES_PER_ORIGIN)


def _connect_to_proxy(host: str, port: int) -> socket.socket:
    try:
        return _connect(host, port, allow_private=True)[0]
    except FetchError as error:
        detail = f"the proxy {host}:{port} can't be reached: {error.detail}"
        raise FetchError(Reason.PROXY, detail, offline=True) from None


def _connect(host: str, port: int, allow_private: bool) -> tuple[socket.socket, str]:
    """The name is looked up once, so the address that was checked is the one that is used."""
    attempt = current_attempt.get()
    found = [
        entry for entry in _look_up(host, port) if allow_private or not is_private(entry[1][0])
    ]
    if not found:
        raise refusal(host)
    failures: list[tuple[int, OSError]] = []
    for index, (family, address) in enumerate(found, 1):
        left = attempt.seconds_left()
        seconds = left if index == len(found) else min(left / 2, NEXT_ADDRESS_SECONDS)
        try:
            return _open(family, address, seconds, left), address[0]
        except OSError as error:
            failures.append((family, error))
    raise connection_failure(failures)


def _look_up(host: str, port: int) -> list[tuple[int, Any]]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise FetchError(Reason.DNS, f"{host[:100]} is not a valid host name") from None
    except OSError as error:
        offline = _is_offline(error)
        raise FetchError(Reason.DNS, f"{host}: {error.strerror}", offline=offline) from None
    if is_name(host):
        current_attempt.get().last_resolved[:] = [host]
    # IPv4 first: a broken IPv6 route is silent, and would use up the deadline.
    return sorted(((entry[0], entry[4]) for entry in found), key=lambda e: e[0] != socket.AF_INET)


def _is_offline(failed_look_up: OSError) -> bool:
    """With no network, macOS and Windows say that no name exists. So try one that did."""
    for known in current_attempt.get().last_resolved:
        try:
            return not socket.getaddrinfo(known, None, type=socket.SOCK_STREAM)
        except OSError:
            return True
    return failed_look_up.errno in (socket.EAI_AGAIN, *_NO_NETWORK)


def _open(family: int, address: Any, seconds: float, then_seconds: float) -> socket.socket:
    sock = socket.socket(family, socket.SOCK_STREAM)
    try:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(seconds)
        sock.connect(address)
        sock.settimeout(then_seconds)
    except OSError:
        sock.close()
        raise
    return sock


def connection_failure(failures: list[tuple[int, OSError]]) -> FetchError:
    """One error for the failure of each address, given with its family."""
    reached = [error for _, error in failures if error.errno not in _NO_NETWORK]
    error = reached[0] if reached else failures[0][1]
    if isinstance(error, TimeoutError):
        return FetchError(Reason.TIMEOUT, "no connection in time", transient=True)
    # Having no route to an IPv6-only host is normal on a working network.
    offline = not reached and any(family == socket.AF_INET for family, _ in failures)
    return FetchError(Reason.CONNECTION, error.strerror or str(error), True, offline)
