"""Keeps the stored pages in line with the topic, and with the user's marks and corrections."""

import logging
from collections.abc import Callable
from dataclasses import replace

from semcrawl.crawl import ontology_change
from semcrawl.crawl.corrections import CorrectionChanges, with_rejections
from semcrawl.crawl.frontier.frontier import Frontier
from semcrawl.crawl.languages import LanguageGate
from semcrawl.crawl.marks import learn_from_marks
from semcrawl.crawl.pipeline import PagePipeline
from semcrawl.crawl.plan import RunPlan, plan_topic
from semcrawl.crawl.rescoring import rescore, rescore_locally
from semcrawl.crawl.status import Rescored, harvest_news
from semcrawl.crawl.strategy_setup import crawl_context, recall, save_model
from semcrawl.crawl.verdicts import Verdicts, has_new_marks
from semcrawl.crawl.view import CrawlView
from semcrawl.errors import CrawlError, SemcrawlError
from semcrawl.settings import Settings
from semcrawl.storage.corrections import Dated, read_corrections, save_corrections
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.verdicts import VerdictReader
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.strategies.base import Strategy
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.wording import counted
from semcrawl.workers.interface import Workers, WorkersMaker
from semcrawl.workers.pool import default_workers

log = logging.getLogger(__name__)


class Reanalysis:
    """Holds the topic and its workers, since a correction or a new example can replace both."""

    def __init__(
        self,
        writer: CrawlWriter,
        plan: RunPlan,
        frontier: Frontier,
        workers: Workers,
        make_workers: WorkersMaker,
        make_strategy: Callable[[Settings], Strategy],
    ) -> None:
        self.topic = plan.topic
        self.workers = LanguageGate(workers, writer.db, plan.topic, plan.settings.languages)
        self._writer, self._plan, self._frontier = writer, plan, frontier
        self._settings, self._examples = plan.settings, plan.examples
        self._make_workers, self._make_strategy = make_workers, make_strategy
        filed = plan.examples.concepts(plan.topic, bool(plan.settings.ontology))
        self._view = CrawlView(writer.db, filed)
        self._context = crawl_context(self._view, plan.settings, plan.topic, filed)
        self.pipeline = PagePipeline(writer, frontier, plan.fetcher, self._view)
        self.verdicts = Verdicts(writer, self.pipeline.rejudged)

    def catch_up(self, new_corrections: Dated | None) -> Rescored | None:
        """With the changes since the last command. Gives what a rescore did, if one was due."""
        writer, plan = self._writer, self._plan
        writer.save_downloads(plan.fetcher.downloads)
        self._examples.save(writer)
        is_edited = not plan.uses_own_copy and ontology_change.is_edited(writer, self.topic)
        if new_corrections:
            save_corrections(writer.folder, new_corrections)
        if is_edited or (plan.stored and plan.corrections.changes_ontology):
            what = "ontology" if self._settings.ontology else "topic"
            what = "list of accepted terms" if plan.corrections.changes_ontology else what
            log.info("The %s has changed: analysing the stored pages again.", what)
            rescored = self._follow_edit(plan.corrections)
            self.follow_languages()
            return rescored
        if not plan.uses_own_copy or MetaReader(writer.db).topic() is None:
            ontology_change.save_topic(writer, self.topic)
        ontology_change.note_analysis(writer, self.topic, of_all_pages=False)
        self._recall()
        self._correct_pages(plan.corrections)
        self.follow_languages()
        return None

    def rescore(self) -> Rescored:
        writer, frontier = self._writer, self._frontier
        frontier.scorer = self._make_strategy(self._settings).scorer
        frontier.scorer.begin(self._context)
        rescored = rescore(writer, frontier, self.pipeline, self.verdicts, self.workers)
        save_model(writer, frontier.scorer, self._settings.strategy)
        writer.save_meta("marks", None)  # so that the new model is taught them too
        ontology_change.save_topic(writer, self.topic)
        ontology_change.note_analysis(writer, self.topic, of_all_pages=True)
        return rescored

    def retrain(self) -> None:
        """More examples have been fetched, and with no ontology they are the topic."""
        if self._settings.ontology:
            return
        topic = self._examples.topic(self._settings.query)
        if topic.key != self.topic.key:
            self._use_topic(replace(topic, rejections=self.topic.rejections))
            self.rescore()

    def judge_again(self) -> Rescored:
        """Apply the user's marks, and bring every verdict in line with them and with the crawl."""
        judged = self.verdicts.judge_again(self.workers)
        learn_from_marks(self._writer, self._frontier, self._settings.strategy)
        save_model(self._writer, self._frontier.scorer, self._settings.strategy)
        self._writer.commit()
        return judged

    def follow_languages(self) -> None:
        """A new seed or setting may have changed which of them the crawl reads."""
        if pages := self.workers.misjudged():
            log.info("The languages have changed: analysing %s again.", counted(len(pages), "page"))
            self.verdicts.analyse_again(self.workers, pages)
            self.verdicts.judge_again(self.workers)

    def follow_marks(self) -> None:
        """Those that were made while the crawl ran."""
        if has_new_marks(self._writer.folder, self._writer.db):
            _, joined, left = self.judge_again()
            marks = len(VerdictReader(self._writer.db).marks())
            log.info("%s", harvest_news(len(joined), len(left), marks=marks))

    def new_corrections(self) -> CorrectionChanges | None:
        try:
            changes = CorrectionChanges(self._writer.db, read_corrections(self._writer.folder))
        except CrawlError as error:
            log.warning("%s", error)
            return None
        return changes if changes.changed else None

    def follow_corrections(self) -> None:
        """Those that were made while the crawl ran."""
        writer, topic = self._writer, self.topic
        if not (changes := self.new_corrections()):
            return
        if changes.changes_ontology:
            try:
                source = ontology_change.topic_source(
                    writer.folder, writer.db, self._settings, False
                )
                topic = plan_topic(
                    self._settings, source, self._examples, self._plan.fetcher, changes
                )
                if source is self._settings:
                    ontology_change.is_edited(writer, topic)  # which refuses another ontology
            except SemcrawlError as error:
                log.warning("Your new corrections wait for the next run: %s", error)
                return
        log.info("Applying your new corrections.")
        self._use_topic(with_rejections(topic, changes.wanted))
        if changes.changes_ontology:
            changes.save(writer, self.rescore().pages)
        else:
            self._correct_pages(changes)
        writer.commit()

    def close(self) -> None:
        self.workers.close()

    def _recall(self) -> None:
        self._frontier.scorer.begin(self._context)
        recall(self._writer.db, self._frontier, self._view, self._settings.strategy)

    def _follow_edit(self, corrections: CorrectionChanges) -> Rescored:
        """A strategy that reads pages has its own use for the ontology, and must start afresh."""
        writer, frontier = self._writer, self._frontier
        has_other_news = self.workers.misjudged() or corrections.pages_to_analyse(
            writer.db, self.topic
        )
        is_simple = not (has_other_news or frontier.scorer.reads_pages or self._examples.urls)
        if is_simple and (edit := ontology_change.local_edit_of(writer, self.topic)):
            self._recall()
            rescored = rescore_locally(writer, frontier, self.verdicts, self.workers, edit)
            save_model(writer, frontier.scorer, self._settings.strategy)
            ontology_change.save_topic(writer, self.topic)
            ontology_change.note_analysis(writer, self.topic, of_all_pages=True)
        else:
            rescored = self.rescore()
        corrections.save(writer, rescored.pages)
        return rescored

    def _correct_pages(self, changes: CorrectionChanges) -> None:
        pages = changes.pages_to_analyse(self._writer.db, self.topic)
        self.verdicts.analyse_again(self.workers, pages)
        changes.save(self._writer, len(pages))
        if pages or has_new_marks(self._writer.folder, self._writer.db):
            self.verdicts.judge_again(self.workers)

    def _use_topic(self, topic: CompiledTopic) -> None:
        if topic != self.topic:
            self.workers.close()
            count = self._settings.workers or default_workers()
            self.topic = topic
            workers = self._make_workers(topic, count, self._writer.folder.log)
            self.workers = LanguageGate(workers, self._writer.db, topic, self._settings.languages)
