"""Gives settled URLs another turn, when the user asks or a changed setting lets them in."""

from collections.abc import Sequence
from dataclasses import replace

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.scope import CHOSEN_REASONS
from semcrawl.records import Reason
from semcrawl.settings import Settings
from semcrawl.storage.lead import Lead
from semcrawl.storage.schema import State
from semcrawl.storage.writer.queue import FIRST
from semcrawl.storage.writer.writer import CrawlWriter


def retry_failures(writer: CrawlWriter, frontier: Frontier) -> None:
    """Queue the URLs that failed or met a wall, which gives back the budget that they used."""
    urls = writer.urls
    _fetch_again(writer, frontier, urls.with_reason(State.FAILED, set(Reason) - {Reason.VANISHED}))
    walls = (Reason.BOT_CHALLENGE, Reason.CONSENT_WALL)
    _fetch_again(writer, frontier, urls.with_reason(State.ANSWERED, walls))


def follow_settings(
    writer: CrawlWriter, frontier: Frontier, stored: Settings, settings: Settings
) -> None:
    urls = writer.urls
    if replace(stored, max_pages=settings.max_pages) != settings:
        frontier.revive(urls.with_reason(State.SKIPPED, CHOSEN_REASONS))
    if stored.strategy != settings.strategy:
        frontier.rank_all()
    if settings.allow_reserved and not stored.allow_reserved:
        _fetch_again(writer, frontier, urls.with_reason(State.SKIPPED, [Reason.TDM_RESERVED]))
    if settings.render and not stored.render:
        _fetch_again(writer, frontier, urls.with_reason(State.ANSWERED, [Reason.NEEDS_JAVASCRIPT]))
    writer.save_settings(settings)


def _fetch_again(writer: CrawlWriter, frontier: Frontier, leads: Sequence[Lead]) -> None:
    writer.urls.forget_tries(lead.id for lead in leads)
    for lead in leads:
        writer.pages.discard(lead.id)
    frontier.requeue([lead for lead in leads if lead.via is None], FIRST)
    frontier.requeue([lead for lead in leads if lead.via is not None])
