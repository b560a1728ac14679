import os
import stat
from pathlib import Path

import pytest

from semcrawl.errors import WriteError
from semcrawl.files import replacing


def test_two_writes_to_one_file_keep_apart(tmp_path):
    path = tmp_path / "pages.csv"
    with replacing(path) as first:
        first.write_bytes(b"first")
        with replacing(path) as second:
            second.write_bytes(b"second")
        assert path.read_bytes() == b"second"
    assert path.read_bytes() == b"first" and list(tmp_path.iterdir()) == [path]


def test_what_a_killed_write_left_is_cleared_away(tmp_path):
    path = tmp_path / ("[x]" + "y" * 240)
    with replacing(path) as partial:
        pass
    partial.write_bytes(b"half")
    with replacing(path):
        assert not partial.exists()


def test_a_failed_write_names_the_file_and_leaves_the_old_one(tmp_path):
    (path := tmp_path / "pages.csv").write_bytes(b"old")
    with pytest.raises(WriteError, match="pages.csv: File too large"), replacing(path):
        raise OSError(27, "File too large")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]
    with pytest.raises(FileNotFoundError), replacing(path):
        (tmp_path / "another").read_bytes()


def test_a_finished_file_that_cant_be_put_in_place_is_kept(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(WriteError) as raised, replacing(tmp_path / "a.warc.gz", keep=True) as new:
        new.write_bytes(b"all")
    (kept,) = tmp_path.glob("a-*.warc.gz")
    assert kept.read_bytes() == b"all" and str(kept) in str(raised.value)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_private_file_is_never_readable_by_others(tmp_path):
    with replacing(tmp_path / "cookies", private=True) as partial:
        assert stat.S_IMODE(partial.stat().st_mode) == 0o600
