"""What needs the launch's secret, and how a browser gets it."""

import os
import sys

import pytest
import requests

from semcrawl.api import workspace
from semcrawl.storage.marks import read_marks
from semcrawl.ui.app import create_app
from tests.graph.crawls import SITE, Crawl
from tests.ui.servers import OWNER, SECRET, client

AS_BEFORE = {"/sparql", "/sparql/", "/query", "/suggestions", "/suggestions.owl", "/pages/1/mark"}


def test_every_other_post_needs_the_secret(crawl):
    app = create_app(crawl.folder, 10)
    rules = [rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    paths = {rule.build({"page_id": 1}, append_unknown=False)[1] for rule in rules}
    assert "/corrections/undo" in paths
    for path in paths - AS_BEFORE:
        for headers in ({}, OWNER, {"Cookie": "semcrawl-80=é"}):  # OWNER is of another launch
            reply = app.test_client().post(path, headers=headers | {"Origin": "http://localhost"})
            assert reply.status_code == 403 and "Only the person" in reply.text, path


def test_the_secret_becomes_a_cookie_and_is_in_no_page(crawl, origin):
    other = f"{origin}/crawls/{workspace.key_of(crawl.folder)}/pages"
    browser = requests.Session()
    assert browser.get(other, params={"secret": "guess"}).status_code == 403
    reply = browser.get(other, params={"secret": SECRET.value, "show": "other"})
    assert reply.ok and reply.url == f"{other}?show=other"
    assert "HttpOnly; Path=/; SameSite=Strict" in reply.history[0].headers["Set-Cookie"]
    assert SECRET.value not in reply.text + browser.get(origin).text
    assert not requests.get(origin).cookies


def test_a_ticket_admits_one_browser(crawl, origin):
    url = f"{origin}/crawls/{workspace.key_of(crawl.folder)}/?secret={SECRET.ticket()}"
    assert [requests.get(url).status_code for _ in range(2)] == [200, 403]


def test_each_crawl_keeps_to_its_own_addresses(crawl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    second = Crawl(tmp_path / "Zweiter Versuch")
    for number in range(31):
        second.add(str(number), f"Second{number}", "dengue")
    second.db.close()
    prefix, owner = f"/crawls/{workspace.key_of(second.folder)}", client(crawl.folder)
    listed = owner.get(f"{prefix}/pages").text
    assert f'href="{prefix}/pages/1"' in listed and f'href="{prefix}/pages?start=30"' in listed
    assert "Second" not in owner.get("/pages").text
    assert owner.get("/crawls/gone-123456/pages").status_code == 404
    stranger = create_app(crawl.folder, 10).test_client()
    for path in ("/", "/pages/1", "/sparql?query=ASK{}", "/nothing"):
        assert stranger.get(prefix + path).status_code == 403


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says whose a connection is")
def test_a_mark_without_the_secret_is_taken_only_from_the_same_user(crawl, origin, monkeypatch):
    def mark():
        form, headers = {"mark": "relevant"}, {"Origin": origin}
        return requests.post(f"{origin}/pages/1/mark", form, headers=headers).status_code

    crawl.add("only", "Only", "dengue")
    with crawl.folder.locked():  # so that it is only saved
        with monkeypatch.context() as patch:
            patch.setattr(os, "geteuid", lambda: os.getuid() + 1)  # the server is another's
            assert mark() == 403 and read_marks(crawl.folder) == {}
        assert mark() == 200 and read_marks(crawl.folder) == {SITE + "only": True}
