"""The start page and its steps, up to the job that they start."""

import html
import io
import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.api.jobs import CrawlJob
from semcrawl.api.workspace import key_of
from semcrawl.crawl import session
from semcrawl.errors import InputError
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.storage.folder import CrawlFolder
from semcrawl.ui.app import create_app
from semcrawl.ui.forms import without_commands
from tests.crawl.pages import FEVERS
from tests.curate.starters import DISEASES, PREFIXES, write_ontology
from tests.graph.crawls import Crawl
from tests.sites import Reply
from tests.ui import servers
from tests.ui.test_server import text_of

T = "http://example.org/t#"


@pytest.fixture
def owner(home):
    return servers.client(CrawlFolder("crawl"))


@pytest.fixture
def started(monkeypatch):
    """The records of the jobs, which aren't run."""
    records = []
    monkeypatch.setattr(CrawlJob, "start", lambda job, record: records.append(record))
    return records


def settled(owner, path, **arguments):
    """The view, once it has stopped waiting."""
    for _ in range(200):  # the server waits a little each time
        if "<progress aria" not in (reply := owner.get(path, query_string=arguments)).text:
            return text_of(reply)
    pytest.fail(f"{path} is still waiting")


def test_with_no_crawl_there_is_the_start_page_and_only_for_its_owner(owner, home):
    assert "None yet" in owner.get("/", follow_redirects=True).text
    assert owner.get("/sparql?query=ASK{}").status_code == 404
    app = create_app(CrawlFolder("crawl"), 10)
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/start", "/crawl")) and "GET" in rule.methods:
            assert app.test_client().get(rule.rule).status_code == 403
    assert not home.exists()


def test_the_page_waits_while_a_command_compiles(owner, monkeypatch, tmp_path):
    is_compiling, may_end = threading.Event(), threading.Event()

    def compile_slowly(*_):
        is_compiling.set()
        may_end.wait(60)
        raise InputError("A typo")

    def run():
        with pytest.raises(InputError), session.open_session(CrawlFolder(tmp_path / "crawl"), {}):
            pass

    monkeypatch.setattr(session, "plan_run", compile_slowly)
    (command := threading.Thread(target=run)).start()
    is_compiling.wait(60)
    stranger = create_app(CrawlFolder("crawl"), 10).test_client()
    assert "is getting ready" in stranger.get("/").text and "At work" in owner.get("/start").text
    assert stranger.get("/sparql?query=ASK{}").status_code == 503
    may_end.set()
    command.join()
    assert owner.get("/").location == "/start" and not (tmp_path / "crawl").exists()
    Crawl(tmp_path / "crawl").db.close()
    assert "No pages yet" in stranger.get("/").text


def test_files_are_listed_and_taken_as_people_name_them(owner, tmp_path):
    (folder := tmp_path / "Mes données #1").mkdir()
    file = write_ontology(folder, DISEASES, "<b>.ttl")
    for name in ("letter.docx", ".hidden.owl"):
        (folder / name).touch()
    listed = owner.get("/start/files", query_string={"path": folder})
    assert "&lt;b&gt;.ttl" in listed.text and "Show 1 other file" in listed.text
    for typed in (str(file), f' "{file}" ', file.as_uri(), f"{folder.name}/{file.name}"):
        reply = owner.get("/start/files", query_string={"path": typed})
        assert "malaria" in settled(
            owner, reply.location.partition("?")[0], ontology=file, name="mal"
        )
    for typed, cause in [
        ("gone", "Can't open"),
        ("http://a.test/t.owl", "Download"),
        ("\0", "no file"),
    ]:
        assert cause in text_of(owner.get("/start/files", query_string={"path": typed}))


def test_a_wrong_file_is_named_until_it_is_mended(owner, tmp_path):
    file = write_ontology(tmp_path, ":Disease a owl:Class ; rdfs:label 'open .")
    assert re.search(
        r"can't be used .*ttl, line \d+", settled(owner, "/start/check", ontology=file)
    )
    write_ontology(tmp_path, DISEASES)
    assert "6 concepts in" in text_of(owner.get("/start/check", query_string={"ontology": file}))


@pytest.mark.slow
def test_an_import_beside_the_file_is_found_and_followed(owner, tmp_path):
    file = write_ontology(
        tmp_path, DISEASES + "<http://example.org/t> owl:imports <http://x.test/more> ."
    )
    shown = settled(owner, "/start/check", ontology=file)
    assert "Missing imports 1" in shown and "Gather ontologies" in shown and "--" not in shown
    more = PREFIXES.replace("<http://example.org/t> a", "<http://x.test/more> a")
    (tmp_path / "more.ttl").write_text(more + ":Zika a owl:Class ; rdfs:subClassOf :Infection .")
    shown = settled(owner, "/start/check", ontology=file)
    assert "7 concepts in" in shown and "Missing imports" not in shown


def test_a_wide_tree_is_sent_in_parts(owner, tmp_path):
    wide = "".join(
        f':W{n} a owl:Class ; rdfs:subClassOf :Stroke ; rdfs:label "w{n:03}" .' for n in range(250)
    )
    step = {"ontology": write_ontology(tmp_path, DISEASES + wide), "iri": T + "Stroke"}
    while (
        reply := owner.get("/start/branch", query_string=step | {"start": 100})
    ).status_code == 409:
        pass
    assert "w100" in reply.text and "w099" not in reply.text and "(50 left)" in reply.text


def test_an_ontology_from_a_word_from_terms_or_bundled(owner, home):
    def made(**form):
        reply = owner.post("/start/ontology", data=form)
        return text_of(reply) if reply.status_code == 400 else reply.location.rpartition("/")[2]

    senses = owner.get("/start/word?word=Volcanoes").text
    assert "Which meaning" in senses and 'value="volcano.n.02"' in senses
    assert "Did you mean volcano" in text_of(owner.get("/start/word?word=volcanno"))
    assert [made(sense="volcano.n.02") for _ in range(2)] == ["volcano.owl", "volcano-2.owl"]
    assert made(title="../Fevers", terms="fever\r\n  dengue\r\n") == "fevers.owl"
    assert "dengue" in (home / "fevers.owl").read_text("utf-8")
    assert "Your list" in made(title="", terms=" ")
    assert made(bundled="health.owl") == "health.owl" and "No ontology" in made(bundled="../x")
    (home / "health.owl").write_text("edited")
    made(bundled="health.owl")
    assert (home / "health.owl").read_text() == "edited"


def test_seeds_from_a_file(owner):
    def read(name, data):
        return text_of(owner.post("/start/seeds/file", data={"file": (io.BytesIO(data), name)}))

    bookmarks = (
        '<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="http://a.test/?x=1&y=2">A</A></DL>'
    )
    assert read("bookmarks.html", bookmarks.encode()) == "http://a.test/?x=1&y=2"
    assert read("list.csv", "Name;URL\r\nA;a.test\r\n".encode("utf-16")) == "https://a.test/"
    assert "seeds.docx is not plain text" in read("seeds.docx", b"PK\x03\x04")


@pytest.mark.slow
def test_seeds_from_a_search(owner, serve):
    def find(reply):
        engine = serve({"*": reply})
        form = {"ontology": FEVERS, "search": engine.url(), "contact": "me@example.org"}
        return text_of(owner.post("/start/seeds/search", data=form)), engine

    results = json.dumps({"results": [{"url": f"http://found.test/{n}"} for n in range(20)]})
    found, engine = find(Reply(results, headers={"Content-Type": "application/json"}))
    assert found.startswith("http://found.test/0 http://found.test/1 ")
    assert "me@example.org" in engine.visits[0].headers["User-Agent"]
    assert re.search("No seeds were found.*refuses to answer in JSON", find(Reply(status=403))[0])


def test_the_form_gives_the_settings_or_names_what_is_wrong(owner, home, started, tmp_path):
    form = {
        "ontology": write_ontology(tmp_path, DISEASES),
        "root": T + "Infection",
        "source": "own",
    }
    form |= {
        "seeds": "www.a.test/x\r\n\r\nhttp://b.test",
        "max_pages": "20",
        "contact": "me@a.test",
    }
    for wrong, cause in [
        ({"seeds": "a.test\nnonsense"}, "line 2: 'nonsense' is not a URL"),
        ({"seeds": " "}, "at least one page"),
        ({"max_pages": "1.5"}, "whole number"),
        ({"languages": "English, Elvish"}, "not 'Elvish'"),
        ({"contact": "me"}, "neither an email"),
        ({"ontology": "gone.owl"}, "no ontology file"),
    ]:
        reply = owner.post("/start/crawl", data=form | wrong)
        assert reply.status_code == 400 and cause in text_of(reply)
    assert not started and not home.exists()
    reply = owner.post("/start/crawl", data=form | {"stay": "on", "languages": "Spanish, de"})
    assert reply.location == f"/crawls/{key_of(CrawlFolder(home / 'infectious-disease'))}/"
    assert (
        started[0].given.items()
        >= {
            "roots": [T + "Infection"],
            "seeds": ["https://www.a.test/x", "http://b.test/"],
            "allow_hosts": ["a.test", "b.test"],
            "max_pages": 20,
            "languages": ["es", "de"],
        }.items()
    )
    assert (tmp_path / "contact.txt").read_text() == "me@a.test\n"


def test_earlier_crawls_are_listed_even_if_damaged_and_others_can_be_opened(owner, home, tmp_path):
    places = [home / "made-here", tmp_path / "demo-crawl", tmp_path / "far" / "away"]
    for place in places:
        place.mkdir(parents=True)
        Crawl(place).db.close()
    (places[1] / "crawl.sqlite").write_text("damaged" * 1000)
    shown = text_of(owner.get("/start"))
    assert [str(place) in shown for place in places] == [True, True, False] and "Stopped" in shown
    assert owner.post("/start/open", data={"path": tmp_path / "far"}).status_code == 400
    address = owner.post("/start/open", data={"path": places[2]}).location
    next_launch = servers.client(CrawlFolder("crawl"))
    assert "No pages yet" in next_launch.get(address).text


def test_every_export_can_be_downloaded(crawl):
    crawl.add("a", "Dengue in town", "dengue")
    crawl.add("b", "The ferry", "boats", score=0.1)
    owner = servers.client(crawl.folder)
    offered = re.findall(r'name="format" value="(\w+)"', owner.get("/download").text)
    assert sorted(offered) == sorted(EXPORT_FORMATS)
    for format in set(offered) - {"warc"}:
        with owner.get("/download", query_string={"format": format, "since": ""}) as reply:
            assert "Dengue in town" in html.unescape(reply.text), format
    with owner.get("/download?format=warc") as reply:
        assert reply.data.startswith(b"\x1f\x8b")
    for flags, has_it in [("", False), ("&all=on", True), ("&all=on&since=1h", False)]:
        with owner.get(f"/download?format=csv{flags}") as reply:
            assert ("The ferry" in reply.text) == has_it


def test_advice_for_a_terminal_is_left_out():
    message = "No page.\n  a.test: timeout\nGive others with --seed URL. Or wait."
    assert without_commands(message) == "No page.\n  a.test: timeout\nOr wait."


@given(st.text("a-. \n", min_size=1))
def test_some_of_a_message_is_always_left(message):
    assert without_commands(message)
