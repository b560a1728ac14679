"""The settings of a crawl, each declared once. The flags and their reference come from here."""

import math
import re
from dataclasses import Field, dataclass, field, fields
from typing import Any

from semcrawl.errors import InputError

DEFAULT_FOLDER = "crawl"
DEFAULT_UPDATE_BUDGET = 500


def _setting(default: Any, flag: str, metavar: str, text: str, least: float | None = None) -> Any:
    return field(
        default=default, metadata={"flag": flag, "metavar": metavar, "help": text, "least": least}
    )


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a crawl folder remembers between runs."""

    ontology: str = _setting(
        "", "--ontology", "FILE", "the topic: a file saved from Protégé, or a bundled one's name"
    )
    examples: str = _setting(
        "", "--examples", "FILE", "pages like those wanted: a list of URLs, or exported bookmarks"
    )
    query: str = _setting("", "--query", "TEXT", "a few words that describe the pages wanted")
    roots: tuple[str, ...] = _setting(
        (), "--root", "CONCEPT", "make this branch the topic: an IRI, a CURIE or a label"
    )
    reason: bool = _setting(False, "--reason", "", "classify with HermiT first (needs Java)")
    fetch_imports: bool = _setting(
        False, "--fetch-imports", "", "download the imports that aren't found beside the ontology"
    )
    seeds: tuple[str, ...] = _setting(
        (), "--seed", "URL", "start here, in place of the ontology's own seeds"
    )
    search: str = _setting(
        "", "--search", "URL", "with no seeds, ask this SearXNG instance for some, not Wikipedia"
    )
    max_pages: int = _setting(
        500, "--max-pages", "N", "the crawl's total budget of pages, over all its runs", least=1
    )
    time_limit: float | None = _setting(
        None, "--time-limit", "TIME", "stop each run after this long: 90s, 20m, 2h", least=0
    )
    max_depth: int | None = _setting(
        None, "--max-depth", "N", "go at most this many links from a seed", least=0
    )
    allow_hosts: tuple[str, ...] = _setting(
        (), "--allow-host", "HOST", "stay on this host and its subdomains"
    )
    deny_hosts: tuple[str, ...] = _setting(
        (), "--deny-host", "HOST", "keep off this host and its subdomains"
    )
    include_urls: tuple[str, ...] = _setting(
        (), "--include-url", "TEXT", "follow only links that contain this; * stands for anything"
    )
    exclude_urls: tuple[str, ...] = _setting(
        (), "--exclude-url", "TEXT", "follow no link that contains this; * stands for anything"
    )
    languages: tuple[str, ...] = _setting(
        (), "--language", "CODE", "keep only pages in this language, such as es; or give any"
    )
    strategy: str = _setting(
        "semantic", "--strategy", "NAME", "how links are ranked: see `semcrawl strategies`"
    )
    classifier: str = _setting(
        "", "--classifier", "NAME", "the page classifier, for a strategy that trains one"
    )
    delay: float = _setting(
        1.0, "--delay", "SECONDS", "the pause between two requests to one host", least=0
    )
    timeout: float = _setting(
        60.0, "--timeout", "SECONDS", "give up on a request after this long in all", least=0.1
    )
    contact: str = _setting(
        "", "--contact", "ADDRESS", "an email address or URL for the User-Agent header"
    )
    allow_private: bool = _setting(
        False, "--allow-private", "", "follow links to private, loopback and link-local addresses"
    )
    allow_reserved: bool = _setting(
        False, "--allow-reserved", "", "you have the right to mine pages that reserve it (TDMRep)"
    )
    ca_bundle: str = _setting(
        "", "--ca-bundle", "FILE", "verify certificates against this file, not the system's store"
    )
    render: bool = _setting(
        False, "--render", "", "run pages that are empty without JavaScript in a browser"
    )
    browser: str = _setting("", "--browser", "FILE", "the Chromium for --render, if not on PATH")
    replay: str = _setting("", "--replay", "FILE", "crawl this WARC archive, with no network")
    workers: int | None = _setting(
        None,
        "--workers",
        "N",
        "processes that analyse pages (default: one a core, up to 6)",
        least=1,
    )

    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(self, setting.name, _checked(setting, getattr(self, setting.name)))


class SettingError(InputError):
    def __init__(self, setting: Field[Any], wanted: str, value: object) -> None:
        self.name, self.wanted, self.value = setting.name, wanted, value
        super().__init__(f"{setting.metadata['flag']} must be {wanted}, not {value!r}.")


def _checked(setting: Field[Any], value: Any) -> Any:
    """The value in the setting's own type. None is the default, where that means "not set"."""
    default, least = setting.default, setting.metadata["least"]
    if value is None and not default:
        return default
    if least is not None:
        is_whole = setting.type in (int, int | None)
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not is_number or not least <= value < math.inf:
            raise SettingError(setting, f"a number, {least:g} or more", value)
        if is_whole and value % 1:
            raise SettingError(setting, "a whole number", value)
        return int(value) if is_whole else value
    if isinstance(default, bool):
        if value not in (True, False):
            raise SettingError(setting, "true or false", value)
        return bool(value)
    if isinstance(default, tuple):
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise SettingError(setting, 'a list of texts, such as ["one", "two"]', value)
        return tuple(value)
    if not isinstance(value, str):
        raise SettingError(setting, "text in quotes", value)
    return value


def parse_duration(text: str) -> float:
    """Seconds, from "90", "90s", "20m", "1.5h" or "2d"."""
    found = re.fullmatch(r"(\d+(?:\.\d*)?) *(s|sec|m|min|h|d|)", text.strip().lower())
    if not found:
        raise InputError(f'"{text}" is not a length of time. Write it as 90s, 20m or 2h.')
    return float(found[1]) * {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}[found[2][:1]]
