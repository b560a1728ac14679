import shutil
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, Store, parse

from semcrawl import Crawl
from semcrawl.graph.statements import CrawlGraph
from semcrawl.vocabulary import PREFIXES
from semcrawl.workers import interface
from tests.crawl.pages import OFF_TOPIC, ON_TOPIC, html, hub, irrelevant
from tests.crawl.runs import InlinePool, Runs
from tests.sites import Site, redirect

OUTBREAKS = Path(__file__).with_name("outbreaks.ttl")
CLINIC = (
    "Malaria causes headache. The new bus timetable is a headache for the nurses. "
    "Maria Santos treats malaria in Chicago. Two headaches were reported on Monday. "
    "Infectious diseases such as melioidosis and tularemia are rare here."
)
WARD = "Malaria causes headache. Cholera causes nausea. John Carter treats cholera in Boston."
PAGES = {
    "/clinic": html("Malaria at the clinic", f"{ON_TOPIC} {CLINIC}"),
    "/ward": html("Cholera on the ward", f"{WARD} {ON_TOPIC}"),
    "/ward-again": html("Cholera on the ward", f"{WARD} {ON_TOPIC}"),
    "/old-clinic": redirect("/clinic", 301),
    "/ferry": irrelevant("one"),
    "/timetable": html(
        "The ferry", f"{OFF_TOPIC * 4} The old ferry was named Cholera by its crew."
    ),
}


class Corrections(Runs):
    """The commands and the Python API, on a crawl of `site`."""

    def __init__(self, path, site):
        super().__init__(path)
        self.site, self.api = site, Crawl(path)

    def quickly(self, query):
        """As `sparql`, but on the graph made afresh, which needs no process."""
        store = Store()
        with self.folder.reading() as db:
            store.extend(
                parse("".join(CrawlGraph(self.folder, db).everything()), RdfFormat.N_QUADS)
            )
        return [tuple(term.value for term in row) for row in store.query(query, prefixes=PREFIXES)]

    def words(self, path, label):
        """Those of a page's mentions of a concept or entity, as the graph has them."""
        query = f"""SELECT ?words {{ ?m prov:wasDerivedFrom <{self.site.url(path)}> ;
            sc:words ?words ; oa:hasBody/schema:name "{label}" }} ORDER BY ?words"""
        return [words for (words,) in self.quickly(query)]

    def facts(self):
        query = """SELECT ?url ?name { ?fact a sc:Fact ; rdf:subject/schema:name ?name ;
            prov:wasDerivedFrom/schema:url ?url }"""
        return {(url.removeprefix(self.site.origin), name) for url, name in self.quickly(query)}

    def statements(self):
        """What the index says, as it follows the crawl, of mentions, entities and facts."""
        query = """SELECT ?s ?p ?o { ?s ?p ?o FILTER(STRSTARTS(STR(?s), "https://w3id.org/semcrawl/id/")
            && !CONTAINS(STR(?s), "/crawl/") && !CONTAINS(STR(?s), "/correction/")) }"""
        return set(self.sparql(query))


@pytest.fixture(scope="package")
def first_crawl(tmp_path_factory):
    site, folder = Site(hub(PAGES)), tmp_path_factory.mktemp("corrections")
    ontology = shutil.copy(OUTBREAKS, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(interface, "WorkerPool", InlinePool)
        Crawl(folder / "crawl").run(ontology, seeds=[site.url()], delay=0)
    yield site, folder
    site.close()
    assert Path(ontology).read_bytes() == OUTBREAKS.read_bytes()


@pytest.fixture
def crawl(first_crawl, tmp_path, monkeypatch):
    site, folder = first_crawl
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
    monkeypatch.setattr(site, "routes", dict(site.routes))
    return Corrections(shutil.copytree(folder / "crawl", tmp_path / "crawl"), site)
