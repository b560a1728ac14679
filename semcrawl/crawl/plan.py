"""Works out what a run is to do, before anything is written."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from semcrawl.crawl.corrections import CorrectionChanges, with_rejections
from semcrawl.crawl.examples import Examples, load_examples
from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.crawl.inputs import compile_settings_topic, make_transport, merge_settings, seeds_for
from semcrawl.crawl.ontology_change import topic_source
from semcrawl.crawl.scope import Scope
from semcrawl.settings import Settings
from semcrawl.storage.corrections import Dated, combined, read_corrections
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.strategies.base import Strategy
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.web.transport import Transport, has_address

if TYPE_CHECKING:
    from semcrawl.web.browser.render import Renderer


class RunPlan(NamedTuple):
    stored: Settings | None  # those of the last run
    settings: Settings
    strategy: Strategy
    examples: Examples
    topic: CompiledTopic
    uses_own_copy: bool  # of the ontology, since the user's file is gone
    seeds: list[str]
    fetcher: Fetcher
    renderer: "Renderer | None"
    corrections: CorrectionChanges


@contextmanager
def plan_run(
    folder: CrawlFolder,
    db: Database | None,
    given: Mapping[str, Any],
    make_strategy: Callable[[Settings], Strategy],
    transport: Transport | None,
    will_fetch: bool,
    has_cluster: bool,
    new_corrections: Dated,
) -> Iterator[RunPlan]:
    """`db` is None for a new crawl. A run that won't fetch needs no seeds, browser or archive."""
    stored = folder.stored_settings() if db else None
    settings = tools = merge_settings(stored, given)
    if not will_fetch:
        tools = replace(settings, render=False, replay="", ca_bundle="", workers=None)
    strategy = make_strategy(settings)
    examples = load_examples(settings, db, "examples" in given)
    scope = Scope(settings, strategy.longest_tunnel, examples.urls)
    obeys_crawl_delay = not settings.replay and not getattr(transport, "is_polite", False)
    is_anonymous = will_fetch and obeys_crawl_delay and not has_address(settings.contact)
    politeness = Politeness(0 if settings.replay else settings.delay, is_anonymous=is_anonymous)
    transport = transport or make_transport(tools, folder.cookies, has_cluster and will_fetch)
    with ExitStack() as resources:
        fetcher = Fetcher(transport, politeness, scope, obeys_crawl_delay=obeys_crawl_delay)
        resources.callback(fetcher.close)
        fetcher.downloads.update(ResponseReader(db).downloads() if db else {})
        renderer = resources.enter_context(closing(_renderer(tools))) if tools.render else None
        source = topic_source(folder, db, settings, "ontology" in given)
        is_copy = source is not settings
        corrections = CorrectionChanges(db, combined(read_corrections(folder), new_corrections))
        topic = plan_topic(settings, source, examples, fetcher, corrections)
        is_new = db is None or UrlReader(db).is_empty()  # or killed before its first commit
        seeds = seeds_for(settings, topic, fetcher, is_new=is_new) if will_fetch else []
        yield RunPlan(
            stored,
            settings,
            strategy,
            examples,
            topic,
            is_copy,
            seeds,
            fetcher,
            renderer,
            corrections,
        )


def plan_topic(
    settings: Settings,
    source: Settings,
    examples: Examples,
    fetcher: Fetcher,
    corrections: CorrectionChanges,
) -> CompiledTopic:
    """`source` is what `topic_source` made of the settings."""
    if settings.ontology:
        terms = corrections.terms(of_own_copy=source is not settings)
        topic = compile_settings_topic(source, fetcher, terms)
    else:
        topic = examples.topic(settings.query)
    return with_rejections(topic, corrections.wanted)


def _renderer(settings: Settings) -> "Renderer":
    from semcrawl.web.browser.render import Renderer

    return Renderer(Path(settings.browser) if settings.browser else None)
