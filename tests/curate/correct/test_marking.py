import json
import shutil
import threading
from datetime import UTC, datetime
from pathlib import Path

import pytest

from semcrawl import SemcrawlError
from semcrawl.api import applying
from semcrawl.storage.marks import read_marks
from tests.crawl.pages import ON_TOPIC, html, relevant
from tests.themes import WordPress

pytestmark = pytest.mark.slow

MARKS = """SELECT ?url ?relevant ?marked ?at { ?page schema:url ?url ; sc:relevant ?relevant ;
    sc:mark [ a sc:Mark ; sc:marked ?marked ; dcterms:created ?at ] } ORDER BY ?url"""


def test_a_mark_is_the_verdict_everywhere_until_it_is_cleared(crawl):
    url, harvest, began = crawl.site.url, crawl.harvest(crawl.site), datetime.now(UTC)
    requests, statements = len(crawl.site.visits), crawl.statements()
    said = crawl.command("mark", url("/old-clinic"), "--no")
    left = len(harvest - crawl.harvest(crawl.site))
    assert f"Learned from 1 mark: 0 pages joined the harvest and {left} left." in said
    corrected = crawl.api.mark(url("/timetable/").replace("http:", "https:"), True)
    assert url("/timetable") in corrected.joined and not corrected.is_pending
    now = crawl.harvest(crawl.site)
    assert "/timetable" in now and "/clinic" not in now
    assert {page.url for page in crawl.api.pages()} == set(map(url, now))
    assert crawl.api.status().relevant == len(list(crawl.api.query("top-pages"))) == len(now)
    assert crawl.words("/timetable", "cholera") and not crawl.words("/clinic", "malaria")
    rows = crawl.sparql(MARKS)
    assert [row[:3] for row in rows] == [
        (url("/clinic"), False, False),
        (url("/timetable"), True, True),
    ]
    assert all(abs((row[3] - began).total_seconds()) < 600 for row in rows)
    assert {page.url for page in crawl.api.review()}.isdisjoint(read_marks(crawl.folder))
    assert len(crawl.site.visits) == requests

    assert f"Learned from 2 marks: {len(now - harvest)} page" in crawl.resume()
    for command in ("rescore", "refresh"):
        crawl.command(command)
        assert (crawl.harvest(crawl.site), crawl.sparql(MARKS)) == (now, rows)
    crawl.command("mark", url("/clinic"), url("/timetable"), "--clear")
    assert (crawl.harvest(crawl.site), crawl.statements()) == (harvest, statements)
    assert crawl.sparql("SELECT ?mark { ?mark a sc:Mark }") == []


def test_a_spreadsheet_may_name_duplicates_and_pages_that_are_yet_to_be_fetched(crawl, tmp_path):
    url, file = crawl.site.url, tmp_path / "marks.csv"
    rows = [
        "Note;URL;Relevant",
        f"a;{url('/ward-again')};No",
        f";{url('/later')};NO",
        f"b;{url()};",
    ]
    file.write_text("\r\n".join(rows), "utf-8-sig")
    said = crawl.command("mark", "--file", file)
    assert f"gets there:\n  {url('/later')}" in said and "Learned from 1 mark:" in said
    assert read_marks(crawl.folder) == {url("/ward"): False, url("/later"): False}
    crawl.site.routes["/later"] = html("Malaria again", f"Typhoid is rife. {ON_TOPIC[:120]}")
    assert "Learned from 2 marks:" in crawl.resume("--seed", url("/later"))
    assert "/later" in crawl.results(crawl.site) - crawl.harvest(crawl.site)


def test_a_listing_is_a_result_while_it_is_marked_relevant(crawl):
    crawl.site.routes |= WordPress().routes({"health": [True] * 6})
    crawl.site.routes["/news"] = crawl.site.routes["/"]
    crawl.resume("--seed", url := crawl.site.url("/news"), "--max-depth", 0)
    assert crawl.reasons(crawl.site)["/news"] == "listing"
    assert url in crawl.api.mark(url, True).joined
    crawl.command("rescore")
    assert "/news" in crawl.harvest(crawl.site)
    assert url in crawl.api.mark(url, None).left
    assert crawl.reasons(crawl.site)["/news"] == "listing"


def test_mistakes_are_named_and_nothing_is_marked(crawl, tmp_path):
    url, file = crawl.site.url, tmp_path / "marks.csv"
    assert url("/ferry") in crawl.command("mark", url("/fery"), "--yes", status=1)
    assert "--yes, --no or --clear" in crawl.command("mark", url("/ferry"), status=1)
    for text, message in [
        (f"{url('/ferry')}\n", 'no column "relevant"'),
        (f"url,relevant\n{url('/ferry')},yes\n{url('/ward')},maybe\n", "line 3"),
        (f"url,relevant\n{url('/ward')},yes\n{url('/ward-again')},no\n", "are one page"),
    ]:
        file.write_text(text, "utf-8")
        assert message in crawl.command("mark", "--file", file, status=1)
    for arguments in ([url("/ferry")], [url("/ferry"), "no"]):
        with pytest.raises(SemcrawlError, match="True, False or None"):
            crawl.api.mark(*arguments)
    assert read_marks(crawl.folder) == {}


def test_marks_of_a_folder_of_format_1_carry_over(crawl, tmp_path):
    old = type(crawl)(
        shutil.copytree(Path(__file__).parents[2] / "fixtures/format-1", tmp_path / "old"), None
    )
    first, *_ = old.api.pages()
    old.folder.marks.write_text(json.dumps({"relevant": {first.url: False}}), "utf-8")
    (listed,) = old.api.corrections()
    second = next(page for page in old.api.review() if not page.relevant)
    corrected = old.api.mark(second.url, True)
    assert first.url in corrected.left and second.url in corrected.joined
    assert first.url in old.api.undo(listed.id).joined


def test_the_terminal_asks_and_can_go_back(crawl, monkeypatch):
    first, second, *_ = json.loads(crawl.command("review", "--json"))
    assert "named [Cholera] by" in crawl.command("review")
    keys = iter(["y", "what?", "y", "b", "No", "s", "q"])
    monkeypatch.setattr("builtins.input", lambda _: next(keys))
    monkeypatch.setattr("semcrawl.cli.review._is_interactive", lambda: True)
    assert "Learned from 2 marks" in crawl.command("review")
    assert read_marks(crawl.folder) == {first["url"]: True, second["url"]: False}


def test_a_running_crawl_applies_corrections_and_goes_on(crawl, caplog):
    url, is_running, is_corrected = crawl.site.url, threading.Event(), threading.Event()

    def endless(request):
        is_running.set()
        number = int(request.path.strip("/n") or 0)
        onward = [] if is_corrected.is_set() else [f"/n{'n' * (number % 7)}{number + 1}"]
        words = " ".join(f"case{number}x{each}" for each in range(30))
        return relevant(f"{number} {words}", *onward)

    crawl.site.routes["*"] = endless
    options = {
        "seeds": [url("/n0")],
        "delay": 0.3,
        "strategy": "breadth-first",
        "max_pages": 10_000,
    }
    run = threading.Thread(target=crawl.api.run, kwargs=options)
    caplog.set_level("INFO", "semcrawl")
    run.start()
    try:
        assert is_running.wait(60)
        assert url("/ferry") in crawl.api.mark(url("/ferry"), True).joined
        assert not crawl.api.reject(wording="typhoid").is_pending
        assert not crawl.api.accept("melioidosis", parent="infectious disease").is_pending
        assert run.is_alive()
    finally:
        is_corrected.set()
        run.join()
    assert crawl.words("/clinic", "melioidosis") and "Learned from 1 mark" in caplog.text
    assert not crawl.sparql('SELECT ?m { ?m sc:words "typhoid" }')


def test_one_that_a_busy_crawl_cannot_apply_waits_for_the_next_run(crawl, monkeypatch):
    monkeypatch.setattr(applying, "MAX_WAIT_SECONDS", 0)
    with crawl.folder.locked():
        assert crawl.api.reject(entity="Boston").is_pending
    assert crawl.words("/ward", "Boston")
    crawl.resume()
    assert not crawl.words("/ward", "Boston")
