import shutil

import pytest

from semcrawl.errors import OntologyError
from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.lookup import find_concept
from semcrawl.ontology.tree import ConceptTree

pytestmark = pytest.mark.slow


@pytest.fixture
def formats(shared):
    return shared / "ontologies" / "formats"


def test_pizza_is_the_same_in_every_format(formats):
    pizza = load_ontology(formats / "pizza.owl")
    paths = [*(formats / "ext-owl").iterdir(), *(formats / "edited").iterdir()]
    assert len(paths) == 10
    for path in paths:
        ontology = load_ontology(path)
        assert (ontology.class_count, ontology.warnings) == (99, ())
        if path.name == "latin1-pizza.rdf":
            assert "Américana" in str(list(ontology.concepts.values()))
        elif path.name != "pizza-obo.owl":
            assert ontology.concepts == pizza.concepts


def test_ido_with_and_without_its_catalog(formats, tmp_path):
    path = formats / "imports-ido" / "ido_dev.owl"
    whole = load_ontology(path)
    alone = load_ontology(shutil.copyfile(path, tmp_path / path.name))
    assert (whole.class_count, len(whole.missing_imports)) == (481, 3)
    assert (alone.class_count, len(alone.missing_imports)) == (299, 6)


def test_the_others_load_and_the_smaller_ones_survive_copying(formats, tmp_path):
    folders = [formats / "real", formats / "imports-ido" / "imports", formats.parent / "topics"]
    for path in [path for folder in folders for path in folder.iterdir()]:
        ontology = load_ontology(path)
        assert ontology.concepts or "obsolete" in path.name
        if path.stat().st_size < 3_500_000:
            ontology.write_turtle(tmp_path / "copy.ttl")
            assert load_ontology(tmp_path / "copy.ttl").concepts == ontology.concepts


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mop-iaml-HEAD.ttl", "line 2064: invalid Turtle: ; is not a valid RDF object"),
        ("webprotege-music-HEAD.owl", "line 463: unresolved merge conflict"),
    ],
)
def test_the_broken_ones(formats, name, message):
    with pytest.raises(OntologyError, match=f"{name}, {message}"):
        load_ontology(formats / "broken" / name)


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_cheesey_pizza_has_its_inferred_descendants(formats):
    pizza = load_ontology(formats / "pizza.owl", reason=True)
    cheesey = find_concept(pizza.concepts, pizza.prefixes, "CheeseyPizza")
    assert len(ConceptTree(pizza.concepts).descendants(cheesey)) == 22
