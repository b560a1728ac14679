"""What a crawl's database says of one URL: what became of it, and how the crawl came to it."""

import difflib
import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from semcrawl.curate.explain.reasons import reason_words
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.storage.schema import State
from semcrawl.web.seeds.lists import parse_seed
from semcrawl.web.urls import host_of, target_of

MAX_NEAR_MATCHES = 5

_MAX_COMPARED = 5000
_COLUMNS = "id, url, host, state, reason, detail, via, anchor, same_as, attempts, is_listing"


class Known(NamedTuple):
    """A row of the table `url`."""

    id: int
    url: str
    host: int
    state: int
    reason: str | None
    detail: str | None
    via: int | None
    anchor: str
    same_as: int | None
    attempts: int
    is_listing: bool


@dataclass(frozen=True)
class Step:
    url: str
    how: str  # seed, link, listing, redirect or duplicate
    anchor: str = ""
    score: float | None = None


class History:
    def __init__(self, db: sqlite3.Connection, settings: Settings) -> None:
        self._db, self._settings = db, settings

    def find(self, text: str) -> tuple[str, Known | None]:
        """The URL as the crawl would spell it, and its row. Typed with no scheme, either fits."""
        url = parse_seed(text)
        rest = url.partition("://")[2]
        for spelling in [url] if "://" in text else [url, f"http://{rest}", f"https://{rest}"]:
            if known := self._row("url = ?", spelling):
                return spelling, known
        return url, None

    def follow(self, known: Known) -> tuple[list[Step], Known]:
        """The redirects and duplicates that lead on from a URL, and where they end."""
        steps, seen = [], {known.id}
        while known.same_as not in seen and (target := self._row("id = ?", known.same_as)):
            is_duplicate = known.reason == Reason.DUPLICATE
            steps.append(Step(target.url, "duplicate" if is_duplicate else "redirect"))
            seen.add(target.id)
            known = target
        return steps, known

    def path(self, known: Known) -> list[Step]:
        """From a seed, by the links that first led to each page."""
        steps, seen = [], set()
        here: Known | None = known
        while here and here.id not in seen:
            seen.add(here.id)
            # A redirect's target inherits the parent of the URL that redirected, with no anchor.
            redirect = not here.anchor and self._row(
                f"same_as = ?1 AND id < ?1 AND state = {State.REDIRECTED} AND ?2 IN (via, id)",
                here.id,
                here.via,
            )
            before = redirect or self._row("id = ?", here.via)
            how = "redirect" if redirect else "link" if before else "seed"
            if how == "link" and before and (here.is_listing or before.state == State.LISTED):
                how = "listing"
            steps.append(Step(here.url, how, here.anchor if before else "", self.score(here)))
            here = before
        return steps[::-1]

    def score(self, known: Known) -> float | None:
        row = self._db.execute("SELECT score FROM page WHERE id = ?", (known.id,)).fetchone()
        return row[0] if row and known.reason in (None, Reason.DUPLICATE) else None

    def rank(self, known: Known) -> int | None:
        """Its place in the queue, from 1."""
        place = self._count(
            "queue AS own, queue AS other WHERE own.id = ? AND (other.priority > own.priority "
            "OR (other.priority = own.priority AND other.id <= own.id))",
            known.id,
        )
        return place if place and known.state == State.QUEUED else None

    def why_no_result(self, known: Known) -> list[str]:
        """Sentences for any URL but a page that was judged."""
        if known.state == State.QUEUED:
            return self._why_waiting(known)
        if known.state == State.LISTED and not known.reason:
            return ["It is a sitemap or feed: its links were taken, and it isn't judged as a page."]
        if known.state == State.REDIRECTED:
            return [reason_words(Reason.REDIRECT_LOOP)]
        opening = {State.SKIPPED: "It was not requested.", State.FAILED: "Fetching it failed."}
        return [
            opening.get(State(known.state), "It was fetched, but not judged."),
            reason_words(known.reason or ""),
            *([f"Detail: {known.detail}"] if known.detail else []),
        ]

    def why_unseen(self, url: str) -> list[str]:
        on_host = self._count("url JOIN host ON host.id = url.host WHERE name = ?", host_of(url))
        return [
            "The crawl has never seen this URL: no page that it read has a link to it that "
            "crawlers may follow.",
            f"URLs that it knows on {host_of(url)}: {on_host:,}.",
            "To have it fetched, run the crawl again with --seed and this URL.",
        ]

    def near_matches(self, url: str) -> list[str]:
        """On the same host, with or without www, or with the same last word anywhere."""
        host = host_of(url).removeprefix("www.")
        name = target_of(url).rstrip("/").rpartition("/")[2].lower()
        on_host = "host IN (SELECT id FROM host WHERE name IN (?, ?))"
        searches: list[tuple[str, tuple[str, ...]]] = [(on_host, (host, f"www.{host}"))]
        if len(name) > 3:
            searches += [("instr(lower(url), ?)", (name,))]
            searches += [(f"{on_host} AND instr(lower(url), ?)", (host, f"www.{host}", name[:4]))]
        found = {
            row[0]
            for condition, values in searches
            for row in self._db.execute(
                f"SELECT url FROM url WHERE {condition} LIMIT {_MAX_COMPARED}", values
            )
        }
        matcher = difflib.SequenceMatcher(b=_outline(url), autojunk=False)
        ranked = []
        for other in found:
            matcher.set_seq1(_outline(other))
            if matcher.quick_ratio() >= 0.75 and (likeness := matcher.ratio()) >= 0.75:
                ranked.append((-likeness, host_of(other) != host_of(url), other))
        return [other for *_, other in sorted(ranked)[:MAX_NEAR_MATCHES]]

    def _why_waiting(self, known: Known) -> list[str]:
        lines = [
            f"It has not been fetched yet: it is number {self.rank(known) or 1:,} of "
            f"{self._count('queue'):,} in the queue. The order changes as the crawl learns."
        ]
        if known.attempts:
            lines.append(f"Attempts that failed so far: {known.attempts}.")
        host, trouble, rest_until = self._db.execute(
            "SELECT name, trouble, rest_until FROM host WHERE id = ?", (known.host,)
        ).fetchone()
        if rest_until > time.time():
            until = datetime.fromtimestamp(rest_until, UTC).astimezone()
            lines.append(f"Its host, {host}, is left to rest until {until:%Y-%m-%d %H:%M %Z}.")
        if trouble:
            cause = reason_words(trouble).partition(". ")[0].rstrip(".")
            lines.append(f"The last trouble with {host} was this: {cause}.")
        if self._count("url WHERE counted") >= self._settings.max_pages:
            lines.append(
                f"The budget (--max-pages {self._settings.max_pages}) is used up. Run the crawl "
                "again with a greater one, and with --seed and this URL to fetch it first."
            )
        return lines

    def _row(self, condition: str, *values: object) -> Known | None:
        row = self._db.execute(f"SELECT {_COLUMNS} FROM url WHERE {condition}", values).fetchone()
        return Known._make(row) if row else None

    def _count(self, rows: str, *values: object) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {rows}", values).fetchone()[0])


def _outline(url: str) -> str:
    return target_of(url).lower().rstrip("/")[-200:]
