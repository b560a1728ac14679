"""A response and a topic give a Page. Pure, so it can run on any worker, and run again."""

from dataclasses import replace
from typing import NamedTuple

from semcrawl.language.sentences import Sentences, lead_start
from semcrawl.language.words import count_words
from semcrawl.records import (
    Document,
    Entity,
    EntityKind,
    Mention,
    Page,
    PageEvidence,
    Reason,
    Response,
    Subject,
)
from semcrawl.topic.branches import Role
from semcrawl.topic.compile.example_tree import in_english
from semcrawl.topic.languages.origins import with_origins
from semcrawl.topic.languages.tools import LanguageTools, Recognize, tools_for
from semcrawl.topic.lexicon import Lexicon, Method
from semcrawl.topic.linking.entities import Named, identify
from semcrawl.topic.linking.mentions import MentionFinder, SenseCandidate
from semcrawl.topic.scoring.evidence import page_evidence
from semcrawl.topic.scoring.genre import filed_under, is_entry, names_a_concept
from semcrawl.topic.scoring.odds import RELEVANT
from semcrawl.topic.scoring.page_embedding import MAX_WORDING_LENGTH, PageEmbedding
from semcrawl.topic.scoring.relevance import (
    Layout,
    Relevance,
    Support,
    importance,
    judge,
    tree_support,
)
from semcrawl.topic.scoring.themes import pack_words
from semcrawl.topic.subjects import TextSubjects
from semcrawl.topic.topic import Topic
from semcrawl.web.documents.reading import read_document
from semcrawl.web.documents.structured_data import read_structured_data
from semcrawl.web.urls import host_of

MAX_CHARACTERS = 2_000_000  # that are matched and scored
MAX_CHARACTERS_FOR_NER = 300_000

_PROMISING_PROSE = 0.15  # from this score, the crawl often finds it relevant
_PLACES = (EntityKind.PLACE, EntityKind.COUNTRY)
_CLOSE_CALL = (-2.0, 1.5)  # log-odds by word vectors between which the model is asked


class Study(NamedTuple):
    """A text, read."""

    sentences: Sentences
    candidates: list[SenseCandidate]
    named: list[Named]
    relevance: Relevance
    evidence: PageEvidence
    is_promising: bool
    subjects: list[tuple[int, float]]  # nodes with their scores, the best first


class Analyser:
    def __init__(
        self,
        topic: Topic,
        recognize: Recognize | None = None,
        support: Support = tree_support,
    ) -> None:
        """`recognize` takes the place of each language's own."""
        self.topic, self._recognize, self._support = topic, recognize, support
        self._tools = {id(topic.english): tools_for(topic, topic.english)}  # by lexicon

    def analyse(self, response: Response) -> Page:
        document = read_document(response)
        if response.is_article and not document.flaw:
            document = replace(document, is_listing=False)
        text = f"{document.title}\n{document.text}"[:MAX_CHARACTERS]
        page = Page(response.url, replace(document, text="", anchors=()), text, document.flaw)
        lexicon = self.topic.lexicon(document.language, response.languages)
        reader = self._tools_for(lexicon or self.topic.english).links
        if document.flaw or document.is_feed or document.redirect or lexicon is None:
            outside = [anchor._replace(start=-1) for anchor in document.anchors]
            links = reader.read(outside, lexicon or self.topic.english)
            flaw = document.flaw or (None if lexicon else Reason.OTHER_LANGUAGE)
            flaw = Reason.LISTING if document.is_listing else flaw
            return replace(
                page, flaw=flaw, links=links, text="" if flaw is Reason.NOINDEX else text
            )

        study = self.study(document, text, lexicon, always_ner=response.is_wanted, url=response.url)
        if document.is_listing:  # no result, but its score tells of the pages that it lists
            offset = len(document.title) + 1
            links = reader.read(document.anchors, lexicon, text, offset, study.candidates)
            return replace(page, flaw=Reason.LISTING, score=study.relevance.score, links=links)
        is_in_full = study.is_promising or response.is_wanted
        entities = tuple(self._entities(study)) if is_in_full else ()
        places = {each.start for each in entities if each.kind in _PLACES and not each.concept}
        return replace(
            page,
            score=study.relevance.score,
            relevant=study.relevance.score >= RELEVANT,
            about=tuple((each.concept, each.score) for each in self.subjects(study)),
            mentions=tuple(self.mentions(study)) if is_in_full else (),
            entities=entities,
            links=reader.read(
                document.anchors,
                lexicon,
                text,
                len(document.title) + 1,
                study.candidates,
                study.relevance.score,
                places if study.is_promising else (),
            ),
            structured_data=read_structured_data(response),
            evidence=study.evidence,
            is_in_full=is_in_full,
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
        """NER and the close reading are slow, so they are for a page that is promising without.

        `always_ner` has it read any page, but changes neither the score nor the evidence.
        """
        topic, by_example = self.topic, self.topic.example_similarity
        tools = self._tools_for(lexicon)
        finder = MentionFinder(text, lexicon, topic.english_nodes, tools.vectors, tools.encoder)
        rejections, filed = topic.rejections, filed_under(document, url)
        candidates = rejections.of_concepts(finder.candidates(), url, finder.sentences, lexicon)
        layout = self._layout(document, finder, filed)
        similarity, vector, lead_vector = self._embed(document, candidates, layout, tools)
        if by_example:
            relevance = by_example.judge(document.title, _english_body(document, lexicon))
        else:
            relevance = judge(topic, candidates, layout, similarity, self._support)
            is_close = _CLOSE_CALL[0] < relevance.odds < _CLOSE_CALL[1]
            if tools.embedder and similarity and is_close and not document.is_listing:
                similarity = tools.embedder.exactly(document, similarity)
                relevance = judge(topic, candidates, layout, similarity, self._support)
        needed = RELEVANT if by_example or layout.is_entry else _PROMISING_PROSE
        is_promising = relevance.score >= needed and not document.is_listing
        named: list[Named] = []
        if is_promising or always_ner:
            spans = (self._recognize or tools.recognize)(text[:MAX_CHARACTERS_FOR_NER])
            named = identify(text, spans, tools.countries)
            candidates = self._with_countries(finder.candidates(spans), named)
            candidates = rejections.of_concepts(candidates, url, finder.sentences, lexicon)
            named = rejections.of_entities(named, url, finder.sentences)
            if is_promising and not by_example:
                relevance = judge(topic, candidates, layout, similarity, self._support)
        signs = named if is_promising else []
        candidates = with_origins(candidates, topic.glosses if lexicon is topic.english else ())
        packed, vectors = pack_words(text, lexicon.language), (vector, lead_vector)
        evidence = page_evidence(
            topic, relevance, host_of(url), packed, vectors, signs, filed, bool(similarity)
        )
        if by_example or document.is_listing:  # the folder of the nearest examples, or nothing
            subjects = [(node, 1.0) for node in relevance.evidence if by_example]
        else:
            of_labels = topic.vectors if tools.embedder else tools.vectors
            subjects = TextSubjects(finder, layout.title_end, vector, of_labels).best(candidates)
        return Study(
            finder.sentences, candidates, named, relevance, evidence, is_promising, subjects
        )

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
                round(candidate.confidence, 2),
            )
            for candidate in study.candidates
            if candidate.is_mention and self.topic.nodes[candidate.node].role is not Role.EXCLUDED
        ]

    def subjects(self, study: Study) -> list[Subject]:
        nodes = self.topic.nodes
        return [
            Subject(nodes[node].iri, nodes[node].label, round(score, 4))
            for node, score in study.subjects
        ]

    def _tools_for(self, lexicon: Lexicon) -> LanguageTools:
        if id(lexicon) not in self._tools:
            self._tools[id(lexicon)] = tools_for(self.topic, lexicon)
        return self._tools[id(lexicon)]

    def _layout(self, document: Document, finder: MentionFinder, filed: list[str]) -> Layout:
        text, words = finder.sentences.text, finder.tokens.texts
        lead = len(text) - len(document.text[:MAX_CHARACTERS]) + lead_start(document.text)
        return Layout(
            *(len(document.title), max(0, lead), count_words(text, words), len(set(words))),
            is_entry(document),
            any(names_a_concept(self.topic, finder.lexicon, name) for name in filed),
        )

    def _embed(
        self,
        document: Document,
        candidates: list[SenseCandidate],
        layout: Layout,
        tools: LanguageTools,
    ) -> PageEmbedding:
        if not tools.embedder:
            text = f"{document.title} {document.text[:MAX_WORDING_LENGTH]}"
            return PageEmbedding(None, tools.vectors.encode(text))
        # An entry that names no concept is seldom relevant.
        names_concept = any(importance(self.topic, r.node) for r in candidates if not r.objection)
        return tools.embedder.roughly(document, layout.is_entry and not names_concept)

    def _with_countries(
        self, candidates: list[SenseCandidate], named: list[Named]
    ) -> list[SenseCandidate]:
        """A country that the ontology has is found in any spelling that spaCy picks out."""
        taken = {(r.start, r.node) for r in candidates if r.is_mention}
        taken |= {(r.end, r.node) for r in candidates if r.is_mention}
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
            if candidate.is_mention:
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


def _english_body(document: Document, lexicon: Lexicon) -> str:
    if lexicon.data.model:
        return in_english(document.title, document.text, lexicon.language)
    return document.text


def _is_mostly(named: Named, candidate: SenseCandidate) -> bool:
    """True of "Zika" in "Zika Virus"; false of "Cancer" in "Cancer Research Institute"."""
    return (min(named.end, candidate.end) - named.start) * 2 > named.end - named.start
