"""Whose certificates are trusted."""

import os
import ssl
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import truststore
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from semcrawl.errors import InputError

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")


def context_factory(ca_bundle: Path | None) -> Callable[[], ssl.SSLContext]:
    """Gives the TLS context for each new connection. A bundle replaces the system's store."""
    if ca_bundle is not None:
        return _from_bundle(ca_bundle, "The CA bundle")
    for name in _BUNDLE_VARIABLES:
        if os.environ.get(name):
            return _from_bundle(Path(os.environ[name]), f"The CA bundle in {name},")
    return _native_context if sys.platform in ("win32", "darwin") else _openssl_context


def _from_bundle(path: Path, what: str) -> Callable[[], ssl.SSLContext]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if path.is_dir():
            context.load_verify_locations(capath=path)
        else:
            context.load_verify_locations(cadata=_certificates(path.read_bytes()))
    except (ssl.SSLError, ValueError):
        raise InputError(f"{what} {path} holds no certificate in PEM or DER form.") from None
    except OSError as error:
        raise InputError(f"{what} {path} can't be read: {error.strerror}.") from None
    return lambda: context


def _certificates(data: bytes) -> str | bytes:
    """PEM as ASCII text, whatever BOM, UTF-16 or comments it was saved with; otherwise DER."""
    text = data.replace(b"\0", b"").decode("ascii", "ignore")
    return text if "-----BEGIN" in text else data


def _native_context() -> ssl.SSLContext:
    # Never shared: truststore locks a context for a whole handshake, so one slow host would
    # hold up all the others.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def _openssl_context() -> ssl.SSLContext:
    # Here truststore would only load OpenSSL's own store again for every connection.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    paths = ssl.get_default_verify_paths()
    if not paths.cafile and not (paths.capath and any(Path(paths.capath).glob("*.0"))):
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    return context
