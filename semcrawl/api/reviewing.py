"""What a user looks at in order to correct it: the review queue, and all that a page gave."""

from typing import NamedTuple

from semcrawl.curate.correct.highlights import Highlighter
from semcrawl.curate.correct.review import review_queue
from semcrawl.errors import InputError
from semcrawl.facts.model import Fact
from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader
from semcrawl.graph.export.corpus import CorpusPage, corpus_page
from semcrawl.graph.iris import entity_iri
from semcrawl.records import Entity, Mention
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.pages import PageReader, StoredPage

__all__ = ["CorpusPage", "Highlighter", "review_queue"]


class PageFindings(NamedTuple):
    text: str
    wordings: dict[tuple[str, str], list[Mention]]  # by their words and concept
    entities: dict[str, list[Entity]]  # by IRI; those that are concepts are among the wordings
    facts: list[Fact]
    labels: dict[str, str]  # of the concepts and properties


def review(folder: CrawlFolder, limit: int) -> list[CorpusPage]:
    """With their mentions, whatever their verdict."""
    if limit < 1:
        raise InputError(f"The limit must be 1 or more, not {limit}.")
    with folder.reading() as db:
        highlighter, labels = Highlighter(folder), ConceptReader(db).labels()
        pages = review_queue(folder, db, limit)
        return [corpus_page(db, page, highlighter.mentions(db, page), labels) for page in pages]


def page_findings(
    folder: CrawlFolder, db: Database, page: StoredPage, highlighter: Highlighter
) -> PageFindings:
    relations, text = read_relations(folder.ontology), PageReader(db).text(page.id)
    labels = ConceptReader(db).labels() | {each.iri: each.label for each in relations}
    found = PageFindings(text, {}, {}, [], labels)
    for each in highlighter.mentions(db, page):
        words = " ".join(text[each.start : each.end].lower().split())
        found.wordings.setdefault((words, each.concept), []).append(each)
    if page.relevant:
        annotations = AnnotationReader(db, relations).of(page)
        found.facts.extend({fact[2:5]: fact for fact in annotations.facts}.values())
        for entity in (each for each in annotations.entities if not each.concept):
            found.entities.setdefault(entity_iri(entity.kind, entity.key), []).append(entity)
    return found
