"""What a crawl's database says of one URL: what became of it, and how the crawl came to it."""

import difflib
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from semcrawl.curate.explain.reasons import reason_words
from semcrawl.records import Reason, is_local
from semcrawl.storage.database import Database
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.queue import QueueReader
from semcrawl.storage.readers.url_search import UrlSearch
from semcrawl.storage.readers.urls import UrlReader, UrlRecord
from semcrawl.storage.schema import State
from semcrawl.web.seeds.lists import page_address
from semcrawl.web.urls import host_of, target_of

MAX_NEAR_MATCHES = 5

_MAX_COMPARED = 5000
_MIN_SIMILARITY = 0.75
_OPENINGS = {State.SKIPPED: "It was not requested.", State.FAILED: "Fetching it failed."}


@dataclass(frozen=True)
class Step:
    url: str
    how: str  # seed, added, link, listing, redirect or duplicate
    anchor: str = ""
    score: float | None = None


class History:
    def __init__(self, db: Database, max_pages: int) -> None:
        self._urls, self._search = UrlReader(db), UrlSearch(db)
        self._pages, self._queue = PageReader(db), QueueReader(db)
        self._max_pages = max_pages

    def find(self, text: str) -> tuple[str, UrlRecord | None]:
        """The URL as the crawl would spell it, and its record. With no scheme, either fits."""
        url = page_address(text)
        rest = url.partition("://")[2]
        for spelling in [url] if "://" in text else [url, f"http://{rest}", f"https://{rest}"]:
            if record := self._urls.find(spelling):
                return spelling, record
        return url, None

    def leads_to(self, record: UrlRecord) -> list[Step]:
        return [
            Step(target.url, "duplicate" if source.reason == Reason.DUPLICATE else "redirect")
            for source, target in pairwise(self._urls.chain(record))
        ]

    def path(self, record: UrlRecord) -> list[Step]:
        """From a seed, by the links that first led to each page."""
        steps: dict[int, Step] = {}
        here: UrlRecord | None = record
        while here and here.id not in steps:
            before, how = self._origin(here)
            page = self._pages.by_id(here.id) if here.reason in (None, Reason.DUPLICATE) else None
            anchor = here.anchor if before else ""
            steps[here.id] = Step(here.url, how, anchor, page.score if page else None)
            here = before
        return list(steps.values())[::-1]

    def rank(self, record: UrlRecord) -> int | None:
        return self._queue.place(record.id) if record.state == State.QUEUED else None

    def why_no_result(self, record: UrlRecord) -> list[str]:
        """Sentences for any URL but a page that was judged."""
        if record.state == State.QUEUED:
            return self._why_waiting(record)
        if record.state == State.LISTED and not record.reason:
            return ["It is a sitemap or feed: its links were taken, and it isn't judged as a page."]
        if record.state == State.REDIRECTED:
            return [reason_words(Reason.REDIRECT_LOOP)]
        return [
            _OPENINGS.get(State(record.state), "It was fetched, but not judged."),
            reason_words(record.reason or ""),
            *([f"Detail: {record.detail}"] if record.detail else []),
        ]

    def why_unseen(self, url: str) -> list[str]:
        if is_local(url):
            return ["This file is not in the crawl. `semcrawl add` takes it in, or says why not."]
        host = host_of(url)
        return [
            "The crawl has never seen this URL: no page that it read has a link to it that "
            "crawlers may follow.",
            f"URLs that it knows on {host}: {self._search.count_on_host(host):,}.",
            "To have it fetched, run the crawl again with --seed and this URL.",
        ]

    def near_matches(self, url: str) -> list[str]:
        """On the same host, with or without www, or with the same last word anywhere."""
        host = host_of(url).removeprefix("www.")
        hosts, name = [host, f"www.{host}"], target_of(url).rstrip("/").rpartition("/")[2].lower()
        found = self._search.on_hosts(hosts, _MAX_COMPARED)
        if len(name) > 3:
            found += self._search.containing(name, _MAX_COMPARED)
            found += self._search.on_hosts(hosts, _MAX_COMPARED, containing=name[:4])
        matcher = difflib.SequenceMatcher(b=_compared_part(url), autojunk=False)
        ranked = []
        for other in set(found):
            matcher.set_seq1(_compared_part(other))
            if matcher.quick_ratio() >= _MIN_SIMILARITY and matcher.ratio() >= _MIN_SIMILARITY:
                ranked.append((-matcher.ratio(), host_of(other) != host_of(url), other))
        return [other for *_, other in sorted(ranked)[:MAX_NEAR_MATCHES]]

    def _origin(self, record: UrlRecord) -> tuple[UrlRecord | None, str]:
        """The URL that first led to it, and how."""
        if record.via is None:
            return None, "added" if is_local(record.url) else "seed"
        # A redirect's target inherits the parent of the URL that redirected, with no anchor.
        aliases = [] if record.anchor else self._urls.aliases(record.id, duplicates=False)
        for alias in sorted(aliases):
            is_earlier = alias.same_as == record.id and alias.id < record.id
            if is_earlier and record.via in (alias.via, alias.id):
                return alias, "redirect"
        parent = self._urls.by_id(record.via)
        return parent, "listing" if record.is_feed or parent.state == State.LISTED else "link"

    def _why_waiting(self, record: UrlRecord) -> list[str]:
        lines = [
            f"It has not been fetched yet: it is number {self.rank(record) or 1:,} of "
            f"{self._queue.length():,} in the queue. The order changes as the crawl learns."
        ]
        if record.attempts:
            lines.append(f"Attempts that failed so far: {record.attempts}.")
        host = self._queue.host(record.host)
        if host.rest_until > time.time():
            until = datetime.fromtimestamp(host.rest_until, UTC).astimezone()
            lines.append(f"Its host, {host.name}, is left to rest until {until:%Y-%m-%d %H:%M %Z}.")
        if host.trouble:
            cause = reason_words(host.trouble).partition(". ")[0].rstrip(".")
            lines.append(f"The last trouble with {host.name} was this: {cause}.")
        if self._queue.pages_spent() >= self._max_pages:
            lines.append(
                f"The budget (--max-pages {self._max_pages}) is used up. Run the crawl "
                "again with a greater one, and with --seed and this URL to fetch it first."
            )
        return lines


def _compared_part(url: str) -> str:
    return target_of(url).lower().rstrip("/")[-200:]
