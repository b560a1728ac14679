"""A client of the SPARQL 1.1 Graph Store HTTP Protocol."""

import base64
import logging
import re
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import requests
from pyoxigraph import Quad, RdfFormat, parse
from requests.adapters import HTTPAdapter
from requests.auth import HTTPDigestAuth
from urllib3.exceptions import HTTPError, ProtocolError

from semcrawl.certificates import context_factory
from semcrawl.errors import SemcrawlError
from semcrawl.graph.upload.store_address import PASSWORD_VARIABLE, TOKEN_VARIABLE, StoreAddress
from semcrawl.records import Reason
from semcrawl.web.http.addresses import is_loopback
from semcrawl.web.http.client import explain_failure
from semcrawl.web.http.proxies import Proxy, configured_proxies
from semcrawl.web.transport import user_agent
from semcrawl.web.urls import host_of, origin_of

PAUSES = (1.0, 5.0)  # seconds before each further try of a request
WHICH_ENDPOINT = (
    "Check that this is the store's Graph Store Protocol endpoint and not its query endpoint: "
    "Oxigraph's ends in /store, and Fuseki's in /DATASET/data."
)

_TIMEOUTS = (30, 600)  # to connect; to answer, which takes a while when a large graph is cleared
_BUSY = (429, 502, 503, 504)
_MAX_QUOTED = 300
_TURTLE = {"Content-Type": "text/turtle; charset=utf-8"}  # more stores know it than N-Triples
_HEADERS = {
    "GET": {"Accept": "application/n-triples, text/turtle;q=0.9, */*;q=0.1"},
    "PUT": _TURTLE,
    "POST": _TURTLE,
}

log = logging.getLogger(__name__)


class StoreError(SemcrawlError):
    """`status` is that of the store's answer, or 0 if it gave no usable one."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class _Adapter(HTTPAdapter):
    def __init__(self, proxy: Proxy | None, new_context: Callable[[], ssl.SSLContext]) -> None:
        super().__init__()
        self._proxy, self._context = proxy, new_context()

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        return self._proxy.headers if self._proxy else {}

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, proxy_ssl_context=self._context, **options)

    def build_connection_pool_key_attributes(self, *args: Any, **options: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*args, **options)
        return host, {"ssl_context": self._context} if host["scheme"] == "https" else {}

    def cert_verify(self, *args: Any, **options: Any) -> None:
        """The context verifies. requests would add certifi's roots to it."""


class StoreClient:
    """It follows no redirect, so a login and the data go only where the user said."""

    def __init__(self, address: StoreAddress, ca_bundle: Path | None = None) -> None:
        self.address, scheme = address, address.url.partition(":")[0]
        proxy = configured_proxies().get(scheme)
        self._proxy = proxy if proxy and proxy.serves(origin_of(address.url)) else None
        self._session = session = requests.Session()
        session.trust_env = False
        session.proxies = {scheme: self._proxy.url} if self._proxy else {}
        session.mount(f"{scheme}://", _Adapter(self._proxy, context_factory(ca_bundle)))
        session.headers["User-Agent"] = user_agent()
        self._secrets, self._unsent_login = address.secrets, ""
        if address.user:
            login = f"{address.user}:{address.password}".encode(errors="surrogateescape")
            self._secrets.insert(0, base64.b64encode(login).decode())
            self._unsent_login = f"Basic {self._secrets[0]}"
        elif address.token:
            session.headers["Authorization"] = f"Bearer {address.token}"
        is_exposed = scheme == "http" and not is_loopback(host_of(address.url))
        if is_exposed and (address.password or address.token):
            log.warning("The login crosses the network unencrypted. Use https:// if you can.")

    def close(self) -> None:
        self._session.close()

    def has(self, graph: str) -> bool:
        """Some stores answer for an absent graph with an empty one, so HEAD wouldn't tell."""
        with self.reading(graph) as triples:
            return next(triples, None) is not None

    @contextmanager
    def reading(self, graph: str) -> Iterator[Iterator[Quad]]:
        with self._request("GET", graph) as answer:
            media_type = answer.headers.get("Content-Type", "")
            body: Any = answer.raw
            body.decode_content = True
            if answer.status_code in (204, 404, 410):
                answer.raw.drain_conn()
                yield iter(())
                return
            try:
                syntax = RdfFormat.from_media_type(media_type) or RdfFormat.TURTLE
                yield parse(body, syntax, lenient=True)
            except SyntaxError:
                raise StoreError(
                    f"{self.address.url} answers with something other than RDF. {WHICH_ENDPOINT}"
                ) from None
            except (OSError, HTTPError) as error:
                raise self._unreachable(error) from None

    def put(self, graph: str, triples: bytes) -> None:
        self._change("PUT", graph, triples)

    def post(self, graph: str, triples: bytes, *, can_repeat: bool = True) -> None:
        self._change("POST", graph, triples, can_repeat)

    def delete(self, graph: str) -> None:
        self._change("DELETE", graph)

    def _change(self, method: str, graph: str, body: bytes = b"", can_repeat: bool = True) -> None:
        with self._request(method, graph, body, can_repeat) as answer:
            answer.raw.drain_conn()

    def _request(
        self, method: str, graph: str, body: bytes = b"", can_repeat: bool = True
    ) -> requests.Response:
        pauses = list(PAUSES if can_repeat else ())
        while True:
            try:
                answer = self._send(method, graph, body)
            except (OSError, HTTPError, ValueError) as error:
                if not (pauses and _has_broken_off(error)):
                    raise self._unreachable(error) from None
            else:
                status = answer.status_code
                if status // 100 == 2 or (status in (404, 410) and method in ("GET", "DELETE")):
                    return answer
                with answer:
                    if not (pauses and status in _BUSY):
                        raise StoreError(self._refusal(answer), status)
            time.sleep(pauses.pop(0))

    def _send(self, method: str, graph: str, body: bytes) -> requests.Response:
        query = "&".join([*self.address.parameters, f"graph={quote(graph, safe='')}"])
        answer = self._session.request(
            method,
            f"{self.address.url}?{query}",
            data=body or None,
            headers=_HEADERS.get(method),
            timeout=_TIMEOUTS,
            allow_redirects=False,
            stream=True,
        )
        if not self._log_in(answer):
            return answer
        answer.close()
        return self._send(method, graph, body)

    def _log_in(self, answer: requests.Response) -> bool:
        """Whether the login has changed. The first request has none, to hear which kind is wanted.

        Virtuoso wants Digest, and doesn't say so to a request with Basic.
        """
        address, session = self.address, self._session
        basic, self._unsent_login = self._unsent_login, ""
        wants_digest = answer.headers.get("WWW-Authenticate", "").lower().startswith("digest")
        if wants_digest and address.user and not session.auth:
            session.headers.pop("Authorization", None)
            session.auth = HTTPDigestAuth(address.user, address.password)
            return True
        if basic:
            session.headers["Authorization"] = basic
        return bool(basic)

    def _unreachable(self, error: BaseException) -> StoreError:
        fault = explain_failure(error)
        route = f" through the proxy {self._proxy.url}" if self._proxy else ""
        is_untrusted = fault.reason is Reason.CERTIFICATE
        advice = " To trust its authority, give --ca-bundle." if is_untrusted else ""
        cause = f"its certificate was refused ({fault.detail})" if is_untrusted else fault.detail
        return StoreError(f"No answer from {self.address.url}{route}: {cause}.{advice}")

    def _refusal(self, answer: requests.Response) -> str:
        status, address = answer.status_code, self.address
        opening = f"{address.url} answered {status} to {answer.request.method}"
        if status // 100 == 3:
            target = urljoin(address.url, answer.headers.get("Location", ""))
            target = self._without_secrets(re.sub(r"(?<=//)[^/]*@|[?#].*", "", target))
            return f"{opening}, a redirect to {target}. If that is your store, give it to --to."
        if status == 401 and not (address.user or address.token):
            advice = (
                f"It wants a login: write http://USER@host/… and set {PASSWORD_VARIABLE}, or "
                f"set {TOKEN_VARIABLE}."
            )
        else:
            advice = {
                401: "It doesn't accept this login.",
                403: "The store is read-only, or this login may not change it.",
                407: "The proxy wants a login: set it as http://user:password@host:port.",
                413: "Raise the limit on a request's size, in the store or a server before it.",
                **dict.fromkeys((404, 405, 406, 410, 415, 501), WHICH_ENDPOINT),
            }.get(status, "")
        said = self._words(answer)
        return f"{opening}{f' ({said})' if said else ''}. {advice}".strip()

    def _words(self, answer: requests.Response) -> str:
        try:
            text = next(answer.iter_content(1 << 16), b"").decode(errors="replace")
        except OSError:
            return ""
        if "html" in answer.headers.get("Content-Type", ""):
            text = "".join(re.findall(r"<title>([^<]*)", text, re.I)[:1])
        return " ".join(self._without_secrets(text).split())[:_MAX_QUOTED].rstrip(".")

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _has_broken_off(error: BaseException) -> bool:
    """A server may close an idle connection just as it is used again."""
    return any(isinstance(part, ProtocolError) for part in (error, *error.args))
