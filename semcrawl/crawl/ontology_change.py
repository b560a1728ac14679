"""Gives a crawl folder its topic, and keeps the two together from one run to the next."""

import hashlib
import json
import logging
import shutil
import uuid
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from semcrawl.errors import CrawlError
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder, replacing
from semcrawl.storage.store import Store, read_meta
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.topic.compile.example_tree import EXAMPLES_IRI

log = logging.getLogger(__name__)


def topic_source(folder: CrawlFolder, settings: Settings, is_given: bool) -> Settings:
    """Settings that name a readable ontology: the user's file, or else the crawl's own copy."""
    if not settings.ontology:
        return settings
    if is_given or Path(settings.ontology).is_file() or not folder.ontology.is_file():
        return settings
    log.info("%s is gone, so the crawl's own copy of the ontology is used.", settings.ontology)
    with closing(folder.connect_to_read()) as db:
        roots = tuple((read_meta(db, "topic") or {}).get("roots", settings.roots))
    return replace(settings, ontology=str(folder.ontology), roots=roots, reason=False)


def is_edited(folder: CrawlFolder, store: Store, topic: CompiledTopic) -> bool:
    """Whether the topic is the crawl's own with changes. Another one altogether is refused."""
    held = read_meta(store.db, "topic")
    if held is None or held["concepts"] == topic.digest:
        return False
    if held["iri"] == EXAMPLES_IRI:  # the examples were edited, or have grown into an ontology
        return True
    if not store.db.execute("SELECT 1 FROM page").fetchone() and held["iri"] == topic.iri:
        return True
    before = {iri for (iri,) in store.db.execute("SELECT iri FROM concept")}
    after = {row[0] for row in topic.tree()}
    if held["iri"] != topic.iri or 2 * len(before & after) < min(len(before), len(after)):
        raise CrawlError(
            f'{folder.path} holds a crawl for a different ontology, "{held["title"]}". '
            "Give this one a folder of its own with --crawl DIR."
        )
    if held["roots"] != topic.roots:
        raise CrawlError(
            f"{folder.path} holds a crawl for a different branch of this ontology (--root). "
            "Give this one a folder of its own with --crawl DIR."
        )
    return True


def adopt(folder: CrawlFolder, store: Store, topic: CompiledTopic) -> None:
    """Make the topic the crawl's, and commit that with whatever was analysed for it.

    The digest covers every axiom and prefix, since the RDF index is rebuilt when it changes.
    """
    turtle = _file_digest(topic.ontology)
    facts = {name: getattr(topic, name) for name in ("iri", "title", "prefixes", "roots")}
    facts["concepts"] = topic.digest
    facts["digest"] = hashlib.sha256(json.dumps([turtle, facts]).encode()).hexdigest()[:32]
    if read_meta(store.db, "topic") != facts:
        store.save_concepts(topic.tree())
        store.save_meta("topic", facts)
    if read_meta(store.db, "id") is None:
        store.save_meta("id", uuid.uuid4().hex)
    if not folder.ontology.is_file() or _file_digest(folder.ontology) != turtle:
        with replacing(folder.ontology) as copy:
            shutil.copyfile(topic.ontology, copy)
    store.db.commit()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
