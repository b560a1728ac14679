"""Which languages a crawl reads, and what the user then finds."""

import logging
import shutil
from contextlib import closing

import pytest
import rdflib

from semcrawl import Crawl
from semcrawl.cli.main import main
from semcrawl.errors import InputError, OntologyError, SetupError
from semcrawl.language.multilingual import data
from semcrawl.storage.folder import CrawlFolder
from tests.languages.infections import BASE, PAGES, ontology_in
from tests.sites import Site
from tests.ui.servers import client

pytestmark = pytest.mark.slow

QUICK = {"delay": 0, "workers": 1}


@pytest.fixture(scope="module")
def site():
    """Each Spanish or English page links to all in four languages."""
    data.model_path()
    files = [file for code in ("en", "es", "de", "ar") for file in PAGES.glob(f"{code}-*")]
    menu = "".join(f'<a href="/{file.stem}">{file.stem}</a> ' for file in files)
    routes = {f"/{f.stem}": f"{f.read_text('utf-8')}<nav>{menu}</nav>" for f in files}
    with closing(Site(routes)) as served:
        yield served


@pytest.fixture(scope="module")
def crawled(site, tmp_path_factory):
    """The ontology has English and German, and the seed is Spanish."""
    folder = tmp_path_factory.mktemp("languages")
    crawl = Crawl(folder / "crawl")
    crawl.run(ontology_in(folder, "en", "de"), seeds=[site.url("/es-outbreak")], **QUICK)
    return folder / "crawl"


def harvest(folder):
    return {page.url.rpartition("/")[2] for page in Crawl(folder).pages()}


def test_a_crawl_reads_the_languages_of_its_ontology_and_its_seeds(crawled, capsys):
    assert harvest(crawled) == {"en-outbreak", "de-outbreak", "es-outbreak"}
    status = Crawl(crawled).status()
    assert (status.languages, status.passed_over) == ({"de": 2, "en": 2, "es": 2}, {"ar": 2})
    main(["status", "--crawl", str(crawled)])
    said = capsys.readouterr().out
    assert "German (2), English (2), Spanish (2)" in said
    assert "Passed over for their language: Arabic (2)" in said and "--language ar" in said


def test_a_new_choice_holds_for_the_stored_pages(crawled, site, tmp_path):
    folder, requests = shutil.copytree(crawled, tmp_path / "crawl"), len(site.paths)
    Crawl(folder).run(languages=["Arabic, en-GB"])
    assert harvest(folder) == {"ar-outbreak", "en-outbreak"}
    assert len(site.paths) == requests


def test_names_come_from_the_languages_own_model(crawled):
    graph = Crawl(crawled).graph()
    assert {"Angela Weber", "Hamburg"} <= {str(value) for value in graph.objects()}


@pytest.mark.parametrize("name", ["tuberculosis", "Tuberkulose", "Infektionskrankheit"])
def test_search_finds_a_concept_by_its_name_in_any_language(crawled, name):
    hits = {hit.url.rpartition("/")[2] for hit in Crawl(crawled).search(name)}
    assert hits == {"en-outbreak", "de-outbreak", "es-outbreak"}


def test_suggest_proposes_labels_in_a_pages_language(crawled, tmp_path):
    label = (rdflib.URIRef(f"{BASE}1"), rdflib.RDFS.label, rdflib.Literal("paludismo", lang="es"))
    folder, output = shutil.copytree(crawled, tmp_path / "crawl"), tmp_path / "new.owl"
    main(["suggest", "--crawl", str(folder), "--output", str(output)])
    assert label in rdflib.Graph().parse(output, format="xml")
    Crawl(folder).accept("paludismo")
    assert label in rdflib.Graph().parse(folder / "ontology.ttl")
    Crawl(folder).export_corrections(output)
    assert label in rdflib.Graph().parse(output, format="xml")


def test_the_web_page_has_labels_in_the_readers_language(crawled):
    browser = client(CrawlFolder(crawled))
    for wanted, shown, hidden in [
        ("fr-CH, de;q=0.8, en;q=0.5", "Infektionskrankheit", "infectious disease"),
        ("en, de;q=0.8", "infectious disease", "Infektionskrankheit"),
        ("*", "infectious disease", "Infektionskrankheit"),
    ]:
        text = browser.get("/concepts", headers={"Accept-Language": wanted}).text
        assert f'"label">{shown}<' in text and f'"label">{hidden}<' not in text


def test_with_no_network_there_is_one_warning_and_labels_still_match(
    site, tmp_path, monkeypatch, caplog
):
    """The ontology limits the harvest too."""

    def no_model():
        raise SetupError("No network.")

    monkeypatch.setattr(data, "model_path", no_model)
    for remembered in ("has_model", "fetch_language"):
        monkeypatch.setattr(data, remembered, data.cache(getattr(data, remembered).__wrapped__))
    ontology = ontology_in(tmp_path, "en", "de", "es", "ar", header='sc:language "de", "Arabic"')
    Crawl(tmp_path / "crawl").run(ontology, seeds=[site.url("/en-outbreak")], **QUICK)
    assert harvest(tmp_path / "crawl") == {"de-outbreak", "ar-outbreak"}
    (warning,) = (each for each in caplog.records if each.levelno >= logging.WARNING)
    assert "multilingual model" in warning.getMessage()


def test_an_english_crawl_fetches_nothing_for_the_pages_that_it_passes_over(
    site, tmp_path, monkeypatch
):
    monkeypatch.setattr(data, "fetch_language", pytest.fail)
    crawl = Crawl(tmp_path / "crawl")
    status = crawl.run(ontology_in(tmp_path, "en"), seeds=[site.url("/en-outbreak")], **QUICK)
    assert (status.relevant, status.passed_over) == (1, {"ar": 2, "de": 2, "es": 2})


def test_what_is_no_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="not 'Spanglish'"):
        Crawl(tmp_path / "crawl").run(ontology_in(tmp_path, "en"), languages=["Spanglish"])
    with pytest.raises(OntologyError, match='sc:language "xx"'):
        Crawl(tmp_path / "crawl").run(ontology_in(tmp_path, "en", header='sc:language "xx"'))
