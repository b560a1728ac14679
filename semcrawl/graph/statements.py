"""What the graph says about a crawl, read from its database as N-Quads text.

Text, because Oxigraph parses it several times faster than Python can make its objects.
docs/reference/graph.md describes each term. A change to what is said needs a new `INDEX_VERSION`.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from json.encoder import encode_basestring as quoted  # a JSON string is an N-Quads string
from types import SimpleNamespace

from pyoxigraph import RdfFormat, parse

from semcrawl.facts.model import Relation
from semcrawl.graph.facts import StoredFacts
from semcrawl.graph.iris import crawl_iri, entity_iri, fact_iri, page_iri, short_hash
from semcrawl.graph.pages import other_urls, page_behind, read_annotations
from semcrawl.records import EntityKind
from semcrawl.storage.store import read_meta
from semcrawl.vocabulary import (
    CONFIDENCE,
    EVIDENCE,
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
    generated_by=f"<{PROV}wasGeneratedBy>",
    derived_from=f"<{PROV}wasDerivedFrom>",
    used=f"<{PROV}used>",
    score=f"<{SC}score>",
    relevant=f"<{SC}relevant>",
    links_to=f"<{SC}linksTo>",
    other_url=f"<{SC}otherURL>",
    words=f"<{SC}words>",
    method=f"<{SC}method>",
    sense=f"<{WORDNET_SENSE}>",
    negated=f"<{SC}negated>",
    affirms=f"<{SC}affirms>",
    year=f"<{SC}year>",
    broader=f"<{SC}broader>",
    role=f"<{SC}role>",
    root=f"<{SC}root>",
    subject=f"<{RDF}subject>",
    predicate=f"<{RDF}predicate>",
    object=f"<{RDF}object>",
    evidence=f"<{EVIDENCE}>",
    confidence=f"<{CONFIDENCE}>",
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
_REMEMBERED_LINKS = 200_000

Property = tuple[str, str]


class Statements:
    """Use it within one transaction, so that all its parts agree."""

    def __init__(self, db: sqlite3.Connection, relations: Sequence[Relation]) -> None:
        self.db, self.relations = db, relations
        self.facts = StoredFacts(db, relations)
        self.crawl = f"<{crawl_iri(str(read_meta(db, 'id')))}>"
        self._link_target = lru_cache(_REMEMBERED_LINKS)(self._resolved)

    def everything(self, *, claims: bool = True) -> Iterator[str]:
        """All but the ontology's own statements, in pieces that share no blank node."""
        yield from self._topic()
        for (url_id,) in self.db.execute(
            "SELECT id FROM page JOIN url USING (id) WHERE reason IS NULL ORDER BY id"
        ):
            yield self.page(url_id)
            if claims:
                yield self.claims(url_id)
        yield from self.entities()

    def page(self, url_id: int) -> str:
        """A page, its links and its mentions."""
        url, fetched_at, score, relevant, title, media_type, language, author, published = (
            self.db.execute(
                "SELECT url, fetched_at, score, relevant, title, media_type, language, author,"
                " published FROM page JOIN url USING (id) WHERE id = ?",
                (url_id,),
            ).fetchone()
        )
        node = f"<{page_iri(url)}>"
        texts = (P.media_type, media_type), (P.language, language), (P.author, author)
        facts = [
            (P.type, WEB_PAGE),
            (P.url, quoted(url)),
            (P.name, quoted(title or url)),
            (P.score, _typed(decimal_text(score), "decimal")),
            (P.relevant, _BOOLEANS[bool(relevant)]),
            (P.fetched_at, _typed(timestamp(fetched_at), "dateTime")),
            (P.generated_by, self.crawl),
            *((predicate, quoted(text)) for predicate, text in texts if text),
        ]
        if published:
            facts.append((P.published, _date(published)))
        mentions = ""
        if relevant:
            about = self.db.execute("SELECT concept FROM about WHERE page = ?", (url_id,))
            facts += [(P.about, f"<{concept}>") for (concept,) in about]
            named, mentions = self._mentions(url_id, url, node)
            facts += [(P.mentions, thing) for thing in named]
            mentions += self._facts(url_id, url, node)
        return _about(node, facts) + self.connections(url_id, url) + mentions

    def connections(self, url_id: int, url: str) -> str:
        """The statements about a page that can change when another URL is fetched."""
        node = f"<{page_iri(url)}>"
        links = self.db.execute(
            "SELECT id, url, same_as FROM link JOIN url ON id = target WHERE source = ?", (url_id,)
        )
        nodes = {
            f"<{page_iri(own)}>" if same_as is None else self._link_target(target)
            for target, own, same_as in links
        }
        targets = sorted(nodes - {node})
        others = [(P.other_url, quoted(other)) for other in other_urls(self.db, url_id)]
        return _about(node, others + [(P.links_to, target) for target in targets])

    def claims(self, url_id: int) -> str:
        """The page's own structured data, in a graph named after the page."""
        url, claims = self.db.execute(
            "SELECT url, claims FROM content JOIN url USING (id) WHERE id = ?", (url_id,)
        ).fetchone()
        if not claims:
            return ""
        graph = page_iri(url)
        try:
            return "".join(f"{claim} <{graph}> .\n" for claim in parse(claims, RdfFormat.N_TRIPLES))
        except SyntaxError:
            return ""

    def entities(self, only: Collection[str] | None = None) -> Iterator[str]:
        """The nodes that pages share. `only` holds keys and concept IRIs."""
        rows = self.db.execute(
            """SELECT kind, key, concept, name FROM entity
                WHERE (?1 IS NULL OR key IN (SELECT value FROM json_each(?1))
                                  OR concept IN (SELECT value FROM json_each(?1)))
                  AND EXISTS (SELECT 1 FROM page JOIN url USING (id)
                              WHERE id = entity.page AND relevant AND reason IS NULL)
                GROUP BY kind, key, concept, name
                ORDER BY kind, key, concept, count(*) DESC, length(name) DESC, name""",
            (None if only is None else json.dumps(list(only)),),
        )
        for _, spellings in groupby(rows, key=lambda row: row[:3]):
            yield _entity(*next(spellings))

    def entity_iris(self, url_id: int) -> set[str]:
        rows = self.db.execute("SELECT kind, key, concept FROM entity WHERE page = ?", (url_id,))
        return {concept or entity_iri(kind, key) for kind, key, concept in rows}

    def concept(self, iri: str) -> str:
        """A concept's place in the compiled tree, or a relation's name; nothing for other IRIs."""
        row = self.db.execute("SELECT label, role FROM concept WHERE iri = ?", (iri,)).fetchone()
        if not row:
            names = [(P.name, quoted(each.label)) for each in self.relations if each.iri == iri]
            return _about(f"<{iri}>", names)
        parents = self.db.execute("SELECT parent FROM parent WHERE concept = ?", (iri,))
        broader = [(P.broader, f"<{parent}>") for (parent,) in parents]
        return _about(f"<{iri}>", [(P.name, quoted(row[0])), (P.role, quoted(row[1])), *broader])

    def _topic(self) -> Iterator[str]:
        topic = read_meta(self.db, "topic") or {}
        used = [(P.used, f"<{topic['iri']}>")] if topic.get("iri") else []
        roots = self.db.execute(
            """SELECT iri FROM concept AS own WHERE role = 'topic' AND NOT EXISTS (
                   SELECT 1 FROM parent JOIN concept AS above ON above.iri = parent.parent
                   WHERE parent.concept = own.iri AND above.role = 'topic')"""
        )
        tops = [(P.root, f"<{iri}>") for (iri,) in roots]
        yield _about(self.crawl, [(P.type, f"<{PROV}Activity>"), *used, *tops])
        for (iri,) in self.db.execute("SELECT iri FROM concept"):
            yield self.concept(iri)
        for relation in self.relations:
            yield self.concept(relation.iri)

    def _facts(self, url_id: int, url: str, page: str) -> str:
        """Reified, so that the graph never asserts what a page merely says."""
        return "".join(
            _about(
                f"<{fact_iri(url, fact)}>",
                [
                    (P.type, f"<{SC}Fact>"),
                    (P.type, f"<{RDF}Statement>"),
                    (P.subject, f"<{fact.subject}>"),
                    (P.predicate, f"<{fact.predicate}>"),
                    (P.object, f"<{fact.object}>"),
                    (P.evidence, quoted(evidence)),
                    (P.confidence, _typed(str(fact.confidence), "decimal")),
                    (P.derived_from, page),
                ],
            )
            for fact, evidence in self.facts.of_page(url_id)
        )

    def _resolved(self, url_id: int) -> str:
        own, page = page_behind(self.db, url_id)
        return f"<{page_iri(page or own)}>"

    def _mentions(self, url_id: int, url: str, page: str) -> tuple[list[str], str]:
        """What a page mentions, and the annotations that say where."""
        found = read_annotations(self.db, url_id)
        (text,) = self.db.execute("SELECT text FROM content WHERE id = ?", (url_id,)).fetchone()
        key, parts = short_hash(url), []
        sentences: dict[tuple[int, int], str] = {}
        for start, end, thing, method, sense, negated, first, last in found:
            if (first, last) not in sentences:
                sentence = f"{RESOURCE}sentence/{key}/{first}-{last}"
                sentences[first, last] = f"<{sentence}>"
                parts.append(_sentence(sentence, page, text[first:last]))
            facts = [
                (P.type, f"<{OA}Annotation>"),
                (P.body, f"<{thing}>"),
                (P.target, sentences[first, last]),
                (P.derived_from, page),
                (P.words, quoted(text[start:end])),
                (P.method, quoted(method)),
                (P.negated, _BOOLEANS[bool(negated)]),
            ]
            if sense:
                facts.append((P.sense, quoted(sense)))
            if not negated:
                parts.append(f"{sentences[first, last]} {P.affirms} <{thing}> .\n")
            mention = f"<{RESOURCE}mention/{key}/{start}-{end}/{short_hash(thing, 4)}>"
            parts.append(_about(mention, facts))
        return [f"<{thing}>" for thing in sorted({one.concept for one in found})], "".join(parts)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def decimal_text(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _about(node: str, facts: list[Property]) -> str:
    return "".join([f"{node} {predicate} {value} .\n" for predicate, value in facts])


def _typed(text: str, datatype: str) -> str:
    return f"{quoted(text)}^^<{XSD}{datatype}>"


def _date(iso: str) -> str:
    iso = iso[:10]
    return _typed(iso, DATE_TYPES[len(iso)]) if len(iso) in DATE_TYPES else quoted(iso)


def _sentence(iri: str, page: str, text: str) -> str:
    quote = f"<{iri}#quote>"
    return _about(
        f"<{iri}>", [(P.type, f"<{OA}SpecificResource>"), (P.source, page), (P.selector, quote)]
    ) + _about(quote, [(P.type, f"<{OA}TextQuoteSelector>"), (P.exact, quoted(text))])


def _entity(kind: str, key: str, concept: str, name: str) -> str:
    facts = [(P.type, each) for each in ENTITY_CLASSES[kind]]
    if kind == EntityKind.DATE:
        name = key
        facts += [(P.value, _date(key)), (P.year, _typed(str(int(key[:4])), "integer"))]
    if kind == EntityKind.COUNTRY:
        facts.append((P.identifier, quoted(key)))
    if not concept:  # a concept has the ontology's name
        facts.append((P.name, quoted(name)))
    return _about(f"<{concept or entity_iri(kind, key)}>", facts)
