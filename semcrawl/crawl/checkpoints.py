"""Commits a running crawl, with what it holds only in memory."""

import time
from dataclasses import asdict

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.crawl.frontier.queues import HostQueues
from semcrawl.crawl.stats import RunTimer
from semcrawl.crawl.strategy_setup import save_model
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.strategies.base import LinkScorer

_SECONDS_BETWEEN_MODELS = 10


class Checkpoints:
    def __init__(
        self,
        writer: CrawlWriter,
        fetcher: Fetcher,
        queues: HostQueues,
        scorer: LinkScorer,
        strategy: str,
        timer: RunTimer,
    ) -> None:
        self._writer, self._fetcher, self._queues = writer, fetcher, queues
        self._scorer, self._strategy, self._timer = scorer, strategy, timer
        self._model_saved_at = time.monotonic()
        self._ended_turns = queues.turns - len(queues.taken)

    def commit_if_due(self) -> None:
        if self._writer.is_commit_due:
            is_old = time.monotonic() - self._model_saved_at > _SECONDS_BETWEEN_MODELS
            self.commit(with_model=is_old)

    def commit(self, *, with_model: bool = True) -> None:
        if with_model:
            self._model_saved_at = time.monotonic()
            save_model(self._writer, self._scorer, self._strategy)
            if self._queues.turns:
                self._writer.save_meta("stats", asdict(self._timer.stats(self._writer.urls.spent)))
        if self._queues.turns > self._ended_turns:  # so that the next run keeps the delay
            self._writer.save_meta("active", time.time())
            self._ended_turns = self._queues.turns - len(self._queues.taken)
        self._fetcher.save_robots(self._writer.hosts)
        self._writer.commit()
