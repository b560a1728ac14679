"""Which URLs the user's settings let a crawl request."""

import re
from collections.abc import Iterable
from fnmatch import translate
from urllib.parse import unquote

from semcrawl.errors import InputError
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.storage.lead import Lead
from semcrawl.web.seeds.lists import parse_seed
from semcrawl.web.traps import skip_reason
from semcrawl.web.urls import host_of

# A change of settings can lift these.
CHOSEN_REASONS = (
    Reason.FILTERED,
    Reason.TOO_DEEP,
    Reason.TUNNEL_TOO_LONG,
    Reason.PRIVATE_ADDRESS,
    Reason.NOT_ARCHIVED,
)


class Scope:
    def __init__(
        self, settings: Settings, longest_tunnel: float, examples: Iterable[str] = ()
    ) -> None:
        self._settings, self._longest_tunnel = settings, longest_tunnel
        self.allows_reserved = settings.allow_reserved
        self.limits_depth = settings.max_depth is not None
        self._named_seeds = {*settings.seeds, *examples}
        self._named_hosts = {host_of(seed) for seed in self._named_seeds}
        self._allowed_hosts = _host_suffixes(settings.allow_hosts)
        self._denied_hosts = _host_suffixes(settings.deny_hosts)
        self._included = _patterns(settings.include_urls)
        self._excluded = _patterns(settings.exclude_urls)

    def allows_private(self, url: str) -> bool:
        """An ontology's own seeds don't count as named: the file may be a stranger's."""
        return self._settings.allow_private or host_of(url) in self._named_hosts

    def refusal(self, lead: Lead) -> Reason | None:
        """A seed or example that the user gave is refused only for a denied host."""
        if lead.url in self._named_seeds:
            return Reason.FILTERED if _is_under(lead.url, self._denied_hosts) else None
        if self.is_denied(lead.url):
            return Reason.FILTERED
        if self._allowed_hosts and not _is_under(lead.url, self._allowed_hosts):
            return Reason.FILTERED
        if lead.is_feed or lead.via is None:
            return None
        if self._included and lead.depth and not _matches(lead.url, self._included):
            return Reason.FILTERED
        if self._settings.max_depth is not None and lead.depth > self._settings.max_depth:
            return Reason.TOO_DEEP
        if reason := skip_reason(lead.url):
            return reason
        return Reason.TUNNEL_TOO_LONG if lead.distance > self._longest_tunnel else None

    def is_denied(self, url: str) -> bool:
        return bool(self._denied_hosts and _is_under(url, self._denied_hosts)) or bool(
            self._excluded and _matches(url, self._excluded)
        )


def _host_suffixes(hosts: Iterable[str]) -> tuple[str, ...]:
    """People write "*.who.int", "WHO.int" and "https://who.int/" alike."""
    suffixes = []
    for host in filter(None, hosts):
        name = host.strip().lstrip("*.")
        try:
            suffixes.append("." + host_of(parse_seed(name if "://" in name else f"http://{name}")))
        except InputError:
            raise InputError(f'"{host}" is not a host name, such as who.int.') from None
    return tuple(suffixes)


def _is_under(url: str, suffixes: tuple[str, ...]) -> bool:
    return f".{host_of(url).rstrip('.')}".endswith(suffixes)


def _patterns(texts: Iterable[str]) -> re.Pattern[str] | None:
    """Only * is special, since ? and [ are common in URLs."""
    globs = [translate("*" + re.sub(r"([?\[])", r"[\1]", text) + "*") for text in texts if text]
    return re.compile("|".join(globs), re.IGNORECASE) if globs else None


def _matches(url: str, patterns: re.Pattern[str]) -> bool:
    return bool(patterns.match(url) or ("%" in url and patterns.match(unquote(url))))
