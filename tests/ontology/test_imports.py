import pytest

from semcrawl.errors import OntologyError, SemcrawlError
from semcrawl.ontology import imports
from semcrawl.ontology.loading import load_ontology

MAIN = "<http://a.test/main> a owl:Ontology ; owl:imports <{}> . :Main a owl:Class ."
PART = "http://a.test/v1/part.owl"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


def part(iri=PART, more=""):
    return f"<{iri}> a owl:Ontology {more} . <http://a.test/Part> a owl:Class ."


def catalog(entries):
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">\n{entries}</catalog>'


def labels(ontology):
    return sorted(concept.label for concept in ontology.concepts.values())


@pytest.mark.parametrize(
    "entries",
    [
        f'<uri name="{PART}" uri="my%20parts/part.owl"/>',
        f'<uri name="{PART}" uri="my parts\\part.owl"/>',
        f'<group xml:base="my%20parts/"><uri name="{PART}" uri="part.owl"/></group>',
        '<rewriteURI uriStartString="http://a.test/v1/" rewritePrefix="my%20parts/"/>',
        '<nextCatalog catalog="catalog-v001.xml"/><uri name="{iri}" uri="{url}"/>',
    ],
)
def test_the_catalog_comes_first(turtle, tmp_path, entries):
    listed = tmp_path / "my parts" / "part.owl"
    write(listed, part())
    write(tmp_path / "part.owl", "not this one")
    write(tmp_path / "catalog-v001.xml", catalog(entries.format(iri=PART, url=listed.as_uri())))
    ontology = turtle(MAIN.format(PART))
    assert (labels(ontology), ontology.warnings) == (["Main", "Part"], ())
    assert [path.name for path in ontology.files] == ["mine.owl", "part.owl", "catalog-v001.xml"]


@pytest.mark.parametrize("name", ["part.owl", "part.ttl", "v1/part.owl", "renamed.rdf"])
def test_files_beside_it_by_name_or_iri(turtle, tmp_path, name):
    write(tmp_path / name, part())
    write(tmp_path / "broken.owl", f"<{PART}> oops")
    ontology = turtle(MAIN.format(PART))
    assert (labels(ontology), ontology.warnings) == (["Main", "Part"], ())


def test_a_file_of_that_name_with_another_iri_is_used_with_a_warning(turtle, tmp_path):
    write(tmp_path / "part.owl", part("http://b.test/other"))
    ontology = turtle(MAIN.format(PART))
    assert labels(ontology) == ["Main", "Part"]
    assert "calls itself <http://b.test/other>" in ontology.warnings[0]


def test_a_missing_import_is_a_warning_that_names_it(turtle, tmp_path):
    write(tmp_path / "catalog-v001.xml", catalog(f'<uri name="{PART}" uri="gone.owl"/>'))
    ontology = turtle(MAIN.format(PART))
    assert ontology.missing_imports == (PART,)
    assert PART in ontology.warnings[0] and "gone.owl" in ontology.warnings[0]


def test_imports_are_fetched_last_and_once(turtle, tmp_path):
    asked = []

    def fetch(iri):
        asked.append(iri)
        if iri == "http://a.test/far":
            return part(iri, "; owl:imports <http://a.test/main>, <http://a.test/gone>").encode()
        raise SemcrawlError("status 404")

    write(tmp_path / "part.owl", f"<{PART}> a owl:Ontology ; owl:imports <http://a.test/far> .")
    ontology = turtle(MAIN.format(PART), fetch_import=fetch)
    assert asked == ["http://a.test/far", "http://a.test/gone"]
    assert labels(ontology) == ["Main", "Part"]
    assert "status 404" in ontology.warnings[0]


def test_endless_imports_are_refused(turtle, monkeypatch):
    monkeypatch.setattr(imports, "MAX_IMPORTS", 5)
    with pytest.raises(OntologyError, match="more than 5 imports"):
        turtle(
            MAIN.format(PART),
            fetch_import=lambda iri: part(iri, f"; owl:imports <{iri}x>").encode(),
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [("part.owl", part() + "\noops"), ("catalog-v001.xml", catalog("<uri oops/>"))],
)
def test_an_error_names_the_file_that_has_it(turtle, tmp_path, name, text):
    write(tmp_path / name, text)
    with pytest.raises(OntologyError, match=f"{name}, line 2: "):
        turtle(MAIN.format(PART))


def test_the_vocabulary_is_bundled_and_adds_no_concept(turtle):
    ontology = turtle(MAIN.format("https://w3id.org/semcrawl/ns"))
    assert (labels(ontology), ontology.class_count, ontology.warnings) == (["Main"], 1, ())
    assert ontology.files[1].name == "semcrawl.owl"


def test_the_copy_stands_alone(turtle, tmp_path, tmp_path_factory):
    # The same blank node label in two files is two nodes.
    definition = "<http://a.test/{}> rdfs:subClassOf _:b . _:b owl:intersectionOf (<{}>) ."
    header = '; sc:seedURL "https://a.test/"'
    write(tmp_path / "part.owl", part(more=header) + definition.format("Part", "urn:x:P"))
    ontology = turtle(definition.format("Own", "urn:x:Q") + MAIN.format(PART))
    assert ontology.concepts["http://a.test/Part"].parents == ("urn:x:P",)
    path = tmp_path_factory.mktemp("crawl") / "copy.ttl"
    ontology.write_turtle(path)
    copy = load_ontology(path)
    assert (copy.concepts, copy.warnings) == (ontology.concepts, ())
    assert (copy.iri, copy.seeds) == ("http://a.test/main", ("https://a.test/",))


def test_a_file_iri_is_followed_from_another_folder(tmp_path, tmp_path_factory):
    far = tmp_path_factory.mktemp("my ontologies") / "part.owl"
    write(far, part())
    write(tmp_path / "main.owl", "@prefix : <urn:x:> . " + MAIN.format(far.as_uri()))
    ontology = load_ontology(tmp_path / "main.owl")
    assert "http://a.test/Part" in ontology.concepts and not ontology.warnings


def test_a_downloaded_import_can_name_no_file(tmp_path, tmp_path_factory):
    far = tmp_path_factory.mktemp("private") / "own.owl"
    write(far, part())
    write(tmp_path / "main.owl", "@prefix : <urn:x:> . " + MAIN.format("http://a.test/remote"))
    remote = f"<http://a.test/remote> a owl:Ontology ; owl:imports <{far.as_uri()}> ."
    ontology = load_ontology(tmp_path / "main.owl", fetch_import=lambda _: remote.encode())
    assert ontology.missing_imports == (far.as_uri(),)
