"""An answer in the standard formats, as the SPARQL Protocol sends it."""

import io
from typing import Any

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results, serialize

from semcrawl.graph.export.rdf_xml import write_rdf_xml, xml_text
from semcrawl.graph.query.results import QueryResult
from semcrawl.graph.query.sparql import form_of

# The first of each is the default. Clients also ask by the older and the generic names.
TABLE_TYPES = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPH_TYPES = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/x-turtle": RdfFormat.TURTLE,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}


def gives_graph(text: str) -> bool:
    return form_of(text) in ("CONSTRUCT", "DESCRIBE")


def written(result: QueryResult, format: str) -> bytes:
    stream = io.BytesIO()
    result.write(stream, format)
    return stream.getvalue()


def solutions(result: QueryResult) -> Any:
    """The rows as RDF terms."""
    return parse_query_results(written(result, "json"), QueryResultsFormat.JSON)


def as_table(result: QueryResult, media_type: str) -> bytes:
    data: bytes = solutions(result).serialize(format=TABLE_TYPES[media_type])
    if TABLE_TYPES[media_type] == QueryResultsFormat.XML:  # one control character would spoil it
        return xml_text(data.decode()).replace("\r", "&#13;").encode()
    return data


def as_graph(result: QueryResult, media_type: str) -> bytes:
    turtle, format = written(result, "turtle"), GRAPH_TYPES[media_type]
    if format == RdfFormat.TURTLE:
        return turtle
    quads, stream = parse(turtle, RdfFormat.TURTLE), io.BytesIO()
    if format == RdfFormat.RDF_XML:
        write_rdf_xml(quads, {}, stream)
    else:
        serialize(quads, stream, format)
    return stream.getvalue()
