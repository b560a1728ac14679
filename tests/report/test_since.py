"""`--since` on query, search and export."""

import json
import shutil
import time
from datetime import UTC, date, datetime, timedelta
from html import unescape

import pytest

from semcrawl.api.searching import search
from semcrawl.api.since import moment_of, narrowed
from semcrawl.errors import InputError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.history import HistoryReader
from semcrawl.storage.writer.writer import open_writer
from semcrawl.ui.app import create_app
from tests.crawl.runs import Runs
from tests.graph.crawls import SITE, in_memory, rows
from tests.report.conftest import DAY
from tests.storage.test_migrations import FORMAT_1

RECENT = {SITE + "count", SITE + "new"}


def test_times_as_people_write_them(folder):
    midnight = datetime(2026, 3, 1).timestamp()
    for since in ["2026-03-01", " 2026-03-01 00:00 ", "2026-03-01t00:00:00", date(2026, 3, 1)]:
        assert moment_of(folder, since) == midnight
    noon = datetime(2026, 3, 1, 12, tzinfo=UTC)
    for since in ["2026-03-01T12:00:00Z", "2026-03-01T13:00+01:00", noon]:
        assert moment_of(folder, since) == noon.timestamp()
    for since in ["7d", "1W", "168 hours", "7 days ago", timedelta(7)]:
        assert moment_of(folder, since) == pytest.approx(time.time() - 7 * DAY, abs=60)
    assert moment_of(folder, "yesterday") < moment_of(folder, "today") <= time.time()
    assert moment_of(folder, "0001-01-01") == moment_of(folder, "999999999w") == 0
    for since in ["", "7", "3m", "-1d", "01/03/2026", "2026-02-30", "9999-12-31"]:
        with pytest.raises(InputError, match="Give a date such as"):
            moment_of(folder, since)


def test_exports_hold_only_the_new_and_changed_pages(folder, tmp_path):
    Runs(folder.path).command("export", "--since", "2d", "--output", tmp_path / "new.jsonl")
    records = list(map(json.loads, (tmp_path / "new.jsonl").read_text("utf-8").splitlines()))
    assert {(r["url"], r["changed_at"] > r["first_seen"]) for r in records} == {
        (SITE + "count", True),
        (SITE + "new", False),
    }
    with narrowed(folder, "2d") as part:
        graph = in_memory(part)
    assert SITE + "same" in str(list(in_memory(folder))) and SITE + "same" not in str(list(graph))
    refused = Runs(folder.path).command("export", "--since", "2d", "--to", "x", status=1)
    assert "loads the whole graph" in refused


@pytest.mark.slow
def test_saved_and_written_queries_see_the_same_pages_and_leave_the_index_whole(folder):
    with narrowed(folder, "2d") as part:
        assert {row[-1] for row in rows(part, "top-pages")} == RECENT
        written = rows(part, "SELECT ?url { ?page sc:relevant true ; schema:url ?url }")
        assert {url for (url,) in written} == RECENT
        assert [row[-1] for row in rows(part, "top-pages", concept="influenza")] == [SITE + "new"]
    assert {row[-1] for row in rows(folder, "top-pages")} == RECENT | {SITE + "same"}


def test_search_and_the_web_pages_forms(folder):
    assert (search(folder, "asthma").total, search(folder, "asthma", since="2d").total) == (2, 1)
    client = create_app(folder, 10).test_client()
    assert "1 page found" in client.get("/search?q=asthma&since=2d").text
    text = client.get("/query").text.partition("required>")[2].partition("</textarea")[0]
    form = {"query": unescape(text), "since": "2d"}
    assert "2 rows" in client.post("/query", data=form, headers={"Origin": "http://localhost"}).text


def test_a_format_1_page_that_was_refreshed_is_as_old_as_the_next_one(tmp_path):
    crawl = Runs(shutil.copytree(FORMAT_1, tmp_path / "crawl"))
    (first, _), (_, next_time), *_ = crawl.sql("SELECT id, fetched_at FROM page ORDER BY position")
    crawl.change("UPDATE page SET fetched_at = fetched_at + 9 * 86400 WHERE id = ?", first)
    for _ in ("as it is", "migrated"):
        with CrawlFolder(crawl.path).reading() as db:
            history = HistoryReader(db)
            assert history.times(first).first_seen == pytest.approx(next_time, abs=2)
            assert not history.changed_since(next_time + DAY)
        with open_writer(crawl.folder) as writer:
            writer.commit()
