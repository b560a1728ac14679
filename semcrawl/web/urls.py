"""One spelling for each URL, and the parts of a URL in that spelling."""

import ipaddress
import os
import re
import string
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_plus, unquote_to_bytes

from ada_url import join_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

UPLOADED = "file://uploaded/"  # before the name of a document that came with no path
MAX_URL_LENGTH = 8000  # what RFC 9110 section 4.1 asks every server to accept

_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_STRAY_PERCENT_AT_END = re.compile(r"%[0-9A-Fa-f]?$")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid)=[^/;]*", re.IGNORECASE)
_NOISE_PARAMETER = re.compile(
    r"""(?: utm_\w+ | (?:mtm|pk)_(?:campaign|source|medium|content|kwd|keyword|cid)
          | gclid | gclsrc | gbraid | wbraid | dclid | gad_source | srsltid | _ga | _gl
          | fbclid | igshid | msclkid | yclid | twclid | ttclid | li_fat_id | mc_cid | mc_eid
          | _hsenc | _hsmi | __hstc | __hssc | __hsfp | hsctatracking | mkt_tok | wt\.mc_id
          | jsessionid | phpsessid | aspsessionid\w* | cfid | cftoken | oscsid | zenid
        ) (?:=.*)?
        # These names also number stories and conference sessions, so the value must be a token.
      | (?:sid|sessid|session_?id) = (?=.*\d)(?=.*[a-z])[a-z0-9]{24,}
    """,
    re.IGNORECASE | re.VERBOSE,
)
_EXTENSION = re.compile(r"\.(?:[a-z]{2,5}|php\d|mp[34])$|\.(?:HTML?|PDF|ASPX?|PHP|TXT)$")
_FILLER_SEGMENTS = frozenset({"index", "default", "amp"})
_WORD = re.compile(r"[^\W_]+")
_IDENTIFIER = re.compile(r"\d+|(?=.*\d)[0-9A-Fa-f]{8,}|(?=.*\d).{20,}")
_CAMEL_CASE_GAP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def normalize_url(raw: str, base: str | None = None) -> str | None:
    """The absolute http(s) URL that a browser would request for `raw`, or None if there is none.

    The fragment, credentials, and tracking and session parameters are left out.
    """
    try:
        url = join_url(base or "about:blank", raw)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    if "#" in url:
        url = url[: url.index("#")]
    if "@" in url:
        scheme, _, authority, rest = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
    if "%" in url:
        url = _ESCAPE.sub(_normal_escape, url)
    if "=" in url or "?" in url:
        url = _without_noise(url)
    return url if len(url) <= MAX_URL_LENGTH else None


def _normal_escape(match: re.Match[str]) -> str:
    """RFC 3986 section 6.2.2: decode unreserved characters, and write the rest in capitals."""
    character = chr(int(match[0][1:], 16))
    start = match.start()
    # After a stray "%", decoding could spell a new escape: %%341 isn't %41.
    if character in _UNRESERVED and not _STRAY_PERCENT_AT_END.search(
        match.string, start - 2, start
    ):
        return character
    return match[0].upper()


def _without_noise(url: str) -> str:
    address, mark, query = url.partition("?")
    if ";" in address:
        origin = origin_of(address)
        address = join_url(origin, origin + _PATH_SESSION.sub("", address[len(origin) :]))
    kept = [pair for pair in query.split("&") if not _NOISE_PARAMETER.fullmatch(pair)]
    return address + mark + "&".join(kept) if kept else address


def origin_of(url: str) -> str:
    """`scheme://host[:port]` of a normalised URL."""
    end = url.find("/", 8 if url[4:5] == "s" else 7)  # file:// is as long as http://
    return url if end < 0 else url[:end]


def host_of(url: str) -> str:
    """The host of a normalised URL or an origin: no port, and no brackets round IPv6."""
    authority = origin_of(url).partition("://")[2]
    if authority.startswith("["):
        return authority[1:].partition("]")[0]
    return authority.partition(":")[0]


def target_of(url: str) -> str:
    """The path and query of a normalised URL."""
    return url[len(origin_of(url)) :] or "/"


def file_name(url: str) -> str:
    """The last segment of the path, as a person would write it."""
    return unquote(target_of(url).partition("?")[0].rstrip("/").rpartition("/")[2])


def file_url(path: Path) -> str:
    """One spelling for a local file, by whatever path or link it is reached."""
    return Path(os.path.realpath(os.path.expanduser(path))).as_uri()


def place_of(url: str) -> str:
    """For people: the path of a local file, the name of an upload, and any other URL as it is."""
    if url.startswith("file:///"):
        path = os.fsdecode(unquote_to_bytes(url.removeprefix("file://")))
        return str(Path(path[1:] if os.name == "nt" else path))  # /C:/...
    return f"{file_name(url)} (uploaded)" if url.startswith(UPLOADED) else url


@lru_cache(maxsize=20_000)
def registrable_domain(host: str) -> str:
    """The part of `host` that one owner controls: bbc.co.uk, alice.github.io, an IP address."""
    host = host.rstrip(".")
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        parts = _suffix_list()(host)
        if not parts.suffix:  # the list's default rule: an unknown last label is a suffix
            return ".".join(host.split(".")[-2:])
        return parts.top_domain_under_public_suffix or host
    return host


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def url_words(url: str) -> str:
    """The words of the last path segment that has any, and of the query's values."""
    path, _, query = target_of(url).partition("?")
    words: list[str] = []
    for segment in reversed(path.split("/")):
        name = _EXTENSION.sub("", segment.partition(";")[0])
        if name.lower() not in _FILLER_SEGMENTS and (words := _words(unquote(name))):
            break
    if query:
        for pair in query.split("&"):
            words += _words(unquote_plus(pair.split("=", 1)[-1]))
    return " ".join(words)


def _words(text: str) -> list[str]:
    """Nothing for bare identifiers. Numbers among words stay, as in "type 2 diabetes"."""
    tokens = _WORD.findall(text)
    if all(_IDENTIFIER.fullmatch(token) for token in tokens) or _is_uuid(tokens):
        return []
    return [
        _CAMEL_CASE_GAP.sub(" ", token)
        for token in tokens
        if len(token) <= 4 or not _IDENTIFIER.fullmatch(token)
    ]


def _is_uuid(tokens: list[str]) -> bool:
    return len(tokens) == 5 and [len(token) for token in tokens] == [8, 4, 4, 4, 12]
