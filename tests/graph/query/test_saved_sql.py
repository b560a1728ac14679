"""A saved query's SQL gives what Oxigraph gives for its SPARQL."""

import json
import math
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from pyoxigraph import QueryResultsFormat

from semcrawl.errors import QueryError
from semcrawl.graph.index.tables import GraphTables
from semcrawl.graph.query import saved, saved_answers
from semcrawl.graph.query.running import run_query
from semcrawl.graph.query.saved import query_text, saved_queries, sql_for
from semcrawl.graph.query.saved_answers import saved_answer
from semcrawl.graph.query.sparql import bind_concept
from semcrawl.storage.folder import CrawlFolder
from semcrawl.vocabulary import PREFIXES, SCHEMA
from tests.graph.crawls import (
    CONCEPTS,
    EX,
    ONTOLOGY,
    PLAIN_ONTOLOGY,
    SITE,
    change_something,
    in_memory,
    rows,
)

NAMES = sorted(set(saved_queries()) - {"claimed-types"})
ENDLESS = ", n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"  # after a WITH


@pytest.fixture(autouse=True)
def twins_of_any_age():
    """A checkout may have written one file of a pair later than the other."""
    saved._sql_twins.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved, "_MAX_INSTALL_SECONDS", math.inf)
        saved._sql_twins()
    yield
    saved._sql_twins.cache_clear()


@pytest.fixture
def plain(crawl):
    in_two_branches = (EX + "Dengue", "dengue", "topic", [EX + "Infection", EX + "Gout"])
    concepts = [in_two_branches if row[1] == "dengue" else row for row in CONCEPTS[:-1]]
    crawl.set_topic(PLAIN_ONTOLOGY, concepts, "plain")
    return crawl


def comparable(name, answer):
    """SPARQL leaves open the order within GROUP_CONCAT, and which of equal sentences are cut."""
    results = json.loads(answer)
    found = results["results"]["bindings"]
    for row in found if name == "pages-about" else ():
        row["about"]["value"] = sorted(row["about"]["value"].split("; "))
    for row in found if name == "facts-merged" else ():
        row["sources"]["value"] = sorted(row["sources"]["value"].split(" "))
    if name == "sentences" and len(found) > 150:
        del found[100:]
    return results


def assert_alike(folder, concepts):
    """Returns the names of the queries that had rows."""
    answered, store = set(), in_memory(folder)
    for name in NAMES:
        for concept in concepts:
            text = query_text(name)
            bound = bind_concept(text, concept) if concept else text
            solutions = store.query(bound, prefixes=PREFIXES)
            expected = comparable(name, solutions.serialize(format=QueryResultsFormat.JSON))
            given = comparable(name, saved_answer(folder, text, concept, 60))
            assert given == expected, (name, concept)
            answered.update([name] if given["results"]["bindings"] else [])
    return answered


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_has_the_same_sql_until_it_is_edited(name):
    text = query_text(name)
    assert sql_for(text)
    assert sql_for("# A copy\r\n" + text.replace("\n", " \r\n\t")) == sql_for(text)
    assert not sql_for(text.replace("ORDER BY", "ORDER BY ?other"))


@pytest.mark.slow
def test_a_query_that_is_edited_in_place_runs_as_written(plain, tmp_path, monkeypatch):
    queries = shutil.copytree(saved.bundled_folder("queries"), tmp_path / "queries")
    os.utime(queries / "top-pages.sql", (time.time() - 60,) * 2)
    (queries / "top-pages.rq").write_text(query_text("top-pages").replace("LIMIT 25", "LIMIT 1"))
    monkeypatch.setattr(saved, "bundled_folder", lambda _: queries)
    saved._sql_twins.cache_clear()
    plain.add("a", "A")
    plain.add("b", "B")
    assert len(rows(plain.folder, "top-pages")) == 1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_the_answers_are_alike_as_a_crawl_changes(plain, seed):
    chance, answered = random.Random(seed), set()
    paths = [*"012345", "http://other.test:81/", "http://other.test/é"]
    for _ in range(12):
        for _ in range(chance.randint(1, 8)):
            change_something(plain, chance, paths, most_words=60)
        answered |= assert_alike(plain.folder, [None, chance.choice(CONCEPTS)[0]])
    assert answered == set(NAMES) - {"facts", "facts-merged", "facts-denied"}


@pytest.mark.slow
def test_the_answers_are_alike_on_a_real_crawl(example_crawl):
    folder = CrawlFolder(example_crawl)
    iris = dict(rows(folder, "SELECT ?name ?c { ?c sc:role ?role ; schema:name ?name }"))
    concepts = [None, *(iris[name] for name in ("dengue", "viral disease", "country"))]
    assert assert_alike(folder, concepts) == set(NAMES) - {"recent-pages"}  # no page has a date


def test_a_saved_query_needs_no_rdf_index_and_follows_without_a_rebuild(plain, monkeypatch):
    plain.add("a", 'A "quoted"\0 \\ \u2028 title', "dengue")
    assert rows(plain.folder, "top-pages") == [(0.8, 'A "quoted"\0 \\ \u2028 title', SITE + "a")]
    assert not list(plain.folder.index.glob("store-*"))
    monkeypatch.setattr(GraphTables, "add_topic", lambda _: pytest.fail("it was built again"))
    plain.add("a", "A", "flu", score=1)
    assert rows(plain.folder, "top-pages") == [(1, "A", SITE + "a")]


@pytest.mark.slow
def test_what_an_ontology_says_in_the_crawls_terms_is_heeded(plain):
    plain.add("a", "A", "dengue and flu")
    assert rows(plain.folder, "who") == []
    plain.set_topic(PLAIN_ONTOLOGY + ":Influenza a schema:Person .", CONCEPTS, "second")
    assert rows(plain.folder, "who") == [("influenza", SCHEMA + "Person", 1)]
    plain.set_topic(PLAIN_ONTOLOGY + '[] a schema:Person ; schema:name "Ana" .', CONCEPTS, "third")
    assert saved_answer(plain.folder, query_text("who"), None, 60)
    plain.set_topic(ONTOLOGY, CONCEPTS, "fourth")
    assert not saved_answer(plain.folder, query_text("who"), None, 60)


@pytest.mark.parametrize("mishap", ["damaged", "cut short", "rolled back"])
def test_tables_of_no_use_are_made_anew(plain, mishap):
    plain.add("a", "A")
    assert len(rows(plain.folder, "top-pages")) == 1
    file = plain.folder.index / "saved-queries.sqlite"
    if mishap == "rolled back":
        plain.db.executescript("DELETE FROM page; DELETE FROM change; DELETE FROM sqlite_sequence")
    else:
        plain.retire("a")
        file.write_bytes(b"x" * 9000 if mishap == "damaged" else file.read_bytes()[:9000])
    plain.add("b", "B")
    assert rows(plain.folder, "top-pages") == [(0.8, "B", SITE + "b")]


def test_the_limits_of_time_and_size_hold(plain, monkeypatch):
    plain.add("a", "A")
    monkeypatch.setattr(saved_answers, "MAX_ANSWER_BYTES", 10)
    with pytest.raises(QueryError, match="The answer is over"):
        run_query(plain.folder, "top-pages")
    monkeypatch.setattr(saved_answers, "sql_for", lambda _: ENDLESS)
    with pytest.raises(QueryError, match="stopped after 0.05 s"):
        run_query(plain.folder, "top-pages", timeout=0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
@pytest.mark.slow
def test_ctrl_c_stops_a_long_one(plain):
    script = f"""if True:
        import signal, sys
        from semcrawl.storage.folder import CrawlFolder
        from semcrawl.graph.query import saved_answers
        saved_answers.sql_for = lambda _: {ENDLESS!r}
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        saved_answers.saved_answer(CrawlFolder(sys.argv[1]), "", None, 60)"""
    run = subprocess.run([sys.executable, "-c", script, plain.folder.path], capture_output=True)
    assert run.returncode == -signal.SIGINT and b"KeyboardInterrupt" in run.stderr
