import math
import shutil
import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from semcrawl import Crawl
from semcrawl.curate.explain.reasons import REASON_WORDS
from semcrawl.records import Reason
from semcrawl.storage.folder import CrawlFolder
from tests.curate.starters import DISEASES, as_json, command, write_ontology
from tests.sites import Site, redirect
from tests.storage.writers import save_mark

pytestmark = pytest.mark.slow

MALARIA = """<title>Malaria and cholera \x1b[2J</title><main><p>Malaria is an infectious disease
that mosquitoes spread. Cholera is a disease of dirty water. These patients had no measles.</p>
<p>The golfer swung his club and won the tournament by one stroke on the last hole.</p>
<p>Read <a href="/later">more on malaria</a> or <a href="/later-still">our history</a>.</p>"""
ROUTES = {
    "/robots.txt": "User-agent: *\nDisallow: /secret",
    "/": redirect("/home"),
    "/home": """<title>Town</title><main><p>The town hall opens on Monday, and the library lends
        books all week. See <a href="/old">the clinic</a>, <a href="/malaria-copy">a copy</a>,
        <a href="/secret">members</a>, <a href="/gone">news</a>, <a href="/hidden">drafts</a> and
        <a href="/photo.jpg">a photo</a>.</p>""",
    "/old": redirect("/malaria"),
    "/malaria": MALARIA,
    "/malaria-copy": MALARIA,
    "/hidden": '<meta name="robots" content="noindex"><p>These drafts are not ready to be read.',
}


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    """Its server is closed, so explaining can't depend on the network."""
    folder, site = tmp_path_factory.mktemp("explain"), Site(ROUTES)
    ontology = write_ontology(folder, DISEASES)
    with closing(site):
        Crawl(folder / "crawl").run(
            ontology, seeds=[site.url()], delay=0, max_pages=5, strategy="breadth-first", workers=1
        )

    def explain(path, where=folder / "crawl"):
        return as_json("explain", site.url(path), "--crawl", where)

    return SimpleNamespace(
        folder=folder / "crawl", ontology=ontology, url=site.url, explain=explain
    )


def test_the_parts_add_up_to_the_stored_score(crawl):
    found = crawl.explain("/malaria#top")
    log_odds = sum(part["contribution"] for part in found["analysis"]["parts"])
    assert found["state"] == "relevant" and not found["ontology_changed"]
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(found["score"], abs=0.002)


def test_mentions_and_rejections_stand_in_their_sentences(crawl):
    analysis = crawl.explain("/malaria")["analysis"]
    (measles,) = [quote for quote in analysis["mentions"] if quote["label"] == "measles"]
    assert (measles["sentence"], measles["negated"]) == ("These patients had no measles.", True)
    (stroke,) = [quote for quote in analysis["rejected"] if quote["label"] == "stroke"]
    assert "golfer" in stroke["sentence"] and "context suggests" in stroke["objection"]


def test_the_path_has_anchors_and_redirects(crawl):
    path = [(s["url"], s["how"], s["anchor"]) for s in crawl.explain("/malaria")["path"]]
    assert path == [
        (crawl.url("/"), "seed", ""),
        (crawl.url("/home"), "redirect", ""),
        (crawl.url("/old"), "link", "the clinic"),
        (crawl.url("/malaria"), "redirect", ""),
    ]


@pytest.mark.parametrize(("path", "how"), [("/old", "redirect"), ("/malaria-copy", "duplicate")])
def test_redirects_and_duplicates_are_followed(crawl, path, how):
    found = crawl.explain(path)
    assert [(step["url"], step["how"]) for step in found["leads_to"]] == [
        (crawl.url("/malaria"), how)
    ]
    assert found["state"] == "relevant"


def test_the_text_is_plain_and_harmless(crawl):
    text, _ = command("explain", crawl.url("/old").removeprefix("http://"), "--crawl", crawl.folder)
    for words in ("Relevant: its score is", "no [measles].", 'not "stroke"', 'link "the clinic"'):
        assert words in text
    assert "\x1b" not in text
    text, _ = command("explain", crawl.url(), "--crawl", crawl.folder)
    assert "Not relevant" in text and "mentions no concept" in text


@pytest.mark.parametrize(
    ("path", "state", "words"),
    [
        ("/secret", "skipped", "robots.txt forbids"),
        ("/photo.jpg", "skipped", "an image"),
        ("/gone", "failed", "no such page"),
        ("/hidden", "unjudged", "noindex"),
        ("/later", "queued", "number 1 of 2"),
        ("/later-still", "queued", "number 2 of 2"),
        ("/later", "queued", "--max-pages 5"),
        ("/nowhere-near", "unseen", "never seen"),
    ],
)
def test_why_a_url_gave_no_result(crawl, path, state, words):
    found = crawl.explain(path)
    assert found["state"] == state and words in " ".join(found["notes"])
    assert words in command("explain", crawl.url(path), "--crawl", crawl.folder)[0]


def test_every_reason_has_words():
    assert set(REASON_WORDS) == set(Reason)


def test_a_mistyped_url_gets_near_matches(crawl):
    assert crawl.explain("/Malria/")["near_matches"][0] == crawl.url("/malaria")


def test_it_reads_beside_a_writer_and_tells_of_a_resting_host(crawl, tmp_path):
    folder = CrawlFolder(shutil.copytree(crawl.folder, tmp_path / "crawl"))
    save_mark(folder, crawl.url("/malaria"), False)
    with folder.locked(), closing(sqlite3.connect(folder.database)) as db:
        db.execute("UPDATE host SET trouble = 'blocked', rest_until = ?", (time.time() + 999,))
        db.commit()
        db.execute("DELETE FROM queue")  # a transaction that stays open
        before = {file.name: file.stat().st_size for file in folder.path.iterdir()}
        notes = " ".join(crawl.explain("/later", folder.path)["notes"])
        assert "You marked it as not relevant." in crawl.explain("/malaria", folder.path)["notes"]
        assert before == {file.name: file.stat().st_size for file in folder.path.iterdir()}
    assert "1 of 2" in notes and "rest until" in notes and "refuses" in notes


@pytest.mark.parametrize(
    ("edit", "words"),
    [(":Infection sc:excluded true .", "new one it scores 0."), (":Oops", "can't be used")],
)
def test_an_edited_ontology_is_noticed(crawl, edit, words):
    before = crawl.explain("/malaria")
    try:
        write_ontology(crawl.ontology.parent, DISEASES + edit)
        after = crawl.explain("/malaria")
    finally:
        write_ontology(crawl.ontology.parent, DISEASES)
    assert after["ontology_changed"] and words in after["notes"][0]
    assert (after["score"], after["analysis"]) == (before["score"], before["analysis"])


def test_mistakes_get_a_message(crawl, tmp_path):
    assert "no crawl" in command("explain", crawl.url(), "--crawl", tmp_path, status=1)[1]
    assert "not a URL" in command("explain", "malaria", "--crawl", crawl.folder, status=1)[1]
