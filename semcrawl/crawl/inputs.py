"""Checks what the user gave a run, and turns it into settings, a topic, seeds and a transport."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from semcrawl.corrections import TermChanges
from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.process import FetchProcess
from semcrawl.crawl.languages import parse_languages
from semcrawl.errors import InputError
from semcrawl.files import file_digest
from semcrawl.ontology.locating import find_ontology
from semcrawl.settings import Settings
from semcrawl.topic.compile.cache import CompiledTopic, prepare_topic
from semcrawl.web.seeds.lists import parse_seed
from semcrawl.web.transport import Transport

log = logging.getLogger(__name__)

_MANY_WORKERS = 8


def merge_settings(stored: Settings | None, given: Mapping[str, Any]) -> Settings:
    """What is given replaces what is stored, except that seeds are added."""
    defaults = {setting.name: setting.default for setting in fields(Settings)}
    changes = dict(given)
    for name, value in given.items():
        if name not in defaults:
            raise InputError(f'There is no setting "{name}". There are: {", ".join(defaults)}.')
        if isinstance(defaults[name], tuple) and isinstance(value, Iterable):
            changes[name] = (value,) if isinstance(value, str) else tuple(value)
    if "ontology" in changes:
        changes["ontology"] = str(find_ontology(changes["ontology"]).resolve())
    if not isinstance(changes.get("examples", ""), str | os.PathLike):
        raise InputError("examples takes the path of a file: a list of URLs, or bookmarks.")
    for name in changes.keys() & {"examples", "ca_bundle", "browser", "replay"}:
        changes[name] = changes[name] and str(Path(changes[name]).expanduser().absolute())
    if "query" in changes:
        changes["query"] = _query_words(changes["query"])
    if changes.get("languages"):
        changes["languages"] = parse_languages(Settings(languages=changes["languages"]).languages)
    if changes.get("search"):
        changes["search"] = _search_address(changes["search"])
    seeds = [*(stored.seeds if stored else ()), *map(parse_seed, changes.pop("seeds", ()))]
    settings = replace(stored or Settings(), seeds=tuple(dict.fromkeys(seeds)), **changes)
    if not (settings.ontology or settings.examples or settings.query):
        raise InputError(
            "A new crawl needs --ontology FILE, such as --ontology health.owl, or else --examples "
            "FILE or --query TEXT. To go on with an earlier one, name its folder with --crawl."
        )
    if not settings.ontology and (settings.roots or settings.reason or settings.fetch_imports):
        raise InputError(
            "--root, --reason and --fetch-imports need --ontology. To make one of bookmarks, "
            "run `semcrawl init --examples FILE`."
        )
    return settings


def _query_words(text: str) -> str:
    """An empty query takes an earlier one back."""
    words = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if text and not any(map(str.isalpha, words)):
        raise InputError(f"--query takes a few words that describe the pages wanted, not {text!r}.")
    return words


def _search_address(text: str) -> str:
    try:
        return parse_seed(text)
    except InputError as error:
        raise InputError(f"--search takes the address of a SearXNG instance. {error}") from None


def make_transport(
    settings: Settings, cookie_file: Path | None = None, has_cluster: bool = False
) -> Transport:
    if settings.replay:
        from semcrawl.web.archive import ReplayTransport

        archive = ReplayTransport(Path(settings.replay))
        if archive.is_damaged:
            log.warning(
                "%s is cut short or damaged; the records before that are used.", settings.replay
            )
        return archive
    from semcrawl.web.http.client import HttpTransport

    ca_bundle = Path(settings.ca_bundle) if settings.ca_bundle else None
    make = partial(
        HttpTransport,
        contact=settings.contact,
        ca_bundle=ca_bundle,
        timeout=settings.timeout,
        cookie_file=cookie_file,
    )
    # With few workers the coordinator has time to spare, and another process would take theirs.
    return FetchProcess(make) if has_cluster or (settings.workers or 0) >= _MANY_WORKERS else make()


def compile_settings_topic(
    settings: Settings, fetcher: Fetcher, terms: TermChanges | None = None
) -> CompiledTopic:
    """Its `files` include the ontology's own, so that a later save of that can be noticed."""
    path = find_ontology(settings.ontology)
    own = {path.name: file_digest(path)} if os.access(path, os.R_OK) else {}
    topic = prepare_topic(
        path,
        settings.roots,
        reason=settings.reason,
        fetch_import=fetcher.download if settings.fetch_imports else None,
        terms=terms,
    )
    return replace(topic, files=topic.files | own)


def seeds_for(
    settings: Settings, topic: CompiledTopic, fetcher: Fetcher, *, is_new: bool
) -> list[str]:
    """The user's seeds; else an archive's first page; else the ontology's; else found ones.

    Examples are somewhere to start too, so with them none is taken from an archive or searched for.
    """
    archived = None if settings.examples else getattr(fetcher.transport, "first_url", None)
    seeds = list(settings.seeds) or ([archived] if archived else list(map(parse_seed, topic.seeds)))
    if not is_new:
        return seeds
    if seeds or settings.examples:
        if settings.search:
            log.info("There are seeds, so --search is not used.")
        return seeds
    if settings.replay:
        raise InputError(
            f"There is nowhere to start: {settings.replay} holds no page to begin with, and a "
            "replay doesn't search. Name an archived page with --seed URL."
        )
    from semcrawl.crawl.discovery import discover_seeds

    return discover_seeds(settings, topic, fetcher)
