import io
import json
import subprocess
import sys

import pytest
import rdflib

from semcrawl.errors import CrawlError, OntologyError, QueryError
from semcrawl.graph.query.running import run_query, run_sparql
from semcrawl.graph.query.saved import query_text
from semcrawl.graph.query.sparql import check
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import PREFIXES
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, SITE, rows

PARENT = "SELECT ?name { ?concept sc:broader/schema:name ?name }"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"


def written(result, format=None):
    stream = io.BytesIO()
    result.write(stream, format)
    return stream.getvalue().decode()


@pytest.mark.parametrize("name", ["Dengue", "ex:Dengue", EX + "Dengue", "breakbone fever"])
@pytest.mark.slow
def test_a_concept_is_found_by_any_name(folder, name):
    assert rows(folder, PARENT, concept=name) == [("infection",)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?concept {}",
        "select $concept where{$concept a owl:Class}",
        "SELECT ?c { { SELECT ?c { ?concept sc:role ?r BIND(?concept AS ?c) } } }",
        "SELECT ?concept { SELECT ?concept { ?concept a owl:Class } }",
        "SELECT (IF(EXISTS { ?s ?p ?o }, ?concept, 0) AS ?c) { ?concept a owl:Class }",
        "# select { ?concept\nSELECT ?concept { ?concept a ?t FILTER(?t != '} # {') }",
        "CONSTRUCT { ?concept a ?t } WHERE { ?concept a ?t }",
        "CONSTRUCT WHERE { ?concept a ?t }",
        "DESCRIBE ?concept",
    ],
)
@pytest.mark.slow
def test_the_concept_is_bound_in_every_shape_of_query(folder, query):
    assert {row[0] for row in rows(folder, query, concept="dengue")} == {EX + "Dengue"}


@pytest.mark.parametrize(
    ("query", "concept", "error", "message"),
    [
        (PARENT, "denge", OntologyError, 'Did you mean "dengue"'),
        (PARENT, "x> } ?s ?p ?o {", OntologyError, "has no concept"),
        ("ASK { ?s ?p '?concept' }", "dengue", QueryError, "no .concept variable"),
        ("SELECT * { BIND(1 AS ?concept) }", "dengue", QueryError, "sets .concept itself"),
        ("top-page", None, QueryError, '(?s)Did you mean "top-pages".*where-and-when'),
        ("my queries/gone.rq", None, QueryError, "is not a file"),
        ("PREFIX a: <a:> INSERT DATA { a:a a:b a:c }", None, QueryError, "read-only"),
        ("drop all", None, QueryError, "read-only"),
        ("ASK { FILTER(<a:f>(1)) }", None, QueryError, "<a:f> is not supported"),
        ("ASK " + "{" * 50_000 + "}" * 50_000, None, QueryError, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.slow
def test_a_mistake_is_explained(folder, query, concept, error, message):
    with pytest.raises(error, match=message):
        run_query(folder, query, concept=concept)


@pytest.mark.parametrize(
    ("query", "line", "column", "cause"),
    [
        ("SELECT * { ?s ?p }", 1, 18, 'unexpected "}"'),
        ("SELEC * { ?s ?p ?o }", 1, 1, 'unexpected "SELEC"'),
        ("# é\nSELECT * {\n\t?s ?p 'é' . ?a foo:bar ?c }", 3, 17, "prefix in foo:bar"),
        ("SELECT * { ?s ?p '''a\nb''' ?x }", 2, 6, 'unexpected "?x"'),
        ("SELECT * { ?s ?p ?o ", 1, 20, "ends too soon"),
        ('SELECT * { ?s ?p "abc }', 1, 18, "not closed"),
        ("SELECT * { ?s ?p ?o } LIMT 4", 1, 23, 'unexpected "LIMT"'),
        ("SELECT * { ?s ?p <rel> }", 1, 18, "absolute IRI"),
        ("SELECT ?x (COUNT(*) AS ?n) { ?x ?y ?z }", 1, 40, "GROUP BY"),
        ("SELECT * { ?s ?p ?o ?service }", 1, 21, 'unexpected "?service"'),
    ],
)
def test_a_syntax_error_points_at_its_place(query, line, column, cause):
    with pytest.raises(QueryError) as raised:
        check(query, PREFIXES)
    heading, shown, caret = str(raised.value).split("\n")
    assert f"line {line}, column {column}:" in heading
    assert cause in heading
    assert shown[2:] == query.split("\n")[line - 1].replace("\t", " ")
    assert caret.index("^") == column + 1


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "service silent<URL>{ ?s ?p ?o }",
        "OPTIONAL { ?s ?p ?o } OPTIONAL { ?s ?p 1SeRvIcE<URL>{ ?a ?b ?c } }",
        "SERVICEweb: { ?s ?p ?o }",
        "FILTER(1<2)SERVICE#>\n<URL> { ?s ?p ?o }",
        "FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } }",
        "\\u0053ERVICE <URL> { ?s ?p ?o }",
    ],
)
@pytest.mark.slow
def test_service_is_refused(folder, serve, pattern):
    site = serve()
    query = f"PREFIX web: <URL> SELECT * {{ {pattern} }}".replace("URL", site.url())
    with pytest.raises(QueryError, match="SERVICE is refused|unexpected"):
        run_query(folder, query)
    assert site.visits == []


@pytest.mark.slow
def test_the_word_service_is_fine_elsewhere(folder):
    query = """PREFIX service: <http://a.test/service#>  # SERVICE <x> {}
        SELECT ?service ?Service { BIND("SERVICE <x> {}" AS ?service) BIND(service:a AS ?Service)
                                   OPTIONAL { ?s a schema:Service } }"""
    assert rows(folder, query) == [("SERVICE <x> {}", "http://a.test/service#a")]


@pytest.mark.slow
def test_a_runaway_query_is_stopped(folder):
    with pytest.raises(QueryError, match="stopped after 0.5 s"):
        run_query(folder, ENDLESS, timeout=0.5)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    file = tmp_path / "q.rq"
    file.write_bytes("# Who?\r\nASK {\r\n?who schema:name 'Zoë Ito' }\r\n".encode(encoding))
    assert query_text(str(file)) == "# Who?\nASK {\n?who schema:name 'Zoë Ito' }\n"


@pytest.mark.slow
def test_a_stray_byte_leaves_the_rest_of_a_file_as_it_is(folder, tmp_path):
    file = tmp_path / "q.rq"
    file.write_bytes(b"# Ana\x92s\n" + "ASK { ?who schema:name 'Zoë Ito' }".encode())
    assert run_query(folder, str(file)).boolean is True
    with pytest.raises(QueryError, match="line 1, column 1"):
        run_sparql(folder, str(file))


@pytest.mark.slow
def test_an_ontologys_prefixes_do_not_hide_semcrawls(crawl):
    crawl.set_topic(ONTOLOGY, CONCEPTS, "2", {"schema": "http://schema.org/", "bad": "no iri"})
    crawl.add("a", "A")
    assert run_query(crawl.folder, "ASK { ?page a schema:WebPage }")


def test_a_missing_crawl_is_named_and_not_created(tmp_path):
    with pytest.raises(CrawlError, match="no crawl"):
        run_query(CrawlFolder(tmp_path / "none"), "top-pages")
    assert not (tmp_path / "none").exists()


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_its_folder_is_not_imported(folder, tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('imported')")
    script = """if True:
        import sys
        from semcrawl.storage.folder import CrawlFolder
        from semcrawl.graph.query.running import run_query
        run_query(CrawlFolder(sys.argv[1]), "ASK {}").write(sys.stdout)"""
    command = [sys.executable, "-P", "-c", script, folder.path]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "true\n"


@pytest.mark.slow
def test_select_in_each_format(folder):
    query = f"""SELECT ?c ?score ?none {{ <{SITE}dengue> schema:about ?c ; sc:score ?score }}"""
    result = run_query(folder, query)
    assert result.variables == ("c", "score", "none")
    assert list(result) == [{"c": EX + "Dengue", "score": 0.9, "none": None}]
    assert written(result) == "c          score  none\n---------  -----  ----\nex:Dengue  0.900\n"
    assert written(result, "csv") == f"c,score,none\r\n{EX}Dengue,0.9,\r\n"
    assert written(result, "tsv") == f"?c\t?score\t?none\n<{EX}Dengue>\t0.9\t\n"
    (binding,) = json.loads(written(result, "json"))["results"]["bindings"]
    assert binding["c"] == {"type": "uri", "value": EX + "Dengue"}
    with pytest.raises(QueryError, match="Only CONSTRUCT and DESCRIBE"):
        written(result, "turtle")


@pytest.mark.slow
def test_ask_and_construct_in_their_formats(folder):
    no = run_query(folder, "ASK { ?s a :Nothing }")
    assert (no.boolean, list(no), written(no)) == (False, [], "false\n")
    assert json.loads(written(no, "json"))["boolean"] is False
    graph = run_query(folder, "CONSTRUCT WHERE { ?page sc:score ?score }")
    assert len(rdflib.Graph().parse(data=written(graph), format="turtle")) == 4
    assert len(json.loads(written(graph, "json"))["results"]["bindings"]) == 4
    assert written(graph, "csv").startswith("subject,predicate,object\r\n")
    assert list(run_query(folder, "CONSTRUCT WHERE { ?s a :Nothing }")) == []
