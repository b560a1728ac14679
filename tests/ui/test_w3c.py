"""The W3C's SPARQL 1.1 cases for the protocol's query operation and for the result formats."""

import csv
import io
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
import requests
from pyoxigraph import BlankNode, Literal, QueryResultsFormat, RdfFormat, parse, parse_query_results
from rdflib import RDFS, Graph, Namespace

pytestmark = pytest.mark.slow

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
QT = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-query#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")


def cases(shared, name):
    manifest = Graph().parse(shared / "conformance" / "sparql-w3c" / name / "manifest.ttl")
    (entries,) = manifest.objects(None, MF.entries)
    return [manifest.resource(case) for case in manifest.items(entries)]


def read(resource):
    return Path(url2pathname(urlsplit(resource.identifier).path)).read_text(encoding="utf-8")


def send(origin, step):
    body = step.value(HT.body)
    headers = step.value(HT.headers).items() if step.value(HT.headers) else ()
    return requests.request(
        str(step.value(HT.methodName)),
        origin + str(step.value(HT.absolutePath)),
        data=body and body.value(CNT.chars).encode(body.value(CNT.characterEncoding)),
        headers={str(h.value(HT.fieldName)): str(h.value(HT.fieldValue)) for h in headers},
    )


def test_protocol(shared, crawl, origin):
    everything = cases(shared, "protocol")
    for graph in (graph for case in everything for graph in case[UT.graphData]):
        name = str(graph.value(RDFS.label))  # a page's claims are the graph named by its URL
        crawl.add(name, name, claims=read(graph.value(UT.graph)))
    queries = [case for case in everything if "update" not in case.identifier.fragment]
    assert len(queries) == 20
    for case in everything:
        step = next(case.value(MF.action).value(HT.requests).items())
        reply, expected = send(origin, step), step.value(HT.resp)
        if case not in queries:
            assert 400 <= reply.status_code < 500, case
            continue
        statuses = [status.identifier[-3] for status in expected[MF.expectedStatus]]
        assert str(reply.status_code)[0] in statuses, (case, reply.text)
        media_type, form = reply.headers["Content-Type"], str(expected.value(MF.expectedFormat))
        if form == "RDF":
            list(parse(reply.content, RdfFormat.from_media_type(media_type)))
        elif form != "None":
            assert media_type == "application/sparql-results+json"
            assert ("boolean" if form == "boolean" else "results") in reply.json()
        if (truth := expected.value(MF.expectedBoolean)) is not None:
            assert reply.json()["boolean"] is truth.value, case


def number_or_text(text):
    """The store keeps a number's value and not its spelling: 1.0E6 comes back as 1000000."""
    try:
        return float(text)
    except ValueError:
        return "blank" if text.startswith("_:") else text


def comparable(term):
    if isinstance(term, Literal):  # the store also widens the kinds of integer
        kind = term.datatype.value.replace("negativeInteger", "integer")
        return number_or_text(term.value), kind, term.language
    return "blank" if isinstance(term, BlankNode) else term


def rows(text, format):
    if format == QueryResultsFormat.CSV:
        table = csv.DictReader(io.StringIO(text))
        return [{name: number_or_text(cell) for name, cell in row.items()} for row in table]
    answer = parse_query_results(text, format)
    if not hasattr(answer, "variables"):
        return bool(answer)
    return [{name.value: comparable(row[name]) for name in answer.variables} for row in answer]


def test_result_formats(shared, crawl, origin):
    everything = cases(shared, "csv-tsv-res") + cases(shared, "json-res")
    assert len(everything) == 10
    for number, case in enumerate(everything):
        triples = parse(read(case.value(MF.action).value(QT.data)), RdfFormat.TURTLE)
        crawl.add(str(number), str(number), claims="".join(f"{each} .\n" for each in triples))
    for number, case in enumerate(everything):
        expected = case.value(MF.result)
        format = QueryResultsFormat.from_extension(expected.identifier[-3:])
        query = read(case.value(MF.action).value(QT.query))
        reply = requests.post(
            origin + "/sparql",
            {"query": query, "default-graph-uri": f"http://site.test/{number}"},
            headers={"Accept": format.media_type},
        )
        assert rows(reply.content.decode(), format) == rows(read(expected), format), case
