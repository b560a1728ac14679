"""Corrections as an OWL file, for Protégé and for other crawls.

Accepted terms and rejected wordings are axioms about the concepts, so they can be edited there
and merged into the ontology. Each other correction is an individual with annotations.
"""

import time
from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from rdflib import OWL, RDF, RDFS, Literal, URIRef

from semcrawl.corrections import (
    KINDS,
    AcceptedTerm,
    AnyCorrection,
    Mark,
    MergedEntity,
    RejectedEntity,
    RejectedFact,
    RejectedMention,
    RejectedWording,
    TermRelation,
    only,
)
from semcrawl.curate.correct.listing import Describer, all_corrections
from semcrawl.curate.correct.rejections import clean_words
from semcrawl.curate.owl_document import OwlDocument, english
from semcrawl.errors import InputError
from semcrawl.graph.export.rdf_xml import xml_text
from semcrawl.graph.iris import correction_iri
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.additions import SYNONYMS, TERMS
from semcrawl.ontology.formats.document import read_document
from semcrawl.ontology.source import read_bytes
from semcrawl.ontology.statements import Statements, Text, is_named
from semcrawl.ontology.terms import LABEL, SUBCLASS_OF, TYPE
from semcrawl.storage.corrections import Dated, from_record
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import CREATED, MARKED, NOT_CALLED, OA, RESOURCE, SC, SKOS

_CLASSES = {
    kind: SC + kind.__name__
    for kind in KINDS.values()
    if kind not in (AcceptedTerm, RejectedWording)
}
_PROPERTIES = {
    "url": SC + "page",
    "title": SC + "pageTitle",
    "is_relevant": MARKED,
    "before": OA + "prefix",
    "words": SC + "wording",
    "name": SC + "wording",
    "after": OA + "suffix",
    "concept": SC + "concept",
    "predicate": SC + "property",
    "value": SC + "value",
    "entity_kind": SC + "entityKind",
    "key": SC + "entityKey",
    "into_name": SC + "intoName",
    "into_kind": SC + "intoKind",
    "into_key": SC + "intoKey",
}
_IRIS = ("concept", "predicate", "value")
_OPTIONAL = {
    RejectedMention: ("title", "before", "after", "concept"),
    RejectedEntity: ("entity_kind",),
    MergedEntity: ("entity_kind", "concept"),
    RejectedFact: ("url",),
}


def write_corrections(folder: CrawlFolder, stream: BinaryIO, beside: Path | None = None) -> int:
    """Returns how many there are."""
    corrections, describer = all_corrections(folder), Describer(folder)
    document = OwlDocument(folder, "corrections", beside)
    for term in only(AcceptedTerm, corrections):
        document.add_term(term)
    for wording in only(RejectedWording, corrections):
        document.add(URIRef(wording.concept), NOT_CALLED, english(wording.words))
    for correction, made_at in corrections.items():
        if kind := _CLASSES.get(type(correction)):
            node = URIRef(correction_iri(correction.subject))
            document.add(URIRef(kind), RDF.type, OWL.Class)
            document.add(node, RDF.type, OWL.NamedIndividual)
            document.add(node, RDF.type, URIRef(kind))
            document.add(node, RDFS.label, english(describer.words(correction)))
            document.add(node, CREATED, Literal(datetime.fromtimestamp(int(made_at), UTC)))
            for name, value in asdict(correction).items():
                if value != "":
                    text = xml_text(value) if isinstance(value, str) else value
                    stated = URIRef(value) if name in _IRIS else Literal(text)
                    document.add(node, _PROPERTIES[name], stated)
    document.write(stream)
    return len(corrections)


def read_owl_corrections(path: Path) -> Dated:
    """In any syntax that Protégé saves. A file of suggestions gives them all as accepted."""
    document = read_document(read_bytes(path), str(path))
    statements, now = Statements(document.triples), time.time()
    found: Dated = {}
    try:
        for iri in sorted(filter(is_named, statements.subjects(NOT_CALLED))):
            for words in statements.values(iri, NOT_CALLED):
                found[RejectedWording(clean_words(words), iri)] = now
        is_ours = (document.iri or "").startswith(
            RESOURCE
        )  # else its synonyms are an ontology's own
        found |= dict.fromkeys(_terms(statements, with_synonyms=is_ours), now)
        for kind, iri in _CLASSES.items():
            for node in sorted(statements.instances(iri)):
                found[_record(statements, node, kind)] = _time(statements, node) or now
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not found and not is_ours:
        raise InputError(
            f"{path} holds no corrections. `semcrawl corrections --export FILE` writes them."
        )
    return found


def _terms(statements: Statements, *, with_synonyms: bool) -> Iterator[AcceptedTerm]:
    for iri in sorted(node for node in statements.subjects(LABEL) if node.startswith(TERMS)):
        above = [*statements.links(iri, SUBCLASS_OF), *statements.links(iri, SKOS + "broader")]
        kinds = [
            each for each in statements.links(iri, TYPE) if not each.startswith((str(OWL), SKOS))
        ]
        if parents := [each for each in above or kinds if is_named(each)]:
            for text in statements.texts(iri, LABEL)[:1]:
                yield _term(text, "subclass" if above else "individual", parents[0])
    for predicate in (*SYNONYMS, LABEL) if with_synonyms else ():
        for iri in sorted(filter(is_named, statements.subjects(predicate))):
            if predicate != LABEL or not iri.startswith(RESOURCE):  # a label in a new language
                yield from (
                    _term(text, "synonym", iri) for text in statements.texts(iri, predicate)
                )


def _term(text: Text, relation: TermRelation, concept: str) -> AcceptedTerm:
    language = standard_code(text.language) or ENGLISH
    return AcceptedTerm(clean_words(text.value), relation, concept, language)


def _record(statements: Statements, node: str, kind: type[AnyCorrection]) -> AnyCorrection:
    values = {}
    for field in fields(kind):
        predicate = _PROPERTIES[field.name]
        texts = [text.value for text in statements.texts(node, predicate)]
        given = statements.links(node, predicate) if field.name in _IRIS else texts
        if not given and field.name not in _OPTIONAL.get(kind, ()):
            raise InputError(f"<{node}> lacks its <{predicate}>.")
        values[field.name] = given[0] if given else ""
    if kind is Mark:
        return Mark(values["url"], values["is_relevant"].strip().lower() in ("true", "1", "yes"))
    return from_record({"kind": kind.kind, **values})


def _time(statements: Statements, node: str) -> float | None:
    try:
        return datetime.fromisoformat(statements.values(node, CREATED)[0]).timestamp()
    except (IndexError, ValueError):
        return None
