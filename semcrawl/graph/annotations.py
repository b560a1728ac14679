"""What a stored page mentions and states. Facts are worked out here: the database has none."""

from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.facts.extraction import FactFinder
from semcrawl.facts.model import Fact, Relation
from semcrawl.graph.iris import entity_iri
from semcrawl.records import Entity, Mention
from semcrawl.storage.database import Database
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.corrections import AppliedCorrections
from semcrawl.storage.readers.pages import PageReader, StoredPage


class Annotations(NamedTuple):
    text: str
    mentions: list[Mention]  # of concepts and entities, in order; `concept` is the IRI of either
    entities: list[Entity]
    facts: list[Fact]
    denials: list[Fact]


class AnnotationReader:
    def __init__(self, db: Database, relations: Sequence[Relation]) -> None:
        self._pages, self._corrections = PageReader(db), AppliedCorrections(db)
        self._finder = FactFinder(relations, ConceptReader(db).lineage)

    def of(self, page: StoredPage) -> Annotations:
        text, entities = self._pages.text(page.id), self._pages.entities(page.id)
        of_concepts = self._pages.mentions(page.id)
        # A country that is also a concept is in both lists, and the later replaces the earlier.
        mentions = {
            (mention.start, mention.end, mention.concept): mention
            for mention in (*map(_as_mention, entities), *of_concepts)
        }
        claims = self._claims(page.url, page.language, text, of_concepts)
        facts, denials = ([c for c in claims if c.denied == denied] for denied in (False, True))
        return Annotations(text, sorted(mentions.values()), entities, facts, denials)

    def facts(self, url: str, language: str, text: str, mentions: list[Mention]) -> list[Fact]:
        """Of any version of the page at this URL."""
        return [fact for fact in self._claims(url, language, text, mentions) if not fact.denied]

    def _claims(self, url: str, language: str, text: str, mentions: list[Mention]) -> list[Fact]:
        rejects = self._corrections.rejects_fact
        found = self._finder.facts(text, mentions, language)
        return [fact for fact in found if fact.denied or not rejects(url, *fact[2:5])]


def _as_mention(entity: Entity) -> Mention:
    sentence = entity.sentence_start, entity.sentence_end
    iri = entity_iri(entity.kind, entity.key, entity.concept)
    return Mention(entity.start, entity.end, iri, "entity", "", entity.negated, *sentence)
