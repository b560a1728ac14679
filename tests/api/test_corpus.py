"""What someone who builds on a crawl in Python does."""

import configparser
import doctest
import json
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from semcrawl import Annotator, Crawl, SemcrawlError
from semcrawl.cli.main import main
from semcrawl.storage.readers.pages import PageReader
from tests.docs.manual import DOCS
from tests.documents import word

pytestmark = pytest.mark.slow

TEXT = "😷 The clinic saw yellow\nfever in Kenya. There was no cholera."


@pytest.fixture(scope="module")
def crawl(example_crawl):
    return Crawl(example_crawl)


@pytest.fixture(scope="module")
def annotator():
    return Annotator("health.owl")


def lines(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def test_pages_are_those_of_the_export_with_their_mentions(crawl, tmp_path):
    for all_pages in (True, False):
        crawl.export(tmp_path / "pages.jsonl", all_pages=all_pages)
        pages = list(crawl.pages(all_pages=all_pages))
        exported = [(each["url"], each["text"]) for each in lines(tmp_path / "pages.jsonl")]
        assert [(page.url, page.text) for page in pages] == exported
    assert len(pages) == crawl.status().relevant
    assert all(p.text[m.start : m.end] == m.text for p in pages for m in p.mentions)
    (malaria,) = (page for page in pages if page.url.endswith("/health/malaria.html"))
    assert malaria.about[malaria.title_mentions[0].concept] == "malaria"
    assert "mosquito" in {mention.label for mention in malaria.mentions}


def test_pages_are_read_as_they_are_asked_for(crawl, monkeypatch, tmp_path):
    read, text = [], PageReader.text
    monkeypatch.setattr(PageReader, "text", lambda *given: read.append(given) or text(*given))
    assert next(crawl.pages()).relevant and len(read) == 1
    with pytest.raises(SemcrawlError, match="no crawl"):
        Crawl(tmp_path).pages()


def test_passages(crawl, example_crawl, tmp_path):
    flags = ["--crawl", str(example_crawl), "--output", str(tmp_path / "out")]
    assert main(["export", "--format", "passages", *flags]) == 0
    crawl.export(tmp_path / "health.passages.jsonl")
    written = lines(tmp_path / "out")
    assert written == lines(tmp_path / "health.passages.jsonl")
    pages = {page.url: page for page in crawl.pages()}
    assert [each["id"] for each in written] == [p.id for g in pages.values() for p in g.passages()]
    for each in written:
        assert pages[each["url"]].text[each["start"] : each["end"]] == each["text"]
        assert all(each["text"][m["start"] : m["end"]] == m["text"] for m in each["mentions"])
    assert sum(len(e["mentions"]) for e in written) == sum(len(p.mentions) for p in pages.values())
    assert any(each["headings"] for each in written)


def test_search_gives_what_the_command_does(crawl, example_crawl, capsys):
    assert main(["search", "mosquito", "--crawl", str(example_crawl), "--json", "--limit=2"]) == 0
    hits = json.loads(json.dumps([asdict(hit) for hit in crawl.search("mosquito", limit=2)]))
    assert len(hits) == 2 and hits == json.loads(capsys.readouterr().out)["pages"]
    with pytest.raises(SemcrawlError, match="limit"):
        crawl.search("mosquito", limit=0)


def test_a_wrong_format_writes_nothing(crawl, tmp_path):
    with pytest.raises(SemcrawlError, match="not one of the formats"):
        crawl.export(tmp_path / "out", "parquet")
    assert not list(tmp_path.iterdir())


def test_annotating_a_text(annotator):
    found = {each.label: each for each in annotator.annotate(TEXT)}
    fever = found["yellow fever"]
    assert (TEXT[fever.start : fever.end], fever.text) == ("yellow\nfever", "yellow fever")
    assert (fever.negated, found["cholera"].negated) == (False, True)
    assert annotator.annotate("") == []
    assert [each.start for each in annotator.annotate("\ud83d Malaria kills.")] == [2]
    for wrong in (b"Malaria", "a" * 2_000_001):
        with pytest.raises(SemcrawlError):
            annotator.annotate(wrong)


def test_annotating_a_file(annotator, tmp_path):
    (tmp_path / "a.docx").write_bytes(word("Notes", "Malaria is a disease."))
    assert annotator.annotate_file(tmp_path / "a.docx")[0].start == len("Notes\n")


@pytest.fixture(scope="module")
def spacy():
    """With the entry point loaded, as it is once semcrawl is installed."""
    (setup := configparser.ConfigParser()).read(Path(__file__).parents[2] / "setup.cfg")
    name, value = setup["options.entry_points"]["spacy_factories"].strip().split(" = ")
    EntryPoint(name, value, "spacy_factories").load()
    return import_module("spacy")


def test_the_spacy_component(annotator, spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("semcrawl", config={"ontology": "health.owl"})
    nlp.to_disk(tmp_path / "pipeline")
    (doc,) = spacy.load(tmp_path / "pipeline").pipe([TEXT])
    assert [(s.start_char, s.label_, s.kb_id_, s._.negated) for s in doc.spans["concepts"]] == [
        (each.start, each.label, each.concept, each.negated) for each in annotator.annotate(TEXT)
    ]


def test_the_examples_in_the_manual(spacy):
    failed, tried = doctest.testfile(str(DOCS / "reference/python.md"), False, encoding="utf-8")
    assert tried and not failed
