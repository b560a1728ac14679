"""Exports. Each streams from one view of the database, so it needs no index and little memory."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse, serialize

from semcrawl.errors import InputError
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.graph.export.corpus import read_corpus
from semcrawl.graph.index.loading import read_ontology
from semcrawl.graph.prefixes import prefixes_of
from semcrawl.graph.safe_text import TerminalWriter, escape_controls, write_csv
from semcrawl.graph.statements import CrawlGraph, timestamp
from semcrawl.records import Response, is_local
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.vocabulary import PREFIXES, XSD
from semcrawl.web.usage import TDM_PATH

if TYPE_CHECKING:
    import rdflib

_SYNTAXES = {"turtle": RdfFormat.TURTLE, "jsonld": RdfFormat.JSON_LD, "nquads": RdfFormat.N_QUADS}
_COLUMNS = (
    *("url", "title", "score", "relevant", "about", "language", "author", "published"),
    *("fetched_at", "media_type", "other_urls", "text", "first_seen", "changed_at", "usage_terms"),
)
_PASSAGE_SOURCE = ("url", "title", "score", "relevant", "language", "published", "usage_terms")


def export(
    folder: CrawlFolder,
    format: str,
    stream: BinaryIO,
    *,
    all_pages: bool = False,
    compress: bool = True,
    beside: Path | None = None,
) -> None:
    """`all_pages` adds irrelevant pages to jsonl, passages and csv. `compress` is for warc.

    `beside` is the folder that an owl file goes in, where that is known.
    """
    if format not in EXPORT_FORMATS:
        raise InputError(f'"{format}" is not one of the formats {", ".join(EXPORT_FORMATS)}.')
    with folder.reading() as db:
        if format == "warc":
            from semcrawl.web.archive import write_warc

            write_warc(_responses(db), stream, compress=compress)
        elif format in ("jsonl", "passages"):
            for record in (_records if format == "jsonl" else _passages)(db, all_pages):
                stream.write(_json_line(record).encode())
        elif format == "csv":
            write_csv(chain([_COLUMNS], map(_cells, _records(db, all_pages))), stream)
        elif format == "owl":
            from semcrawl.graph.export.harvest import Harvest
            from semcrawl.graph.export.rdf_xml import write_rdf_xml

            write_rdf_xml(Harvest(folder, db).quads(beside), PREFIXES, stream)
        elif format == "rdfxml":
            from semcrawl.graph.export.rdf_xml import write_rdf_xml

            write_rdf_xml(_quads(folder, db), prefixes_of(folder), stream)
        else:
            quads = _quads(folder, db, structured_data=format == "nquads")
            target: Any = TerminalWriter(stream) if stream.isatty() else stream
            serialize(quads, target, _SYNTAXES[format], prefixes=prefixes_of(folder))


def to_rdflib(folder: CrawlFolder) -> "rdflib.Graph":
    """The default graph, in memory: the crawl and the ontology."""
    import rdflib

    def converted(term: Any) -> Any:
        if isinstance(term, NamedNode):
            return rdflib.URIRef(term.value)
        if isinstance(term, BlankNode):
            return rdflib.BNode(term.value)
        if not isinstance(term, Literal):
            raise InputError("rdflib can't hold the ontology's quoted triples. Export as Turtle.")
        if term.language or term.datatype.value == XSD + "string":
            return rdflib.Literal(term.value, lang=term.language)
        return rdflib.Literal(term.value, datatype=term.datatype.value)

    graph = rdflib.Graph(bind_namespaces="none")
    with folder.reading() as db:
        for name, iri in prefixes_of(folder).items():
            graph.bind(name, iri)
        for quad in _quads(folder, db):
            graph.add((converted(quad.subject), converted(quad.predicate), converted(quad.object)))
    return graph


def _quads(folder: CrawlFolder, db: Database, *, structured_data: bool = False) -> Iterator[Quad]:
    yield from read_ontology(folder.ontology)
    for piece in CrawlGraph(folder, db).everything(structured_data=structured_data):
        yield from parse(piece, RdfFormat.N_QUADS, lenient=True)


def _records(db: Database, all_pages: bool) -> Iterator[dict[str, Any]]:
    for page in read_corpus(db, all_pages, with_mentions=False):
        values = vars(page) | {
            "about": [{"iri": iri, "label": label} for iri, label in page.about.items()],
            "fetched_at": timestamp(page.fetched_at.timestamp()),
            "first_seen": timestamp(page.first_seen.timestamp()),
            "changed_at": timestamp(page.changed_at.timestamp()) if page.changed_at else "",
        }
        yield {name: values[name] for name in ("iri", *_COLUMNS)}


def _passages(db: Database, all_pages: bool) -> Iterator[dict[str, Any]]:
    for page in read_corpus(db, all_pages):
        source = {name: getattr(page, name) for name in _PASSAGE_SOURCE}
        for passage in page.passages():
            mentions = list(map(vars, passage.mentions))
            yield {"id": passage.id} | source | vars(passage) | {"mentions": mentions}


def _json_line(record: dict[str, Any]) -> str:
    line = escape_controls(json.dumps(record, ensure_ascii=False))
    # Some readers take these two for the end of a line.
    return line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def _cells(record: dict[str, Any]) -> list[str]:
    flat = record | {
        "relevant": str(record["relevant"]).lower(),
        "about": "; ".join(concept["label"] for concept in record["about"]),
        "usage_terms": "; ".join(record["usage_terms"]),
        "other_urls": " ".join(record["other_urls"]),
    }
    return [str(flat[column]) for column in _COLUMNS]


def _responses(db: Database) -> Iterator[Response]:
    responses, headers = ResponseReader(db), (("Content-Type", "text/plain"),)
    for robots in responses.robots_files():
        yield Response(f"{robots.origin}/robots.txt", 200, headers, robots.body, robots.fetched_at)
    for tdm in responses.tdm_files():
        yield Response(tdm.origin + TDM_PATH, 200, headers, tdm.body, tdm.fetched_at)
    yield from (response for response in responses.all() if not is_local(response.url))
