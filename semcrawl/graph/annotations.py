"""What a stored page mentions and states. Facts and events are worked out here, not stored."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.corrections import RejectedEntity, RejectedMention, only
from semcrawl.events.model import Event
from semcrawl.facts.extraction import FactFinder
from semcrawl.facts.model import Fact, Relation
from semcrawl.graph.iris import entity_iri
from semcrawl.records import Entity, Mention
from semcrawl.storage.database import Database
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.corrections import AppliedCorrections
from semcrawl.storage.readers.pages import PageReader, StoredPage

if TYPE_CHECKING:
    from semcrawl.events.atlas import Atlas


class Annotations(NamedTuple):
    text: str
    mentions: list[Mention]  # of concepts and entities, in order; `concept` is the IRI of either
    entities: list[Entity]
    facts: list[Fact]
    denials: list[Fact]


class AnnotationReader:
    def __init__(self, db: Database, relations: Sequence[Relation]) -> None:
        self._pages, self._corrections = PageReader(db), AppliedCorrections(db)
        self._concepts = ConceptReader(db)
        self._finder = FactFinder(relations, self._concepts.lineage)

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

    def events(self, page: StoredPage, found: Annotations) -> list[Event]:
        """`found` is what `of` gave. A query on a current index imports none of this."""
        from semcrawl.events.extraction import find_events

        if page.language not in ("", "en"):
            return []
        mentions = [each for each in found.mentions if each.concept in self._labels]
        mentions.sort(key=lambda mention: (mention.start, -mention.end))
        everywhere, somewhere = self._rejected_names
        events = find_events(
            self.atlas, found.text, page.published, mentions, found.entities, somewhere
        )
        return [each for each in events if each.location.name.casefold() not in everywhere]

    @cached_property
    def atlas(self) -> "Atlas":
        from semcrawl.events.atlas import Atlas

        return Atlas(self._labels, self._concepts.edges())

    @cached_property
    def _labels(self) -> dict[str, str]:
        return self._concepts.labels()

    @cached_property
    def _rejected_names(self) -> tuple[set[str], set[str]]:
        """Those that the expert says are no entity: on every page, and on any."""
        corrections = self._corrections.all
        everywhere = {each.name.casefold() for each in only(RejectedEntity, corrections)}
        mentions = only(RejectedMention, corrections)
        return everywhere, everywhere | {it.words.casefold() for it in mentions if not it.concept}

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
