"""A report's forms, from the command line, the web page and Python."""

import json
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from semcrawl.api.reporting import report
from semcrawl.ui.app import create_app
from tests.crawl.runs import Runs
from tests.graph.crawls import SITE

ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def write(folder, tmp_path):
    def write(name, *flags):
        Runs(folder.path).command("report", *flags, "--output", tmp_path / name)
        written = (tmp_path / name).read_text("utf-8")
        assert not re.search("[\x00\x1b\u202e]", written)
        return written

    return write


def test_text(write, folder):
    text = write("report.txt", "--since", "2d")
    assert text.startswith("Health: 1 new page, 2 changed and 1 gone since 20")
    for line in ["+ It is about boats.", "It has left the harvest.", "Now mentions: Brazil"]:
        assert f"\n    {line}\n" in text
    assert "New facts (1)\n  asthma — causes — influenza\n" in text
    assert text.splitlines()[1:] == str(report(folder, "2d")).splitlines()[1:]
    assert "nothing is new, changed or gone" in write("report.txt", "--since", "1h")


def test_json(write):
    found = json.loads(write("report.json", "--since", "2d"))
    assert [len(found[key]) for key in ("new", "changed", "gone", "facts")] == [1, 2, 1, 3]
    assert found["new"][0]["title"].startswith("<script>") and found["since"].endswith("Z")
    versions = json.loads(write("versions.json", "--versions", SITE + "ferry"))
    assert [each["text"] for each in versions] == ["It sails at nine.", "It sails at ten."]
    assert "   + It sails at ten." in write("versions.txt", "--versions", SITE + "ferry")


def test_a_feed_is_well_formed_and_its_entries_keep_their_ids(write):
    feeds = [ElementTree.fromstring(write("feed.atom", "--since", ago)) for ago in ("2d", "3d")]
    ids = [[entry.findtext(f"{ATOM}id") for entry in feed.iter(f"{ATOM}entry")] for feed in feeds]
    assert ids[0] == ids[1] and len(set(ids[0])) == 5
    titles = [entry.findtext(f"{ATOM}title") for entry in feeds[0].iter(f"{ATOM}entry")]
    assert titles[0].startswith("<script>alert(1)</script> ]]> &amp;") and "Gone: Gone" in titles
    assert not [element for element in feeds[0].iter() if "script" in element.tag]
    assert ElementTree.fromstring(write("feed.xml", "--since", "1h")).findtext(f"{ATOM}updated")


def test_html_is_one_file_with_charts(folder, tmp_path):
    report(folder, "2d").write(tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_bytes(), "lxml")
    assert not page.select("script, link, img, iframe, [src]") and "url(" not in page.style.text
    assert len(page.select("svg")) == 2 and "<script>alert(1)</script>" in page.li.text
    assert {"12", "31"} <= {edit.text for edit in page.select("del, ins")}
    assert page.li.a["href"] == SITE + "new"


def test_the_web_page_has_the_report_and_a_pages_versions(folder):
    client = create_app(folder, 10).test_client()
    page = BeautifulSoup(client.get("/report?since=2d").text, "lxml")
    assert len(page.select("svg")) == 2 and not page.select("main script, [style]")
    followed = page.select("link[rel=stylesheet], main a")
    answers = [client.get(link["href"], follow_redirects=True) for link in followed]
    assert {answer.status_code for answer in answers} == {200}
    assert any("Gone since" in answer.text for answer in answers)
    assert len(client.get("/report?since=2d&format=json").json["changed"]) == 2
    refused = client.get("/report?since=soon")
    assert refused.status_code == 400 and 'value="soon"' in refused.text
    assert client.get("/report?format=pdf").status_code == 400
    assert client.get("/report/versions?url=http://site.test/none").status_code == 404


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--since", "2024"], "not a time to look back to"),
        (["--output", "report.pdf"], "doesn't say which format"),
        (["--versions", SITE + "same", "--format", "atom"], "as text or json"),
    ],
)
def test_bad_input_is_named(folder, flags, message):
    assert message in Runs(folder.path).command("report", *flags, status=1)
