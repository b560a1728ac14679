import gzip
import re
import subprocess
import sys
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import OntologyError
from semcrawl.ontology import source
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.locating import find_ontology
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.ontology.statements import Statements
from semcrawl.vocabulary import OBO_IN_OWL, OWL

XREF = OBO_IN_OWL + "hasDbXref"
FORMATS = ["rdf", "owx", "ttl", "ofn", "omn", "obo", "jsonld"]
BIRD, RHEA = "http://example.org/birds#Bird", "http://example.org/birds#Rhea"
BIRDS = {
    BIRD: Concept(BIRD, "bird", (Name("bird", "", NameKind.LABEL),)),
    RHEA: Concept(
        RHEA,
        "rhea",
        (Name("rhea", "", NameKind.LABEL), Name("ñandú", "", NameKind.EXACT)),
        parents=(BIRD,),
        weight=2,
    ),
}


def birds(suffix):
    return (Path(__file__).parent / f"birds.{suffix}").read_text(encoding="utf-8")


def with_doctype(entities, suffix="rdf"):
    return birds(suffix).replace("?>", f"?>\n<!DOCTYPE x [\n{entities}\n]>", 1)


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_gives_the_same_ontology_and_copy(load, tmp_path, suffix):
    ontology = load(birds(suffix))
    copy = tmp_path / "copy.ttl"
    ontology.write_turtle(copy)
    assert len(list(pyoxigraph.parse(path=copy))) == len(ontology.triples)
    for each in (ontology, load_ontology(copy)):
        assert each.concepts == BIRDS
        assert (each.iri, each.class_count) == ("http://example.org/birds", 3)
        assert (each.seeds, each.warnings) == (("https://example.org/start",), ())
        assert each.prefixes["sc"] == "https://w3id.org/semcrawl/ns#"


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(load, suffix, encoding, line_end):
    text = ("\n" + birds(suffix)).replace("\n", line_end)
    assert load(text.encode(encoding)).concepts == BIRDS


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_the_declared_encoding_counts_unless_it_is_stale(load, encoding):
    ontology = load(birds("rdf").replace("?>", ' encoding="cp850"?>').encode(encoding))
    assert (ontology.concepts, ontology.warnings) == (BIRDS, ())


@pytest.mark.parametrize("suffix", ["rdf", "owx", "ttl", "ofn", "omn"])
def test_standard_prefixes_need_no_declaration(load, suffix):
    declaration = r'xmlns:(rdfs|owl)="[^"]*"|(?m:^.*[pP]refix.*\b(rdfs|owl|xsd)[:"].*$)'
    text, removed = re.subn(declaration, "", birds(suffix))
    assert removed >= 2
    assert load(text).concepts == BIRDS


@pytest.mark.parametrize("suffix", ["rdf", "owx"])
def test_entities_are_expanded(load, suffix):
    entities = "<!ENTITY site 'http://example.org/'> <!-- ] --> <!ENTITY b \"&site;birds#\">"
    text = with_doctype(entities, suffix).replace('"#Rhea"', '"&b;Rhea"')
    assert load(text + "<!-- &undeclared; -->").concepts == BIRDS


def test_an_external_entity_is_not_read(load, tmp_path):
    (tmp_path / "secret.txt").write_text("secret", encoding="utf-8")
    text = with_doctype(f'<!ENTITY s SYSTEM "{(tmp_path / "secret.txt").as_uri()}">')
    with pytest.raises(OntologyError, match="line 16: &s; is an external entity"):
        load(text.replace(">bird<", ">&s;<"))


def test_an_external_dtd_is_not_fetched(load):
    doctype = '?><!DOCTYPE rdf:RDF SYSTEM "absent.dtd">'
    assert load(birds("rdf").replace("?>", doctype)).concepts == BIRDS


@pytest.mark.parametrize(
    ("entities", "cause"),
    [
        ("".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(12)), "10 times the size"),
        ('<!ENTITY e0 "&e0;">', "contains itself"),
    ],
)
def test_entity_expansion_is_bounded(load, entities, cause):
    with pytest.raises(OntologyError, match=cause):
        load(with_doctype(entities + '<!ENTITY e12 "ha">').replace(">bird<", ">&e0;<"))


def test_a_remote_context_is_refused(load):
    with pytest.raises(OntologyError, match='line 2: the JSON-LD context "context.jsonld"'):
        load('{\n"@context": "context.jsonld", "@id": "a"}')


@pytest.mark.parametrize(
    ("suffix", "right", "wrong", "cause"),
    [
        ("rdf", "rhea</rdfs:label>", "rhea</rdfs:lable>", "closing tag doesn't match"),
        ("rdf", ">rhea<", ">rhea & emu<", "a character that XML doesn't allow"),
        ("rdf", 'resource="#Bird"/>', 'resource="#Bird"/> oops', "stray text"),
        ("rdf", "<rdfs:subClassOf", "<rdsf:subClassOf", "prefix"),
        ("owx", '<Class IRI="#Rhea"/></Decl', '<Clas IRI="#Rhea"/></Decl', "Clas"),
        ("owx", '"sc:weight"', '"cs:weight"', "cs:weight"),
        ("owx", '<Class IRI="#Rhea"/></Decl', '<Class IRI="http://a:b/"/></Decl', "isn't an IRI"),
        ("ttl", "subClassOf :Bird", "subClassOf x:Bird", "prefix x: has not been declared"),
        ("ttl", "@prefix :", "prefx :", "invalid Turtle"),
        ("ofn", "SubClassOf(", "SubClasOf(", "SubClasOf"),
        ("ofn", "(:Rhea :Bird)", "(:Rhea x:Bird)", "undefined prefix"),
        ("ofn", "Prefix(:=", "Prefx(:=", "invalid OWL Functional Syntax"),
        ("omn", "SubClassOf:", "SubClasOf:", "SubClasOf"),
        ("obo", "name: rhea", "name rhea", "tag: value"),
        ("obo", '"ñandú" EXACT', '"ñandú EXACT', "double quote"),
        ("obo", "EXACT", "EXCAT", "scope"),
        ("obo", "[Term]\nid: Rhea", "[Trem]\nid: Rhea", r"isn't \[Term\]"),
        ("obo", "[Term]\nid: Rhea", "[Term]", 'no "id:"'),
        ("obo", "is_a: Bird ! bird", "is_a: ! bird", "no value"),
        ("jsonld", '"rhea",', "rhea,", "invalid JSON"),
        ("jsonld", '"@id": "birds:Rhea"', '"@id": 5', "@id"),
        ("jsonld", '"rdfs:label": "rhea"', '"rdfs:label": {"@value": [1]}', "@value"),
    ],
)
def test_a_typo_gets_file_line_and_cause(load, suffix, right, wrong, cause):
    text = birds(suffix)
    line = text[: text.index(right)].count("\n") + 1
    with pytest.raises(OntologyError, match=rf"mine\.owl, line {line}: .*{cause}") as raised:
        load(text.replace(right, wrong, 1))
    assert not re.search(r"Error|Byte|Pos\(", str(raised.value).partition("mine.owl")[2])


@pytest.mark.parametrize(
    ("suffix", "right", "wrong"),
    [
        ("rdf", "subClassOf", "subclassOf"),
        ("jsonld", "subClassOf", "subClasOf"),
        ("ttl", "weight", "wieght"),
        ("obo", "is_a", "isa"),
    ],
)
def test_a_misspelt_term_is_a_warning(load, suffix, right, wrong):
    text = birds(suffix)
    line = text[: text.index(right)].count("\n") + 1
    (warning,) = load(text.replace(right, wrong)).warnings
    assert re.search(f"line {line}: .*{wrong}.*Did you mean .*{right}", warning)


@pytest.mark.parametrize("suffix", FORMATS)
def test_merge_conflicts(load, suffix):
    lines = birds(suffix).splitlines()
    lines[5:5] = ["<<<<<<< HEAD", "=======", ">>>>>>> theirs"]
    with pytest.raises(OntologyError, match="line 6: unresolved merge conflict"):
        load("\n".join(lines))


@pytest.mark.parametrize("suffix", ["rdf", "owx"])
def test_cdata_and_comments_inside_a_label(load, suffix):
    text = birds(suffix).replace(">rhea<", ">a &amp; <![CDATA[<b> &c;]]> d<!-- x -->e<")
    assert load(text).concepts[RHEA].label == "a & <b> &c; de"


@pytest.mark.parametrize(
    "text",
    [
        '<http://a.test/b c> a owl:Class ; rdfs:label "d"@en-GB .',
        "Ontology(Declaration(Class(<http://a.test/b c>)) ClassAssertion(<http://a.test/b c> _:x)"
        'AnnotationAssertion(rdfs:label <http://a.test/b c> "d"@en_GB))',
        'Ontology: Class: <http://a.test/b c> Annotations: rdfs:label "d"@en_GB',
        '{"@id": "http://a.test/b c", "@type": "owl:Class", "note": "ignored",'
        '"rdfs:label": {"@value": "d", "@language": "en_GB"}}',
    ],
)
def test_the_other_formats_are_mended_too(load, text):
    (concept,) = load(text).concepts.values()
    assert concept.iri == "http://a.test/b%20c"
    assert concept.names == (Name("d", "en", NameKind.LABEL),)


@pytest.mark.parametrize("suffix", ["rdf", "owx"])
def test_spaces_in_iris_and_loose_language_tags_are_mended(load, suffix):
    text = birds(suffix).replace("#Rhea", "#Big rhea").replace(">rhea<", ' xml:lang="en_GB">rhea<')
    concept = load(text).concepts["http://example.org/birds#Big%20rhea"]
    assert (concept.names[0], concept.parents) == (Name("rhea", "en", NameKind.LABEL), (BIRD,))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ("<!DOCTYPE html><html></html>", "web page"),
        (gzip.compress(b"x", mtime=0), "compressed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("term,parent\nrhea,bird", "doesn't start an ontology"),
        ('{"name": "package"}', "no classes"),
        ("Ontology(SubClassOf(<a:a> " + "ObjectComplementOf(" * 5000, "nested more than 100 "),
        ("Ontology: Class: <a:a> SubClassOf: " + "(" * 5000, "nested more than 100 "),
        ("Ontology: Class: <a:a> SubClassOf: " + "<a:p> some " * 5000, "nested more than 100 "),
        ("Ontology: Class: <a:a> " + "Annotations: " * 5000, "nested more than 100 "),
        ('{"a":' * 5000, "nested more than 100 "),
        ("<a:a> <a:b> " + "[ <a:b> " * 5000, "nested more than 2000 "),
        ("<rdf:RDF>" + "<rdf:Description><rdf:value>" * 5000, "nested more than 2000 "),
    ],
    ids=range(14),
)
def test_what_is_no_ontology_is_refused(load, content, cause):
    with pytest.raises(OntologyError, match=cause):
        load(content)


def test_size_limit(load, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 100)
    with pytest.raises(OntologyError, match="larger than the limit"):
        load(birds("ttl"))


@given(
    suffix=st.sampled_from(FORMATS),
    place=st.floats(0, 1),
    cut=st.integers(0, 30),
    added=st.text("<>\"'\\&:#%()[]{}@ \né\x1bx", max_size=3),
)
def test_a_damaged_file_is_refused_or_survives_copying(tmp_path_factory, suffix, place, cut, added):
    text, path = birds(suffix), tmp_path_factory.getbasetemp() / "damaged.owl"
    start = int(place * len(text))
    path.write_bytes((text[:start] + added + text[start + cut :]).encode())
    try:
        ontology = load_ontology(path)
    except OntologyError as error:
        assert "damaged.owl" in str(error) and str(error).isprintable()
    else:
        ontology.write_turtle(path)
        assert load_ontology(path).concepts == ontology.concepts


def test_obo_as_it_is_written_in_practice(load):
    ontology = load(r"""ontology: zoo
idspace: EX http://example.org/ex/
owl-axioms: Ontology(\nSubClassOf(<http://example.org/ex/1> <http://example.org/ex/2>)\n)

! a comment
[Term]
id: ZOO:0000001
name: sea\, or ocean\, bird {source="x"} ! a comment
def: "Says \"hi\" ! loudly." [url:http\://example.org/a b]
synonym: "seabird" []
narrow_synonym: "gull" []
xref: URL:http://example.org/a b (c), d
intersection_of: ZOO:0000002 ! bird
intersection_of: lives_in ZOO:0000003
relationship: lives_in ZOO:0000003 {source="x"}

[Typedef]
id: lives_in
is_a: found_in

[Instance]
id: EX:jonathan
instance_of: ZOO:0000001
""")
    zoo = ontology.prefixes["ZOO"]
    assert zoo == "http://purl.obolibrary.org/obo/ZOO_"
    assert ontology.iri == "http://purl.obolibrary.org/obo/zoo.owl"
    bird = ontology.concepts[zoo + "0000001"]
    assert [(name.text, name.kind) for name in bird.names] == [
        ("sea, or ocean, bird", "label"),
        ("gull", "narrow"),
        ("seabird", "related"),
    ]
    assert (bird.definition, bird.parents) == ('Says "hi" ! loudly.', (zoo + "0000002",))
    assert ontology.concepts["http://example.org/ex/jonathan"].parents == (bird.iri,)
    assert ontology.concepts["http://example.org/ex/1"].parents == ("http://example.org/ex/2",)
    assert len(ontology.concepts) == 5


def test_obo_keeps_the_references_that_name_web_pages(load):
    ontology = load(r"""[Term]
id: ZOO:1
def: "A [large] bird." [PMID:1, url:http\://a.example/x\,y "see [1], too", Wikipedia:Rhea] {a="b"}
synonym: "nandu" EXACT layperson [https://orcid.org/0000-0000, http://b.example/] ! [http://no]
synonym: "choique" EXACT [PMID:2]
synonym: "suri" EXACT ! [http://no.example/]
""")
    statements = Statements(ontology.triples)
    assert {
        statements.values(axiom, OWL + "annotatedTarget")[0]: statements.values(axiom, XREF)
        for axiom, _ in statements.pairs(OWL + "annotatedSource")
    } == {
        "A [large] bird.": ["Wikipedia:Rhea", "url:http://a.example/x,y"],
        "nandu": ["http://b.example/"],
    }
    assert len(ontology.concepts) == 1


def test_find_ontology_prefers_a_file_to_the_bundled_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(load_ontology(find_ontology("health.owl")).concepts) > 200
    Path("health.owl").touch()
    assert find_ontology("health.owl") == Path("health.owl")
    with pytest.raises(OntologyError, match=r"no ontology file helth\.owl.*health\.owl"):
        find_ontology("helth.owl")
    with pytest.raises(OntologyError, match="is a folder"):
        find_ontology(tmp_path)


def test_model_and_lookup_are_light_to_import():
    code = "import sys, semcrawl.ontology.lookup; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "semcrawl.ontology.model" in modules
    assert not {"networkx", "pyoxigraph", "rdflib"} & set(modules)
