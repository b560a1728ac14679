import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from semcrawl.errors import CrawlError
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from tests.storage.writers import save_mark


def test_marks_made_at_once_are_all_kept(tmp_path):
    folder, urls = CrawlFolder(tmp_path), [f"http://site.test/é{n}" for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda url: save_mark(folder, url, True), urls))
    assert read_marks(folder) == dict.fromkeys(urls, True)


def test_the_file_may_be_edited_but_a_damaged_one_is_left_alone(tmp_path):
    folder, path = CrawlFolder(tmp_path), tmp_path / "marks.json"
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(json.dumps({"relevant": {"é": False}}, ensure_ascii=False), encoding)
        assert read_marks(folder) == {"é": False}
    for damaged in (b"", b"[]", b'{"relevant": {"a": 1}}', b'{"relev'):
        path.write_bytes(damaged)
        with pytest.raises(CrawlError, match="marks.json is damaged"):
            save_mark(folder, "http://site.test/", True)
        assert path.read_bytes() == damaged
