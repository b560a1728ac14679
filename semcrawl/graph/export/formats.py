"""Exports. Each streams from one view of the database, so it needs no index and little memory."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse, serialize

from semcrawl.errors import InputError
from semcrawl.facts.relations import read_relations
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.graph.index.loading import read_ontology
from semcrawl.graph.iris import page_iri
from semcrawl.graph.pages import one_view, other_urls
from semcrawl.graph.prefixes import prefixes_of
from semcrawl.graph.safe_text import TerminalWriter, escape_controls, write_csv
from semcrawl.graph.statements import Statements, timestamp
from semcrawl.records import Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.store import read_response
from semcrawl.vocabulary import PREFIXES, XSD

if TYPE_CHECKING:
    import rdflib

_SYNTAXES = {"turtle": RdfFormat.TURTLE, "jsonld": RdfFormat.JSON_LD, "nquads": RdfFormat.N_QUADS}
_COLUMNS = (
    *("url", "title", "score", "relevant", "about", "language", "author", "published"),
    *("fetched_at", "media_type", "other_urls", "text"),
)


def export(
    folder: CrawlFolder,
    format: str,
    stream: BinaryIO,
    *,
    all_pages: bool = False,
    compress: bool = True,
    beside: Path | None = None,
) -> None:
    """`all_pages` adds irrelevant pages to jsonl and csv. `compress` is for warc.

    `beside` is the folder that an owl file goes in, where that is known.
    """
    if format not in EXPORT_FORMATS:
        raise InputError(f'"{format}" is not one of the formats {", ".join(EXPORT_FORMATS)}.')
    with one_view(folder) as db:
        if format == "warc":
            from semcrawl.web.archive import write_warc

            write_warc(_responses(db), stream, compress=compress)
        elif format == "jsonl":
            for record in _records(db, all_pages):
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
            quads = _quads(folder, db, claims=format == "nquads")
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
    with one_view(folder) as db:
        for name, iri in prefixes_of(folder).items():
            graph.bind(name, iri)
        for quad in _quads(folder, db):
            graph.add((converted(quad.subject), converted(quad.predicate), converted(quad.object)))
    return graph


def _quads(folder: CrawlFolder, db: sqlite3.Connection, *, claims: bool = False) -> Iterator[Quad]:
    yield from read_ontology(folder.ontology)
    for piece in Statements(db, read_relations(folder.ontology)).everything(claims=claims):
        yield from parse(piece, RdfFormat.N_QUADS, lenient=True)


def _records(db: sqlite3.Connection, all_pages: bool) -> Iterator[dict[str, Any]]:
    """The pages, best first."""
    pages = db.cursor()
    pages.row_factory = sqlite3.Row
    for page in pages.execute(
        """SELECT id, url, title, score, relevant, language, author, published,
                  fetched_at, media_type
           FROM page JOIN url USING (id) WHERE reason IS NULL AND (relevant OR ?)
           ORDER BY score DESC, url""",
        (all_pages,),
    ):
        url_id = page["id"]
        (text,) = db.execute("SELECT text FROM content WHERE id = ?", (url_id,)).fetchone()
        about = db.execute(
            """SELECT concept, coalesce(label, concept)
               FROM about LEFT JOIN concept ON iri = concept
               WHERE page = ? ORDER BY share DESC, concept""",
            (url_id,),
        )
        values = dict(page) | {
            "score": round(page["score"], 6),
            "relevant": bool(page["relevant"]),
            "about": [{"iri": iri, "label": label} for iri, label in about if page["relevant"]],
            "fetched_at": timestamp(page["fetched_at"]),
            "other_urls": other_urls(db, url_id),
            "text": text.removeprefix(page["title"] + "\n"),
        }
        yield {"iri": page_iri(page["url"])} | {column: values[column] for column in _COLUMNS}


def _json_line(record: dict[str, Any]) -> str:
    line = escape_controls(json.dumps(record, ensure_ascii=False))
    # Some readers take these two for the end of a line.
    return line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def _cells(record: dict[str, Any]) -> list[str]:
    flat = record | {
        "relevant": str(record["relevant"]).lower(),
        "about": "; ".join(concept["label"] for concept in record["about"]),
        "other_urls": " ".join(record["other_urls"]),
    }
    return [str(flat[column]) for column in _COLUMNS]


def _responses(db: sqlite3.Connection) -> Iterator[Response]:
    for origin, body, fetched_at in db.execute(
        "SELECT origin, body, fetched_at FROM robots ORDER BY fetched_at, origin"
    ):
        headers = (("Content-Type", "text/plain"),)
        yield Response(origin + "/robots.txt", 200, headers, body, fetched_at)
    for (url_id,) in db.execute("SELECT id FROM response ORDER BY fetched_at, id"):
        yield read_response(db, url_id)
