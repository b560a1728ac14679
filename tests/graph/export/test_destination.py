import errno
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from semcrawl.errors import InputError, WriteError
from semcrawl.graph import EXPORT_FORMATS
from semcrawl.graph.export.destination import check_output, destination
from semcrawl.graph.export.formats import export

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX links and limits")
OWN = ["crawl.json", "crawl.sqlite", "crawl.sqlite-wal", "crawl.sqlite-shm", "ontology.ttl"]
OWN += ["marks.json", "crawl.cookies", "run.lock", "index/current.json", "index/store-1/a.csv"]


def write(output, folder, data=b"new"):
    with destination(str(output), folder) as stream:
        stream.write(data)


@contextmanager
def file_size_limit(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("name", OWN)
def test_no_part_of_any_crawl_is_an_output(crawl, folder, name):
    for source in (crawl.folder, folder, None):
        with pytest.raises(InputError, match="part of the crawl"):
            write(crawl.folder.path / name, source)


@posix
def test_nor_is_it_by_way_of_a_link(crawl, folder, tmp_path):
    crawl.folder.marks.write_text("{}")
    (tmp_path / "soft").symlink_to(crawl.folder.marks)
    (tmp_path / "dangling").symlink_to(crawl.folder.cookies)
    (tmp_path / "door").symlink_to(crawl.folder.path)
    for name in ("soft", "dangling", "door/marks.json", "door/../crawl/index"):
        for source in (crawl.folder, folder):
            with pytest.raises(InputError, match="part of the crawl"):
                check_output(tmp_path / name, source)
    os.link(crawl.folder.marks, tmp_path / "hard")
    with pytest.raises(InputError, match="part of the crawl"):
        write(tmp_path / "hard", crawl.folder)
    write(tmp_path / "hard", folder)  # nothing leads from here to that crawl, but it is unharmed
    assert crawl.folder.marks.read_text() == "{}"


@pytest.mark.parametrize("name", ["my.csv", "index.csv", "crawl.jsonl"])
def test_the_users_own_file_may_be_in_the_crawls_folder(crawl, name):
    for data in (b"first", b"second"):
        write(crawl.folder.path / name, crawl.folder, data)
        assert (crawl.folder.path / name).read_bytes() == data


def test_two_that_write_to_one_name_each_leave_a_whole_file(folder, tmp_path):
    output = tmp_path / "pages.csv"
    with destination(str(output), folder) as slow:
        slow.write(b"slow ")
        slow.flush()
        write(output, folder, b"quick")
        assert output.read_bytes() == b"quick"
        slow.write(b"and whole")
    assert output.read_bytes() == b"slow and whole"
    assert list(tmp_path.iterdir()) == [output]


@posix
@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_a_write_that_fails_names_the_file_and_keeps_the_old_one(folder, tmp_path, format):
    output = tmp_path / "kept.csv"
    output.write_text("old")
    with (
        pytest.raises(WriteError, match=r"kept\.csv: File too large"),
        file_size_limit(10**9),
        destination(str(output), folder) as stream,
    ):
        stream.seek(10**9)
        export(folder, format, stream)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is full")
def test_a_device_that_fails_is_named(folder):
    with pytest.raises(WriteError, match="/dev/full: No space"):
        write("/dev/full", folder)


def test_a_finished_file_is_kept_when_the_target_is_open_elsewhere(folder, tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))

    output = tmp_path / "pages.csv"
    output.write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(WriteError, match=r"pages\.csv: Access is denied") as raised:
        write(output, folder)
    (kept,) = set(tmp_path.iterdir()) - {output}
    assert (output.read_text(), kept.read_text(), kept.suffix) == ("old", "new", ".csv")
    assert str(kept) in str(raised.value)
