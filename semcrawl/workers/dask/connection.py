"""Connects to a Dask scheduler, or says quickly why that can't be done."""

import asyncio
import socket
import ssl
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from semcrawl.errors import CrawlError, InputError

MAX_CONNECT_SECONDS = 3.0  # seconds
MAX_HANDSHAKE_SECONDS = 6.0

_TLS_FILES = ("ca-file", "client.cert", "client.key")


async def connect(address: str, settings: Mapping[str, Any]) -> Any:
    """An asynchronous `distributed.Client`."""
    if not (cause := _why_unreachable(address)):
        import dask
        import distributed

        dask.config.set(settings)
        if address.startswith("tls:"):
            _check_tls_files()
        try:
            async with asyncio.timeout(MAX_HANDSHAKE_SECONDS):
                return await distributed.Client(address, asynchronous=True, name="semcrawl")
        except Exception as error:  # whatever answers there, Dask tries to read it
            cause = _why_no_greeting(error, address)
    raise CrawlError(f"Can't connect to a Dask scheduler at {address}: {cause}.")


def _why_unreachable(address: str) -> str:
    """Dask would try for 30 s, and then call every cause a time-out."""
    parts, give_up = urlsplit(address), time.monotonic() + MAX_CONNECT_SECONDS
    while True:
        try:
            socket.create_connection((parts.hostname, parts.port or 0), MAX_CONNECT_SECONDS).close()
            return ""
        except ConnectionRefusedError:
            if time.monotonic() + 1 > give_up:
                return "nothing listens there. Check the address, and that `dask scheduler` runs"
            time.sleep(0.5)  # it may have been started a moment ago
        except (socket.gaierror, UnicodeError):
            return "no host of that name was found"
        except OSError as error:
            return f"{error.strerror or 'no answer'}. Check the address, the network and firewalls"


def _check_tls_files() -> None:
    import dask
    import distributed

    for name in _TLS_FILES:
        value = dask.config.get(f"distributed.comm.tls.{name}")
        variable = "DASK_DISTRIBUTED__COMM__TLS__" + name.replace(".", "__").replace("-", "_")
        if not value and name != "client.key":  # which may be in the certificate's file
            raise InputError(
                f"A tls:// address needs certificates, and {variable.upper()} is not set. "
                "See docs/guide/cluster.md."
            )
        if value and "\n" not in value and not Path(value).is_file():
            raise InputError(f"There is no file {value}, which {variable.upper()} names.")
    try:
        distributed.Security().get_connection_args("client")
    except OSError as error:
        raise InputError(
            f"The cluster's TLS files can't be used ({error}). They must be in PEM form, and the "
            "key must be the certificate's."
        ) from None


def _why_no_greeting(error: BaseException, address: str) -> str:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted ({cause.verify_message})"
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, ImportError | RuntimeError):  # Dask's own words on versions or encryption
        return " ".join(str(error).split()).rstrip(".")
    is_secure = address.startswith("tls:")
    other = "uses TLS and trusts your certificate" if is_secure else "doesn't need tls://"
    return (
        "what listens there doesn't answer as one. Check that this is the scheduler's port and "
        f"not its dashboard's, and that it {other}"
    )
