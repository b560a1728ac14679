"""After a small edit of a large ontology, rescoring a few pages gives what rescoring all does."""

import itertools
import random
import re
import shutil

import pytest

from tests.crawl.pages import FEVERS, OFF_TOPIC, ON_TOPIC, html, hub

pytestmark = pytest.mark.slow

TABLES = ("about", "mention", "mention_confidence", "entity", "page_evidence")
SENTENCES = [
    *re.split(r"(?<=\.) ", f"{ON_TOPIC} {OFF_TOPIC}"),
    "Two cases of Quay fever were seen in Conakry on 3 May 2014.",
    "The fevers of the quay spread.",
    "Ague and marsh sickness were common.",
    "Rabies is rare.",
]
EDITS = [
    ':QuayFever a owl:Class ; rdfs:subClassOf :borborborkal ; rdfs:label "quay fever"@en .',
    ':borborkalbor <http://www.w3.org/2004/02/skos/core#altLabel> "marsh sickness"@en .',
    ":QuayFever owl:deprecated true .",
]


@pytest.fixture
def ontology(tmp_path):
    syllables = itertools.product(["bor", "kal", "mun", "tez", "vil", "dra", "pos"], repeat=4)
    classes = (
        f':{name} a owl:Class ; rdfs:subClassOf :Infection ; rdfs:label "{name} pox"@en .'
        for name in map("".join, syllables)
    )
    (path := tmp_path / "large.ttl").write_text(
        FEVERS.read_text("utf-8") + "\n".join(classes), "utf-8"
    )
    return path


@pytest.fixture
def site(serve):
    draw = random.Random(0)
    pages = {
        f"/p{n}": html(f"Report {n} from the coast today", " ".join(draw.sample(SENTENCES, 3)))
        for n in range(24)
    }
    pages["/quay-fever/news"] = html("A week on the island", OFF_TOPIC)
    return serve(hub(pages))


def add(ontology, statement):
    ontology.write_text(f"{ontology.read_text('utf-8')}\n{statement}", "utf-8")


def analysed(printed):
    return int(re.search(r"Analysed (\d+) stored", printed)[1])


def contents(crawl):
    tables = [set(crawl.sql(f"SELECT * FROM {table}")) for table in TABLES]
    return tables, set(crawl.sql("SELECT id, relevant, round(score, 4) FROM page"))


def test_only_the_pages_with_the_new_words_are_analysed(crawl, other_crawl, site, ontology):
    crawl.start(site, "--ontology", ontology)
    for edit in EDITS:
        before = contents(crawl)
        add(ontology, edit)
        assert 0 < analysed(crawl.command("rescore")) < 22
        shutil.copytree(crawl.path, other_crawl.path, dirs_exist_ok=True)
        assert analysed(other_crawl.command("rescore")) == 26
        assert contents(crawl) == contents(other_crawl) != before


def test_a_link_that_names_the_new_class_moves_up(crawl, serve, ontology):
    menu = '<nav><a href="/a">Dry dock</a> <a href="/b">Quay fever</a></nav>'
    crawl.start(
        serve({"/": html("Home", ON_TOPIC) + menu}), "--ontology", ontology, "--max-pages", 1
    )
    query = "SELECT priority FROM queue JOIN url USING (id) ORDER BY url"
    (dock,), (fever,) = crawl.sql(query)
    add(ontology, EDITS[0])
    crawl.command("rescore")
    assert crawl.sql(query) == [
        (pytest.approx(dock, abs=0.05),),
        (pytest.approx(fever + 1, abs=0.8),),
    ]


def test_a_link_that_named_a_removed_class_moves_down(crawl, serve, ontology):
    add(ontology, EDITS[0])
    home = html("Home", ON_TOPIC) + '<nav><a href="/b">Quay fever</a></nav>'
    crawl.start(serve({"/": home}), "--ontology", ontology, "--max-pages", 1)
    [(before,)] = crawl.sql("SELECT priority FROM queue")
    add(ontology, EDITS[2])
    crawl.command("rescore")
    assert crawl.sql("SELECT priority FROM queue") == [(pytest.approx(before - 1, abs=0.8),)]


def test_an_edit_that_bears_on_every_page_has_all_analysed(crawl, site, ontology):
    crawl.start(site, "--ontology", ontology)
    add(ontology, ":Measles sc:required true .")
    assert analysed(crawl.command("rescore")) == 26
