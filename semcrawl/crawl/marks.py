"""What the link ranking learns from the pages that the user has marked."""

from collections.abc import Mapping

from semcrawl.crawl.frontier.frontier import (
    UNJUDGED_SCORE,
    Frontier,
    distance_from_listing,
    onward_distance,
)
from semcrawl.crawl.strategy_setup import save_model
from semcrawl.records import Reason
from semcrawl.storage.lead import Lead, score_odds
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.writer import CrawlWriter


def learn_from_marks(writer: CrawlWriter, frontier: Frontier, strategy: str) -> None:
    """Teach the scorer each mark that it hasn't seen, and rank the frontier again."""
    pages, record = PageReader(writer.db), MetaReader(writer.db).get("marks")
    marks = {url: mark for url, mark in read_marks(writer.folder).items() if pages.find(url)}
    if not marks and not record:
        return
    is_remembered = record and record["strategy"] == strategy
    learned = record["learned"] if is_remembered else {}
    changed = []
    for url in sorted({*marks, *learned}):
        if marks.get(url) != learned.get(url) and (page := pages.find(url)):
            # A model can't forget, so a mark that is taken back is outweighed by the verdict.
            verdict = marks.get(url, bool(page.relevant))
            if verdict != learned.get(url):
                frontier.scorer.correct(frontier.lead(page.id), verdict)
            changed.append(page.id)
    if changed:
        _reweigh_links(writer, frontier, changed, marks)
        frontier.rank_all()
        save_model(writer, frontier.scorer, strategy)
    writer.save_meta("marks", {"strategy": strategy, "learned": marks})
    writer.commit()


def _reweigh_links(
    writer: CrawlWriter, frontier: Frontier, pages: list[int], marks: Mapping[str, bool]
) -> None:
    """A mark opens the tunnel behind a page, or makes it longer."""
    for known in writer.urls.linked_from(pages):
        is_queued = known.state == State.QUEUED and known.lead.via is not None
        if is_queued or known.reason == Reason.TUNNEL_TOO_LONG:
            writer.urls.save([lead := _reweighed(writer, known.lead, marks)])
            if not is_queued:
                frontier.revive([lead])
            elif frontier.scope.refusal(lead) is Reason.TUNNEL_TOO_LONG:
                frontier.settle(lead, State.SKIPPED, Reason.TUNNEL_TOO_LONG)


def _reweighed(writer: CrawlWriter, lead: Lead, marks: Mapping[str, bool]) -> Lead:
    """Summed anew from all the parents, so that marks can come and go in any order."""
    scores, distances = [], []
    parents = [parent.id for parent in UrlReader(writer.db).linking_to([lead.id])]
    for page in PageReader(writer.db).by_ids(parents):
        if page.reason == Reason.LISTING:
            scores.append(page.score)
            distances.append(distance_from_listing(writer.urls.by_id(page.id).lead, page.score))
            continue
        score = page.score if page.reason in (None, Reason.DUPLICATE) else UNJUDGED_SCORE
        scores.append(float(marks.get(page.url, score)))
        is_relevant = marks.get(page.url, page.relevant and page.reason is None)
        distance = writer.urls.by_id(page.id).distance
        distances.append(onward_distance(distance, scores[-1], is_relevant))
    if (unknown := round(lead.evidence.parents) - len(scores)) > 0:
        scores += [UNJUDGED_SCORE] * unknown
        distances.append(max(1, lead.distance))
    evidence = lead.evidence._replace(
        parent_scores=sum(scores), best_parent=max(scores), parent_odds=sum(map(score_odds, scores))
    )
    return lead._replace(distance=min(distances), evidence=evidence)
