"""What the crawl asks of the network, whether that is HTTP, an archive or a stand-in."""

import re
from collections.abc import Callable
from datetime import UTC
from email.utils import parsedate_to_datetime
from itertools import groupby
from typing import Protocol
from urllib.parse import quote

from semcrawl.errors import SemcrawlError
from semcrawl.records import Reason, Request, Response
from semcrawl.version import VERSION
from semcrawl.web.urls import normalize_url

PRODUCT_TOKEN = "semcrawl"
MAX_REDIRECTS = 10
REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})

_PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))
_EMAIL = re.compile(r"[^@/:]+@[\w-]+(\.[\w-]+)+")
_URL = re.compile(r"(https?://).+|([\w-]+\.)+[a-z]{2,}(/.*)?")
_SECONDS = re.compile(r"[0-9]{1,15}(?:\.[0-9]+)?")


class FetchError(SemcrawlError):
    """A request got no usable answer.

    `transient` means that a retry may succeed. `offline` means that our own network seems to
    be gone, so the URL may not be at fault; such an error is transient too.
    """

    def __init__(
        self, reason: Reason, detail: str = "", transient: bool = False, offline: bool = False
    ) -> None:
        super().__init__(reason, detail, transient, offline)
        self.reason = reason
        self.detail = detail
        self.transient = transient or offline
        self.offline = offline

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else str(self.reason)


class Transport(Protocol):
    """Answers requests, from any number of threads."""

    def get(self, request: Request) -> Response:
        """One hop: a redirect or an error status is a Response. No answer is a FetchError."""
        ...

    def close(self) -> None:
        """Release everything, and make the requests in flight fail."""
        ...


def user_agent(contact: str = "") -> str:
    """The User-Agent header. `contact` is an address or URL at which site owners reach the user.

    By custom a URL follows a plus sign. An email address would become another one with it.
    """
    parts = ["ontology-driven research crawler"]
    for address, words in groupby(re.findall(r"[^\s<>]+", contact), _address_in):
        parts.append(address or " ".join(words))
    comment = quote("; ".join(parts), safe=re.sub(r"[()\\]", "", _PRINTABLE_ASCII))
    return f"{PRODUCT_TOKEN}/{VERSION} ({comment})"


def has_address(contact: str) -> bool:
    """Whether a site's owner could reach anyone by it."""
    return any(map(_address_in, re.findall(r"[^\s<>]+", contact)))


def _address_in(word: str) -> str:
    word = word.lstrip("+(").rstrip(",;)").removeprefix("mailto:")
    if _EMAIL.fullmatch(word):
        return word
    if url := _URL.fullmatch(word):
        return f"+{word}" if url[1] else f"+https://{word}"
    return ""


def retry_after(response: Response, now: float) -> float | None:
    """The seconds that `Retry-After` asks us to wait, or None if it is absent or unreadable."""
    value = response.header("Retry-After").strip()
    if _SECONDS.fullmatch(value):
        return float(value)
    until = _timestamp(value)
    if until is None:
        return None
    # The server's own clock, where it gives it, spares us the difference between the two.
    sent = _timestamp(response.header("Date"))
    if sent is not None:
        until += response.fetched_at - sent
    return max(0.0, until - now)


def _timestamp(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def redirect_target(response: Response) -> str | None:
    """Where a redirect points, not yet resolved; None if `response` is no redirect."""
    location = response.header("Location").strip(" \t")
    if response.status not in REDIRECT_STATUSES or not location:
        return None
    # Headers are read as Latin-1. Browsers escape the bytes as sent, whatever they encode.
    try:
        return quote(location.encode("latin-1"), safe=_PRINTABLE_ASCII)
    except UnicodeEncodeError:
        return location


def next_hop(response: Response) -> str | None:
    """None also for a redirect to something that is no http or https URL."""
    location = redirect_target(response)
    return normalize_url(location, response.url) if location else None


def follow(
    url: str | None, get: Callable[[str], Response | None], max_hops: int = MAX_REDIRECTS
) -> list[Response]:
    """The answers to `url` and its redirects, for as long as `get` doesn't refuse with None."""
    answers: list[Response] = []
    while url and len(answers) < max_hops and (response := get(url)):
        answers.append(response)
        url = next_hop(response)
    return answers
