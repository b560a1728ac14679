import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from semcrawl.crawl.fetch.process import FetchProcess
from semcrawl.crawl.inputs import make_transport
from semcrawl.errors import CrawlError, InputError
from semcrawl.records import Reason, Request
from semcrawl.settings import Settings
from semcrawl.web.http.client import HttpTransport
from semcrawl.web.transport import FetchError

pytestmark = pytest.mark.slow


@pytest.fixture
def fetching():
    with closing(FetchProcess(HttpTransport)) as made:
        yield made


@pytest.fixture
def silent(serve):
    """A site that never answers. `asked` and `left` are set as a client comes and goes."""

    def wait(handler):
        site.asked.set()
        handler.rfile.read()
        site.left.set()

    site = serve({"*": wait})
    site.asked, site.left = threading.Event(), threading.Event()
    return site


def test_requests_made_at_once_each_get_their_own_answer(serve, fetching):
    all_arrived = threading.Barrier(4, timeout=30)

    def echo(handler):
        all_arrived.wait()
        return handler.path * 20_000

    site, paths = serve({"*": echo}), [f"/{number}" for number in range(24)]
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(fetching.get, [Request(site.url(p), True) for p in paths]))
    assert [answer.body.decode() for answer in answers] == [path * 20_000 for path in paths]


def test_the_address_guard_still_refuses(serve, fetching):
    site = serve({"/": "Hello"})
    with pytest.raises(FetchError) as refused:
        fetching.get(Request(site.url(), False))
    assert refused.value.reason is Reason.PRIVATE_ADDRESS
    assert not site.visits


def test_a_missing_ca_bundle_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pem"):
        make_transport(Settings(ca_bundle=str(tmp_path / "absent.pem")), has_cluster=True)


def test_if_its_process_dies_the_crawl_stops_and_no_page_is_blamed(silent, fetching):
    request = Request(silent.url(), True)
    with ThreadPoolExecutor(1) as threads:
        under_way = threads.submit(fetching.get, request)
        assert silent.asked.wait(30)
        fetching._child.process.kill()
        assert isinstance(under_way.exception(30), CrawlError)
    with pytest.raises(CrawlError, match="Run the same command again"):
        fetching.get(request)


def test_it_does_not_outlive_a_killed_coordinator(silent):
    script = (
        "from semcrawl.crawl.fetch.process import FetchProcess\n"
        "from semcrawl.records import Request\n"
        "from semcrawl.web.http.client import HttpTransport\n"
        f"FetchProcess(HttpTransport).get(Request({silent.url()!r}, True))"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as coordinator:
        was_asked = silent.asked.wait(30)
        coordinator.kill()
    assert was_asked
    assert silent.left.wait(30)


@pytest.mark.parametrize(
    ("workers", "has_cluster", "kind"),
    [(2, False, HttpTransport), (8, False, FetchProcess), (2, True, FetchProcess)],
)
def test_only_many_workers_or_a_cluster_get_one(workers, has_cluster, kind):
    with closing(make_transport(Settings(workers=workers), has_cluster=has_cluster)) as transport:
        assert isinstance(transport, kind)
