"""Why a page is or isn't in the harvest. Reads the crawl folder, and never writes to it."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semcrawl.crawl.folder import CrawlFolder
from semcrawl.crawl.schema import State
from semcrawl.crawl.store import read_meta, read_response
from semcrawl.curate.history import History, Step
from semcrawl.errors import CrawlError, OntologyError
from semcrawl.records import Response
from semcrawl.settings import Settings

if TYPE_CHECKING:
    from semcrawl.curate.judgement import Judgement

_NOTICEABLE = 0.02  # a difference between two scores
_RESCORE = "`semcrawl rescore` judges the stored pages again."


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
            held = read_meta(db, "topic")
    except sqlite3.Error as error:
        raise CrawlError(f"Could not read {folder.database} ({error}).") from error
    if response:
        _analyse(explanation, response, folder, settings, held)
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


def _analyse(
    found: Explanation,
    response: Response,
    folder: CrawlFolder,
    settings: Settings,
    held: dict[str, Any],
) -> None:
    """With the ontology as the crawl has it, since that is what gave the stored score."""
    from semcrawl.curate.judgement import judge_again
    from semcrawl.topic.cache import prepare_topic

    file, is_current = Path(settings.ontology), False
    changed = f"{file.name} has changed since the crawl read it, and this is the earlier version."
    if not file.is_file():
        found.notes.append(f"{file} is gone, so the crawl's own copy of it is used.")
    elif settings.fetch_imports:  # reading the file as the crawl did would need the network
        if file.stat().st_mtime > folder.ontology.stat().st_mtime:
            found.ontology_changed = True
            found.notes.append(f"{changed} {_RESCORE}")
    else:
        try:
            compiled = prepare_topic(file, settings.roots, reason=settings.reason)
        except OntologyError as error:
            found.ontology_changed = True
            found.notes.append(f"{changed} The new one can't be used: {error}")
        else:
            found.analysis = judge_again(compiled.load(), response)
            is_current = compiled.digest == held["digest"]
            if not is_current:
                found.ontology_changed = True
                score = found.analysis.score if found.analysis else 0
                found.notes.append(f"{changed} With the new one it scores {score:.2f}. {_RESCORE}")
    if not is_current:
        found.analysis = judge_again(prepare_topic(folder.ontology, held["roots"]).load(), response)
    if found.analysis and abs(found.analysis.score - (found.score or 0)) > _NOTICEABLE:
        found.notes.append(
            f"Read again for this explanation, it scores {found.analysis.score:.2f}. A crawl looks "
            "for names of people and places only in promising pages, and semcrawl may have been "
            "updated since."
        )
