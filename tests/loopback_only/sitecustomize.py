"""Refuses every connection and name look-up that isn't for loopback.

conftest.py puts this folder on PYTHONPATH, so workers and commands that tests start load it too.
"""

import errno
import ipaddress
import socket
import sys

REFUSAL = "the test suite allows loopback only"


def parse_address(host):
    """The address that `host` spells, or None for a name."""
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        try:
            address = ipaddress.ip_address(socket.inet_aton(host))
        except (OSError, ValueError):
            return None
    return getattr(address, "ipv4_mapped", None) or address


def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
        address = parse_address(host)
        if host != "localhost" and not (address and address.is_loopback):
            raise OSError(errno.ENETUNREACH, f"{REFUSAL}: {host}")
    elif event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0]:
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
        if host != "localhost" and parse_address(host) is None:
            raise socket.gaierror(socket.EAI_NONAME, f"{REFUSAL}: {host}")


sys.addaudithook(refuse_outside)
