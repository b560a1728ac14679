import pytest

from semcrawl.curate.check import examination
from tests.curate.starters import DISEASES, as_json, command, write_ontology

pytestmark = pytest.mark.slow

T = "http://example.org/t#"
FAULTS = """
<http://example.org/t> owl:imports <http://example.org/absent.owl> ; sc:weight 2 .
:Old a owl:Class ; owl:deprecated true .
:patientZero a owl:NamedIndividual, :Cholera .
:All a owl:Class ; rdfs:label "All" ; sc:required true .
:C_0000001 a owl:Class ; rdfs:subClassOf :Disease .
:As a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "as" ; skos:altLabel "spondylitis", "AS" .
:C_0000002 a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "febre"@pt .
:Ague a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "marsh fever" ; skos:altLabel "malaria" .
:Twin a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "measles" .
:Long a owl:Class ; rdfs:subClassOf :Disease ;
    rdfs:label "late fever of unknown origin in returning travellers \\u001b[2J" .
:Cancer a owl:Class ; rdfs:subClassOf :Disease ; rdfs:label "cancer" .
:Cold a owl:Class ; rdfs:subClassOf :Infection ; rdfs:label "cold" ; sc:wordnetSense "cold.n.01" .
"""


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    numbers = "".join(f':N{n} a owl:Class ; rdfs:label "{n}" .' for n in range(100, 110))
    return write_ontology(tmp_path_factory.mktemp("check"), DISEASES + FAULTS + numbers)


@pytest.fixture(scope="module")
def report(faulty):
    return as_json("check", faulty)


def test_counts_seeds_and_imports(report):
    assert (report["classes"], report["concepts"]) == (26, 26)
    assert report["missing_imports"] == ["http://example.org/absent.owl"]
    assert report["seeds"] == [] and "infectious disease" in report["searches"]


@pytest.mark.parametrize(
    ("kind", "concept", "words"),
    [
        ("unmeetable-requirement", "All", "No page can be relevant"),
        ("missing-import", None, "absent.owl"),
        ("file", None, "sc:weight"),
        ("no-seeds", None, "Wikipedia"),
        ("unmatchable", "All", "too common a word"),
        ("unmatchable", "C_0000001", "no label"),
        ("unmatchable", "C_0000002", "only in pt"),
        ("unmatchable", "N100", "no letters"),
        ("unused-name", "As", '"as" is too common'),
        ("acronym", "As", '"AS"'),
        ("shared-name", "Ague", 'is read as "malaria"'),
        ("shared-name", "Twin", "label of both"),
        ("long-name", "Long", "6 words"),
        ("ambiguous", "Stroke", "mostly has other senses"),
    ],
)
def test_each_fault_is_found_with_advice(report, kind, concept, words):
    key = (kind, T + concept if concept else "")
    (finding,) = [f for f in report["findings"] if (f["kind"], f["concept"]) == key]
    assert words in finding["problem"]
    assert finding["advice"]


def test_sound_and_pinned_concepts_get_no_finding(report):
    named = {finding["concept"] for finding in report["findings"]}
    assert named.isdisjoint({T + "Malaria", T + "Cholera", T + "Cold"})


def test_senses_come_with_glosses_and_keys(report):
    senses = {entry["name"]: entry for entry in report["senses"]}
    assert "malignant" in senses["cancer"]["gloss"] and not senses["cancer"]["settled"]
    assert "stroke%1:04:00::" in [choice["sense"] for choice in senses["stroke"]["choices"]]
    assert (senses["cold"]["sense"], senses["cold"]["settled"]) == ("cold%1:26:00::", True)
    assert "cholera" not in senses


def test_the_text_is_ordered_capped_and_harmless(faulty):
    text, errors = command("check", faulty)
    headings = ["Requirements", "Missing imports (1)", "can't match (13)", "ambiguous names"]
    assert sorted(headings, key=text.index) == headings
    assert "and 5 more, which --json lists" in text
    assert "stroke%1:26:00::" in text and "semcrawl.owl" in text
    assert "\x1b" not in text and "absent.owl" not in errors


def test_broken_files_give_file_line_and_cause(tmp_path):
    path = write_ontology(tmp_path, ":A a owl:Class ;\n:B :C :D :E .")
    out, errors = command("check", path, "--json", status=1)
    assert not out and f"{path}, line 12: " in errors
    assert "no ontology file" in command("check", tmp_path / "none.owl", status=1)[1]


def test_an_ontology_of_only_deprecated_classes_is_reported(tmp_path):
    report = as_json("check", write_ontology(tmp_path, ":Old a owl:Class ; owl:deprecated true ."))
    assert (report["classes"], report["concepts"]) == (1, 0)
    assert "deprecated" in report["findings"][0]["problem"]


def test_real_broken_files(shared):
    for path in (shared / "ontologies" / "formats" / "broken").iterdir():
        assert f"{path.name}, line " in command("check", path, status=1)[1]


def test_a_report_is_kept_until_the_ontology_is_edited(tmp_path, monkeypatch):
    path = write_ontology(tmp_path, DISEASES)
    first = as_json("check", path)
    with monkeypatch.context() as patch:
        patch.setattr(examination, "examine", None)
        patch.chdir(tmp_path)
        assert as_json("check", path.name) == {**first, "file": path.name}
    path = write_ontology(tmp_path, DISEASES + ':Yaws a owl:Class ; rdfs:label "yaws" .')
    assert as_json("check", path)["classes"] == first["classes"] + 1
