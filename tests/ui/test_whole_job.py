"""From nothing to a rescored crawl, in a real browser and with real jobs."""

import re
import socket
import threading

import pytest

from semcrawl.api.activity import activity
from semcrawl.api.jobs import CrawlJob
from semcrawl.storage.folder import CrawlFolder
from semcrawl.ui.access import Secret
from semcrawl.ui.server import serving
from tests.crawl.pages import html, hub, numbered
from tests.curate.starters import DISEASES, write_ontology
from tests.ui.test_browser import browser, downloaded, expect, tab  # noqa: F401 (fixtures)

pytestmark = pytest.mark.slow

STROKE = (
    "A stroke cuts off the blood to the brain. Doctors treat a stroke with drugs in hospital, "
    "and a stroke patient who comes early may recover. High blood pressure leads to stroke."
)


def test_the_whole_job(tab, home, serve, tmp_path, monkeypatch):  # noqa: F811
    def button(name):
        return tab.get_by_role("button", name=name, exact=True)

    def held_back(_):
        may_answer.wait(120)
        return html("After a stroke", STROKE)

    def start_briskly(job, record, start=CrawlJob.start):
        record.given |= {"delay": 0, "workers": 1}
        start(job, record)

    monkeypatch.setattr(CrawlJob, "start", start_briskly)
    may_answer, phase = threading.Event(), tab.locator("#activity .phase")
    site = serve(hub(numbered(3) | {"/stroke": held_back}))
    with socket.create_server(("127.0.0.1", 0)) as closed:
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}/"
    (tmp_path / "diary.owl").write_text("Dear diary")
    (tmp_path / "bookmarks.html").write_text(f'<DL><DT><A HREF="{site.url()}">Home</A></DL>')
    file = write_ontology(tmp_path, DISEASES + ":Ferry a owl:Class .")
    tab.set_extra_http_headers({})

    with serving(CrawlFolder("crawl"), 0, 60, secret=(secret := Secret())) as url:
        tab.goto(f"{url}?secret={secret.ticket()}")
        tab.get_by_role("link", name="Choose a file").click()
        tab.get_by_role("link", name="Where semcrawl started").click()
        tab.get_by_role("link", name="diary.owl").click()
        expect(tab.get_by_role("alert").first).to_contain_text("doesn't start an ontology")
        tab.get_by_role("link", name="Choose another file").click()
        tab.get_by_role("link", name="topic.ttl").click()
        expect(tab.locator("#findings")).to_contain_text("No seeds")
        tab.get_by_role("checkbox", name="disease 6").press("Space")
        tab.reload()
        button("Next: start the crawl →").click()
        tab.get_by_label("Seeds:").fill("nonsense")
        button("Start crawling").click()
        expect(tab.locator("#new-crawl [role=alert]")).to_contain_text("is not a URL")
        tab.get_by_label("Seeds:").fill(dead)
        button("Start crawling").click()
        expect(tab.locator(".dead-seeds")).to_contain_text(f"{dead} The connection")

        tab.get_by_role("link", name="give other seeds").click()
        tab.get_by_label("Add bookmarks").set_input_files(tmp_path / "bookmarks.html")
        expect(tab.get_by_label("More pages")).to_have_value(site.url())
        button("Save and crawl").click()
        expect(tab.locator("#fetched")).to_have_text(re.compile("[1-4]"))
        button("Pause").press("Enter")
        expect(phase).to_have_text("Paused")
        expect(button("Continue")).to_be_focused()
        tab.keyboard.press("Enter")
        expect(phase).to_have_text(re.compile("Getting ready|Crawling"))
        address = tab.url
        tab.goto("about:blank")

    folder = CrawlFolder(home / "disease")
    assert activity(folder).has_job and folder.require_crawl().roots[0].endswith("#Disease")
    port = int(url.rstrip("/").rpartition(":")[2])
    with serving(CrawlFolder("crawl"), port, 60, secret=(secret := Secret())):
        assert tab.goto(address).status == 403
        tab.goto(f"{url}?secret={secret.value}")
        expect(tab.locator("#crawls .phase")).to_have_text("Crawling")
        may_answer.set()
        tab.locator("#crawls .title").click()
        expect(tab.locator("#fetched")).to_have_text("5")
        expect(button("Pause")).to_be_hidden()

        before = activity(folder).relevant
        file.write_text(file.read_text() + ":Stroke sc:excluded true .")
        button("Rescore").click()
        expect(tab.locator("h1")).to_have_text("0 pages came, 1 went")
        expect(tab.locator("#went .title")).to_have_text("After a stroke")
        expect(button("Rescore")).to_be_hidden()
        tab.get_by_role("link", name="Download").click()
        rows = downloaded(tab, "Spreadsheet").decode("utf-8-sig")
        assert rows.count(site.origin) >= before - 1 > 0 and "After a stroke" not in rows
