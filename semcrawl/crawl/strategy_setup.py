"""Chooses a strategy, and tells it about its crawl, and on a resume about earlier pages."""

import logging
from collections.abc import Mapping
from functools import cache

from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.view import CrawlView
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.strategies.base import LinkScorer, Strategy
from semcrawl.strategies.catalogue import make_strategy
from semcrawl.strategies.semantic.scorer import SemanticScorer
from semcrawl.strategies.view import Branch, CrawlContext
from semcrawl.topic.compile.cache import CompiledTopic, has_embedding_model

log = logging.getLogger(__name__)


def choose_strategy(settings: Settings) -> Strategy:
    strategy = make_strategy(settings.strategy, settings.classifier)
    if type(strategy.scorer) is SemanticScorer and (settings.examples or settings.query):
        from semcrawl.strategies.examples.scorer import by_example

        strategy = by_example(has_embedding_model())
    if settings.classifier and not strategy.scorer.takes_classifier:
        log.warning(
            "%s trains no page classifier here, so --classifier is not used.", settings.strategy
        )
    return strategy


def crawl_context(
    view: CrawlView, settings: Settings, topic: CompiledTopic, examples: Mapping[str, str]
) -> CrawlContext:
    @cache
    def concepts() -> list[Branch]:
        rows = [row for row in topic.tree() if row[2] == "topic"]
        own = {row[0] for row in rows}
        return [
            Branch(iri, label, tuple(parent for parent in parents if parent in own))
            for iri, label, _, parents in rows
        ]

    has_ontology = bool(settings.ontology)
    return CrawlContext(view, concepts, examples, settings.query, has_ontology, settings.classifier)


def save_model(writer: CrawlWriter, scorer: LinkScorer, strategy: str) -> None:
    writer.save_meta("strategy", {strategy: scorer.state()})


def recall(db: Database, frontier: Frontier, view: CrawlView, strategy: str) -> None:
    scorer = frontier.scorer
    if state := (MetaReader(db).get("strategy") or {}).get(strategy):
        scorer.restore(state)
    for outcome in frontier.outcomes():
        scorer.retake(outcome)
    if scorer.reads_pages:
        scorer.reread(view.stored_pages())
        frontier.rank_all()
    for host in frontier.queues.host_names():
        frontier.queues.set_bonus(host, scorer.host_priority(host))
