import csv
import io
import json
import re

import pytest
import rdflib
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic
from warcio.archiveiterator import ArchiveIterator

from semcrawl.graph.export.formats import export, to_rdflib
from semcrawl.graph.query.running import run_query
from semcrawl.graph.query.table import format_table
from semcrawl.graph.safe_text import MAX_CELL_LENGTH
from semcrawl.vocabulary import OA, RDF, SCHEMA
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, SITE, rows

PARSERS = {"turtle": "turtle", "jsonld": "json-ld", "rdfxml": "xml"}
HOSTILE = '=cmd|"x"\x1b]0;a\x07\x9b\x00[red]<script>\\u0041\r\n\u2028\ufffe😀 '
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


def exported(folder, format, **options):
    stream = io.BytesIO()
    export(folder, format, stream, **options)
    return stream.getvalue()


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


@pytest.mark.parametrize("format", PARSERS)
@pytest.mark.slow
def test_each_syntax_holds_the_graph_that_is_queried(folder, format):
    graph = rdflib.Graph().parse(data=exported(folder, format), format=PARSERS[format])
    assert isomorphic(graph, to_rdflib(folder))
    assert rows(folder, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == [(len(graph),)]


def test_nquads_adds_the_pages_claims(folder):
    dataset = rdflib.Dataset()
    dataset.parse(data=exported(folder, "nquads"), format="nquads")
    assert len(dataset.graph(rdflib.URIRef(SITE + "dengue"))) == 2
    assert isomorphic(dataset.default_graph, to_rdflib(folder))


def test_rdfxml_copes_with_odd_names(crawl):
    odd = '_:1 a <http://a.test/1> ; <http://a.test/2b> "x"@en-gb ; <urn:é> 1 .'
    crawl.set_topic(ONTOLOGY + odd, CONCEPTS, "2", {"xml": "http://a.test/", "rdf": RDF, "r": RDF})
    graph = rdflib.Graph().parse(data=exported(crawl.folder, "rdfxml"), format="xml")
    assert isomorphic(graph, to_rdflib(crawl.folder))


def test_jsonl_and_csv_list_relevant_pages_best_first(folder):
    records = [json.loads(line) for line in exported(folder, "jsonl").splitlines()]
    assert [record["title"] for record in records] == ["Outbreak", "Winter", "Lungs"]
    assert records[1] == {
        "iri": SITE + "flu",
        "url": SITE + "flu",
        "title": "Winter",
        "score": 0.75,
        "relevant": True,
        "about": [{"iri": EX + "Influenza", "label": "influenza"}],
        "language": "",
        "author": "",
        "published": "2020-07",
        "fetched_at": "2023-11-14T22:13:20Z",
        "media_type": "text/html",
        "other_urls": [SITE + "old", SITE + "older"],
        "text": "In June 2020 flu hit Vietnam.\nIn Viet Nam, dengue is common.",
        "first_seen": "2023-11-14T22:13:20Z",
        "changed_at": "",
        "usage_terms": [],
    }
    table = csv_rows(exported(folder, "csv", all_pages=True))
    assert [row["title"] for row in table] == ["Outbreak", "Winter", "Lungs", "Cars"]
    assert (table[1]["text"], table[1]["about"]) == (records[1]["text"], "influenza")


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-1+cmd", "'-1+cmd"),
        ("-1.5", "-1.5"),
        ("a\x00\x1b", "a\ufffd\ufffd"),
        ("😀" * 20_000, "😀" * (MAX_CELL_LENGTH // 2) + "…"),
    ],
    ids=range(6),
)
def test_csv_cells_are_safe_in_a_spreadsheet(crawl, title, cell):
    crawl.add("a", title)
    assert csv_rows(exported(crawl.folder, "csv"))[0]["title"] == cell


def test_warc_holds_every_response_and_passes_its_checks(folder):
    found = {}
    for record in ArchiveIterator(io.BytesIO(exported(folder, "warc")), check_digests="raise"):
        found[record.rec_headers["WARC-Target-URI"]] = record.content_stream().read()
    assert len(found) == 8
    assert found[SITE + "robots.txt"] == b"User-agent: *"
    assert found[SITE + "hidden"] == b"Hidden\nSecret dengue"


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec="utf-8") | st.sampled_from(HOSTILE), min_size=1))
@example(HOSTILE)
@pytest.mark.slow
def test_text_survives_into_rdf_and_back(crawl, text):
    sentence = "dengue " + text.replace("\n", "")
    crawl.add("a", text, sentence, author=text)
    query = f"SELECT ?title ?author {{ <{SITE}a> schema:name ?title ; schema:author ?author }}"
    result = run_query(crawl.folder, query)
    assert list(result) == [{"title": text, "author": text}]
    for format in ("table", "csv", "tsv", "json"):
        stream = io.BytesIO()
        result.write(stream, format)
        assert not re.search(r"[\x00\x07\x1b\x9b]", stream.getvalue().decode())
    assert json.loads(stream.getvalue())["results"]["bindings"][0]["title"]["value"] == text
    assert json.loads(exported(crawl.folder, "jsonl"))["title"] == text
    for format, parser in PARSERS.items():
        graph = rdflib.Graph().parse(data=exported(crawl.folder, format), format=parser)
        lost = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]" if format == "rdfxml" else "(?!)"
        title = graph.value(rdflib.URIRef(SITE + "a"), rdflib.URIRef(SCHEMA + "name"))
        assert str(title) == re.sub(lost, "\ufffd", text)
        quotes = map(str, graph.objects(None, rdflib.URIRef(OA + "exact")))
        assert re.sub(lost, "\ufffd", sentence) in quotes


@pytest.mark.parametrize("format", [*PARSERS, "nquads", "jsonl", "csv"])
def test_an_export_to_a_terminal_has_no_escapes(crawl, format):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    crawl.add("a", HOSTILE)
    export(crawl.folder, format, terminal := Terminal())
    assert "😀" in terminal.getvalue().decode()
    assert not re.search(r"[\x00\x07\x1b\x9b]", terminal.getvalue().decode())


def test_a_table_wraps_only_in_a_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    url, title = SITE + "a" * 20, "word " * 30 + "end"
    assert f"{title}  {url}" in format_table(["title", "url"], [[title, url]], fit=False)
    fitted = format_table(["title", "url"], [[title, url]], fit=True)
    assert max(map(len, fitted.splitlines())) < 70
    assert url in fitted
    assert fitted.count("word") == 30
