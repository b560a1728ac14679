"""Compares a crawl as it is with the crawl as it was at some time."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import shorten
from typing import Literal, NamedTuple

from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader
from semcrawl.graph.iris import crawl_iri
from semcrawl.records import Mention
from semcrawl.report.edits import edits_between
from semcrawl.report.model import Report, ReportedFact, ReportedPage
from semcrawl.report.trends import concept_trends, timeline
from semcrawl.report.versions import as_datetime
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.history import HistoryReader, StoredVersion
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.urls import UrlReader

MAX_SUMMARY_LENGTH = 300

Triple = tuple[str, str, str]


class _Support(NamedTuple):
    confidence: float
    sentence: str
    url: str


def make_report(folder: CrawlFolder, since: float) -> Report:
    with folder.reading() as db:
        return _ReportMaker(folder, db, since).report()


class _ReportMaker:
    """Only the web's changes count. A page that a new verdict or ontology brings in is not new,
    nor is a concept or fact that is newly found in a sentence that was there before."""

    def __init__(self, folder: CrawlFolder, db: Database, since: float) -> None:
        self._since, self._meta = since, MetaReader(db)
        self._history, self._pages, self._urls = HistoryReader(db), PageReader(db), UrlReader(db)
        self._relations, concepts = read_relations(folder.ontology), ConceptReader(db).all()
        self._annotations = AnnotationReader(db, self._relations)
        self._labels = {each.iri: each.label for each in concepts if each.role != "excluded"}
        self._concepts_now: Counter[str] = Counter()
        self._concepts_before: Counter[str] = Counter()
        self._pages_before = 0
        self._added: dict[Triple, list[_Support]] = defaultdict(list)
        self._removed: dict[Triple, list[_Support]] = defaultdict(list)
        self._stated_before: set[Triple] = set()
        self._stated_now: set[Triple] = set()

    def report(self) -> Report:
        since, until, history = self._since, time.time(), self._history
        earlier = {
            url_id: version
            for url_id in history.replaced_since(since)
            if (version := history.first_version_after(url_id, since))
        }
        gone = list(self._gone(earlier))
        new: list[ReportedPage] = []
        changed: list[ReportedPage] = []
        recent = history.changed_since(since)
        for page in self._pages.by_ids(recent):
            if (version := earlier.get(page.id)) and version.since < since:
                changed += self._changed(page, version)
            elif _is_harvested(page):
                new.append(self._new(page))
        self._read_unchanged(recent)
        totals = len(new) + sum(page.relevant for page in changed), self._pages_before
        once_known, topic = history.concepts_dropped_before(since), self._meta.topic()
        return Report(
            topic.title if topic else "",
            crawl_iri(str(self._meta.crawl_id())),
            as_datetime(since) if since else None,
            as_datetime(until),
            self._pages_before,
            _latest_first(new),
            _latest_first(changed),
            _latest_first(gone),
            concept_trends(
                self._concepts_now, self._concepts_before, totals, once_known, self._labels
            ),
            tuple(self._facts()),
            timeline([page.first_seen for page in history.harvest()], since, until),
        )

    def _new(self, page: StoredPage) -> ReportedPage:
        text, mentions = self._pages.text(page.id), self._pages.mentions(page.id)
        self._concepts_now.update(_affirmed(mentions))
        for triple, evidence in self._stated(page.url, page.language, text, mentions).items():
            self._added[triple].append(evidence)
            self._stated_now.add(triple)
        return self._described(page, text)

    def _changed(self, page: StoredPage, old: StoredVersion) -> Iterator[ReportedPage]:
        """Nothing if it was never in the harvest, or has changed back."""
        if not (old.relevant or _is_harvested(page)):
            return
        text = self._pages.text(page.id)
        mentions = self._pages.mentions(page.id) if _is_harvested(page) else []
        stated = self._stated(page.url, page.language, text, mentions)
        self._stated_now.update(stated)
        was_stated = self._note_earlier(page.url, old, text)
        for triple, evidence in stated.items():
            if evidence.sentence in old.text:
                self._stated_before.add(triple)
            elif triple not in was_stated:
                self._added[triple].append(evidence)
        added = _affirmed(mentions) - _affirmed(old.mentions) - _affirmed(mentions, text, old.text)
        removed = _affirmed(old.mentions) - _affirmed(old.mentions, old.text, text)
        self._concepts_now.update(added)
        if edits := edits_between(old.text, text):
            yield replace(
                self._described(page, text),
                edits=edits,
                concepts_added=self._names(added),
                concepts_removed=self._names(removed - _affirmed(mentions)),
            )

    def _gone(self, earlier: dict[int, StoredVersion]) -> Iterator[ReportedPage]:
        for url_id, old in earlier.items():
            if gone_at := self._history.gone_at(url_id):
                url, versions = self._urls.by_id(url_id).url, self._history.versions(url_id)
                if old.since < self._since:
                    self._note_earlier(url, old, "")
                if old.relevant or versions[-1].relevant:
                    text, times = versions[-1].text, map(as_datetime, (versions[0].since, gone_at))
                    first_seen, noticed = times
                    title = text.partition("\n")[0] or url
                    yield ReportedPage(url, title, first_seen, noticed, False, summary=_start(text))

    def _note_earlier(self, url: str, old: StoredVersion, text: str) -> set[Triple]:
        """Count a page as it was, given its text now. Returns what it stated."""
        if not old.relevant:
            return set()
        self._pages_before += 1
        self._concepts_before.update(_affirmed(old.mentions))
        stated = self._stated(url, old.language, old.text, old.mentions)
        self._stated_before.update(stated)
        for triple, evidence in stated.items():
            if evidence.sentence not in text:
                self._removed[triple].append(evidence)
        return set(stated)

    def _read_unchanged(self, recent: set[int]) -> None:
        """Facts are slow to work out, so only on a page that could settle whether one is news."""
        in_doubt: dict[str, set[Triple]] = defaultdict(set)
        for triple in (self._added.keys() - self._stated_before) | (
            self._removed.keys() - self._stated_now
        ):
            in_doubt[triple[0]].add(triple)
        for url_id, concepts in self._history.affirmed():
            if url_id in recent:
                continue
            self._pages_before += 1
            self._concepts_before.update(concepts)
            if any(t[2] in concepts for iri in in_doubt.keys() & concepts for t in in_doubt[iri]):
                (page,) = self._pages.by_ids([url_id])
                for fact in self._annotations.of(page).facts:
                    triple = fact.subject, fact.predicate, fact.object
                    in_doubt[fact.subject].discard(triple)
                    self._stated_before.add(triple)
                    self._stated_now.add(triple)

    def _facts(self) -> Iterator[ReportedFact]:
        names = {each.iri: each.label for each in self._relations} | self._labels
        groups: list[tuple[Literal["new", "gone", "repeated"], Iterable[Triple]]] = [
            ("new", self._added.keys() - self._stated_before),
            ("gone", self._removed.keys() - self._stated_now),
            ("repeated", self._added.keys() & self._stated_before),
        ]
        for status, triples in groups:
            found = self._removed if status == "gone" else self._added
            for triple in sorted(triples, key=lambda each: (-len(found[each]), each)):
                if all(iri in names for iri in triple):
                    best_first = sorted(found[triple], reverse=True)
                    subject, name, value = (names[iri] for iri in triple)
                    urls = tuple(evidence.url for evidence in best_first)
                    yield ReportedFact(subject, name, value, status, best_first[0].sentence, urls)

    def _stated(
        self, url: str, language: str, text: str, mentions: list[Mention]
    ) -> dict[Triple, _Support]:
        facts = self._annotations.facts(url, language, text, mentions)
        return {
            (fact.subject, fact.predicate, fact.object): _Support(
                fact.confidence, text[fact.start : fact.end], url
            )
            for fact in sorted(facts, key=lambda fact: fact.confidence)
        }

    def _described(self, page: StoredPage, text: str) -> ReportedPage:
        times, is_harvested = self._history.times(page.id), _is_harvested(page)
        assert times
        about = self._pages.about(page.id) if is_harvested else []
        return ReportedPage(
            page.url,
            page.title or page.url,
            as_datetime(times.first_seen),
            as_datetime(times.changed_at),
            is_harvested,
            page.published,
            tuple(self._labels[iri] for iri, _ in about if iri in self._labels),
            _start(text),
        )

    def _names(self, iris: set[str]) -> tuple[str, ...]:
        return tuple(sorted(self._labels[iri] for iri in iris & self._labels.keys()))


def _is_harvested(page: StoredPage) -> bool:
    return bool(page.relevant) and page.reason is None


def _affirmed(mentions: list[Mention], text: str = "", other_text: str = "") -> set[str]:
    """With the texts, only by those sentences of the mentions' own that the other has too."""
    return {
        mention.concept
        for mention in mentions
        if not mention.negated and text[mention.sentence_start : mention.sentence_end] in other_text
    }


def _start(text: str) -> str:
    body = text.partition("\n")[2][: 2 * MAX_SUMMARY_LENGTH]
    start = shorten(body, MAX_SUMMARY_LENGTH, placeholder=" …")
    return (
        body[:MAX_SUMMARY_LENGTH] + "…" if start.strip() == "…" else start
    )  # a script without spaces


def _latest_first(pages: list[ReportedPage]) -> tuple[ReportedPage, ...]:
    return tuple(sorted(pages, key=lambda page: page.noticed, reverse=True))
