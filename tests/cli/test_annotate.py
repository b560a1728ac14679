import codecs
import json
import shutil
from pathlib import Path

import pytest

from tests.cli.terminal import command
from tests.curate.starters import DISEASES, write_ontology

pytestmark = pytest.mark.slow

NOTES = """Notes from the café 🙂

The owner caught the flu, and his son had whooping
cough. No cases of dengue were found.
"""
PAGE = """<title>Malaria at the café</title><nav><a href="/c">Cholera</a></nav>
<main><p>The owner caught <b>measles</b> &amp; then lockjaw, and was away for a month.</p></main>
<script>const typhoid = 1</script>"""
SPREAD_BY_MOSQUITOES = """
:spreadBy a owl:ObjectProperty . :Mosquito a owl:Class .
:MosquitoBorne a owl:Class ; rdfs:label "mosquito-borne disease" ; owl:equivalentClass
    [ a owl:Restriction ; owl:onProperty :spreadBy ; owl:someValuesFrom :Mosquito ] .
:Malaria rdfs:subClassOf
    [ a owl:Restriction ; owl:onProperty :spreadBy ; owl:someValuesFrom :Mosquito ] .
"""


def annotate(files, *flags, ontology="health.owl"):
    """The mentions in each file. One command reads them all, as loading the topic takes time."""
    for name, content in files.items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    printed = command("annotate", "--ontology", ontology, "--json", *flags, *files)[0]
    mentions = list(map(json.loads, printed.splitlines()))
    return {name: [each for each in mentions if each["file"] == name] for name in files}


def labels(mentions):
    return [mention["label"] for mention in mentions]


def test_json_says_what_was_found_where_and_how(here):
    flu, cough, dengue = annotate({"notes.txt": NOTES})["notes.txt"]
    assert flu == {
        "file": "notes.txt",
        "start": NOTES.index("flu"),
        "end": NOTES.index("flu") + 3,
        "text": "flu",
        "concept": "https://w3id.org/semcrawl/ontologies/health#Influenza",
        "label": "influenza",
        "method": "wordnet-synonym",
        "sense": "flu%1:26:00::",
        "negated": False,
    }
    assert (cough["text"], cough["method"], dengue["negated"]) == ("whooping cough", "label", True)


def test_offsets_fit_a_text_file_however_it_was_saved(here):
    windows = NOTES.replace("\n", "\r\n")
    saved = {
        "crlf.txt": (windows, b"", "utf-8"),
        "cr.txt": (NOTES.replace("\n", "\r"), b"", "utf-8"),
        "bom.txt": (windows, codecs.BOM_UTF8, "utf-8"),
        "little.txt": (windows, codecs.BOM_UTF16_LE, "utf-16-le"),
        "big.txt": (NOTES, codecs.BOM_UTF16_BE, "utf-16-be"),
        "ansi.txt": (windows.replace("🙂", "–"), b"", "cp1252"),
        "no extension é": (NOTES, b"", "utf-8"),
    }
    found = annotate({name: bom + text.encode(to) for name, (text, bom, to) in saved.items()})
    for name, (text, *_) in saved.items():
        words = [text[mention["start"] : mention["end"]].split() for mention in found[name]]
        assert words == [["flu"], ["whooping", "cough"], ["dengue"]], name


def test_html_gives_its_title_and_main_text_only(here):
    windows = PAGE.replace("\n", "\r\n")
    found = annotate({"a.html": PAGE, "b.HTM": windows.encode("utf-16"), "empty.html": ""})
    assert labels(found["a.html"]) == ["malaria", "measles", "tetanus"]
    assert found["a.html"][1]["start"] == len("Malaria at the café\nThe owner caught ")
    assert [each | {"file": "a.html"} for each in found["b.HTM"]] == found["a.html"]
    assert found["empty.html"] == []


def test_root_narrows_the_topic(here):
    files = {"a.txt": "After malaria and cholera, he died of measles."}
    ontology = write_ontology(here, DISEASES)
    found = annotate(files, "--root", "Malaria", "--root", ":Measles", ontology=ontology)
    assert labels(found["a.txt"]) == ["malaria", "measles"]


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_reason_puts_inferred_children_under_a_root_for_annotate_and_run(
    here, serve, inline_workers
):
    text = "Malaria kills. Malaria is a fever of the tropics, which cholera is not."
    ontology = write_ontology(here, DISEASES + SPREAD_BY_MOSQUITOES)
    root = ["--root", "mosquito-borne disease"]
    assert annotate({"a.txt": text}, *root, ontology=ontology) == {"a.txt": []}
    found = annotate({"a.txt": text}, *root, "--reason", ontology=ontology)
    assert labels(found["a.txt"]) == ["malaria", "malaria"]

    seed = serve({"/": f"<title>Malaria</title><p>{text}"}).url()
    command("run", "--ontology", ontology, *root, "--reason", "--seed", seed, "--delay", 0)
    assert seed in command("query", "pages-about", "--concept", root[1])[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt"], "--ontology"),
        (["--ontology", "health.owl", "a.txt", "absent.txt"], "Can't read absent.txt"),
        (["--ontology", "health.owl", "."], "is a folder"),
        (["--ontology", "health.owl", "a.png"], "not plain text, Markdown, HTML, PDF"),
        (["--ontology", "health.owl", "--root", "dengu", "a.txt"], "dengue"),
    ],
)
def test_a_mistake_gets_a_message_and_no_partial_answer(here, arguments, message):
    (here / "a.txt").write_text("Malaria", encoding="utf-8")
    (here / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(32)))
    printed, said = command("annotate", *arguments, status=1)
    assert message in said and not printed


def test_subjects_come_best_first(here):
    text = "Malaria\n\nMalaria is spread by mosquitoes. Malaria causes fever. It is not measles."
    subjects = annotate({"a.txt": text}, "--show", "subjects")["a.txt"]
    assert list(subjects[0]) == ["file", "concept", "label", "score"]
    assert labels(subjects)[0] == "malaria" and "measles" not in labels(subjects)
    scores = [subject["score"] for subject in subjects]
    assert scores == sorted(scores, reverse=True)


def test_mentions_are_filtered_by_confidence(here):
    files = {"a.txt": "She had malaria, and her son had yaws."}
    sure, doubtful = annotate(files, "--min-confidence", "0")["a.txt"]
    assert doubtful["confidence"] < sure["confidence"]
    assert annotate(files, "--min-confidence", str(sure["confidence"]))["a.txt"] == [sure]
