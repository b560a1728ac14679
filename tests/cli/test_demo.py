import pytest
import requests

from semcrawl.settings import Settings
from semcrawl.storage.folder import CrawlFolder
from tests.cli.terminal import command


@pytest.mark.slow
def test_the_demo_crawls_queries_and_can_be_run_again(here):
    printed = command("demo")[0]
    assert "45 pages" in printed and "robots-forbidden" in printed
    assert ["dengue", "Brazil", "2024"] in [line.split()[:3] for line in printed.splitlines()]
    assert "semcrawl query top-pages --crawl demo-crawl " in printed
    assert "Dengue" in command("query", "top-pages", "--crawl", "demo-crawl")[0]
    assert command("demo")[0] == printed


@pytest.mark.parametrize(("host", "budget"), [("127.0.0.1", 500), ("site.test", 45)])
def test_the_demo_leaves_another_crawl_alone(tmp_path, host, budget):
    folder = CrawlFolder(tmp_path)
    folder.create(Settings(seeds=(f"http://{host}/",), max_pages=budget))
    assert "holds another crawl" in command("demo", "--crawl", tmp_path, status=1)[1]
    assert list(tmp_path.iterdir()) == [folder.manifest]


@pytest.mark.slow
def test_the_site_is_served_on_one_port_at_a_time(example_site):
    assert "Disallow" in requests.get(f"http://{example_site}/robots.txt", timeout=60).text
    port = example_site.partition(":")[2]
    assert f"on port {port}" in command("demo", "--serve", port, status=1)[1]


@pytest.mark.parametrize("port", [-1, 65536])
def test_a_port_out_of_range(port):
    assert f"not {port}" in command("demo", "--serve", port, status=1)[1]
