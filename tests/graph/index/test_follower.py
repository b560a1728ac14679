import shutil
import sqlite3
from contextlib import closing

import pytest

from semcrawl.errors import CrawlError
from semcrawl.storage.indexes.follower import Follower
from semcrawl.storage.indexes.lock import index_lock
from semcrawl.storage.readers.pages import PageReader


class Titles(Follower):
    name, version, purpose = "titles", 1, "listed"
    schema = "CREATE TABLE title (id INTEGER PRIMARY KEY, text TEXT);"

    def add_topic(self):
        pass

    def replace(self, url_ids):
        self.index.write_each("DELETE FROM title WHERE id = ?", [(each,) for each in url_ids])
        pages = PageReader(self.db).by_ids(url_ids)
        self.index.write_each("INSERT INTO title VALUES (?, ?)", [(p.id, p.title) for p in pages])

    def all(self):
        return self.index.column("SELECT text FROM title ORDER BY text")


def titles(crawl):
    """With whether the file had to be made anew."""
    return Titles.read(crawl.folder, lambda index: (index.all(), index.is_new))


def spoil_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
        (size,) = db.execute("PRAGMA page_size").fetchone()
    with path.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def drop_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"DROP TABLE {table}")


@pytest.fixture
def index_file(crawl):
    crawl.add("a", "A")
    assert titles(crawl) == (["A"], True)
    return crawl.folder.index / "titles.sqlite"


def test_it_catches_up_and_starts_anew_after_a_restore(crawl, index_file, tmp_path):
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        crawl.db.commit()
        with closing(sqlite3.connect(crawl.folder.database)) as live:
            live.backup(backup)
    crawl.add("b", "B")
    assert titles(crawl) == (["A", "B"], False)
    crawl.db.close()
    shutil.copy(tmp_path / "backup", crawl.folder.database)
    assert titles(crawl) == (["A"], True)


@pytest.mark.parametrize("table", ["state", "title"])
@pytest.mark.parametrize("harm", [spoil_table, drop_table])
def test_a_damaged_index_is_made_anew(crawl, index_file, harm, table):
    harm(index_file, table)
    assert titles(crawl) == (["A"], True)


def test_a_wrong_statement_leaves_the_index(crawl, index_file):
    with pytest.raises(CrawlError, match="can't be listed: no such table: other. Delete"):
        Titles.read(crawl.folder, lambda titles: titles.index.rows("SELECT * FROM other"))
    assert titles(crawl) == (["A"], False)


def test_a_damaged_crawl_is_named_and_leaves_the_index(crawl, index_file):
    crawl.db.close()
    spoil_table(crawl.folder.database, "content")
    with pytest.raises(CrawlError, match="crawl.sqlite can't be read.*backup"):
        Titles.read(crawl.folder, lambda titles: PageReader(titles.db).text(1))
    assert titles(crawl) == (["A"], False)


def test_a_slow_reader_keeps_its_view_and_holds_nobody_up(crawl, index_file):
    def slow(index):
        crawl.add("b", "B")
        assert Titles.read(crawl.folder, Titles.all, wait=0) == ["A", "B"]
        return index.all()

    assert Titles.read(crawl.folder, slow) == ["A"]


def test_the_wait_for_another_that_is_indexing_is_bounded(crawl):
    with index_lock(crawl.folder, "titles", 0), pytest.raises(CrawlError, match="after 0.01 s"):
        Titles.read(crawl.folder, Titles.all, wait=0.01)
