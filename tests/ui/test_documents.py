import re

import pytest
import requests

from semcrawl import Crawl
from semcrawl.storage.folder import CrawlFolder
from semcrawl.workers import interface
from tests.crawl.pages import FEVERS, ON_TOPIC
from tests.crawl.runs import InlinePool
from tests.documents import word
from tests.ui.servers import OWNER

pytestmark = pytest.mark.slow


def test_documents_come_by_upload_and_never_by_path(tmp_path, start, monkeypatch):
    monkeypatch.setattr(interface, "WorkerPool", InlinePool)
    (own := tmp_path / "my résumé.txt").write_text(ON_TOPIC, "utf-8")
    (private := tmp_path / "private.txt").write_text(f"Secret\n\n{ON_TOPIC}", "utf-8")
    (crawl := Crawl(tmp_path / "crawl")).add(own, ontology=FEVERS)
    origin = start(CrawlFolder(tmp_path / "crawl"))

    def post(*files, sender=origin, **data):
        uploads = [("files", file) for file in files]
        headers = OWNER | {"Origin": sender}
        return requests.post(f"{origin}/documents", data, files=uploads, headers=headers)

    listed = requests.get(f"{origin}/documents").text
    assert str(own.resolve()) in listed and 'href="file:' not in listed
    shown = requests.get(origin + re.search(r"/pages/\d+", listed)[0]).text
    assert "Your document" in shown and "Added" in shown and "<mark" in shown

    report = ("<b>week.docx", word("Malaria", ON_TOPIC))
    answer = post(report, ("cut.pdf", b"%PDF-"), (str(private), b"")).text
    assert "1 new" in answer and "cut.pdf: it is damaged" in answer and "<b>week" not in answer
    assert "1 unchanged" in post(report).text
    assert post(files=str(private), path=str(private)).status_code == 400
    assert post(remove=str(own)).status_code == 400
    assert post(report, sender="http://other.test").status_code == 403
    uploaded = "file://uploaded/%3Cb%3Eweek.docx"
    assert {page.url for page in crawl.pages(all_pages=True)} == {own.resolve().as_uri(), uploaded}

    crawl.export(tmp_path / "passages", "passages")
    link = re.search(r'"(/download[^"]*)">Passages', requests.get(f"{origin}/pages").text)[1]
    assert b"cholera" in requests.get(origin + link).content == (tmp_path / "passages").read_bytes()
    assert requests.get(f"{origin}/download?format=xlsx").status_code == 404

    assert "was taken out" in post(remove=uploaded).text
    assert crawl.status().documents == 1
    assert "1 new" in post(("large.md", ON_TOPIC.encode() + b" " * 11_000_000)).text
    query = {"Content-Type": "application/sparql-query"}
    assert requests.post(f"{origin}/sparql", b" " * 11_000_000, headers=query).status_code == 413
