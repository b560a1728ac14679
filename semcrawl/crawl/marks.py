"""The pages that the user has marked as relevant or not, and what a run learns from them.

Marks have a file of their own, since a running crawl holds the database's write lock.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from semcrawl.records import Reason
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.marks import save_mark as save_mark
from semcrawl.storage.schema import State
from semcrawl.storage.store import Store, read_meta

if TYPE_CHECKING:
    from semcrawl.crawl.frontier.frontier import Frontier
    from semcrawl.storage.lead import Lead

_FILE = "marks.json"
_UNKNOWN_SCORE = 0.3  # of a parent that was never judged, such as a sitemap


def learn_from_marks(folder: CrawlFolder, store: Store, frontier: "Frontier") -> None:
    """Teach the scorer each mark that it hasn't seen, and rank the frontier again."""
    db, record = store.db, read_meta(store.db, "marks")
    marks = {url: mark for url, mark in read_marks(folder).items() if _page(db, url)}
    if not marks and not record:
        return
    strategy = folder.require_crawl().strategy
    is_remembered = record and record["strategy"] == strategy
    learned = record["learned"] if is_remembered else {}
    changed = []
    for url in sorted({*marks, *learned}):
        if marks.get(url) != learned.get(url) and (page := _page(db, url)):
            # A model can't forget, so a mark that is taken back is outweighed by the verdict.
            verdict = marks.get(url, bool(page[1]))
            if verdict != learned.get(url):
                frontier.scorer.correct(frontier.lead(page[0]), verdict)
            changed.append(page[0])
    if changed:
        _reweigh_links(frontier, changed, marks)
        frontier.rank_all()
        store.save_meta("strategy", {strategy: frontier.scorer.state()})
    store.save_meta("marks", {"strategy": strategy, "learned": marks})
    db.commit()


def _page(db: sqlite3.Connection, url: str) -> tuple[int, int] | None:
    row: tuple[int, int] | None = db.execute(
        "SELECT id, relevant FROM url JOIN page USING (id) WHERE url = ?", (url,)
    ).fetchone()
    return row


def _reweigh_links(frontier: "Frontier", pages: Iterable[int], marks: Mapping[str, bool]) -> None:
    """A mark opens the tunnel behind a page, or makes it longer."""
    for state, condition in (
        (State.QUEUED, "via IS NOT NULL"),
        (State.SKIPPED, f"reason = '{Reason.TUNNEL_TOO_LONG}'"),
    ):
        for lead in frontier.leads(
            f"state = ? AND {condition} AND url.id IN "
            "(SELECT target FROM link WHERE source IN (SELECT value FROM json_each(?)))",
            state,
            json.dumps(list(pages)),
        ):
            lead = _reweighed(frontier.db, lead, marks)
            frontier.db.execute(
                "UPDATE url SET distance = ?, evidence = ? WHERE id = ?",
                (lead.distance, lead.evidence.pack(), lead.id),
            )
            if state is State.SKIPPED:
                frontier.revive([lead])
            elif frontier.scope.refusal(lead) is Reason.TUNNEL_TOO_LONG:
                frontier.settle(lead, State.SKIPPED, Reason.TUNNEL_TOO_LONG)


def _reweighed(db: sqlite3.Connection, lead: "Lead", marks: Mapping[str, bool]) -> "Lead":
    """Summed anew from all the parents, so that marks can come and go in any order."""
    from semcrawl.crawl.frontier.frontier import onward_distance

    scores, distances = [], []
    for url, score, relevant, distance in db.execute(
        """SELECT url, iif(coalesce(reason, ?2) = ?2, score, ?3), relevant AND reason IS NULL,
                  distance
           FROM link JOIN page ON page.id = source JOIN url ON url.id = source WHERE target = ?1""",
        (lead.id, Reason.DUPLICATE, _UNKNOWN_SCORE),
    ):
        scores.append(float(marks.get(url, score)))
        distances.append(onward_distance(distance, scores[-1], marks.get(url, relevant)))
    if (unknown := round(lead.evidence.parents) - len(scores)) > 0:
        scores += [_UNKNOWN_SCORE] * unknown
        distances.append(max(1, lead.distance))
    evidence = lead.evidence._replace(parent_scores=sum(scores), best_parent=max(scores))
    return lead._replace(distance=min(distances), evidence=evidence)
