"""Turns the URLs that a user names into marks on the pages that stand for them."""

import logging
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from semcrawl.corrections import Mark
from semcrawl.curate.explain.history import History
from semcrawl.errors import InputError
from semcrawl.records import Reason
from semcrawl.storage.database import Database
from semcrawl.storage.readers.urls import UrlReader, UrlRecord
from semcrawl.storage.schema import State
from semcrawl.web.seeds.lists import page_address

_MAX_NAMED = 5

log = logging.getLogger(__name__)


class MarkChanges(NamedTuple):
    made: list[Mark]
    undone: list[Mark]  # also those on another URL of a page that is marked anew


def find_page(db: Database, text: str) -> UrlRecord:
    """The URL where redirects and duplicates lead from the one that was typed."""
    url = page_address(text)
    if found := _standing_for(UrlReader(db), url):
        return found
    raise _unknown(db, url)


def resolve_marks(
    db: Database, verdicts: Iterable[tuple[str, bool | None]], held: Mapping[str, bool]
) -> MarkChanges:
    """None takes a mark back. A mark on a URL that is no result waits until it is one."""
    urls, named = UrlReader(db), dict[str, tuple[str, bool | None]]()
    waiting: dict[str, UrlRecord | None] = {}
    replaced: set[str] = set()
    for text, verdict in verdicts:
        if verdict not in (True, False, None):  # "no" would count as true
            raise InputError(f"A mark is True, False or None, not {verdict!r}.")
        typed = page_address(text)
        page = _standing_for(urls, typed)
        url = page.url if page else typed
        other, earlier = named.setdefault(url, (typed, verdict))
        if earlier != verdict:
            raise InputError(f"{other} and {typed} are one page, but their marks differ. Keep one.")
        replaced.update([url, *(alias.url for alias in urls.aliases(page.id))] if page else [url])
        is_judged = page and (page.is_result or page.reason == Reason.LISTING)
        if not is_judged and verdict is not None:
            waiting[url] = page
    if len(waiting) == len(named) and named and not any(waiting.values()):
        raise _unknown(db, next(iter(named)), len(named) - 1)
    _warn_of(waiting)
    made = {url: bool(verdict) for url, (_, verdict) in named.items() if verdict is not None}
    undone = [Mark(url, held[url]) for url in sorted(replaced & held.keys() - made.keys())]
    if named and not made and not undone:
        log.warning("There was no mark to clear.")
    return MarkChanges([Mark(*each) for each in made.items()], undone)


def _standing_for(urls: UrlReader, url: str) -> UrlRecord | None:
    """People are loose about http or https, and about a last slash."""
    scheme, _, rest = url.partition("://")
    for each in (scheme, {"http": "https", "https": "http"}.get(scheme, scheme)):
        for path in (rest, rest[:-1] if rest.endswith("/") else f"{rest}/"):
            if found := urls.find(f"{each}://{path}"):
                return urls.final(found)
    return None


def _unknown(db: Database, url: str, others: int = 0) -> InputError:
    nor = f", nor any of the other {others:,}" if others else ""
    near = "".join(f"\n  {each}" for each in History(db, 0).near_matches(url))
    advice = (
        f"Did you mean one of these?{near}" if near else "`semcrawl run --seed URL` fetches it."
    )
    return InputError(f"The crawl has no page {url}{nor}. {advice}")


def _warn_of(waiting: Mapping[str, UrlRecord | None]) -> None:
    unfetched = [url for url, page in waiting.items() if not page or page.state == State.QUEUED]
    unjudged = [
        f"{url} ({page.reason or 'a feed'})"
        for url, page in waiting.items()
        if page and page.state != State.QUEUED
    ]
    if unfetched:
        log.warning("Not fetched, so marked for when the crawl gets there:%s", _listed(unfetched))
    if unjudged:
        log.warning(
            "Marked, but no result whatever its mark; `semcrawl explain URL` says why:%s",
            _listed(unjudged),
        )


def _listed(lines: Collection[str]) -> str:
    more = [f"and {len(lines) - _MAX_NAMED:,} more"] if len(lines) > _MAX_NAMED else []
    return "".join(f"\n  {line}" for line in [*lines][:_MAX_NAMED] + more)
