"""Which proxy, if any, the environment or the system asks for."""

import base64
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies

from requests.utils import should_bypass_proxies

from semcrawl.errors import InputError
from semcrawl.web.http.addresses import is_loopback
from semcrawl.web.urls import host_of, normalize_url, origin_of


@dataclass(frozen=True, slots=True)
class Proxy:
    """Credentials are kept out of the URL, so that no message can quote them."""

    url: str
    authorization: str = field(default="", repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"Proxy-Authorization": self.authorization} if self.authorization else {}

    def serves(self, origin: str) -> bool:
        if is_loopback(host_of(origin)) and not is_loopback(host_of(self.url)):
            return False  # another machine's loopback isn't what was meant
        return not should_bypass_proxies(origin, no_proxy=None)


def configured_proxies() -> dict[str, Proxy]:
    """The proxy for each of "http" and "https" that has one."""
    settings = getproxies()
    names = {scheme: scheme if settings.get(scheme) else "all" for scheme in ("http", "https")}
    return {
        scheme: _parse(settings[name].strip(), f"{name.upper()}_PROXY")
        for scheme, name in names.items()
        if settings.get(name, "").strip()
    }


def _parse(setting: str, name: str) -> Proxy:
    scheme, _, rest = (setting if "://" in setting else f"http://{setting}").partition("://")
    credentials, _, address = rest.rpartition("@")
    url = normalize_url(f"{scheme}://{address}")
    if url is None:
        raise InputError(
            f"The proxy setting {name} can't be used. Write it as http://host:port or "
            "http://user:password@host:port. SOCKS proxies are not supported."
        )
    if not credentials:
        return Proxy(origin_of(url))
    secret = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
    return Proxy(origin_of(url), f"Basic {base64.b64encode(secret).decode()}")
