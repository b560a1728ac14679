"""Analyses the stored pages again for an edited ontology, with no network."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.status import Rescored
from semcrawl.crawl.verdicts import Verdicts
from semcrawl.errors import AnalysisError
from semcrawl.records import Document, Link, Page, Reason, Response, VerdictChange
from semcrawl.storage.database import Database
from semcrawl.storage.readers.corrections import OccurrenceReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.readers.url_search import UrlSearch
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.urls import KnownUrl
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.web.urls import url_words
from semcrawl.workers.interface import Workers, analyse_in_order

if TYPE_CHECKING:
    from semcrawl.topic.edits import LocalEdit

_AHEAD_PER_WORKER = 8

log = logging.getLogger(__name__)


def rescore(
    writer: CrawlWriter,
    frontier: Frontier,
    pipeline: PagePipeline,
    verdicts: Verdicts,
    workers: Workers,
) -> Rescored:
    """Replay the crawl in its order, so that the links' evidence and the model are made anew.

    Nothing is committed here: an interruption leaves the crawl as it was.
    """
    reader, urls = PageReader(writer.db), writer.urls
    before, analysed = _relevant_urls(reader), 0
    pages = {page.id: page.fetched_at for page in reader.in_order()}
    feeds = [feed.id for feed in urls.in_state(State.LISTED)]
    urls.forget_evidence()
    frontier.traps.forget_pages()
    # A page must gather evidence until its turn comes, as it did when it was only a link.
    frontier.unreplayed = set(pages)
    ids = [*feeds, *pages]
    for url_id, page in _analyse(map(ResponseReader(writer.db).response, ids), workers, ids):
        frontier.unreplayed.discard(url_id)
        lead = frontier.lead(url_id)
        if url_id not in pages:
            unread = Page(lead.url, Document(), links=() if page else _bare(urls.found_in(url_id)))
            pipeline.add_feed_links(lead, page or unread)
            continue
        if page:
            analysed += 1
            if not (judged := verdicts.judged(url_id, page)).lacks_mentions:  # else it joins below
                page = judged
            is_original = writer.pages.save(url_id, page, pages[url_id])
        else:
            (stored,) = reader.by_ids([url_id])
            page = _as_stored(stored, _bare(urls.linked_from([url_id])))
            is_original = stored.reason != Reason.DUPLICATE
        pipeline.learn(lead, page, is_original)
        pipeline.add_links(lead, page, is_original)
    verdicts.judge_again(workers)
    frontier.revive(urls.with_reason(State.SKIPPED, [Reason.TRAP]))
    frontier.rank_all()
    after = _relevant_urls(reader)
    return Rescored(analysed, sorted(after - before), sorted(before - after))


def rescore_locally(
    writer: CrawlWriter, frontier: Frontier, verdicts: Verdicts, workers: Workers, edit: "LocalEdit"
) -> Rescored:
    """Gives the pages what `rescore` would, but analyses only those that the edit bears on.

    The link model stays as it is. Nothing is committed here either.
    """
    reader, stored, changes = PageReader(writer.db), ResponseReader(writer.db), []
    before, outdated = _relevant_urls(reader), _touched_links(writer.db, edit)
    held = {
        p.id: p for p in reader.by_ids(sorted({*_touched(writer.db, edit), *outdated.values()}))
    }
    # A page in the harvest needs its mentions, whatever it scores by itself.
    responses = (replace(stored.response(p.id), is_wanted=p.relevant) for p in held.values())
    for url_id, page in _analyse(responses, workers, list(held)):
        if page:
            old = held[url_id]
            if page.evidence and not old.reason:  # the next judging tells what has changed
                page = replace(page, score=old.score, relevant=old.relevant)
            writer.pages.save(url_id, page, old.fetched_at)
            frontier.match_again(page.links, outdated)
            changes.append(
                VerdictChange(url_id, old.score, page.score, old.relevant, page.relevant)
            )
    frontier.reweigh(changes)
    verdicts.judge_again(workers)
    after = _relevant_urls(reader)
    return Rescored(len(changes), sorted(after - before), sorted(before - after))


def _touched(db: Database, edit: "LocalEdit") -> set[int]:
    """The pages with the edit's words in their text or their filing."""
    from semcrawl.topic.scoring.evidence import FILING, MAX_SIGNS

    ids = {page for page, code, text in OccurrenceReader(db).texts() if edit.bears_on(text, code)}
    bears_on = cache(edit.bears_on)
    for verdict in VerdictReader(db).all():
        filed = [sign[len(FILING) :] for sign in verdict.evidence.signs if sign.startswith(FILING)]
        if len(filed) == MAX_SIGNS or any(map(bears_on, filed)):  # with so many, some are cut
            ids.add(verdict.id)
    return ids


def _touched_links(db: Database, edit: "LocalEdit") -> dict[str, int]:
    """The queued URLs with the edit's words, each with the page that first linked to it."""
    queued = UrlSearch(db).queued_links()
    return {
        url: page for page, url, anchor in queued if edit.bears_on(f"{anchor}\n{url_words(url)}")
    }


def _relevant_urls(pages: PageReader) -> set[str]:
    return {page.url for page in pages.results(only_relevant=True)}


def _analyse(
    responses: Iterable[Response], workers: Workers, ids: Sequence[int]
) -> Iterator[tuple[int, Page | None]]:
    """None for a page on which the worker failed."""
    analyses = analyse_in_order(workers, responses, _AHEAD_PER_WORKER)
    for url_id, (response, page) in zip(ids, analyses, strict=True):
        if isinstance(page, AnalysisError):
            url = response.url
            log.warning("%s could not be analysed again (%s), and keeps what it had.", url, page)
        yield url_id, page if isinstance(page, Page) else None


def _as_stored(stored: StoredPage, links: tuple[Link, ...]) -> Page:
    """Enough of the page for its turn in the replay."""
    flaw = None if stored.reason in (None, Reason.DUPLICATE) else Reason(stored.reason or "")
    return Page(stored.url, Document(), "", flaw, stored.score, stored.relevant, links=links)


def _bare(targets: Sequence[KnownUrl]) -> tuple[Link, ...]:
    """Links of which nothing is known but where they lead."""
    return tuple(Link(one.lead.url, "", True, 0, 0, 0, 0, 0.5, 0, 0, 0, b"") for one in targets)
