"""The immutable records that pass between packages."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    """Why a URL was skipped, failed, or is kept out of the results. Crawl folders store these."""

    # Never requested
    ROBOTS = "robots-forbidden"
    ROBOTS_UNREACHABLE = "robots-unreachable"
    PRIVATE_ADDRESS = "private-address"
    FILTERED = "filtered"
    TOO_DEEP = "too-deep"
    TUNNEL_TOO_LONG = "tunnel-too-long"
    TRAP = "trap"
    NOT_A_DOCUMENT = "not-a-document"
    NOT_ARCHIVED = "not-archived"
    # No usable answer
    DNS = "dns-error"
    CONNECTION = "connection-error"
    CERTIFICATE = "certificate-error"
    PROXY = "proxy-error"
    TIMEOUT = "timeout"
    TOO_LARGE = "too-large"
    BAD_RESPONSE = "bad-response"
    BAD_REDIRECT = "bad-redirect"
    REDIRECT_LOOP = "redirect-loop"
    NOT_FOUND = "not-found"
    HTTP_ERROR = "http-error"
    RATE_LIMITED = "rate-limited"
    BLOCKED = "blocked"
    WORKER_FAILED = "worker-failed"
    # Answered, but no page to judge
    UNSUPPORTED_TYPE = "unsupported-type"
    UNREADABLE = "unreadable"
    TOO_NESTED = "too-nested"
    BOT_CHALLENGE = "bot-challenge"
    CONSENT_WALL = "consent-wall"
    SOFT_NOT_FOUND = "soft-not-found"
    NEEDS_JAVASCRIPT = "needs-javascript"
    EMPTY = "empty"
    OTHER_LANGUAGE = "other-language"
    NOINDEX = "noindex"
    DUPLICATE = "duplicate"
    VANISHED = "vanished"


@dataclass(frozen=True, slots=True)
class Request:
    """One GET, for one hop."""

    url: str
    allow_private: bool = False
    headers: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Response:
    """The answer to one Request. The body is free of transfer and content codings."""

    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    fetched_at: float  # seconds since the epoch

    def header(self, name: str) -> str:
        """The first header of this name, or an empty string."""
        return next((value for key, value in self.headers if key.lower() == name.lower()), "")


class Anchor(NamedTuple):
    """A link as a document gives it. A tuple, since a page has hundreds."""

    url: str  # absolute and normalised
    text: str
    title: str = ""
    start: int = -1  # where `text` starts in the main text; -1 for a link outside it


@dataclass(frozen=True, slots=True)
class Document:
    """What a response says, before any topic is applied."""

    title: str = ""  # without the site's name
    text: str = ""  # the main text, one block to a line, without the title
    anchors: tuple[Anchor, ...] = ()  # links that may be followed, in document order
    media_type: str = "text/html"
    language: str = ""  # a primary subtag such as "en"; empty when unknown
    author: str = ""
    published: str = ""  # an ISO 8601 date
    canonical: str = ""
    redirect: str = ""  # the target of a meta refresh
    feeds: tuple[str, ...] = ()  # feeds and sitemaps that the document points to
    is_listing: bool = False  # a sitemap or feed: it has links and is no page
    flaw: Reason | None = None  # why it must not be judged; its anchors still count
