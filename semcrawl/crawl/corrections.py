"""Brings a crawl's database in line with the expert's corrections, redoing no more than it must."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.corrections import (
    AcceptedTerm,
    AnyCorrection,
    Mark,
    MergedEntity,
    RejectedEntity,
    RejectedFact,
    RejectedMention,
    RejectedSuggestion,
    RejectedWording,
    TermChanges,
    only,
)
from semcrawl.language_codes import standard_code
from semcrawl.records import LanguageData, Reason
from semcrawl.storage.corrections import read_corrections, to_record
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.corrections import AppliedCorrections, OccurrenceReader
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.topic.compile.cache import CompiledTopic

if TYPE_CHECKING:  # readers use this module too, and must start quickly
    from semcrawl.storage.writer.writer import CrawlWriter

_SECONDS_BETWEEN_LOOKS = 0.5
_REMEMBERED_WORDS = 1 << 18


class CorrectionChanges:
    """How the corrections that the user wants differ from those that the database has followed."""

    def __init__(self, db: Database | None, corrections: Iterable[AnyCorrection]) -> None:
        self.wanted = [
            each for each in corrections if not isinstance(each, Mark | RejectedSuggestion)
        ]
        self._applied = AppliedCorrections(db).all if db else []
        self.changed = set(self.wanted).symmetric_difference(self._applied)

    @property
    def changes_ontology(self) -> bool:
        return bool(only(AcceptedTerm, self.changed))

    def terms(self, *, of_own_copy: bool) -> TermChanges | None:
        held = only(AcceptedTerm, self._applied) if of_own_copy else []
        return accepted_terms(self.wanted, [each for each in held if each in self.changed])

    def pages_to_analyse(self, db: Database, topic: CompiledTopic) -> set[int]:
        """Those on which a mention or a wording has been rejected, or allowed again."""
        ids = set(_with_wordings(db, topic, only(RejectedWording, self.changed)))
        if mentions := only(RejectedMention, self.changed):
            urls = UrlReader(db)
            for known in urls.find_all(each.url for each in mentions).values():
                ids.update(each.id for each in urls.chain(known))
            ids.update(OccurrenceReader(db).titled(each.title for each in mentions if each.title))
        return {it.id for it in PageReader(db).by_ids(ids) if it.reason in (None, Reason.DUPLICATE)}

    def save(self, writer: "CrawlWriter", analysed: int) -> None:
        """Readers now correct the entities and facts, and indexes read those pages again."""
        if not self.changed:
            return
        pages, before = OccurrenceReader(writer.db), AppliedCorrections(writer.db)
        keys, touched = before.entity_keys, set[int]()
        writer.save_meta("corrections", list(map(to_record, self.wanted)))
        if any(isinstance(each, RejectedEntity | MergedEntity) for each in self.changed):
            after = AppliedCorrections(writer.db)  # merges may chain, so each is compared
            found = pages.of_entities(keys | after.entity_keys)
            touched.update(
                page for page, name in found if before.entity(name) != after.entity(name)
            )
        for ends in {(fact.concept, fact.value) for fact in only(RejectedFact, self.changed)}:
            touched.update(pages.of_both(*ends))
        writer.pages.note_changes(sorted(touched))
        writer.save_meta("corrected", max(analysed, len(touched)))


def is_up_to_date(folder: CrawlFolder) -> bool:
    from semcrawl.crawl.verdicts import has_new_marks

    with folder.reading() as db:
        changed = CorrectionChanges(db, read_corrections(folder)).changed
        return not (changed or has_new_marks(folder, db))


def accepted_terms(
    corrections: Iterable[AnyCorrection], withdrawn: Sequence[AcceptedTerm] = ()
) -> TermChanges | None:
    added = only(AcceptedTerm, corrections)
    return TermChanges(added, list(withdrawn)) if added or withdrawn else None


def with_rejections(topic: CompiledTopic, corrections: Iterable[AnyCorrection]) -> CompiledTopic:
    """They are laid over the compiled topic as it is loaded, so they need no compiling."""
    own = (each for each in corrections if isinstance(each, RejectedMention | RejectedWording))
    return replace(topic, rejections=tuple(own))


class FileWatch:
    """Tells a running crawl when a file has been written. One that is there at first is news."""

    def __init__(self, file: Path) -> None:
        self._file, self._looked_at = file, 0.0
        self._seen: tuple[int, int] | None = None

    def has_changed(self) -> bool:
        if time.monotonic() - self._looked_at < _SECONDS_BETWEEN_LOOKS:
            return False
        self._looked_at, seen = time.monotonic(), self._seen
        try:
            self._seen = (status := self._file.stat()).st_mtime_ns, status.st_size
        except OSError:
            self._seen = None
        return self._seen != seen


def _with_wordings(
    db: Database, compiled: CompiledTopic, wordings: Collection[RejectedWording]
) -> Iterator[int]:
    """The pages that have every word of one. Their mentions can't tell what was left out."""
    if not wordings:
        return
    from semcrawl.topic.rejections import wording_key

    topic = compiled.load()

    @lru_cache(_REMEMBERED_WORDS)
    def lemmas(words: str, language: str) -> frozenset[str]:
        lexicon = topic.lexicon(language, {standard_code(language): LanguageData()})  # no model
        return frozenset(wording_key(words, lexicon or topic.english).split())

    for url_id, language, text in OccurrenceReader(db).texts():
        held = frozenset().union(*(lemmas(word, language) for word in set(text.split())))
        if any(lemmas(each.words, language) <= held for each in wordings):
            yield url_id
