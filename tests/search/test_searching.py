import json
import shutil
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from semcrawl.cli.main import main
from semcrawl.errors import InputError
from semcrawl.graph.query.running import run_sparql
from semcrawl.search.searching import search
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.indexes.coverage import CoverageKeeper
from tests.commands import semcrawl
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, SITE, TERMS, Crawl, rows


def found(crawl, text, **options):
    return [hit.url.removeprefix(SITE) for hit in search(crawl.folder, text, **options).hits]


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("dengue", ["dengue", "winter"]),  # the page about it first; none that is no result
        ("Breakbone Fevers", ["dengue", "winter"]),  # a synonym that no page uses
        ("infections", ["dengue", "winter"]),  # subclasses
        ("influenza", ["winter", "chimney"]),  # the concept before the mere word
        ("flu", ["winter"]),
        ("where is the infection in Brazil?", ["dengue"]),
        ("distemper", ["dogs"]),
        ("cafe", ["lungs"]),
        ("大気", ["lungs"]),
        ("spreading", ["dengue"]),
        ('"dengue spreads"', ["dengue"]),
        ("“infection”", []),  # quoted: the word alone
        ("dengue asthma", []),
        ("they", ["dogs"]),
    ],
)
def test_finds(crawl, text, pages):
    assert found(crawl, text) == pages


WORDED = {
    "organs": "Surgeons move living organs. An organ keeps for hours.",
    "organisms": "Living organisms interest the World Health Organization.",
    "hiv": "AIDS follows an HIV infection, like other STDs.",
    "plasters": "FIRST AID\nShe aided children. It is no disease. The end came, says Yahoo! News.",
    "hearing": "Hearing aids help. Of any disease the ear has few, and units rated them.",
    "carrots": "Carrots have vitamin A, which Parkinson’s disease doesn't need.",
    "oranges": "Take a vitamin a day: vitamin C. A rat united the infecciones.",
    "lung": "Lung cancer is common.",
    "skin": "Skin cancers and cholera, or gout.",
    "swamp": "Malaria is vector-borne.",
}


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    crawl = Crawl(tmp_path_factory.mktemp("worded"))
    aids = ':Aids a owl:Class ; rdfs:label "AIDS" . :Vitamin a owl:Class ; rdfs:label "vitamin" .'
    more = [(EX + "Aids", "AIDS", "topic", []), (EX + "Vitamin", "vitamin", "topic", [])]
    crawl.set_topic(ONTOLOGY + aids, CONCEPTS + more, "more")
    with pytest.MonkeyPatch.context() as patch, closing(crawl.db):
        for word in ("AIDS", "vitamin"):
            patch.setitem(TERMS, word, (word.title(), "label", ""))
        for path, body in WORDED.items():
            crawl.add(path, "Notes", body)
    return crawl


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ('"living organs"', "organs"),
        ('"living organ"', ""),
        ('"AIDS"', "hiv"),
        ('"disease the"', "hearing"),
        ('"no disease. The"', "plasters"),
        ('"yahoo! news"', "plasters"),
        ('"hiv infection"', "hiv"),
        ('"first aid"', "plasters"),
        ('"A vitamin"', "oranges"),
        ("“parkinson's disease”", "carrots"),
        ("organ", "organs"),
        ("first aid", "plasters"),
        ("aid", "plasters hearing"),
        ("AIDS", "hiv"),
        ("aids", "hiv plasters hearing"),
        ("STD", "hiv"),
        ("GOUT", "skin"),
        ("child", "plasters"),
        ("coming", "plasters"),
        ("rat", "oranges"),
        ("unit", "hearing"),
        ("new", ""),
        ("infección", "oranges"),
        ("vitamin A", "carrots"),
        ("vitamin c", "oranges"),
        ("vitamins", "carrots oranges"),
        ("is malaria a vector", "swamp"),
        ("cancer -lung", "skin"),
        ('cancer -"skin cancers"', "lung"),
        ("cancer NOT skin", "lung"),
        ("cancer - lung", "lung"),
        ("vector-borne", "swamp"),
        ("-lung", ""),
        ("cholera OR malaria", "skin swamp"),
        ("cancer cholera | the lung OR malaria", "skin lung"),
        ("cancer AND cholera", "skin"),
        ("OR malaria OR", "swamp"),
        ("ex:Aids", "hiv"),
    ],
)
def test_reads_a_query_as_search_engines_do(worded, text, pages):
    assert set(found(worded, text)) == set(pages.split())


def test_a_snippet_has_none_of_the_indexs_marks(worded):
    assert search(worded.folder, "AIDS").hits[0].snippet[1] == "AIDS"
    assert "".join(search(worded.folder, "organ").hits[0].snippet) == WORDED["organs"]


def test_a_page_that_only_denies_a_concept_is_not_counted_for_it(crawl):
    crawl.add("resort", "Resort", "Some have flu.\nNo asthma is known here.")
    assert rows(crawl.folder, "top-concepts", concept="asthma") == [("asthma", 1, EX + "Asthma")]
    assert [row[1] for row in rows(crawl.folder, "top-pages", concept="asthma")] == ["Lungs"]
    assert CoverageKeeper().current(crawl.db).counts[EX + "Asthma"] == 1
    assert [hit.title for hit in search(crawl.folder, EX + "Asthma").hits] == ["Lungs"]
    assert search(crawl.folder, "asthma").total == 2  # it has the word


def test_a_minus_leaves_out_what_is_under_a_concept(crawl):
    assert found(crawl, "disease -infection") == ["lungs"]


def test_a_minus_is_no_flag_of_the_command(worded, capsys):
    arguments = [
        "search",
        "cancer",
        "-lung",
        "-heart",
        "--json",
        "--crawl",
        str(worded.folder.path),
    ]
    assert main(arguments) == 0
    assert [page["url"] for page in json.loads(capsys.readouterr().out)["pages"]] == [SITE + "skin"]


def test_a_branch_leaves_out_what_the_ontology_excludes(crawl):
    assert set(found(crawl, "disease")) == {"dengue", "winter", "lungs"}


def test_a_snippet_shows_the_words_or_the_mention(crawl):
    assert search(crawl.folder, "soot").hits[0].snippet[1] == "soot"
    hit = search(crawl.folder, "influenza").hits[0]
    assert hit.snippet == ("Some have ", "flu", ", and one has dengue.")
    assert hit.concepts == ("influenza",)


def test_narrows_by_sense(crawl):
    senses = search(crawl.folder, "influenza").senses
    assert [(sense.id, sense.pages) for sense in senses] == [(EX + "Influenza", 1), ("other", 1)]
    assert found(crawl, "influenza", sense="other") == ["chimney"]
    assert "influenza.n.01" in [sense.id for sense in search(crawl.folder, "flu").senses]
    for sense in (EX + "Influenza", "ex:Influenza", "Influenza", "flu.n.01", "grippe%1:26:00::"):
        assert found(crawl, "disease", sense=sense) == ["winter"]
    for unknown in ("flu.n.09", "unicorn"):
        with pytest.raises(InputError, match=unknown):
            search(crawl.folder, "flu", sense=unknown)


def test_pages_through_the_results(crawl):
    results = search(crawl.folder, "dengue", limit=1, offset=1)
    assert (results.total, [hit.title for hit in results.hits]) == (2, ["Winter"])


@pytest.mark.slow
def test_any_text_is_a_query(crawl):
    pieces = st.sampled_from(
        [*"\"'*^:-+(){}\\\x00 ", " AND ", " OR ", "?", " NEAR(", "title:", "flu", "\ud800"]
    )

    @given(st.text() | st.lists(pieces).map("".join))
    @example("dengue " * 5000)
    def check(text):
        results = search(crawl.folder, text)
        assert len(results.hits) == results.total <= 5

    check()


def test_follows_the_crawl_and_its_ontology(crawl):
    assert found(crawl, "asthma") == ["lungs"]
    crawl.retire("lungs")
    crawl.add("winter", "Winter", "Cold air and asthma.")
    assert (found(crawl, "asthma"), found(crawl, "flu")) == (["winter"], [])
    crawl.set_topic(ONTOLOGY + ':Asthma skos:altLabel "wheezes" .', CONCEPTS, "second")
    assert found(crawl, "wheeze") == ["winter"]


@pytest.mark.slow
def test_a_damaged_index_is_built_again(crawl):
    index = crawl.folder.index / "search.sqlite"
    assert found(crawl, "flu") == ["winter"]
    assert run_sparql(crawl.folder, "ASK {}") and index.is_file()
    for damaged in (b"rubbish" * 999, index.read_bytes()[:9000]):
        index.write_bytes(damaged)
        assert found(crawl, "flu") == ["winter"]


@pytest.mark.slow
def test_the_command(crawl):
    crawl.add("evil", "\x1b[2JFlu", "A \x1b]0;x\x07 flu")
    shown = semcrawl("search", "influenza", "--crawl", crawl.folder.path, "--limit", 2).stdout
    assert "2 of 3 pages" in shown and '"other" (1 page)' in shown and "\x1b" not in shown
    done = semcrawl("search", "influenza", "--sense=other", "--json", "--crawl", crawl.folder.path)
    assert [page["url"] for page in json.loads(done.stdout)["pages"]] == [SITE + "chimney"]
    missing = semcrawl("search", "flu", "--crawl", crawl.folder.path / "none", status=1)
    assert "There is no crawl" in missing.stderr


@pytest.mark.slow
def test_on_a_real_crawl(example_crawl, tmp_path):
    folder = CrawlFolder(shutil.copytree(example_crawl, tmp_path / "crawl"))

    def names(text, sense=""):
        hits = search(folder, text, sense=sense, limit=99).hits
        return [hit.url.rpartition("/")[2].removesuffix(".html") for hit in hits]

    assert names("lockjaw")[0] == "tetanus"
    assert {"dengue", "malaria", "lyme-disease"} <= set(names("vector-borne diseases"))
    assert {"computer-virus", "zika"} <= set(names("virus"))
    assert "zika" in names("virus", "virus.n.01")
    assert "computer-virus" in set(names("virus", "other")) - set(names("virus", "virus"))
