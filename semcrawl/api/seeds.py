"""Seeds as a form takes them: pasted, or in a file that is sent along."""

from pathlib import Path

from semcrawl.textio import decode
from semcrawl.web.seeds.lists import parse_url_list
from semcrawl.web.urls import host_of


def pasted_seeds(text: str) -> list[str]:
    return _distinct(text, "The list of seeds") if text.strip() else []


def uploaded_seeds(name: str, data: bytes) -> list[str]:
    """Of a list, a table or a browser's bookmarks."""
    return _distinct(decode(data, Path(name).name), Path(name).name)


def sites_of(seeds: list[str]) -> list[str]:
    """For `allow_hosts`."""
    hosts = (host_of(seed).removeprefix("www.") for seed in seeds)
    return list(dict.fromkeys(f"[{host}]" if ":" in host else host for host in hosts))


def _distinct(text: str, name: str) -> list[str]:
    return list(dict.fromkeys(bookmark.url for bookmark in parse_url_list(text, name)))
