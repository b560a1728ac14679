"""Why a page is or isn't in the harvest. Reads the crawl folder, and never writes to it."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from semcrawl.crawl.examples import Examples
from semcrawl.crawl.marks import read_marks
from semcrawl.curate.explain.history import History, Step
from semcrawl.errors import CrawlError, OntologyError, SetupError
from semcrawl.records import Response
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.schema import State
from semcrawl.storage.store import read_meta, read_response

if TYPE_CHECKING:
    from semcrawl.curate.explain.judgement import Judgement
    from semcrawl.topic.compile.cache import CompiledTopic

_NOTICEABLE = 0.02  # a difference between two scores


@dataclass
class Explanation:
    url: str  # as asked for, normalised
    state: str  # relevant, irrelevant, unjudged, queued, skipped, failed, listing or unseen
    leads_to: list[Step] = field(default_factory=list)  # the rest describes the last of these
    reason: str | None = None
    notes: list[str] = field(default_factory=list)
    title: str = ""
    score: float | None = None  # as stored
    rank: int | None = None
    ontology_changed: bool = False
    analysis: "Judgement | None" = None
    path: list[Step] = field(default_factory=list)
    near_matches: list[str] = field(default_factory=list)


class _NotHeld(Exception):
    """No SemcrawlError, which would leave a topic without the import in the cache."""


class _Held(NamedTuple):
    """What the crawl holds of its ontology."""

    settings: Settings
    topic: dict[str, Any]
    downloads: dict[str, bytes]
    examples: Examples

    def download(self, url: str) -> bytes:
        if url not in self.downloads:
            raise _NotHeld(f"its import <{url}> would have to be downloaded.")
        return self.downloads[url]


_STATES = {
    State.QUEUED: "queued",
    State.ANSWERED: "unjudged",
    State.FAILED: "failed",
    State.SKIPPED: "skipped",
    State.REDIRECTED: "failed",  # only a circle ends on a redirect
    State.LISTED: "listing",
}


def explain_url(folder: CrawlFolder, text: str) -> Explanation:
    settings = folder.require_crawl()
    try:
        with closing(folder.connect_to_read()) as db:
            db.execute("BEGIN")  # one view of a running crawl, let go before the slow analysis
            explanation, response = _look_up(db, History(db, settings), text)
            downloads = dict(db.execute("SELECT url, body FROM download"))
            held = _Held(settings, read_meta(db, "topic"), downloads, Examples.held(db))
    except sqlite3.Error as error:
        raise CrawlError(f"Could not read {folder.database} ({error}).") from error
    if explanation.url in held.examples.urls:
        explanation.notes.insert(0, "It is one of your examples.")
    if response:
        _analyse(explanation, response, folder, held)
        if (mark := read_marks(folder).get(response.url)) is not None:
            explanation.notes.append(f"You marked it as {'' if mark else 'not '}relevant.")
    return explanation


def _look_up(
    db: sqlite3.Connection, history: History, text: str
) -> tuple[Explanation, Response | None]:
    url, asked = history.find(text)
    if asked is None:
        notes, near = history.why_unseen(url), history.near_matches(url)
        return Explanation(url, "unseen", notes=notes, near_matches=near), None
    leads_to, known = history.follow(asked)
    found = Explanation(url, _STATES[State(known.state)], leads_to, known.reason)
    found.path, found.rank = history.path(asked) + leads_to, history.rank(known)
    page = db.execute("SELECT title, relevant FROM page WHERE id = ?", (known.id,)).fetchone()
    found.title = page[0] if page else ""
    if not page or known.reason:
        found.notes = history.why_no_result(known)
        return found, None
    found.state, found.score = "relevant" if page[1] else "irrelevant", history.score(known)
    return found, read_response(db, known.id)


def _analyse(found: Explanation, response: Response, folder: CrawlFolder, held: _Held) -> None:
    """With the ontology as the crawl has it, since that is what gave the stored score."""
    from semcrawl.curate.explain.judgement import judge_again
    from semcrawl.topic.compile.cache import prepare_topic

    if not held.settings.ontology:
        taught = held.examples.topic(held.settings.query)
        found.analysis = judge_again(taught.load(), response)
        if taught.digest != held.topic["concepts"]:
            found.notes.append("The topic has changed since it was scored: run `semcrawl rescore`.")
        return
    current = _current_topic(found, held)
    if current and current.digest != held.topic["concepts"]:
        edited = judge_again(current.load(), response)
        score = f"With the new one it scores {edited.score if edited else 0:.2f}."
        _note_change(found, held, f"{score} `semcrawl rescore` judges the stored pages again.")
        current = None
    compiled = current or prepare_topic(folder.ontology, held.topic["roots"])
    found.analysis = judge_again(compiled.load(), response)
    if found.analysis and abs(found.analysis.score - (found.score or 0)) > _NOTICEABLE:
        found.notes.append(
            f"Read again for this explanation, it scores {found.analysis.score:.2f}. A crawl looks "
            "for names of people and places only in promising pages, and semcrawl may have been "
            "updated since."
        )


def _current_topic(found: Explanation, held: _Held) -> "CompiledTopic | None":
    """The user's file as it is now, or None with a note of why it can't be used."""
    from semcrawl.topic.compile.cache import prepare_topic

    settings, file = held.settings, Path(held.settings.ontology)
    if not file.is_file():
        found.notes.append(f"{file} is gone, so the crawl's own copy of it is used.")
        return None
    fetch = held.download if settings.fetch_imports else None
    try:
        return prepare_topic(file, settings.roots, reason=settings.reason, fetch_import=fetch)
    except OntologyError as error:
        _note_change(found, held, f"The new one can't be used: {error}")
    except (_NotHeld, SetupError) as error:
        found.notes.append(f"{file.name} can't be compared with the crawl's own copy: {error}")
    return None


def _note_change(found: Explanation, held: _Held, more: str) -> None:
    found.ontology_changed = True
    found.notes.append(
        f"{Path(held.settings.ontology).name} has changed since the crawl read it, and the "
        f"earlier version is explained here. {more}"
    )
