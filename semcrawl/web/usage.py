"""What a site says about the use of its pages.

A reservation of text and data mining (TDM) follows the W3C community group's TDM Reservation
Protocol. Preferences about AI are only passed on, since semcrawl trains no model of that kind.
"""

import json
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote

from semcrawl.records import Response
from semcrawl.web.documents.directives import addressed_to_us
from semcrawl.web.robots import PathPatterns, RobotsRules
from semcrawl.web.transport import PRODUCT_TOKEN

TDM_PATH = "/.well-known/tdmrep.json"
MAX_SEARCHED_BYTES = 1024 * 1024  # of a page, for meta tags
POLICY = "tdm-policy"
RESERVED = "tdm-reservation: 1"

_RESERVATION = "tdm-reservation"
_NO_AI = ("noai", "noimageai")
_MAX_TERM_LENGTH = 500
_MAX_TERMS = 20
_PDF_METADATA = re.compile(rb"""tdm:(reservation|policy)(?:>|=["'])([^<"']{1,500})""")

_Declaration = dict[str, str]  # the reservation and the policy, as far as they are set


class TdmFile:
    """An origin's tdmrep.json. One that can't be read declares nothing, as the protocol says."""

    def __init__(self, body: bytes = b"") -> None:
        self._rules = [
            (PathPatterns(location for location, _ in run), declaration)
            for declaration, run in groupby(_file_rules(body), key=lambda rule: rule[1])
        ]

    def declaration(self, url: str) -> _Declaration:
        """The first rule that matches counts, and not the longest as in robots.txt."""
        return next((declared for paths, declared in self._rules if paths.match(url)), {})

    def reserves(self, url: str) -> bool:
        return self.declaration(url).get(_RESERVATION) == "1"


def usage_terms(response: Response, robots: RobotsRules, file: TdmFile) -> tuple[str, ...]:
    """Each as "name: value". For TDM, the page outranks its headers, and they the file."""
    headers = [(name.lower(), value) for name, value in response.headers]
    own = [*headers, *_embedded(response)]
    tdm = file.declaration(response.url) | _declaration(own)
    terms = list(tdm.items() if tdm.get(_RESERVATION) == "1" else {})
    terms += robots.preferences(response.url)
    terms += [(name, value) for name, value in own if name in ("content-signal", "content-usage")]
    for name, value in own:
        if name in ("x-robots-tag", "robots", PRODUCT_TOKEN):
            terms += [("robots", word) for word in addressed_to_us(value) if word in _NO_AI]
    written = (f"{name}: {' '.join(value.split())}"[:_MAX_TERM_LENGTH] for name, value in terms)
    return tuple(dict.fromkeys(written))[:_MAX_TERMS]


def _declaration(pairs: list[tuple[str, str]]) -> _Declaration:
    """A reservation other than 0 or 1 is a protocol error, and counts as not set."""
    declared = {}
    for name, value in pairs:
        value = value.strip()
        if (name == _RESERVATION and value in ("0", "1")) or (name == POLICY and value):
            declared[name] = value.encode(errors="replace").decode()
    return declared


def _file_rules(body: bytes) -> Iterator[tuple[str, _Declaration]]:
    rules = []
    with suppress(ValueError, RecursionError):
        rules = json.loads(body)
    for rule in rules if isinstance(rules, list) else [rules]:  # the brackets are often forgotten
        if isinstance(rule, dict) and isinstance(location := rule.get("location"), str):
            values = [(name, str(value)) for name, value in rule.items() if value is not None]
            path = quote(location, string.punctuation, errors="replace")
            yield path if path.startswith(("/", "*")) else f"/{path}", _declaration(values)


def _embedded(response: Response) -> Iterator[tuple[str, str]]:
    """The coordinator reads these, before any analysis, so nearly every page must cost nothing."""
    if response.body.startswith(b"%PDF"):
        for name, value in _PDF_METADATA.findall(response.body):
            yield f"tdm-{name.decode()}", value.decode(errors="replace")
        return
    start = response.body[:MAX_SEARCHED_BYTES].replace(b"\0", b"")  # so UTF-16 reads as ASCII
    lowered = start.lower()
    last = max(map(lowered.rfind, (b"tdm-reservation", b"tdm-policy", b"noai", b"noimageai")))
    if last < 0 or (last_tag := lowered.rfind(b"<meta", 0, last)) < 0:
        return
    from semcrawl.web.documents.nesting import parse

    tree = parse(start[: lowered.find(b">", last_tag) + 1].decode(errors="replace"))
    for tag in (node.attributes for node in (tree.tags("meta") if tree else ())):
        name = tag.get("name") or tag.get("property") or tag.get("http-equiv") or ""
        yield name.strip().lower(), tag.get("content") or ""
