"""Analyses the stored pages again for an edited ontology, with no network."""

import logging
from collections.abc import Iterator, Sequence

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.status import Rescored
from semcrawl.crawl.verdicts import Verdicts
from semcrawl.errors import AnalysisError
from semcrawl.records import Document, Link, Page, Reason
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.schema import State
from semcrawl.storage.writer.urls import KnownUrl
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.workers.interface import Workers, analyse_in_order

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
    for url_id, page in _analyse(ResponseReader(writer.db), workers, [*feeds, *pages]):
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


def _relevant_urls(pages: PageReader) -> set[str]:
    return {page.url for page in pages.results(only_relevant=True)}


def _analyse(
    responses: ResponseReader, workers: Workers, ids: Sequence[int]
) -> Iterator[tuple[int, Page | None]]:
    """None for a page on which the worker failed."""
    analyses = analyse_in_order(workers, map(responses.response, ids), _AHEAD_PER_WORKER)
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
