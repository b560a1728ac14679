"""The files beside the database change with its commit, or not at all."""

import sqlite3
from contextlib import closing

import pytest

from semcrawl.errors import WriteError
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.writer import writer as writing
from semcrawl.storage.writer.writer import CrawlWriter, open_writer


@pytest.fixture
def folder(tmp_path):
    folder = CrawlFolder(tmp_path / "crawl")
    with open_writer(folder, new=Settings()) as writer:
        write(writer, "old")
        writer.commit()
    return folder


def write(writer, version):
    turtle = writer.folder.path.with_name("source.ttl")
    turtle.write_text(version, "utf-8")
    writer.save_meta("version", version)
    writer.save_ontology(turtle)
    writer.save_settings(Settings(query=version))


def versions(folder):
    with folder.reading() as db:
        stored = MetaReader(db).get("version")
    return {stored, folder.require_crawl().query, folder.ontology.read_text("utf-8")}


def test_nothing_changes_before_the_commit_and_all_with_it(folder):
    with open_writer(folder) as writer:
        write(writer, "new")
        assert versions(folder) == {"old"}
        writer.commit()
        assert versions(folder) == {"new"}
    assert not folder.staged_files()


@pytest.mark.parametrize("is_killed", [False, True])
def test_without_a_commit_nothing_changes_or_stays_behind(folder, monkeypatch, is_killed):
    with monkeypatch.context() as patch:
        if is_killed:
            patch.setattr(CrawlWriter, "close", lambda _: None)
        with open_writer(folder) as writer:
            write(writer, "new")
    assert bool(folder.staged_files()) == is_killed and versions(folder) == {"old"}
    with open_writer(folder):
        assert not folder.staged_files() and versions(folder) == {"old"}


def test_a_reader_finishes_for_a_writer_that_was_killed_after_its_commit(folder, monkeypatch):
    monkeypatch.setattr(CrawlWriter, "close", lambda _: None)
    with open_writer(folder) as writer:
        write(writer, "new")
        writer.db.commit()
    assert folder.ontology.read_text("utf-8") == "old"
    assert versions(folder) == {"new"}


def test_a_file_that_cant_be_written_is_named_and_changes_nothing(folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing, "sync_to_disk", fail)
    with pytest.raises(WriteError, match="ontology.ttl: No space"), open_writer(folder) as writer:
        write(writer, "new")
    assert versions(folder) == {"old"} and not folder.staged_files()


def test_a_database_cant_name_files_outside_its_folder(folder, tmp_path):
    (outside := tmp_path / "a.b.c.staged").write_text("mine", "utf-8")
    with closing(sqlite3.connect(folder.database)) as db, db:
        db.execute(
            "REPLACE INTO meta VALUES ('staged', ?)", ['{"ontology.ttl": "../a.b.c.staged"}']
        )
    with open_writer(folder):
        assert outside.exists() and versions(folder) == {"old"}
