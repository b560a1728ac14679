"""The index follows the database, whatever happens to either."""

import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyoxigraph import Store

from semcrawl.errors import CrawlError
from semcrawl.graph.index import loading
from semcrawl.graph.index import store as index
from semcrawl.graph.index.store import current_index
from semcrawl.graph.query.running import run_query
from semcrawl.storage.indexes.lock import IndexBusyError, index_lock
from tests.graph.crawls import CONCEPTS, ONTOLOGY, change_something, contents, in_memory, rows

pytestmark = pytest.mark.slow

TITLES = "SELECT ?title { ?page a schema:WebPage ; schema:name ?title } ORDER BY ?title"
PATHS = ["0", "1", "2", "3", "4", "[5]", "%5B5%5D"]  # the last two share an IRI


def forbid_rebuilding(patch):
    patch.setattr(index, "_build", lambda *_: pytest.fail("the index was built again"))


@pytest.mark.parametrize("seed", range(4))
def test_the_updated_index_equals_one_rebuilt_from_nothing(crawl, seed, monkeypatch):
    chance = random.Random(seed)
    crawl.indexed()
    with monkeypatch.context() as patch:
        forbid_rebuilding(patch)
        for _ in range(8):
            for _ in range(chance.randint(1, 5)):
                change_something(crawl, chance, PATHS)
            assert (updated := crawl.indexed()) == contents(in_memory(crawl.folder))
    shutil.rmtree(crawl.folder.index)
    assert updated == crawl.indexed()


def test_an_entity_is_renamed_and_then_dropped_with_its_pages(crawl):
    names = "SELECT ?name { ?c a schema:Country ; schema:name ?name }"
    crawl.add("a", "A", "Viet Nam")
    assert rows(crawl.folder, names) == [("Viet Nam",)]
    crawl.add("b", "B", "Vietnam, Vietnam")
    assert rows(crawl.folder, names) == [("Vietnam",)]
    crawl.retire("a")
    crawl.retire("b")
    assert rows(crawl.folder, names) == []


def test_loading_in_many_bulk_batches_gives_the_same_index(crawl, monkeypatch):
    for path in "abc":
        crawl.add(path, path, "dengue in Brazil", claims=f"_:{path} <a:p> _:{path}2 .\n")
    whole = crawl.indexed()
    shutil.rmtree(crawl.folder.index)
    monkeypatch.setattr(loading, "_BATCH_CHARACTERS", 3000)
    monkeypatch.setattr(loading, "_BULK_CHARACTERS", 0)
    assert crawl.indexed() == whole


def test_an_edited_ontology_is_noticed(crawl):
    ask = 'ASK { ?c rdfs:label "gOut" }'
    assert not run_query(crawl.folder, ask)
    crawl.set_topic(ONTOLOGY.replace('"gout"', '"gOut"'), CONCEPTS, "second")
    assert run_query(crawl.folder, ask)


def test_another_index_version_is_rebuilt(crawl, monkeypatch):
    with current_index(crawl.folder) as old:
        pass
    monkeypatch.setattr(index, "INDEX_VERSION", -1)
    with current_index(crawl.folder) as new:
        assert new != old
        assert not old.exists()


def test_a_database_that_lost_its_last_commit_is_followed(crawl):
    crawl.add("a", "A")
    assert rows(crawl.folder, TITLES) == [("A",)]
    crawl.db.executescript("DELETE FROM page; DELETE FROM change; DELETE FROM sqlite_sequence")
    crawl.add("b", "B")
    assert rows(crawl.folder, TITLES) == [("B",)]


@pytest.mark.parametrize("behind", [False, True])
@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("current.json", lambda file: file.write_text("[")),
        ("store-*/*.sst", lambda file: file.unlink()),
        ("store-*/*.sst", lambda file: file.write_bytes(b"x" * file.stat().st_size)),
        ("store-*/*.sst", lambda file: file.write_bytes(b"x" * 40 + file.read_bytes()[40:])),
        ("store-*/MANIFEST*", lambda file: file.write_bytes(b"x" * file.stat().st_size)),
    ],
)
def test_a_damaged_index_is_rebuilt(crawl, pattern, damage, behind):
    crawl.add("a", "A")
    crawl.indexed()
    files = list(crawl.folder.index.glob(pattern))
    assert files
    for file in files:
        damage(file)
    if behind:
        crawl.add("a", "A", "again")
    assert rows(crawl.folder, TITLES) == [("A",)]


def test_a_process_that_dies_while_updating_loses_nothing(crawl, monkeypatch):
    crawl.add("a", "A")
    crawl.indexed()
    crawl.add("a", "B")
    script = """if True:
        import os, sys
        from semcrawl.storage.folder import CrawlFolder
        from semcrawl.graph.index import changes
        from semcrawl.graph.index import store as index
        changes.add_statements = lambda *_: os._exit(9)
        index.current_index(CrawlFolder(sys.argv[1])).__enter__()"""
    assert subprocess.run([sys.executable, "-c", script, crawl.folder.path]).returncode == 9
    forbid_rebuilding(monkeypatch)
    assert rows(crawl.folder, TITLES) == [("B",)]
    assert len([each for each in crawl.folder.index.iterdir() if each.is_dir()]) == 1


def test_a_reader_keeps_its_store_while_the_index_moves_on(crawl):
    with current_index(crawl.folder) as old:
        size = len(Store.read_only(str(old)))
        crawl.add("a", "A")
        assert rows(crawl.folder, TITLES) == [("A",)]
        assert len(Store.read_only(str(old))) == size
    crawl.indexed()
    assert not old.exists()


@pytest.mark.parametrize(("lock", "query"), [("update", TITLES), ("saved-queries", "top-pages")])
def test_a_query_waits_for_another_that_is_indexing_no_longer_than_its_time_out(crawl, lock, query):
    with index_lock(crawl.folder, lock, 0), pytest.raises(IndexBusyError, match="after 0.01 s"):
        run_query(crawl.folder, query, timeout=0.01)


def test_queries_run_side_by_side_during_a_write(crawl):
    crawl.add("a", "A")
    crawl.db.execute("UPDATE page SET title = 'Not committed'")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: rows(crawl.folder, TITLES), range(4)))
    assert answers == [[("A",)]] * 4


def test_many_small_updates_do_not_pile_up_files(crawl, monkeypatch):
    monkeypatch.setattr(index, "_SPARE_FILES", 0)
    sizes = []
    for number in range(10):
        crawl.add(f"p{number}", f"Page {number}")
        with current_index(crawl.folder) as path:
            sizes.append(len(list(path.glob("*.sst"))))
    assert sizes != sorted(sizes)


@pytest.mark.parametrize("part", ["database", "ontology"])
@pytest.mark.parametrize("query", ["top-pages", TITLES])
def test_a_damaged_crawl_is_named(crawl, part, query):
    crawl.db.close()
    file = getattr(crawl.folder, part)
    file.write_bytes(b"rubbish" * 100)
    with pytest.raises(CrawlError, match=f"{file.name},? can't be read"):
        run_query(crawl.folder, query)
