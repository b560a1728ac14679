"""The suggestions and the harvest, as Protégé's own library reads them."""

import io
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDFS, Graph, URIRef

from semcrawl.bundled import bundled_folder
from semcrawl.curate.suggest.proposal import write_proposal
from semcrawl.curate.suggest.suggestions import Citation, Suggestion
from semcrawl.errors import InputError
from semcrawl.graph.export.destination import destination
from semcrawl.graph.export.formats import export
from semcrawl.ontology.loading import load_ontology
from semcrawl.records import Document, Entity, EntityKind, Mention, Page
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.vocabulary import SC
from tests.graph.crawls import FETCHED, Crawl
from tests.owl_api import load_in_owl_api

pytestmark = pytest.mark.slow

PREFIXES = """@prefix : <http://example.org/b#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix schema: <https://schema.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
HEADER = "<http://example.org/b> a owl:Ontology .\n"
CLASSES = ":Bird a owl:Class . :Owl a owl:Class ; rdfs:subClassOf :Bird .\n"
CONCEPTS = """:Bird a skos:Concept ; skos:prefLabel "bird" ; skos:inScheme :Birds .
:Owl a skos:Concept ; skos:prefLabel "owl" ; skos:broader :Bird ; skos:inScheme :Birds .
:Birds a skos:ConceptScheme .
"""
SKOS_DECLARED = """skos:Concept a owl:Class . skos:ConceptScheme a owl:Class .
skos:broader a owl:ObjectProperty . skos:inScheme a owl:ObjectProperty .
skos:prefLabel a owl:AnnotationProperty .
"""
OTHER_TYPES = """schema:about a owl:AnnotationProperty . schema:author a owl:ObjectProperty .
schema:mentions a owl:DatatypeProperty .
"""
INPUTS = {
    "classes.ttl": PREFIXES + HEADER + CLASSES,
    "no iri é.ttl": PREFIXES + CLASSES,
    "other-types.ttl": PREFIXES + HEADER + CLASSES + OTHER_TYPES,
    "skos-dl.ttl": PREFIXES + HEADER + SKOS_DECLARED + CONCEPTS,
    "skos.ttl": PREFIXES + CONCEPTS,
    "birds.obo": "format-version: 1.2\nontology: b\n\n[Term]\nid: B:1\nname: bird\n"
    'synonym: "fowl" EXACT []\n',
}
AWKWARD = 'A <b>"barn"</b> & \x00\x1b[31m owl'


def crawl_for(path, ontology_file):
    """One page, which mentions the ontology's first concept and a date."""
    crawl, ontology = Crawl(path), load_ontology(ontology_file)
    crawl.folder.create(Settings(ontology=str(ontology_file)))
    ontology.write_turtle(crawl.folder.ontology)
    concepts = ontology.concepts.values()
    crawl.writer.save_topic(
        MetaReader(crawl.db).topic(), [(c.iri, c.label, "topic", c.parents) for c in concepts]
    )
    concept = next(c.iri for c in concepts if not c.is_individual)
    page = Page(
        "http://site.test/?a[]=1",
        Document(title=AWKWARD, author="Ana", published="2020-07"),
        "owl 1998",
        score=0.9,
        relevant=True,
        about=((concept, 1.0),),
        mentions=(Mention(0, 3, concept, "label", "", False, 0, 8),),
        entities=(Entity(4, 8, EntityKind.DATE, "1998", "1998", "", False, 0, 8),),
    )
    crawl.writer.pages.save(crawl.url_id(page.url), page, FETCHED)
    crawl.db.commit()
    crawl.db.close()
    return crawl.folder, concept


def suggestions(concept):
    evidence = (Citation(AWKWARD, "http://site.test/?a[]=1"),)
    return [
        Suggestion(str(number), kind, text, concept, "", 0.5, evidence)
        for number, (kind, text) in enumerate(
            [("subclass", "barn owl"), ("individual", "Hedwig"), ("synonym", "hooter")]
        )
    ]


def written(folder, concept, place):
    place.mkdir(exist_ok=True)
    proposal, harvest = place / "suggestions.owl", place / "harvest.owl"
    with proposal.open("wb") as stream:
        write_proposal(folder, suggestions(concept), stream, [(concept, "")], beside=place)
    with harvest.open("wb") as stream:
        export(folder, "owl", stream, beside=place)
    return proposal, harvest


def assert_sound(reports, ontology, *files):
    for file in files:
        # The OWL API merges an import that has no IRI into the file that imports it.
        is_merged = set(reports[ontology]["axiom"]) <= set(reports[file]["axiom"])
        assert int(reports[file]["imported"][0]) >= len(reports[ontology]["axiom"]) or is_merged
        assert not reports[file]["unparsed"]
        if not reports[ontology]["violation"]:
            assert not reports[file]["violation"]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, example_crawl):
    """Java is slow to start, so it reads all the files at once."""
    root, files = tmp_path_factory.mktemp("owl"), {}
    for number, (name, text) in enumerate(INPUTS.items()):
        (root / name).write_text(text, encoding="utf-8")
        folder, concept = crawl_for(root / f"crawl{number}", root / name)
        files[name] = (root / name, *written(folder, concept, root / f"out{number}"))
    health = "https://w3id.org/semcrawl/ontologies/health#Dengue"
    own = written(CrawlFolder(example_crawl), health, root / "health")
    files["health.owl"] = (bundled_folder("ontologies") / "health.owl", *own)
    # Java's arguments are ASCII in some locales.
    plain = shutil.copy(root / "no iri é.ttl", root / "no-iri.ttl")
    files["no iri é.ttl"] = (plain, *files["no iri é.ttl"][1:])
    return files, load_in_owl_api([file for group in files.values() for file in group])


@pytest.mark.parametrize("name", [*INPUTS, "health.owl"])
def test_both_files_load_with_their_import_and_are_dl_when_it_is(loaded, name):
    files, reports = loaded
    assert_sound(reports, *files[name])
    if name != "skos.ttl":
        assert not reports[files[name][0]]["violation"]


def test_pizza(shared, tmp_path):
    pizza = shared / "ontologies" / "formats" / "pizza.owl"
    files = written(*crawl_for(tmp_path / "crawl", pizza), tmp_path / "out")
    reports = load_in_owl_api([pizza, *files])
    assert not reports[pizza]["violation"]
    assert_sound(reports, pizza, *files)


def axioms(loaded, name, which):
    files, reports = loaded
    return "\n".join(reports[files[name][which]]["axiom"])


def test_each_kind_of_suggestion_is_the_axiom_that_protege_shows(loaded):
    said, term = axioms(loaded, "classes.ttl", 1), "https://w3id.org/semcrawl/id/term/"
    assert f"SubClassOf(<{term}barn_owl> <http://example.org/b#Bird>)" in said
    assert f"ClassAssertion(<http://example.org/b#Bird> <{term}Hedwig>)" in said
    (synonym,) = [line for line in said.split("\n") if '"hooter"@en' in line]
    assert "altLabel" in synonym and f"Annotation(<{SC}evidence>" in synonym
    assert "http://site.test/?a%5B%5D=1" in synonym
    assert "hasExactSynonym" in axioms(loaded, "birds.obo", 1)


def test_a_thesaurus_gets_narrower_concepts_and_no_classes(loaded):
    for name, axiom in [("skos.ttl", "Annotation"), ("skos-dl.ttl", "ObjectProperty")]:
        said = axioms(loaded, name, 1)
        assert "SubClassOf" not in said
        assert f"{axiom}Assertion(<http://www.w3.org/2004/02/skos/core#broader> <https" in said


def test_the_harvest_has_pages_and_facts_but_asserts_no_fact(loaded):
    said = axioms(loaded, "health.owl", 2)
    assert "ClassAssertion(<https://schema.org/WebPage> <http://127.0.0.1" in said
    assert "ObjectPropertyAssertion(<https://schema.org/about>" in said
    assert '"Lyme disease transmitted by tick"' in said
    assert "Assertion(<https://w3id.org/semcrawl/ontologies/health#" not in said


@pytest.fixture
def birds(tmp_path):
    (tmp_path / "birds.ttl").write_text(INPUTS["classes.ttl"], encoding="utf-8")
    return crawl_for(tmp_path / "crawl", tmp_path / "birds.ttl")


def imports(file):
    return [str(iri) for iri in Graph().parse(file, format="xml").objects(None, OWL.imports)]


def test_a_catalog_is_written_only_where_there_is_none(birds, tmp_path):
    proposal, _ = written(*birds, tmp_path)
    assert imports(proposal) == ["http://example.org/b"]
    assert "http://example.org/b#Owl" in load_ontology(proposal).concepts
    catalog = tmp_path / "catalog-v001.xml"
    for text in ("<catalog/>", "<catalog"):
        catalog.write_text(text, encoding="utf-8")
        assert imports(written(*birds, tmp_path)[0]) == [(tmp_path / "birds.ttl").as_uri()]
        assert catalog.read_text(encoding="utf-8") == text


def test_the_crawls_copy_is_imported_when_the_users_file_is_gone(birds, tmp_path):
    (tmp_path / "birds.ttl").unlink()
    assert "http://example.org/b#Owl" in load_ontology(written(*birds, tmp_path)[0]).concepts


def test_no_output_replaces_the_ontology_its_imports_or_a_catalog(birds, tmp_path):
    main, part, catalog = (tmp_path / name for name in ("birds.ttl", "p.ttl", "catalog-v001.xml"))
    with main.open("a", encoding="utf-8") as file:
        file.write("<http://example.org/b> owl:imports <http://example.org/p> .")
    part.write_text(PREFIXES + "<http://example.org/p> a owl:Ontology .", encoding="utf-8")
    catalog.write_text("<catalog/>", encoding="utf-8")
    for file in (main, part, catalog):
        with pytest.raises(InputError, match="your ontology"), destination(str(file), birds[0]):
            pass


def test_any_text_stays_text_in_the_proposal(birds):
    folder, concept = birds

    @settings(max_examples=20)
    @given(st.text(min_size=1))
    def check(text):
        item = replace(suggestions(concept)[0], text=text, evidence=(Citation(text, "http://a/"),))
        stream = io.BytesIO()
        write_proposal(folder, [item], stream)
        graph = Graph().parse(data=stream.getvalue(), format="xml")
        (term,) = graph.subjects(RDFS.subClassOf, URIRef(concept))
        label = str(graph.value(term, RDFS.label))
        assert label == text if text.isprintable() else len(label) == len(text)

    check()
