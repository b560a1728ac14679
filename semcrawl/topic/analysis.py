"""A response and a topic give a Page. Pure, so it can run on any worker, and run again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from semcrawl.language.embeddings import load_encoder
from semcrawl.language.entities import NamedSpan, recognize
from semcrawl.language.sentences import Sentences, lead_start
from semcrawl.records import Document, Entity, EntityKind, Mention, Page, Reason, Response
from semcrawl.topic.branches import Role
from semcrawl.topic.lexicon import Lexicon, Method
from semcrawl.topic.linking.entities import Named, identify
from semcrawl.topic.linking.mentions import MentionFinder, SenseCandidate
from semcrawl.topic.scoring.links import LinkReader
from semcrawl.topic.scoring.relevance import (
    RELEVANT,
    Layout,
    Relevance,
    Support,
    importance,
    judge,
    tree_support,
)
from semcrawl.topic.topic import Topic
from semcrawl.web.documents.reading import read_document
from semcrawl.web.documents.structured_data import read_structured_data

MAX_CHARACTERS = 2_000_000  # that are matched and scored
MAX_CHARACTERS_FOR_NER = 300_000

_LEAD_PIECES = 48
_HOPELESS = 0.03
_WORDING_LENGTH = 10_000
_WORTH_EMBEDDING = 0.2  # similarity of a page's word vectors to the topic's
_UNRELATED = (0.0, 0.45)  # the similarities of a page on just anything


class Study(NamedTuple):
    """A text, read."""

    sentences: Sentences
    candidates: list[SenseCandidate]
    named: list[Named]
    relevance: Relevance


class Analyser:
    def __init__(
        self,
        topic: Topic,
        recognize: Callable[[str], Sequence[NamedSpan]] = recognize,
        support: Support = tree_support,
    ) -> None:
        self.topic, self._recognize, self._support = topic, recognize, support
        self._links = LinkReader(topic)

    def analyse(self, response: Response) -> Page:
        document = read_document(response)
        text = f"{document.title}\n{document.text}"[:MAX_CHARACTERS]
        page = Page(response.url, replace(document, text="", anchors=()), text, document.flaw)
        lexicon = self.topic.lexicon(document.language)
        if document.flaw or document.is_feed or document.redirect or lexicon is None:
            outside = [anchor._replace(start=-1) for anchor in document.anchors]
            links = self._links.read(outside, lexicon or self.topic.english)
            flaw = document.flaw or (None if lexicon else Reason.OTHER_LANGUAGE)
            flaw = Reason.LISTING if document.is_listing else flaw
            return replace(
                page, flaw=flaw, links=links, text="" if flaw is Reason.NOINDEX else text
            )

        study = self.study(document, text, lexicon, url=response.url)
        if document.is_listing:  # no result, but its score tells of the pages that it lists
            offset = len(document.title) + 1
            links = self._links.read(document.anchors, lexicon, text, offset, study.candidates)
            return replace(page, flaw=Reason.LISTING, score=study.relevance.score, links=links)
        relevant = study.relevance.score >= RELEVANT
        return replace(
            page,
            score=study.relevance.score,
            relevant=relevant,
            about=tuple(
                (self.topic.nodes[node].iri, round(share, 4))
                for node, share in study.relevance.main_concepts()
            ),
            mentions=tuple(self.mentions(study)) if relevant else (),
            entities=tuple(self._entities(study)) if relevant else (),
            links=self._links.read(
                document.anchors,
                lexicon,
                text,
                len(document.title) + 1,
                study.candidates,
                study.relevance.score < _HOPELESS,
            ),
            structured_data=read_structured_data(response),
        )

    def study(
        self,
        document: Document,
        text: str,
        lexicon: Lexicon,
        *,
        always_ner: bool = False,
        url: str = "",
    ) -> Study:
        """spaCy is the slow step, so it reads only a page that is relevant without it."""
        finder = MentionFinder(text, lexicon, self.topic.nodes, self.topic.vectors)
        words = finder.tokens.texts
        lead = len(text) - len(document.text[:MAX_CHARACTERS]) + lead_start(document.text)
        layout = Layout(len(document.title), max(0, lead), len(words), len(set(words)))
        is_english = lexicon is self.topic.english
        rejections = self.topic.rejections
        candidates = rejections.of_concepts(finder.candidates(), url, finder.sentences, lexicon)
        if by_example := self.topic.example_similarity:
            similarities, relevance = None, by_example.judge(document.title, document.text)
        else:
            similarities = self._similarities(document, candidates) if is_english else None
            relevance = judge(self.topic, candidates, layout, similarities, self._support)
        wants_ner = always_ner or (relevance.score >= RELEVANT and not document.is_listing)
        if not (wants_ner and is_english):
            return Study(finder.sentences, candidates, [], relevance)
        spans = self._recognize(text[:MAX_CHARACTERS_FOR_NER])
        named = identify(text, spans, self.topic.countries)
        candidates = self._with_countries(finder.candidates(spans), named)
        candidates = rejections.of_concepts(candidates, url, finder.sentences, lexicon)
        named = rejections.of_entities(named, url, finder.sentences)
        if not by_example:
            relevance = judge(self.topic, candidates, layout, similarities, self._support)
        return Study(finder.sentences, candidates, named, relevance)

    def mentions(self, study: Study) -> list[Mention]:
        return [
            Mention(
                candidate.start,
                candidate.end,
                self.topic.nodes[candidate.node].iri,
                candidate.method.value,
                candidate.sense,
                study.sentences.is_negated(candidate.start, candidate.end),
                *study.sentences.around(candidate.start, candidate.end),
            )
            for candidate in study.candidates
            if not candidate.objection
            and self.topic.nodes[candidate.node].role is not Role.EXCLUDED
        ]

    def _similarities(
        self, document: Document, candidates: list[SenseCandidate]
    ) -> tuple[float, float, float] | None:
        embedding = self.topic.embedding_similarity
        if embedding is None:
            return None
        words = self.topic.vectors.encode(f"{document.title} {document.text[:_WORDING_LENGTH]}")
        wording = float(words @ embedding.word_centre)
        # A page that names no concept can't be relevant, so most need no more than this look.
        names_concept = any(importance(self.topic, r.node) for r in candidates if not r.objection)
        if not names_concept and wording < _WORTH_EMBEDDING:
            return (*_UNRELATED, wording)
        lead = document.text[lead_start(document.text) :][:1000]
        vector = load_encoder().encode([f"{document.title[:150]}: {lead}"], _LEAD_PIECES)[0]
        return (*embedding.of_passage(vector), wording)

    def _with_countries(
        self, candidates: list[SenseCandidate], named: list[Named]
    ) -> list[SenseCandidate]:
        """A country that the ontology has is found in any spelling that spaCy picks out."""
        taken = {(r.start, r.node) for r in candidates if not r.objection}
        taken |= {(r.end, r.node) for r in candidates if not r.objection}
        for entity in named:
            node = self._country_node(entity)
            if node is not None and taken.isdisjoint({(entity.start, node), (entity.end, node)}):
                candidates.append(
                    SenseCandidate(entity.start, entity.end, node, Method.ENTITY, "", 1.0)
                )
        return sorted(candidates, key=lambda candidate: (candidate.start, -candidate.end))

    def _country_node(self, entity: Named) -> int | None:
        is_country = entity.kind is EntityKind.COUNTRY
        return self.topic.country_nodes.get(entity.key) if is_country else None

    def _entities(self, study: Study) -> list[Entity]:
        """Those that aren't concepts: spaCy takes many a disease for a person or a place."""
        holders: dict[int, SenseCandidate] = {}
        for candidate in reversed(study.candidates):
            if not candidate.objection:
                holders.update(dict.fromkeys(range(candidate.start, candidate.end), candidate))
        entities = []
        for named in study.named:
            node, holder = self._country_node(named), holders.get(named.start)
            concept = ""
            if holder and holder.node == node:
                concept = self.topic.nodes[holder.node].iri
                named = named._replace(start=holder.start, end=holder.end)
            elif node is not None or (holder and _is_mostly(named, holder)):
                continue
            entities.append(
                Entity(
                    *named,
                    concept,
                    study.sentences.is_negated(named.start, named.end),
                    *study.sentences.around(named.start, named.end),
                )
            )
        return entities


def _is_mostly(named: Named, candidate: SenseCandidate) -> bool:
    """True of "Zika" in "Zika Virus"; false of "Cancer" in "Cancer Research Institute"."""
    return (min(named.end, candidate.end) - named.start) * 2 > named.end - named.start
