import json
import os

import pytest

from semcrawl.errors import CrawlError, InputError
from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from tests.storage.writers import new_writer


def folder_with(path, **settings):
    manifest = {"semcrawl_format": 1, "settings": settings}
    (path / "crawl.json").write_text(json.dumps(manifest, indent=2), "utf-8")
    return CrawlFolder(path)


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("exclude_urls", "/print", "a list of texts"),
        ("seeds", [["http://a.test"]], "a list of texts"),
        ("allow_private", "false", "true or false"),
        ("max_pages", "500", "a number, 1 or more"),
        ("max_pages", True, "a number, 1 or more"),
        ("max_pages", None, "a number, 1 or more"),
        ("workers", 1.5, "a whole number"),
        ("contact", ["me@a.test"], "text in quotes"),
        ("strategy", None, "text in quotes"),
    ],
)
def test_a_setting_of_the_wrong_type_is_named(tmp_path, name, value, wanted):
    with pytest.raises(CrawlError, match=f'crawl.json, "{name}" must be {wanted}'):
        folder_with(tmp_path, **{name: value}).stored_settings()
    with pytest.raises(InputError, match=f"^--.* must be {wanted}"):
        Settings(**{name: value})


def test_what_python_programs_have_stored_is_read(tmp_path):
    folder = folder_with(tmp_path, max_pages=1e3, render=0, ca_bundle=None, delay=2, roots=["a"])
    assert folder.stored_settings() == Settings(max_pages=1000, delay=2, roots=("a",))


def test_a_slip_in_editing_is_named_by_its_line(tmp_path):
    folder = folder_with(tmp_path, delay=2)
    folder.manifest.write_text(folder.manifest.read_text("utf-8").replace(": 2", ": 2,5"), "utf-8")
    with pytest.raises(CrawlError, match="line 4 of its crawl.json"):
        folder.stored_settings()


def test_a_crawl_owns_its_files_by_any_name(tmp_path):
    with new_writer() as writer:
        folder = writer.folder
        own = ["marks.json", "Crawl.SQLite-wal", "run.lock", "index", "index/a/x", "crawl.cookies"]
        assert all(folder.owns(folder.path / name) for name in own)
        others = ["pages.csv", "crawl.jsonl", "index.html", "out/marks.json"]
        assert not any(folder.owns(folder.path / name) for name in others)
        (tmp_path / "soft").symlink_to(folder.path)
        os.link(folder.manifest, folder.path / "hard.csv")
        assert folder.owns(tmp_path / "soft/marks.json") and folder.owns(folder.path / "hard.csv")
