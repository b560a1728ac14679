import random
import zlib
from types import SimpleNamespace

import pytest

from semcrawl.storage.writer import commits
from semcrawl.storage.writer.compression import compress
from tests.storage.writers import new_writer


@pytest.fixture
def writer():
    with new_writer() as writer:
        yield writer


def test_the_log_stays_short_and_nothing_is_lost(writer, monkeypatch):
    monkeypatch.setattr(commits, "_ROWS_BETWEEN_CHECKPOINTS", 10)
    monkeypatch.setattr(commits, "_MAX_LOG_PAGES", 50)
    for batch in range(80):
        writer.save_downloads({f"{batch} {row}": bytes(4000) for row in range(10)})
        writer.commit()
    assert (writer.folder.path / "crawl.sqlite-wal").stat().st_size < 3_000_000
    assert writer.db.value("PRAGMA integrity_check") == "ok"
    assert writer.db.value("SELECT count(*) FROM download") == 800


@pytest.mark.parametrize(("takes", "gap"), [(0, 0.5), (0.02, 1), (5, 2)])
def test_slow_commits_are_made_less_often(writer, monkeypatch, takes, gap):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(commits, "time", clock)
    writer.save_downloads({"a": b""})
    writer.db.set_trace_callback(lambda _: setattr(clock, "now", takes))
    writer.commit()
    clock.now = takes + gap - 0.01
    assert not writer.is_commit_due
    clock.now = takes + gap + 0.01
    assert writer.is_commit_due


def test_bodies_of_any_length_are_compressed_whole(writer):
    for size in (0, 300_000, 10, 20_000):
        body = random.Random(size).randbytes(size)
        ahead = writer.compress_ahead(body)
        assert zlib.decompress(ahead.result() if ahead else compress(body)) == body
