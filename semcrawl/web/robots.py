"""What one robots.txt allows semcrawl (RFC 9309).

Protego matches paths against patterns. The group and the winning rule are chosen here, because
Protego takes "sem" to name semcrawl but not "semcrawl/1.0", lets any unknown line end a run of
User-agent lines, measures a rule after escaping it, and lets "Allow: /index.html" allow "/".
"""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

from protego import Protego

from semcrawl.web.transport import PRODUCT_TOKEN
from semcrawl.web.urls import target_of

MAX_ROBOTS_BYTES = 1024 * 1024  # RFC 9309 section 2.5 asks for at least 500 KiB

_MAX_PREFERENCES = 200
_LINE = re.compile(
    r"""(?: (?P<agent> user[-_ ]?agent ) | (?P<allow> allow )
          | (?P<disallow> diss?all?ow | diasllow | disallaw )
          | (?P<delay> crawl[-_ ]?delay ) | (?P<sitemap> site-?maps? )
          | (?P<signal> content-signals? ) | (?P<usage> content-usage )
        ) (?: \s*: | \s ) \s* (?P<value> .* )""",
    re.IGNORECASE | re.VERBOSE,
)
_KINDS = ("agent", "allow", "disallow", "delay", "sitemap", "signal", "usage")
_AGENT_TOKEN = re.compile(r"\*(?!\S)|[a-z_-]*")
_ESCAPED_HIGH_BYTE = re.compile(r"%([89A-Fa-f][0-9A-Fa-f])")
_NOT_PRINTABLE = re.compile(rb"[^\t\r\n\x20-\x7e]")


@dataclass
class _AgentGroup:
    agents: set[str] = field(default_factory=set)
    rules: list[tuple[str, str]] = field(default_factory=list)
    delays: list[tuple[float, frozenset[str]]] = field(default_factory=list)
    preferences: list[tuple[str, str]] = field(default_factory=list)


class PathPatterns:
    """Paths as robots.txt writes them: prefixes, with * and $."""

    def __init__(self, paths: Iterable[str]) -> None:
        rules = (f"disallow: {_keep_bytes(path)}" for path in paths)
        self._parser = Protego.parse("\n".join(["user-agent: *", *rules]))

    def match(self, url: str) -> bool:
        on_any_host = "http://host" + _keep_bytes(target_of(url))
        return not self._parser.can_fetch(on_any_host, PRODUCT_TOKEN)


class _Preference(NamedTuple):
    """A Content-Signal or Content-Usage line, which may begin with a path."""

    name: str
    path: str
    pattern: PathPatterns
    value: str

    @classmethod
    def of(cls, kind: str, written: str) -> Self:
        path, *value = written.split(None, 1) if written.startswith("/") else ("", written)
        return cls(f"content-{kind}", path, PathPatterns([path or "/"]), "".join(value))


@dataclass(frozen=True, slots=True)
class RobotsRules:
    """The rules of one origin that apply to us."""

    _forbidden: PathPatterns | None = None
    _by_precedence: tuple[tuple[bool, PathPatterns], ...] = ()  # whether they allow, and which
    crawl_delay: float | None = None
    sitemaps: tuple[str, ...] = ()  # as written: resolve them against the robots.txt URL
    _preferences: tuple[_Preference, ...] = ()

    @classmethod
    def parse(cls, body: bytes, *, agent: str = PRODUCT_TOKEN) -> Self:
        """Never fails: a line that can't be read is ignored."""
        lines = list(_directives(body))
        groups = _groups(lines)
        name = agent.lower() if any(agent.lower() in group.agents for group in groups) else "*"
        ours = [group for group in groups if name in group.agents]
        rules = [(kind, path) for group in ours for kind, path in group.rules if path]
        delays = [delay for group in ours for delay, agents in group.delays if name in agents]
        forbidden = [path for kind, path in rules if kind == "disallow"]
        # Sites also put one above all the groups, for everyone.
        stated = [line for group in (groups[0], *ours) for line in group.preferences]
        return cls(
            PathPatterns(forbidden) if forbidden else None,
            _by_precedence(rules) if 0 < len(forbidden) < len(rules) else (),
            max(delays, default=None),
            tuple(dict.fromkeys(value for kind, value in lines if kind == "sitemap" and value)),
            tuple(_Preference.of(*line) for line in stated[:_MAX_PREFERENCES]),
        )

    def allows(self, url: str) -> bool:
        """Whether a normalised URL of this origin may be requested."""
        if self._forbidden is None or not self._forbidden.match(url):
            return True
        return next((allow for allow, paths in self._by_precedence if paths.match(url)), False)

    def preferences(self, url: str) -> list[tuple[str, str]]:
        """About the use of a page, as names and values. Of each name, the longest path counts."""
        fitting = [each for each in self._preferences if each.pattern.match(url)]
        longest = {each.name: each.path for each in sorted(fitting, key=lambda e: len(e.path))}
        return [(e.name, e.value) for e in fitting if e.value and e.path == longest[e.name]]


def _directives(body: bytes) -> Iterator[tuple[str, str]]:
    if len(body) > MAX_ROBOTS_BYTES:  # half a rule would say something else
        body = body[: max(body.rfind(end, 0, MAX_ROBOTS_BYTES) for end in (b"\n", b"\r")) + 1]
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        body = body.decode("utf-16", "replace").encode()
    body = re.sub(rb"\A\xef(?:\xbb\xbf?)?", b"", body)
    text = _NOT_PRINTABLE.sub(lambda byte: b"%%%02X" % byte[0][0], body).decode("ascii")
    for line in text.splitlines():
        if match := _LINE.match(line.partition("#")[0].strip()):
            yield next(kind for kind in _KINDS if match[kind]), match["value"]


def _groups(lines: list[tuple[str, str]]) -> list[_AgentGroup]:
    """Only a rule ends a run of User-agent lines (section 2.2.4)."""
    groups = [_AgentGroup()]
    recent: set[str] = set()  # a Crawl-delay is meant for the agents just above it
    delayed: frozenset[str] | None = None
    for kind, value in lines:
        if kind == "agent":
            if groups[-1].rules or not groups[-1].agents:
                groups.append(_AgentGroup())
            if delayed is not None or not groups[-1].agents:
                recent, delayed = set(), None
            names = {_agent_token(name) for name in value.split(",")} - {""}
            groups[-1].agents |= names
            recent |= names
        elif kind == "delay":
            delayed = frozenset(recent) if delayed is None else delayed
            if (seconds := _seconds(value)) is not None:
                groups[-1].delays.append((seconds, delayed))
        elif kind in ("signal", "usage"):
            groups[-1].preferences.append((kind, value))
        elif kind != "sitemap":
            groups[-1].rules.append((kind, value))
    return groups


def _agent_token(name: str) -> str:
    match = _AGENT_TOKEN.match(name.strip().lower())
    return match[0] if match else ""


def _seconds(value: str) -> float | None:
    try:
        seconds = float(value.replace(",", ".").removesuffix("s"))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None


def _by_precedence(rules: list[tuple[str, str]]) -> tuple[tuple[bool, PathPatterns], ...]:
    """The longest first, and Allow before an equally long Disallow (section 2.2.2)."""
    ranked = sorted(((len(path), kind == "allow", path) for kind, path in rules), reverse=True)
    runs = groupby(ranked, key=lambda rule: rule[1])
    return tuple((allow, PathPatterns(rule[2] for rule in run)) for allow, run in runs)


def _keep_bytes(path: str) -> str:
    """Protego reads escapes as UTF-8, which makes all of Latin-1's letters equal. Hide them."""
    if "%" not in path:
        return path
    return _ESCAPED_HIGH_BYTE.sub(lambda escape: "%25" + escape[1].upper(), path)
