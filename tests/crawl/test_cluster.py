"""Analysis on real Dask clusters. Each process takes seconds to start, so tests share them."""

import asyncio
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest
import trustme

from semcrawl.bundled import bundled_folder
from semcrawl.errors import InputError
from semcrawl.records import Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.workers.dask import worker as cluster_worker
from semcrawl.workers.dask.calls import Calls
from semcrawl.workers.dask.cluster import ClusterPool, scheduler_address
from tests.crawl.clusters import NO_SEMCRAWL, Cluster, kill, submit, until
from tests.crawl.pages import FEVERS, hub, numbered, relevant
from tests.topic.small_topics import no_embedding_model

pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses links and POSIX signals")

HTML = (("Content-Type", "text/html"),)
OLDER = "import semcrawl.version\nsemcrawl.version.VERSION = '0.0.1'\n"
NOTING = """
def dask_setup(worker):
    from semcrawl.workers.dask import worker as cluster_worker
    begin = cluster_worker.begin

    def noting(*arguments):
        with open("topics", "ab") as file:
            file.write(b".")
        begin(*arguments)

    cluster_worker.begin = noting
"""
# No known page hangs or crashes the analysis, so these two URLs stop or kill their process.
FRAGILE = """
import os, signal
from semcrawl.workers import pool
ask = vars(pool).setdefault("plain_ask", pool._Worker._ask)  # Dask runs this file twice

def asking(self, question):
    url = getattr(question, "url", "")
    if url.endswith("/hangs"):
        os.kill(self._process.pid, signal.SIGSTOP)
        self._ticks = 10**6
    elif url.endswith("/crashes"):
        self._process.kill()
    return ask(self, question)

pool._Worker._ask = asking
"""


@pytest.fixture(scope="module")
def topic():
    return prepare_topic(FEVERS)


@pytest.fixture(scope="module")
def light_topic():
    """Another topic, which loads no embedding model."""
    with no_embedding_model():
        return prepare_topic(FEVERS)


@pytest.fixture(scope="module")
def responses():
    files = sorted((bundled_folder("examples") / "site").rglob("*.html"))[::6]
    return [Response(f"http://site.test/{f.name}", 200, HTML, f.read_bytes(), 0) for f in files]


@pytest.fixture(scope="module")
def expected(topic, responses):
    pages = list(map(Analyser(topic.load()).analyse, responses))
    assert {page.relevant for page in pages} == {True, False}
    return pages


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory, expected):
    """A scheduler, and one worker with two threads."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.worker = cluster.add_worker("first", 2, preload=NOTING + FRAGILE)
        cluster.wait_for("first")
        yield cluster


def topics_received(cluster, name):
    file = cluster.folder / name / "topics"
    return len(file.read_bytes()) if file.exists() else 0


@pytest.mark.parametrize(
    ("written", "address"),
    [
        (" TCP://node-1.lab:9000/ ", "tcp://node-1.lab:9000"),
        ("10.0.0.5:8786", "tcp://10.0.0.5:8786"),
        ("tls://[::1]", "tls://[::1]:8786"),
    ],
)
def test_addresses_are_completed(written, address):
    assert scheduler_address(written) == address


@pytest.mark.parametrize("written", ["", "http://a:8787/status", "a:0", "a:99999", "a:b", "a b"])
def test_a_bad_address_is_refused_at_once(crawl, serve, written):
    assert "not the address of a Dask" in crawl.start(serve(), "--cluster", written, status=1)


def test_without_dask_the_message_says_what_to_install(crawl, serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "`cluster` extra" in crawl.start(serve(), "--cluster", "127.0.0.1:1", status=1)


def test_an_unreachable_scheduler_leaves_no_crawl_folder(crawl, serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        printed = crawl.start(serve(), "--cluster", address, status=1)
    assert f"scheduler at tcp://{address}: nothing listens there" in printed
    assert not crawl.path.exists()


def test_a_worker_drops_a_run_that_is_not_renewed(light_topic, monkeypatch):
    monkeypatch.setattr(cluster_worker, "LEASE", 0.05)
    before = set(psutil.Process().children())
    cluster_worker.begin("run", cluster_worker.PackedTopic.of(light_topic), 1)
    until(lambda: "run" not in cluster_worker._runs)
    until(lambda: set(psutil.Process().children()) <= before)
    assert cluster_worker.analyse("run", [b""]) == [("unknown", "")]


def test_a_worker_with_other_code_of_the_same_version_is_unfit(monkeypatch):
    async def here(worker, function, *arguments):
        return function(*arguments)

    calls = Calls(None, None)
    monkeypatch.setattr(calls, "_task", here)
    monkeypatch.setattr(cluster_worker, "_ANALYSIS_CODE", ("records.py",))
    assert "has other code" in asyncio.run(calls.prepare("worker", 1))


def test_two_topics_share_a_cluster_and_get_the_local_analysis(
    shared_cluster, topic, light_topic, responses, expected
):
    cluster, before = shared_cluster, topics_received(shared_cluster, "first")
    other_expected = list(map(Analyser(light_topic.load()).analyse, responses))
    assert other_expected != expected
    with (
        closing(ClusterPool(cluster.address, topic)) as pool,
        closing(ClusterPool(cluster.address, light_topic)) as other_pool,
    ):
        results, other_results = submit(pool, responses), submit(other_pool, responses)
        assert results() == expected and other_results() == other_expected
        assert pool.size == other_pool.size == 2
        ours = [*cluster.processes, *cluster.worker.children(), psutil.Process(pool._relay.pid)]
        sockets = [each for process in ours for each in process.net_connections()]
        hosts = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
        assert hosts == {"127.0.0.1"}
    assert topics_received(cluster, "first") == before + 2
    until(lambda: not cluster.worker.children())
    # The suite's guard would have refused a look at any other address, and Dask logs that.
    logs = [log.read_text("utf-8") for log in cluster.folder.glob("*/log")]
    assert logs and not any("loopback only" in log for log in logs)


def test_a_page_that_hangs_or_crashes_fails_alone(shared_cluster, light_topic, responses):
    bad = [replace(responses[0], url=f"http://site.test/{name}") for name in ("hangs", "crashes")]
    with closing(ClusterPool(shared_cluster.address, light_topic)) as pool:
        hung, crashed, page = submit(pool, [*bad, responses[0]])()
    assert (hung, crashed) == ("not analysed in 120 s", "the worker died") and page.text


def test_ctrl_c_is_quick_and_quiet_and_frees_the_workers(shared_cluster, crawl, serve):
    site = serve(hub(numbered(400)))
    arguments = crawl.process_arguments(site, "--cluster", shared_cluster.address)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with psutil.Popen(arguments, **pipes) as run:
        until(lambda: site.paths or run.poll() is not None)
        for process in [run, *run.children()]:
            process.send_signal(signal.SIGINT)
        printed, errors = run.communicate(timeout=30)
    assert run.returncode == 130 and "it was interrupted" in printed
    assert "distributed" not in errors and "Traceback" not in errors
    until(lambda: not shared_cluster.worker.children())
    assert shared_cluster.address.encode() not in crawl.folder.manifest.read_bytes()


def test_unfit_workers_are_named_and_a_late_one_replaces_the_only_good_one(
    tmp_path, light_topic, responses, caplog
):
    expected = list(map(Analyser(light_topic.load()).analyse, responses))
    with closing(Cluster(tmp_path)) as cluster:
        first = cluster.add_worker("first")
        cluster.add_worker("bare", preload=NO_SEMCRAWL)
        cluster.add_worker("old", preload=OLDER)
        cluster.add_worker("empty", has_data=False)
        cluster.wait_for("first")
        with closing(ClusterPool(cluster.address, light_topic)) as pool:
            until(lambda: len(caplog.messages) == 3)
            bare, empty, old = sorted(caplog.messages)
            assert bare.startswith("The worker bare (tcp://") and "it has no semcrawl" in bare
            assert empty.startswith("The worker empty") and "Run `semcrawl setup`" in empty
            assert old.startswith("The worker old") and "it has semcrawl 0.0.1" in old
            assert pool.size == 1
            first.children()[0].suspend()
            results = submit(pool, responses)
            time.sleep(0.3)  # for pages to reach it
            kill(first)
            until(lambda: "no usable worker left" in caplog.text)
            cluster.add_worker("late", 2, preload=NOTING)
            assert results() == expected
            assert pool.size == 2 and topics_received(cluster, "late") == 1


def test_over_tls_a_killed_scheduler_stops_the_crawl_and_it_resumes(
    tmp_path, crawl, serve, monkeypatch, topic
):
    authority, pem, ca = trustme.CA(), tmp_path / "node.pem", tmp_path / "ca.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("cluster").private_key_and_cert_chain_pem.write_to_path(pem)
    flags = ["--protocol", "tls", "--tls-ca-file", ca, "--tls-cert", pem, "--tls-key", pem]
    with closing(Cluster(tmp_path / "tls", *flags)) as cluster:
        cluster.add_worker("only")
        with pytest.raises(InputError, match="DASK_DISTRIBUTED__COMM__TLS__CA_FILE is not set"):
            ClusterPool(cluster.address, topic)
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TLS__CA_FILE", str(ca))
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT", str(pem))
        cluster.wait_for("only")
        routes = hub(numbered(12))
        routes["/p6"] = lambda _: kill(cluster.scheduler) or relevant("p6")
        site = serve(routes)
        flags = ["--cluster", cluster.address, "--strategy", "breadth-first"]
        printed = crawl.start(site, *flags, status=1)
    assert f"scheduler at {cluster.address} was lost" in printed and "same command" in printed
    saved, site.visits[:] = crawl.harvest(site), []
    assert "/" in saved and "/p6" not in saved
    crawl.resume()
    assert crawl.harvest(site) == set(routes) and saved.isdisjoint(site.paths)
    assert not any(crawl.reasons(site).values())
