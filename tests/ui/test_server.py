import html
import re
import signal
import subprocess
import sys

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.api.sparql_service import saved_query_text
from semcrawl.cli.main import main
from semcrawl.records import Mention
from semcrawl.storage.marks import read_marks
from semcrawl.ui.highlights import highlighted_lines
from semcrawl.ui.overview import harvest_curve
from tests.commands import COMMAND
from tests.graph.crawls import CONCEPTS, EX, ONTOLOGY, SITE

VIEWS = [
    "/",
    "/concepts",
    "/pages",
    "/graph",
    "/graph?of=links",
    "/search",
    "/search?q=a",
    "/query",
]


def text_of(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process there")
def test_the_command_serves_until_ctrl_c(crawl, capsys):
    arguments = ["serve", "--crawl", str(crawl.folder.path), "--port"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())
            assert "No pages yet" in requests.get(url[0]).text
            assert main([*arguments, url[1]]) == 1
            assert f"Port {url[1]} is in use" in capsys.readouterr().err
            server.send_signal(signal.SIGINT)
            assert (server.wait(20), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_mistakes_get_one_message(crawl, capsys):
    for arguments, cause in [
        (["--crawl", str(crawl.folder.path.parent)], "not a crawl"),
        (["--crawl", str(crawl.folder.path), "--port", "70000"], "--port must be"),
        (["--timeout", "0"], "--timeout must be"),
    ]:
        assert main(["serve", *arguments]) == 1 and cause in capsys.readouterr().err


def test_every_view_opens_on_an_empty_crawl_and_on_one_page(crawl, origin):
    for _ in range(2):
        for view in VIEWS:
            reply = requests.get(origin + view)
            assert reply.ok and "default-src 'none'" in reply.headers["Content-Security-Policy"]
        crawl.add("only", "", "dengue")


def test_odd_addresses_get_an_answer(crawl, origin):
    crawl.add("only", "Only", "dengue")
    for path, status in {
        "/pages/2": 404,
        "/pages/" + "9" * 30: 404,
        "/pages/at?url=nowhere": 404,
        "/pages?show=1;--": 404,
        "/pages?start=" + "9" * 30: 200,
        "/pages?start=-1": 200,
        "/concepts?iri=nothing": 404,
        "/concepts?name=%00%ff": 200,
        "/graph?iri=nothing": 404,
        "/query?saved=../setup.cfg": 404,
        "/search?q=dengue&sense=nothing": 400,
    }.items():
        assert requests.get(origin + path).status_code == status, path


def test_other_sites_are_refused(crawl, origin):
    crawl.add("only", "Only", "dengue")
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in [
        {"Host": "rebound.test"},
        {"Host": "localhost.rebound.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
    ]:
        for path in ("/", "/sparql?query=ASK{}", "/static/page.js"):
            reply = requests.get(origin + path, headers=headers)
            assert reply.status_code == 403 and "Health" not in reply.text
    assert requests.get(origin, headers=link).ok
    assert requests.get(origin, headers={"Host": "localhost:9"}).ok
    assert requests.get(origin + "/sparql?query=ASK{}", headers=link).status_code == 403
    mark, form = origin + "/pages/1/mark", {"mark": "relevant"}
    assert requests.get(mark, form).status_code == 405
    assert requests.post(mark, form).status_code == 403
    assert requests.post(mark, form, headers={"Origin": "http://other.test"}).status_code == 403
    assert read_marks(crawl.folder) == {}


def test_views_and_marks_work_while_a_run_holds_the_write_lock(crawl, origin):
    crawl.add("only", "Only", "dengue")
    with crawl.folder.locked():
        crawl.db.execute("UPDATE page SET title = 'Uncommitted'")
        reply = requests.post(
            origin + "/pages/1/mark", {"mark": "irrelevant"}, headers={"Origin": origin}
        )
        assert reply.ok and read_marks(crawl.folder) == {SITE + "only": False}
        for view in ("/pages?show=marked", "/search?q=infection"):
            assert "Only" in requests.get(origin + view).text


def test_the_tree_counts_each_page_once_and_follows_the_crawl(crawl, origin):
    def counts():
        shown = text_of(requests.get(origin + "/concepts", {"iri": EX + "Dengue"}))
        return {label: int(count) for label, count in re.findall(r"(\w+) (\d+) page", shown)}

    crawl.add("a", "A", "dengue and flu")
    crawl.add("b", "B", "dengue and asthma")
    crawl.add("c", "C", "distemper")
    wanted = {"disease": 2, "infection": 2, "dengue": 2, "influenza": 1, "distemper": 1, "gout": 0}
    assert counts().items() >= wanted.items() and "zero" not in counts()
    crawl.retire("a")
    assert counts().items() >= {"disease": 1, "dengue": 1, "influenza": 0}.items()


def test_a_wide_and_deep_tree_is_sent_in_parts(crawl, origin):
    wide = [(f"{EX}W{n}", f"wide{n:04}", "topic", [EX + "Disease"]) for n in range(3000)]
    deep = [(f"{EX}W{n + 1}", f"deep{n}", "topic", [f"{EX}W{n}"]) for n in range(2999, 4500)]
    classes = "".join(f'<{iri}> a owl:Class ; rdfs:label "{label}" .\n' for iri, label, *_ in wide)
    crawl.set_topic(ONTOLOGY + classes, CONCEPTS + wide + deep, "large")
    first = text_of(requests.get(origin + "/concepts"))
    assert "wide0001" in first and "wide0200" not in first and "2,904 left" in first
    more = requests.get(origin + "/concepts/children", {"iri": EX + "Disease", "start": 200})
    assert "wide0200" in more.text
    assert "wide2999" in requests.get(origin + "/concepts", {"name": "E2999"}).text
    assert "deep4499" in requests.get(origin + "/concepts", {"iri": EX + "W4500"}).text


def test_the_concept_finder_and_the_editor_take_the_same_names(crawl, origin):
    crawl.add("a", "First", "dengue")
    crawl.add("b", "Second", "flu")
    query = saved_query_text("pages-about")
    for name, label, title in [
        ("Breakbone Fever", "dengue", "First"),
        ("ex:Dengue", "dengue", "First"),
        ("flu", "influenza", "Second"),
    ]:
        found = text_of(requests.get(origin + "/concepts", {"name": name}))
        assert f"1 concept. Whole tree {label} 1 page" in found
        form = {"query": query, "concept": name}
        rows = text_of(requests.post(origin + "/query", form, headers={"Origin": origin}))
        assert "1 row" in rows and title in rows
    assert "0 concepts" in text_of(requests.get(origin + "/concepts", {"name": "zero"}))


def test_long_lists_have_pages(crawl, origin):
    for number in range(35):
        crawl.add(str(number), f"Title{number}", "dengue")
    second = text_of(requests.get(origin + "/pages?start=30"))
    assert "31 to 35 of 35" in second and second.count("Title") == 5


def test_the_harvest_curve():
    points = harvest_curve([1] * 500 + [0] * 1500).points
    assert len(points) <= 300 and points[-1] == (2000, 0.25, 0) and points[0][1:] == (1, 1)


@given(st.text("ab\n😀", max_size=20), st.lists(st.tuples(*[st.integers(0, 20)] * 2), max_size=6))
def test_highlights_cover_exactly_their_mentions(text, spans):
    mentions = [Mention(*sorted(span), str(n), "", "", False, 0, 0) for n, span in enumerate(spans)]
    lines = highlighted_lines(text, mentions)
    assert "\n".join("".join(piece.text for piece in line) for line in lines) == text
    for mention in mentions:
        covered = [piece.text for line in lines for piece in line if mention in piece.mentions]
        assert "".join(covered) == text[mention.start : mention.end].replace("\n", "")
