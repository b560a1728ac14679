import shutil

import pytest

from semcrawl.storage.folder import CrawlFolder
from tests.ui.servers import client

pytestmark = pytest.mark.slow


def test_a_page_shows_only_the_mentions_that_are_sure_enough(example_crawl, tmp_path):
    get = client(CrawlFolder(shutil.copytree(example_crawl, tmp_path / "crawl"))).get
    page = next(f"/pages/{n}" for n in range(1, 30) if get(f"/pages/{n}").text.count("% sure") > 5)
    every, sure = (get(f"{page}?confidence={least}").text for least in (0, 0.85))
    assert sure.count("% sure") < every.count("% sure")
    assert " hidden)" in sure and " hidden)" not in every
    assert get(f"{page}?confidence=80").status_code == 400
