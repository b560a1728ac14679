"""Which addresses belong to the public internet."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from semcrawl.records import Reason
from semcrawl.web.transport import FetchError

# IPv6 addresses that stand for the IPv4 address in their last 32 bits: mapped, and NAT64.
_IPV4_INSIDE = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though `is_global` says so in some or all versions of Python. The last is the
# address at which Azure's virtual machines reach their host.
_ALSO_PRIVATE = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32"))
)
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa", ".lan")


def is_private(address: str) -> bool:
    """Whether a numeric address is anything but public unicast. What isn't an address is too."""
    parsed = _parse(address)
    if parsed is None or (parsed.version == 6 and parsed not in _GLOBAL_UNICAST):
        return True
    return (
        not parsed.is_global
        or parsed.is_multicast
        or any(parsed in network for network in _ALSO_PRIVATE)
    )


def is_loopback(host: str) -> bool:
    """Whether the host of a normalised URL says by itself that it is this machine."""
    parsed = _parse(host)
    return parsed.is_loopback if parsed else f".{host}".rstrip(".").endswith(".localhost")


def is_name(host: str) -> bool:
    """Whether it takes a network to look it up."""
    return _parse(host) is None and not is_loopback(host)


def looks_private(host: str) -> bool:
    """The best that can be said of a host that a proxy will look up for itself."""
    if _parse(host):
        return is_private(host)
    name = host.rstrip(".")
    if "." not in name or name.endswith(_LOCAL_SUFFIXES):
        return True
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):  # behind a proxy, often only the proxy can look names up
        return False
    return any(is_private(str(entry[4][0])) for entry in found)


def refusal(host: str) -> FetchError:
    return FetchError(Reason.PRIVATE_ADDRESS, f"{host} is not on the public internet")


def _parse(address: str) -> IPv4Address | IPv6Address | None:
    try:
        parsed = ip_address(address.partition("%")[0])
    except ValueError:
        return None
    if isinstance(parsed, IPv4Address):
        return parsed
    if any(parsed in network for network in _IPV4_INSIDE):
        return IPv4Address(parsed.packed[-4:])
    return parsed.sixtofour or parsed
