import sys
from contextlib import closing

import psutil
import pytest

from semcrawl.child import with_traceback
from semcrawl.errors import AnalysisError, CrawlError, SetupError
from semcrawl.workers import log as worker_log
from semcrawl.workers import pool
from semcrawl.workers.log import WorkerLog
from semcrawl.workers.pool import WorkerPool
from tests.workers.mishaps import HARMLESS, DamagedTopic, mishaps


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
def test_a_page_that_raises_crashes_or_hangs_fails_alone_and_is_logged(topic, log, monkeypatch):
    raises, crashes, hangs, lacks = mishaps("raises", "crashes", "hangs", "lacks_a_library")
    with monkeypatch.context() as patch:
        patch.setattr(pool, "MAX_ANALYSIS_SECONDS", 0.5)  # for the processes' own tracebacks
        workers = WorkerPool(topic, 1, log)
    with closing(workers):
        fatal = workers.submit(lacks).exception()
        assert type(fatal) is SetupError and "No module named 'spacy'" in str(fatal)
        errors = [workers.submit(page).exception() for page in (raises, crashes)]
        assert "ferry" in workers.submit(HARMLESS).result().text
        monkeypatch.setattr(pool, "MAX_ANALYSIS_SECONDS", 1)
        errors.append(workers.submit(hangs).exception())
    assert {type(error) for error in errors} == {AnalysisError}
    assert str(errors[0]).startswith("ValueError: no such")
    assert list(map(str, errors[1:])) == ["the worker died", "not analysed in 1 s"]
    text = log.read_text("utf-8")
    for page in (lacks, raises, crashes, hangs):
        _, _, text = text.partition(f" {page.url}: ")
        assert f"in {page.url.rpartition('/')[2]}\n" in text
    assert "\x1b" not in log.read_text("utf-8")


@pytest.mark.slow
def test_a_worker_that_cannot_start_stops_the_crawl_and_is_logged(log):
    with closing(WorkerPool(DamagedTopic(), 1, log)) as workers:
        error = workers.submit(HARMLESS).exception()
    assert isinstance(error, CrawlError)
    assert str(error) == "A worker could not start: EOFError: Ran out of input"
    assert 'mishaps.py", line' in log.read_text("utf-8")


@pytest.mark.slow
def test_closing_ends_the_processes_and_blames_no_page(topic, log):
    before = set(psutil.Process().children())
    workers = WorkerPool(topic, 2, log)
    futures = [workers.submit(page) for page in mishaps(*["hangs"] * 5)]
    workers.close()
    futures.append(workers.submit(HARMLESS))
    assert {type(future.exception(30)) for future in futures} == {CrawlError}
    assert set(psutil.Process().children()) <= before and not log.exists()


def failure(text="bad"):
    return with_traceback(AnalysisError("it failed"), ValueError(text))


def test_the_log_waits_for_the_crawl_to_begin(tmp_path):
    folder = tmp_path / "crawl"
    log = WorkerLog(folder / "workers.log")
    log.add("early", failure())
    assert not folder.exists()
    folder.mkdir()
    log.flush()
    assert not any(folder.iterdir())
    (folder / "crawl.json").touch()
    log.add("late", failure())
    log.add("plain", AnalysisError("its message says it all"))
    text = (folder / "workers.log").read_text("utf-8")
    assert "early: it failed" in text and "late: it failed" in text and "plain" not in text


def test_the_log_keeps_its_latest_entries_within_its_limit(log, monkeypatch):
    monkeypatch.setattr(worker_log, "MAX_LOG_BYTES", 100_000)
    writer = WorkerLog(log)
    for number in range(30):
        writer.add(f"page {number}", failure("x" * 50_000))
        assert log.stat().st_size <= 100_000
    text = log.read_text("utf-8")
    assert "page 28:" in text and "page 29:" in text and "page 0:" not in text
