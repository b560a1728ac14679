"""Gives a crawl folder its topic, and keeps the two together from one run to the next."""

import hashlib
import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import CrawlError, OntologyError
from semcrawl.files import file_digest
from semcrawl.garbage import collector_paused
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader, StoredTopic
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.writer.writer import CrawlWriter
from semcrawl.topic.compile.cache import CompiledTopic, code_version, topic_in_cache
from semcrawl.topic.compile.example_tree import EXAMPLES_IRI

if TYPE_CHECKING:
    from semcrawl.topic.edits import LocalEdit

log = logging.getLogger(__name__)


def topic_source(
    folder: CrawlFolder, db: Database | None, settings: Settings, is_given: bool
) -> Settings:
    """Settings that name a readable ontology: the user's file, or else the crawl's own copy."""
    if not settings.ontology or is_given or db is None or Path(settings.ontology).is_file():
        return settings
    if not folder.ontology.is_file():
        raise OntologyError(
            f"{settings.ontology} is gone, and so is the crawl's own copy, {folder.ontology}. "
            "Restore either, or name the ontology with --ontology FILE."
        )
    log.info("%s is gone, so the crawl's own copy of the ontology is used.", settings.ontology)
    held = MetaReader(db).topic()
    roots = tuple(held.roots) if held else settings.roots
    return replace(settings, ontology=str(folder.ontology), roots=roots, reason=False)


def is_edited(writer: CrawlWriter, topic: CompiledTopic) -> bool:
    """Whether the topic is the crawl's own with changes. Another one altogether is refused."""
    folder, held = writer.folder, MetaReader(writer.db).topic()
    if held is None or held.concepts == topic.digest:
        return False
    if held.iri == EXAMPLES_IRI:  # the examples were edited, or have grown into an ontology
        return True
    if not PageReader(writer.db).count() and held.iri == topic.iri:
        return True
    before = set(ConceptReader(writer.db).labels())
    after = {row[0] for row in topic.tree()}
    if held.iri != topic.iri or 2 * len(before & after) < min(len(before), len(after)):
        raise CrawlError(
            f'{folder.path} holds a crawl for a different ontology, "{held.title}". '
            "Give this one a folder of its own with --crawl DIR."
        )
    if held.roots != topic.roots:
        raise CrawlError(
            f"{folder.path} holds a crawl for a different branch of this ontology (--root). "
            "Give this one a folder of its own with --crawl DIR."
        )
    return True


def local_edit_of(writer: CrawlWriter, topic: CompiledTopic) -> "LocalEdit | None":
    """None unless this code analysed every page, for a topic that is still in the cache."""
    from semcrawl.topic.edits import local_edit

    meta = MetaReader(writer.db)
    key, code = meta.get("analysed") or ("", "")
    old, held = topic_in_cache(key) if code == _analysing_code() else None, meta.topic()
    if not (old and held) or old.digest != held.concepts:  # an edited import keeps the key
        return None
    with collector_paused():
        return local_edit(replace(old, rejections=topic.rejections).load(), topic.load())


def note_analysis(writer: CrawlWriter, topic: CompiledTopic, *, of_all_pages: bool) -> None:
    """Pages are to be analysed for this topic by this code, as all may have been already."""
    _, code = MetaReader(writer.db).get("analysed") or ("", "")
    is_uniform = of_all_pages or code == _analysing_code() or not PageReader(writer.db).count()
    writer.save_meta("analysed", [topic.key, _analysing_code()] if is_uniform else None)


def _analysing_code() -> str:
    return code_version("ontology", "language", "topic", "web")


def save_topic(writer: CrawlWriter, topic: CompiledTopic) -> None:
    """Make the topic the crawl's. It commits with whatever was analysed for it.

    The digest covers every axiom and prefix, since the RDF index is rebuilt when it changes.
    """
    turtle, copy = file_digest(topic.ontology), writer.folder.ontology
    facts = {name: getattr(topic, name) for name in ("iri", "title", "prefixes", "roots")}
    facts["concepts"] = topic.digest
    facts["digest"] = hashlib.sha256(json.dumps([turtle, facts]).encode()).hexdigest()[:32]
    if MetaReader(writer.db).topic() != (stored := StoredTopic(**facts)):
        writer.save_topic(stored, topic.tree())
    writer.save_meta("ontology_files", topic.files)
    if not copy.is_file() or file_digest(copy) != turtle:
        writer.save_ontology(topic.ontology)
