import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.schema import FORMAT
from semcrawl.storage.writer.writer import open_writer
from tests.storage.writers import new_writer

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def folder(tmp_path):
    return CrawlFolder(shutil.copytree(FORMAT_1, tmp_path / "crawl"))


def tables(folder):
    with closing(sqlite3.connect(folder.database)) as db:
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names}


def columns(db, names):
    return {name: [row[1:] for row in db.execute(f"PRAGMA table_info({name})")] for name in names}


def formats(folder):
    with closing(sqlite3.connect(folder.database)) as db:
        (of_database,) = db.execute("PRAGMA user_version").fetchone()
    return of_database, json.loads(folder.manifest.read_bytes())["semcrawl_format"]


def test_a_reader_sees_todays_tables_and_changes_nothing(folder):
    before = folder.database.read_bytes(), folder.manifest.read_bytes()
    with new_writer() as new, folder.reading() as db:
        names = tables(new.folder)
        assert columns(db, names) == columns(new.db, names)
    assert (folder.database.read_bytes(), folder.manifest.read_bytes()) == before


def test_a_writer_migrates_and_keeps_every_row_and_setting(folder):
    before, settings = tables(folder), folder.stored_settings()
    with open_writer(folder) as writer:
        writer.commit()
    after = tables(folder)
    with new_writer() as new:
        assert after.keys() == tables(new.folder).keys()
    assert {name for name, rows in before.items() if not {*rows} <= {*after[name]}} == set()
    assert (formats(folder), folder.stored_settings()) == ((FORMAT, FORMAT), settings)


def test_a_migration_that_is_not_committed_leaves_format_1(folder):
    before = tables(folder)
    with open_writer(folder):
        pass
    assert (formats(folder), tables(folder), folder.staged_files()) == ((1, 1), before, [])
