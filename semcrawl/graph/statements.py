"""What the graph says about a crawl, read from its database as N-Quads text.

Text, because Oxigraph parses it several times faster than Python can make its objects.
docs/reference/graph.md describes each term. A change to what is said needs a new `INDEX_VERSION`.
"""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from json.encoder import encode_basestring as quoted  # a JSON string is an N-Quads string
from types import SimpleNamespace

from pyoxigraph import RdfFormat, parse

from semcrawl.corrections import Mark
from semcrawl.events.model import Event, Location
from semcrawl.facts.relations import read_relations
from semcrawl.graph.annotations import AnnotationReader, Annotations
from semcrawl.graph.iris import (
    claim_iri,
    correction_iri,
    crawl_iri,
    entity_iri,
    event_iri,
    fact_iri,
    location_iri,
    page_iri,
    short_hash,
)
from semcrawl.records import EntityKind, is_local
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader, StoredConcept
from semcrawl.storage.readers.corrections import EntityName
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.pages import PageReader, StoredPage
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.readers.verdicts import AppliedMark, VerdictReader
from semcrawl.vocabulary import (
    CONFIDENCE,
    CREATED,
    EVIDENCE,
    MARKED,
    OA,
    PROV,
    RDF,
    RESOURCE,
    SC,
    SCHEMA,
    WORDNET_SENSE,
    XSD,
)

# Every property that the crawl uses in the default graph.
P = SimpleNamespace(
    type=f"<{RDF}type>",
    value=f"<{RDF}value>",
    name=f"<{SCHEMA}name>",
    url=f"<{SCHEMA}url>",
    about=f"<{SCHEMA}about>",
    mentions=f"<{SCHEMA}mentions>",
    author=f"<{SCHEMA}author>",
    published=f"<{SCHEMA}datePublished>",
    language=f"<{SCHEMA}inLanguage>",
    media_type=f"<{SCHEMA}encodingFormat>",
    identifier=f"<{SCHEMA}identifier>",
    body=f"<{OA}hasBody>",
    target=f"<{OA}hasTarget>",
    source=f"<{OA}hasSource>",
    selector=f"<{OA}hasSelector>",
    exact=f"<{OA}exact>",
    fetched_at=f"<{PROV}generatedAtTime>",
    first_seen=f"<{SC}firstSeen>",
    changed_at=f"<{SC}changedAt>",
    generated_by=f"<{PROV}wasGeneratedBy>",
    derived_from=f"<{PROV}wasDerivedFrom>",
    used=f"<{PROV}used>",
    score=f"<{SC}score>",
    relevant=f"<{SC}relevant>",
    usage_term=f"<{SC}usageTerm>",
    mark=f"<{SC}mark>",
    marked=f"<{MARKED}>",
    created=f"<{CREATED}>",
    links_to=f"<{SC}linksTo>",
    other_url=f"<{SC}otherURL>",
    words=f"<{SC}words>",
    method=f"<{SC}method>",
    sense=f"<{WORDNET_SENSE}>",
    negated=f"<{SC}negated>",
    mention_confidence=f"<{SC}mentionConfidence>",
    affirms=f"<{SC}affirms>",
    year=f"<{SC}year>",
    broader=f"<{SC}broader>",
    role=f"<{SC}role>",
    root=f"<{SC}root>",
    subject=f"<{RDF}subject>",
    predicate=f"<{RDF}predicate>",
    object=f"<{RDF}object>",
    claim=f"<{SC}claim>",
    evidence=f"<{EVIDENCE}>",
    confidence=f"<{CONFIDENCE}>",
    concept=f"<{SC}concept>",
    location=f"<{SC}location>",
    date=f"<{SC}date>",
    number=f"<{SC}number>",
    unit=f"<{SC}unit>",
    country=f"<{SC}country>",
    region=f"<{SC}region>",
    within=f"<{SC}within>",
)
ENTITY_CLASSES: dict[str, tuple[str, ...]] = {
    EntityKind.PERSON: (f"<{SCHEMA}Person>",),
    EntityKind.ORGANIZATION: (f"<{SCHEMA}Organization>",),
    EntityKind.PLACE: (f"<{SCHEMA}Place>",),
    EntityKind.COUNTRY: (f"<{SCHEMA}Country>", f"<{SCHEMA}Place>"),
    EntityKind.DATE: (f"<{SC}Date>",),
}
WEB_PAGE = f"<{SCHEMA}WebPage>"
DATE_TYPES = {4: "gYear", 7: "gYearMonth", 10: "date"}  # by the length of the text
_BOOLEANS = (f'"false"^^<{XSD}boolean>', f'"true"^^<{XSD}boolean>')
_GEO = "http://www.w3.org/2003/01/geo/wgs84_pos#"
_REMEMBERED_LINKS = 200_000

Property = tuple[str, str]


class CrawlGraph:
    """The graph of one view of a crawl."""

    def __init__(self, folder: CrawlFolder, db: Database) -> None:
        self.pages, self.urls, self.concepts = PageReader(db), UrlReader(db), ConceptReader(db)
        self.relations = read_relations(folder.ontology)
        self.crawl_id, self.topic = MetaReader(db).crawl_id(), MetaReader(db).topic()
        self.iri = crawl_iri(str(self.crawl_id))
        self._annotations = AnnotationReader(db, self.relations)
        self._history = HistoryReader(db)
        self._verdicts = VerdictReader(db)
        self._link_target = lru_cache(_REMEMBERED_LINKS)(self._node_behind)
        self._described_locations: set[str] = set()

    def everything(self, *, structured_data: bool = True) -> Iterator[str]:
        """All but the ontology's own statements, in pieces that share no blank node."""
        yield from self._topic()
        for page in self.pages.results_by_id():
            yield self.page(page)
            if structured_data:
                yield self.structured_data(page)
        yield from self.entities()

    def page(self, page: StoredPage) -> str:
        """A page, its links, and the mentions, facts and events of a relevant one."""
        node = f"<{page_iri(page.url)}>"
        texts = {P.media_type: page.media_type, P.language: page.language, P.author: page.author}
        properties = [
            (P.type, WEB_PAGE),
            (P.url, quoted(page.url)),
            (P.name, quoted(page.title or page.url)),
            (P.score, _typed(decimal_text(page.score), "decimal")),
            (P.relevant, _BOOLEANS[page.relevant]),
            (P.fetched_at, _typed(timestamp(page.fetched_at), "dateTime")),
            (P.generated_by, f"<{self.iri}>"),
            *((predicate, quoted(text)) for predicate, text in texts.items() if text),
            *((P.usage_term, quoted(term)) for term in self.pages.usage_terms(page.id)),
        ]
        if times := self._history.times(page.id):
            properties.append((P.first_seen, _typed(timestamp(times.first_seen), "dateTime")))
            if times.changed_at > times.first_seen:
                properties.append((P.changed_at, _typed(timestamp(times.changed_at), "dateTime")))
        if is_local(page.url):
            properties.append((P.type, f"<{SCHEMA}DigitalDocument>"))
        if page.published:
            properties.append((P.published, _date(page.published)))
        annotations, marked = "", ""
        if mark := self._verdicts.mark(page.id):
            source = f"<{correction_iri(Mark(page.url, mark.relevant).subject)}>"
            properties.append((P.mark, source))
            marked = _mark(source, node, mark)
        if page.relevant:
            found = self._annotations.of(page)
            properties += [(P.about, f"<{iri}>") for iri, _ in sorted(self.pages.about(page.id))]
            named = sorted({mention.concept for mention in found.mentions})
            properties += [(P.mentions, f"<{iri}>") for iri in named]
            annotations = _mentions(page.url, node, found) + _facts(page.url, node, found)
            for event in self._annotations.events(page, found):
                annotations += _event(page.url, node, event, found.text)
                annotations += self._new_location(event.location)
        return _about(node, properties) + self.connections(page) + annotations + marked

    def connections(self, page: StoredPage) -> str:
        """The statements about a page that can change when another URL is fetched."""
        node = f"<{page_iri(page.url)}>"
        targets = set(map(self._link_target, self.pages.link_targets(page.id))) - {node}
        aliases = [(P.other_url, quoted(alias.url)) for alias in self.urls.aliases(page.id)]
        return _about(node, aliases + [(P.links_to, target) for target in sorted(targets)])

    def structured_data(self, page: StoredPage) -> str:
        """What a page says of itself, in a graph named after the page."""
        if not (triples := self.pages.structured_data(page.id)):
            return ""
        graph = page_iri(page.url)
        try:
            return "".join(f"{each} <{graph}> .\n" for each in parse(triples, RdfFormat.N_TRIPLES))
        except SyntaxError:
            return ""

    def entities(self, only: Collection[str] | None = None) -> Iterator[str]:
        """The nodes that pages share. `only` holds keys and concepts' IRIs."""
        return map(_entity, self.pages.entity_names(only))

    def concept(self, iri: str) -> str:
        """A concept's place in the compiled tree, or a relation's name; nothing for other IRIs."""
        if concept := self.concepts.by_iri(iri):
            return self._concept(concept)
        names = [(P.name, quoted(each.label)) for each in self.relations if each.iri == iri]
        return _about(f"<{iri}>", names)

    def _concept(self, concept: StoredConcept) -> str:
        properties = [(P.name, quoted(concept.label)), (P.role, quoted(concept.role))]
        properties += [(P.broader, f"<{iri}>") for iri in self.concepts.parents(concept.iri)]
        return _about(f"<{concept.iri}>", properties)

    def _new_location(self, location: Location) -> str:
        """Nothing for one that an earlier page has brought."""
        if location.key in self._described_locations:
            return ""
        self._described_locations.add(location.key)
        country, region, concepts = self._annotations.atlas.situation(location)
        names = {P.name: location.name, P.country: country and country.name, P.region: region}
        degrees = {f"<{_GEO}lat>": location.latitude, f"<{_GEO}long>": location.longitude}
        return _about(
            f"<{location_iri(location.key)}>",
            [
                (P.type, f"<{SC}Location>"),
                *((predicate, quoted(name)) for predicate, name in names.items() if name),
                *((P.within, f"<{iri}>") for iri in concepts),
                *(
                    (p, _typed(decimal_text(d), "decimal"))
                    for p, d in degrees.items()
                    if d is not None
                ),
            ],
        )

    def _topic(self) -> Iterator[str]:
        concepts = self.concepts.all()
        on_topic = {concept.iri for concept in concepts if concept.role == "topic"}
        roots = on_topic - {child for child, parent in self.concepts.edges() if parent in on_topic}
        properties = [(P.type, f"<{PROV}Activity>")]
        if self.topic and self.topic.iri:
            properties.append((P.used, f"<{self.topic.iri}>"))
        yield _about(f"<{self.iri}>", properties + [(P.root, f"<{iri}>") for iri in sorted(roots)])
        yield from map(self._concept, concepts)
        for relation in self.relations:
            yield self.concept(relation.iri)

    def _node_behind(self, url_id: int) -> str:
        """That of the result to which a URL leads, or else its own."""
        own = self.urls.by_id(url_id)
        final = self.urls.final(own)
        return f"<{page_iri(final.url if final.is_result else own.url)}>"


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def decimal_text(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def number_type(number: float) -> str:
    return "decimal" if number % 1 else "integer"


def _about(node: str, properties: list[Property]) -> str:
    return "".join([f"{node} {predicate} {value} .\n" for predicate, value in properties])


def _typed(text: str, datatype: str) -> str:
    return f"{quoted(text)}^^<{XSD}{datatype}>"


def _date(iso: str) -> str:
    iso = iso[:10]
    return _typed(iso, DATE_TYPES[len(iso)]) if len(iso) in DATE_TYPES else quoted(iso)


def _mentions(url: str, page: str, found: Annotations) -> str:
    key, parts = short_hash(url), []
    sentences: dict[tuple[int, int], str] = {}
    for start, end, thing, method, sense, negated, first, last, confidence in found.mentions:
        if (first, last) not in sentences:
            sentence = f"{RESOURCE}sentence/{key}/{first}-{last}"
            sentences[first, last] = f"<{sentence}>"
            parts.append(_sentence(sentence, page, found.text[first:last]))
        properties = [
            (P.type, f"<{OA}Annotation>"),
            (P.body, f"<{thing}>"),
            (P.target, sentences[first, last]),
            (P.derived_from, page),
            (P.words, quoted(found.text[start:end])),
            (P.method, quoted(method)),
            (P.negated, _BOOLEANS[negated]),
        ]
        if sense:
            properties.append((P.sense, quoted(sense)))
        if confidence is not None:
            properties.append((P.mention_confidence, _typed(str(confidence), "decimal")))
        if not negated:
            parts.append(f"{sentences[first, last]} {P.affirms} <{thing}> .\n")
        mention = f"<{RESOURCE}mention/{key}/{start}-{end}/{short_hash(thing, 4)}>"
        parts.append(_about(mention, properties))
    return "".join(parts)


def _facts(url: str, page: str, found: Annotations) -> str:
    """Reified, so that the graph never asserts what a page merely says.

    A denial has terms of its own, so that no query for facts finds it.
    """
    parts = []
    for fact in (*found.facts, *found.denials):
        kinds = [f"{SC}Denial"] if fact.denied else [f"{SC}Fact", f"{RDF}Statement"]
        terms = SC if fact.denied else RDF
        properties = [
            *((P.type, f"<{kind}>") for kind in kinds),
            (f"<{terms}subject>", f"<{fact.subject}>"),
            (f"<{terms}predicate>", f"<{fact.predicate}>"),
            (f"<{terms}object>", f"<{fact.object}>"),
            (P.claim, f"<{claim_iri(fact)}>"),
            (P.evidence, quoted(found.text[fact.start : fact.end])),
            (P.confidence, _typed(decimal_text(fact.confidence), "decimal")),
            (P.derived_from, page),
        ]
        parts.append(_about(f"<{fact_iri(url, fact)}>", properties))
    return "".join(parts)


def _event(url: str, page: str, event: Event, text: str) -> str:
    properties = [
        (P.type, f"<{SC}Event>"),
        (P.concept, f"<{event.concept}>"),
        (P.location, f"<{location_iri(event.location.key)}>"),
        (P.evidence, quoted(text[event.start : event.end])),
        (P.derived_from, page),
    ]
    if event.date:
        properties.append((P.date, quoted(event.date)))
    if event.number is not None:
        number = _typed(decimal_text(event.number), number_type(event.number))
        properties += [(P.number, number), (P.unit, quoted(event.unit))]
    return _about(f"<{event_iri(url, event)}>", properties)


def _mark(iri: str, page: str, mark: AppliedMark) -> str:
    made = _typed(timestamp(mark.marked_at), "dateTime")
    verdict = (P.marked, _BOOLEANS[mark.relevant])
    return _about(
        iri, [(P.type, f"<{SC}Mark>"), verdict, (P.created, made), (P.derived_from, page)]
    )


def _sentence(iri: str, page: str, text: str) -> str:
    quote = f"<{iri}#quote>"
    return _about(
        f"<{iri}>", [(P.type, f"<{OA}SpecificResource>"), (P.source, page), (P.selector, quote)]
    ) + _about(quote, [(P.type, f"<{OA}TextQuoteSelector>"), (P.exact, quoted(text))])


def _entity(entity: EntityName) -> str:
    kind, key, concept, name = entity
    properties = [(P.type, each) for each in ENTITY_CLASSES[kind]]
    if kind == EntityKind.DATE:
        name = key
        properties += [(P.value, _date(key)), (P.year, _typed(str(int(key[:4])), "integer"))]
    if kind == EntityKind.COUNTRY:
        properties.append((P.identifier, quoted(key)))
    if not concept:  # a concept has the ontology's name
        properties.append((P.name, quoted(name)))
    return _about(f"<{entity_iri(kind, key, concept)}>", properties)
